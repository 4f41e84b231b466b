import mpmath
import pytest

from verify.kernel import numbers
from verify.logic.sorts import REAL
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.arithmetic import exp, log, maximum, sqrt
from verify.logic.vocabulary.functions import grad, huber, integral
from verify.witness.evaluation import Evaluator, Witness

t = Var("t", REAL)
clip = Lam(t, grad(Lam(t, huber(t)), t))


def plain_huber(x):
    return x * x / 2 if abs(x) <= 1 else abs(x) - 0.5


@pytest.mark.parametrize(
    ("term", "function", "error"),
    [
        (t**3 - 2 * t, lambda t: t**3 - 2 * t, 1e-12),
        (t * abs(2 * t - 3), lambda t: t * abs(2 * t - 3), 1e-12),
        (maximum(t - 2, 0) ** 2 + abs(t - 9), lambda t: max(t - 2, 0) ** 2 + 9 - t, 1e-12),
        (t * clip(2 * t - 4), lambda t: t * max(-1, min(1, 2 * t - 4)), 1e-12),
        (3 * sqrt(2 * t + 1) + t, lambda t: 3 * (2 * t + 1) ** 0.5 + t, 1e-12),
        (3 / (2 * t + 1) + 5, lambda t: 3 / (2 * t + 1) + 5, 1e-12),
        (5 * exp(1 - 2 * t) + 3**t, lambda t: 5 * mpmath.exp(1 - 2 * t) + 3**t, 1e-12),
        (t * t * huber(2 * t - 4), lambda t: t * t * plain_huber(2 * t - 4), 1e-12),
        (abs(t - sqrt(4.5)), lambda t: abs(t - 4.5**0.5), 0.02),
        (maximum(t - 2, 0) + t, lambda t: max(t - 2, 0) + t, 1e-12),
        (t * log(t), lambda t: t * mpmath.log(t), 0.02),
        (abs(t * t - 4), lambda t: abs(t * t - 4), 0.05),
    ],
)
def test_integrals_match_quadrature(term, function, error):
    expected = float(mpmath.quad(function, [1, 1.5, 2, 4.5**0.5, 2.5, 3]))
    value = Evaluator(Witness({})).value(integral(1, 3, Lam(t, term)))
    low, high = numbers.enclose(value).ends()
    assert low - 1e-12 <= expected <= high + 1e-12
    assert high - low < error
