"""Past a limit on size or effort, a value is enclosed or left undecided."""

import math
from fractions import Fraction

import pytest

from verify.kernel import numbers
from verify.logic.sorts import REAL
from verify.logic.terms import Lam, Num, Var
from verify.logic.vocabulary.analysis import lim
from verify.logic.vocabulary.arithmetic import exp
from verify.logic.vocabulary.functions import integral
from verify.logic.vocabulary.probability import W, product, uniform
from verify.witness.evaluation import Evaluator, Undecided, Witness, forms, laws
from verify.witness.evaluation.forms import Coordinate
from verify.witness.evaluation.recurrences import limit
from verify.witness.evaluation.scopes import unfolded
from verify.witness.evaluation.transport import transport

n = Var("n", REAL)
ONE, HALF = Fraction(1), Fraction(1, 2)
LONG = Fraction(3**25_000, 2**40_000)
PRIMES = [p for p in range(2, 60) if all(p % q for q in range(2, p))]


def even_law(size):
    return laws.law((Fraction(k), Fraction(1, size)) for k in range(size))


@pytest.mark.parametrize(
    "compute",
    [
        lambda: numbers.tame(LONG),
        lambda: numbers.surd([(2, ONE), (3, LONG)]),
        lambda: numbers.surd((p, ONE) for p in PRIMES),
        lambda: numbers.power(Fraction(3**100), Fraction(1000)),
    ],
)
def test_a_long_number_is_enclosed(compute):
    assert type(compute()) is numbers.Interval


def test_an_exponential_saturates_towards_zero():
    small, smaller = (numbers.exp(-Fraction(2**bits)) for bits in (5000, 6000))
    assert small.bounds == smaller.bounds


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        (exp(1) ** Num(2**5000), "exponent is too large"),
        (integral(0, exp(1), Lam(n, n)), "has to be exact"),
        (uniform(laws.MAX_ATOMS + 1), "small number of atoms"),
        (product(uniform(150), uniform(150)), "too many atoms"),
    ],
    ids=["power", "integral", "law", "product"],
)
def test_what_is_past_a_limit_is_undecided(term, cause):
    with pytest.raises(Undecided, match=cause):
        Evaluator(Witness({})).value(term)


def test_a_polynomial_has_a_greatest_size_and_degree():
    unknowns = [Coordinate().form for _ in range(50)]
    with pytest.raises(Undecided, match="too large"):
        sum(unknowns) * sum(unknowns)
    with pytest.raises(Undecided, match="too high a degree"):
        math.prod(unknowns)


@pytest.mark.parametrize(("pairs", "bound"), [(4, -4), (5, None)])
def test_only_a_box_with_few_sides_is_searched_by_its_corners(pairs, bound):
    def side():
        return Coordinate((-ONE, ONE)).form

    assert forms.least(sum(side() * side() for _ in range(pairs))) == bound


def test_a_transportation_problem_has_a_greatest_size(monkeypatch):
    monkeypatch.setattr(laws, "MAX_ROUTES", 10)
    with pytest.raises(Undecided, match="too large"):
        laws.wasserstein(HALF, even_law(3), even_law(4))


def test_unequal_masses_are_not_transported():
    with pytest.raises(Undecided, match="masses differ"):
        transport([ONE], [HALF], [[ONE]])


@pytest.mark.parametrize(("order", "count"), [(ONE, 8), (HALF, 15)])
def test_matching_quantiles_takes_fewer_distances_than_all_pairs(order, count):
    assert laws.routes(order, even_law(3), even_law(5)) == count


@pytest.mark.parametrize(
    "term", [product(uniform(30), uniform(31)), W(0.5, uniform(30), uniform(31))]
)
def test_atoms_and_distances_count_as_effort(term):
    assert Evaluator(Witness({}), effort=1500).value(term) is not None
    with pytest.raises(Undecided, match="too many steps"):
        Evaluator(Witness({}), effort=900).value(term)


def test_a_recurrence_of_high_order_is_refused_and_its_analysis_counts_as_effort():
    term = n
    for _ in range(10):
        term = term + term
    with pytest.raises(Undecided, match="too long"):
        limit(Evaluator(Witness({})).value(Lam(n, term)))
    with pytest.raises(Undecided, match="too many steps"):
        Evaluator(Witness({}), effort=1000).value(lim(Lam(n, term)))


def test_a_primitive_symbol_has_no_definition_to_fall_back_on():
    with pytest.raises(Undecided, match="cannot be evaluated"):
        unfolded(n + 1)
