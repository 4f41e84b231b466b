from fractions import Fraction

import pytest

from verify.logic.sorts import REAL, Fun
from verify.logic.symbols import function, variables
from verify.logic.terms import Lam, Num, Var
from verify.logic.vocabulary.analysis import (
    complete,
    inf,
    iterate,
    lim,
    lim_left,
    recurse,
    series,
    summation,
    sup,
    tends,
)
from verify.logic.vocabulary.arithmetic import between, ceil, exp, integer, log, natural, sqrt
from verify.logic.vocabulary.functions import huber, integral
from verify.logic.vocabulary.logic import exists, forall
from verify.witness.evaluation import Evaluator, Table, Witness

t, n, i = variables("t n i", REAL)
a = Var("a", Fun(REAL, REAL))
WITNESS = Witness({a: Table(((1, 5), (77, -2)), 1)})
halve = function(lambda x: x / 2, REAL)
apart = function(lambda x, y: abs(x - y), REAL, REAL)
near, far = abs(t - 1), abs(t - 2)  # Python gives -1 and -2 the same hash
huge = Num(2) ** 30000  # an enclosure of no width


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (forall(t, t**2 - 2 * t + 1 >= 0), True),
        (forall(t, t**2 - 2 * t + 1 > 0), False),
        (forall(t, 1 / t > 0, where=t > 0), True),
        (forall(t, 1 / t > 0, where=t >= 0), False),
        (forall(t, 1 / exp(t) > 0), True),
        (forall(t, exp(t) > 1, where=t >= 0), False),
        (forall(t, near * far == far * near), True),
        (forall(t, (near - far) ** 2 + 10 >= near), False),
        (forall(t, (huge - huge) * exp(t) > 0), False),
        (forall(t, t ** (4 * huge / huge) >= 0, where=t > 0), True),
        (forall(n, n * n != 49, where=between(n, 1, 6)), True),
        (forall(n, n * n != 49, where=between(n, 1, 7)), False),
        (forall([n, i], n + i <= 5, where=between(n, 1, 2) & between(i, n, 3)), True),
        (forall(n, n < 0, where=between(n, 1, 0)), True),
        (forall(n, a(n) > 0), False),
        (forall(n, a(n + 1) > 0, where=natural(n)), False),
        (forall(n, a(n) > 0, where=n < 77), True),
        (forall(n, a(n) >= -2), True),
        (exists(n, a(n) < 0), True),
        (exists(n, integer(n) & (n > 0) & (n < 1)), False),
        (sup(t, t**2, where=(t == 2) | (t == -3)) == 9, True),
        (sup(t, t, where=exists(i, t == a(i), where=between(i, 1, 3))) == 5, True),
        (sup(t, a(t)) == 5, True),
        (sup(t, t**2, where=(t >= -1) & (t <= 2)) == 4, True),
        (inf(t, abs(t - 7) + 1) == 1, True),
        (sup(t, t, where=between(t, 1, 0)) >= 0, False),
        (summation(1, 4, lambda k: 1 / k) == Fraction(25, 12), True),
        (summation(1, 0, lambda k: 1 / k) == 0, True),
        (summation(0, 4, lambda k: 1 / k) >= 0, False),
        (summation(3, 1, lambda k: k) == 0, False),
        (iterate(halve, 2000, 2**2000) == 1, True),
        (recurse(lambda k, x: (k + 1) * x, 5, Num(1)) == 120, True),
        (recurse(lambda k, x: 1 / (x - 1), 1, Num(2)) == 1, True),
        (recurse(lambda k, x: 1 / (x - 1), 2, Num(2)) >= 0, False),
        (tends(lambda k: iterate(halve, k, 0), 0), True),
        (lim(a) == 1, True),
        (lim(lambda k: (k - 3) / (2 * k + 1) + k * exp(-k)) == 0.5, True),
        (lim(lambda k: 3 + 1 / k + Num(Fraction(1, 2)) ** k) == 3, True),
        (series(0, lambda k: 3 * Num(Fraction(1, 3)) ** k) == 4.5, True),
        (series(1, lambda k: 2**k * 6**-k) == 0.5, True),
        (series(0, lambda k: sqrt(4**-k)) == 2, True),
        (lim(lambda n: summation(1, n, lambda k: 2 ** (k + 1) * 2**-k) / n) == 2, True),
        (lim(lambda n: summation(1, n, lambda k: 2 ** (k + 1) * 2**-k) / n) == 1, False),
        (lim_left(lambda x: x**2, 3) == 9, True),
        (integral(0, 2, lambda x: 3 * x**2 + 1) == 10, True),
        (integral(0, 3, lambda x: abs(x - 1)) == 2.5, True),
        (integral(-3, 1, lambda x: huber(x)) == Fraction(10, 3), True),
        (abs(integral(0, 1, lambda x: 1 / (1 + x**2)) - 0.785) < 0.002, True),
        (abs(integral(0, 1, lambda x: exp(2 * x)) - (exp(2) - 1) / 2) < 1e-12, True),
        (lim(lambda k: sqrt(2) * 3 ** (k + 1) * 3**-k) == sqrt(18), True),
        (abs(summation(1, 10**6, lambda k: exp(1 - k / 10**6)) / 10**6 - 1.71828) < 1e-5, True),
        (forall(t, lim(lambda k: exp(t) + 1 / k) > 0), True),
        (forall(t, t * (1 - t) < 0.25, where=(t >= 0) & (t <= 1)), False),
        (complete(Lam(t, between(t, 1, 3)), apart), True),
        (complete(Lam(t, (t >= 0) & (t <= 1)), apart), True),
        (complete(Lam(t, between(t, 1, 3)), lambda x, y: (x - y) ** 2), False),
    ],
)
def test_known_answers(formula, expected):
    assert Evaluator(WITNESS).holds(formula) is expected


@pytest.mark.parametrize(
    "formula",
    [
        forall(t, t != 12345),
        forall(t, log(1 + t**2) <= 1000),
        forall(t, sqrt(t + 10**6) >= 0),
        forall(n, n**2 - 61 * 226153980**2 != 1, where=integer(n)),
        sup(t, t) + 1 <= sup(t, t),
        sup(t, t, where=t < 1) < 1,
        tends(lambda k: (-1) ** k, 1),
        series(0, lambda k: 2**k) == -1,
        sup(t, t, where=(t > 0) & (t < 7)) < 7,
        sup(t, -a(t)) < 2,
        forall(t, t - t * t * t >= 0, where=(t >= -1) & (t <= 1)),
        forall(n, n < 2, where=integer(n) & (n > 0) & (n < 2 + exp(-900))),
        forall(n, n > 1, where=integer(n) & (n < 3) & (n > 1 - exp(-900))),
        forall(t, t + exp(log(2)) - 2 > 0, where=t >= 0),
        forall([t, n], t - t * n > 0, where=(t > 0) & (t <= 1) & (n > 0) & (n <= 1)),
        forall(t, t**2 + t * t * t >= 0),
        forall([t, n], t * t + n >= 0),
        forall(t, t * t - t * t * t <= 0, where=(t >= 0) & (t <= 1)),
        forall(t, sqrt(-abs(t)) >= 0),
        forall(t, t**2.5 >= t**2.5),
        summation(1, 10**6, lambda k: abs(k - 2)) < 10**9,
        lim_left(lambda x: 1 / (1 - x), 1) >= 0,
        complete(Lam(t, (t > 0) & (t <= 1)), apart),
    ],
)
def test_what_is_false_is_never_confirmed(formula):
    assert Evaluator(WITNESS).holds(formula) is not True


def test_the_effort_is_limited():
    long_sum = summation(1, 5000, lambda k: k) > 0
    assert Evaluator(WITNESS).truth(long_sum) is True
    assert Evaluator(WITNESS, effort=1000).truth(long_sum) is None


def test_only_a_constant_table_is_known_at_an_unknown_argument():
    positive = forall(t, a(ceil(t)) > 0)
    assert Evaluator(Witness({a: Table((), 1)})).truth(positive) is True
    assert Evaluator(WITNESS).truth(positive) is None
