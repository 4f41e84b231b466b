import math
import random
from fractions import Fraction

import mpmath
import pytest

from verify import huber, ite, logistic, squared_hinge
from verify.kernel import numbers
from verify.kernel.errors import KernelError
from verify.kernel.intervals import precision
from verify.kernel.oracles.mpmath import confirms
from verify.kernel.theorem import consult
from verify.logic.claims import Claim
from verify.logic.sorts import REAL
from verify.logic.terms import Num, Var
from verify.logic.vocabulary.arithmetic import ceil, exp, integer, log, maximum, sqrt
from verify.logic.vocabulary.logic import FALSE, implies
from verify.witness.evaluation import Evaluator, Surd, Undecided, Witness, check, points

zero, one, two, ten = map(Num, (0, 1, 2, 10))

TRUE_ARITHMETIC = [
    sqrt(2) * sqrt(2) == 2,
    sqrt(8) + sqrt(2) == sqrt(18),
    sqrt(2) * sqrt(3) == sqrt(6),
    1 / (1 + sqrt(2)) == sqrt(2) - 1,
    sqrt(2) + sqrt(3) < sqrt(10),
    sqrt(ten**40 + 1) > ten**20,
    Num(27) ** Fraction(2, 3) == 9,
    Num(8) ** Fraction(1, 6) == sqrt(2),
    sqrt(2) ** Fraction(2, 3) < 1.26,
    sqrt(8) ** Fraction(2, 3) == 2,
    sqrt(0.5) ** 2 == 0.5,
    sqrt(2 * ten**40) - sqrt(2 * ten**40 + 1) < 0,
    (sqrt(2) > 1.41421356237) & (sqrt(2) < 1.41421356238),
    log(1) == 0,
    zero**0 == 1,
    (-one) ** (ten**30 + 1) == -1,
    exp(0) + log(1) == 1,
    (exp(1) > 2.718281828) & (exp(1) < 2.718281829),
    1 + exp(-900) > 1,
    log(1 + ten**435) > 1000,
    exp(ten**400) > two ** (ten**9),
    exp(exp(ten**400)) > 10,
    Num(9) ** Num(9) ** Num(9) ** 9 > 1,
    ceil(exp(2)) == 8,
    ~integer(sqrt(2)),
    ~integer(log(3)),
]
UNDEFINED = [one / 0, sqrt(-1), log(0), zero**-1, Num(-8) ** Fraction(1, 3), (-one) ** sqrt(2)]


@pytest.mark.parametrize("formula", TRUE_ARITHMETIC, ids=repr)
def test_true_arithmetic_holds_and_its_negation_fails(formula):
    assert check(Claim((), (), formula), Witness({})).status == "holds"
    assert check(Claim((), (), ~formula), Witness({})).status == "fails"


@pytest.mark.parametrize(
    ("term", "low", "high"),
    [
        (exp(1), 2.718281828, 2.718281829),
        (log(1 + ten**435), 1001, 1002),
        (two ** sqrt(2), 2.665, 2.666),
        (Num(27) ** Fraction(2, 3), 9, 9),
        (exp(0) + log(1), 1, 1),
        ((1 - sqrt(2)) ** -3, -14.08, -14.07),
        (ceil(exp(2)) * abs(log(0.5)), 5.545, 5.546),
        # Version 0.1 stored proofs that consult it about terms like these.
        (exp(huber(3)), 12.18, 12.19),
        (log(1 + logistic(1)), 0.2725, 0.2726),
        (exp(squared_hinge(-1)), 7.389, 7.39),
        (exp(ite((exp(1) < 2) | (log(1) == 0), 2, 5)), 7.389, 7.39),
        (zero ** sqrt(2), 0, 0),
    ],
    ids=repr,
)
def test_the_oracle_confirms_an_enclosure_and_nothing_beyond(term, low, high):
    assert consult("mpmath", (low <= term) & (term <= high)).relies_on == {"mpmath"}
    for false in (term < low, term > high):
        with pytest.raises(KernelError):
            consult("mpmath", false)


def test_the_oracle_takes_no_side_of_a_comparison_that_it_cannot_settle():
    tie = exp(log(3)) <= 3
    for formula in (tie, ~tie, ite(tie, 1, 2) <= 1, ite(tie, 1, 2) >= 2):
        with pytest.raises(KernelError):
            consult("mpmath", formula)


@pytest.mark.parametrize("term", UNDEFINED, ids=repr)
def test_the_oracle_says_nothing_about_an_undefined_term(term):
    for formula in (
        term <= 10**9,
        0 * term <= 0,
        term == 0,
        term != 0,
        0 * term == 0,
        implies(term == 0, FALSE),
    ):
        assert not confirms(formula)


def test_overlapping_enclosures_decide_nothing():
    assert not confirms(exp(log(2)) <= 2)
    assert not confirms(exp(log(2)) > 2)
    assert not confirms(Var("x", REAL) ** 2 >= 0)


def test_repeated_squaring_becomes_an_enclosure():
    term = Num(3)
    for _ in range(200):
        term = term * term
    assert Evaluator(Witness({})).truth(term > ten**100) is True


def test_a_sum_of_roots_that_cancels_is_a_fraction():
    root = numbers.sqrt(Fraction(12))
    assert type(root) is Surd
    assert root - 2 * numbers.sqrt(Fraction(3)) == 0


@pytest.mark.parametrize("seed", range(40))
def test_values_enclose_those_of_plain_mpmath(seed):
    rng = random.Random(seed)
    steps = [
        (lambda a, b: a + b,) * 2,
        (lambda a, b: a * b - a,) * 2,
        (lambda a, b: a / (1 + b * b),) * 2,
        (lambda a, b: (1 + a**2) ** (b / (1 + abs(b))),) * 2,
        (lambda a, b: sqrt(1 + abs(a)), lambda a, b: mpmath.sqrt(1 + abs(a))),
        (lambda a, b: exp(-(a**2)), lambda a, b: mpmath.exp(-(a**2))),
        (lambda a, b: log(2 + a**2), lambda a, b: mpmath.log(2 + a**2)),
        (maximum, max),
    ]
    with mpmath.workprec(2000):
        pool = [(Num(Fraction(n, 7)), mpmath.mpf(n) / 7) for n in rng.sample(range(-20, 20), 3)]
        for _ in range(8):
            (build, compute), (a, b) = rng.choice(steps), rng.sample(pool[-3:], 2)
            pool.append((build(a[0], b[0]), compute(a[1], b[1])))
        term, expected = pool[-1]
        value = numbers.enclose(Evaluator(Witness({})).value(term))
        low, high = map(mpmath.mpf, value.bounds)
        slack = mpmath.mpf(2) ** -1900
        assert low - slack <= expected <= high + slack
        assert high - low < 1e-40 * (1 + abs(expected))


@pytest.mark.parametrize("scale", [Fraction(1, 10**30), Fraction(1), Fraction(10**30)])
@pytest.mark.parametrize("digits", [0, 9, 40])
def test_a_root_lies_between_its_decimal_neighbours(digits, scale):
    below = Fraction(math.isqrt(2 * 100**digits), 10**digits)
    above, root = below + Fraction(1, 10**digits), numbers.sqrt(Fraction(2))
    gaps = (root - below, below - root, root - above, above - root)
    assert [numbers.sign(scale * gap) for gap in gaps] == [1, -1, -1, 1]


@pytest.mark.parametrize("operation", [numbers.sqrt, numbers.log])
def test_a_negative_number_has_no_root_and_no_logarithm(operation):
    for size in (Fraction(2), numbers.sqrt(Fraction(2)), numbers.exp(Fraction(1))):
        with pytest.raises(Undecided):
            operation(-size)


@pytest.mark.parametrize("base", [Fraction(-8), -numbers.sqrt(Fraction(8))])
def test_a_negative_number_has_no_fractional_power(base):
    with pytest.raises(Undecided):
        numbers.power(base, Fraction(2, 3))


def test_a_result_that_can_be_exact_is_not_enclosed():
    nought, unit, root = Fraction(0), Fraction(1), numbers.sqrt(Fraction(2))
    assert numbers.log(unit) == 0
    assert numbers.power(nought, Fraction(3, 2)) == 0
    assert numbers.power(1 + root, nought) == 1
    for base in (nought, unit, -unit):
        assert numbers.power(base, Fraction(2**5000 + 1)) == base
    assert points.distance_power((1 + root, unit), (nought, nought), Fraction(2)) == 4 + 2 * root
    assert numbers.is_integer(numbers.sqrt(Fraction(10**200 + 1))) is False


@pytest.mark.parametrize("operation", [numbers.exp, numbers.log])
def test_an_enclosure_is_as_narrow_as_the_precision_allows(operation):
    low, high = operation(Fraction(3)).ends()
    assert 0 < high - low < Fraction(2) ** (10 - precision.get())
