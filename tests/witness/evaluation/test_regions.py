"""The range that is read from the conditions on a bound variable may never lose a point."""

from fractions import Fraction

import pytest

from verify.logic.sorts import BOOL, REAL, Dist, Fun, Pair
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Num, Var
from verify.logic.vocabulary.analysis import tends
from verify.logic.vocabulary.arithmetic import between, integer, sqrt
from verify.logic.vocabulary.logic import exists, forall, fst, implies
from verify.logic.vocabulary.probability import coupling, product, push, uniform
from verify.witness.evaluation import Evaluator, Formula, Table, Witness
from verify.witness.evaluation.regions import Region

t, i, c = variables("t i c", REAL)
few, most = variables("few most", Fun(REAL, BOOL))
S = Var("S", Fun(REAL, REAL, BOOL))
# `t` has a value outside the binder too, which a careless reading of a condition would pick up.
VALUES = {
    t: 1,
    i: 1,
    c: 2,
    few: Table(((1, True), (2, True)), False),
    most: Table(((1, False),), True),
    S: Table(((2, Table(((2, True),), False)),), Table((), False)),
}
POINTS = [Fraction(n, 2) for n in range(-8, 9)]
CONDITIONS = [
    *(t <= c, t < c, c <= t, c < t, t == c, c == t, t != c),
    *(
        t <= 2 * t,
        2 * t <= t,
        t == t * t,
        t * t == t,
        2 * t <= c,
        c <= 2 * t,
        2 * t == c,
        c == 2 * t,
    ),
    *(t < sqrt(5), -sqrt(5) < t, t > 1.5, t >= -1.5, t < -1.5, (t >= 1) & (t <= 1)),
    *(integer(2 * t), c > 1, c > 3, (t == 1) | (t > 2), (t == 1) | between(t, 2, 3)),
    *(t + 1 < c, c < t + 3, -t <= c, -t < c, c <= -t),
    *(few(t), most(t), few(t + 1), S(t, t)),
    exists(i, t == i / 2, where=between(i, 1, 3)),
    exists(i, t == i, where=i > 0),
    exists(i, t >= i, where=between(i, 1, 3)),
    exists(i, integer(i) & (i == t)),
    tends(lambda n: 2 + 1 / n, t),
    tends(lambda n: 2 + 1 / n, 2 * t),
    tends(lambda n: t + 1 / n, t),
]


def includes(region, point):
    if region.members is not None:
        return point in region.members
    unknown = region.unknown()
    (low, high), (open_low, open_high) = unknown.range, unknown.open
    above = low is None or low < point or (low == point and not open_low)
    below = high is None or point < high or (point == high and not open_high)
    return above and below and (point.denominator == 1 or not unknown.whole)


@pytest.mark.parametrize("besides", [c > 0, integer(t), between(t, -3, 3)], ids=repr)
@pytest.mark.parametrize("condition", CONDITIONS, ids=repr)
def test_a_region_holds_every_point_that_meets_the_conditions(condition, besides):
    evaluator, predicate = Evaluator(Witness(VALUES)), Lam(t, besides & condition)
    region = Region.of(evaluator.value(predicate))
    for point in POINTS:
        assert includes(region, point) or evaluator.truth(predicate(Num(point))) is False


@pytest.mark.parametrize(
    ("condition", "members"),
    [
        (integer(t) & (t > -1) & (t < 2), [0, 1]),
        (integer(t) & (t >= -1.5) & (t <= 1.5), [-1, 0, 1]),
        (between(t, 10**9, 10**9 + 1), [10**9, 10**9 + 1]),
        (between(t, 0, 9) & (t >= 2) & (t < 3), [2]),
        ((t >= 1) & (t <= 1), [1]),
        ((t >= c / 3) & (t <= c / 3), [Fraction(2, 3)]),
        ((t > 0) & (c > 3), []),
        (c == t, [2]),
        (few(t), [1, 2]),
        (tends(lambda n: 2 + 1 / n, t), [2]),
        (between(t, -(10**9), 10**9), None),
    ],
    ids=repr,
)
def test_a_small_region_is_listed(condition, members):
    assert Region.of(Evaluator(Witness(VALUES)).value(Lam(t, condition))).members == members


@pytest.mark.parametrize(
    "body",
    [
        forall(i, implies(t == i, t < 2)),
        forall(t, implies(t == 1, t > 0)) & (t < 2),
        implies(t > 0, forall(t, implies(t == 1, t > 0))) & (t < 2),
        implies(t > 0, implies(t < 5, t < 2)),
        implies(t == 1, t > 0) & (t < 2),
    ],
    ids=repr,
)
def test_only_the_premises_about_a_variable_narrow_its_range(body):
    assert Evaluator(Witness(VALUES)).truth(forall(t, body)) is False


def test_only_a_coupling_of_fixed_laws_is_read_as_one():
    coin, pairs = uniform(2), Dist(Pair(REAL, REAL))
    gamma = Var("gamma", pairs)
    evaluator = Evaluator(Witness({gamma: Formula(product(coin, coin))}))
    own = push(gamma, lambda z: fst(z))
    for condition, read in (
        (coupling(gamma, coin, coin), True),
        (coupling(gamma, own, coin), False),
        (coupling(gamma, coin, own), False),
        (coupling(push(gamma, lambda z: z), coin, coin), False),
    ):
        assert (Region.of(evaluator.value(Lam(gamma, condition))).couplings is not None) == read
