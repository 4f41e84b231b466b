"""Integrals over an interval, by their antiderivatives."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import calculus
from verify.logic.sorts import REAL, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Lam
from verify.logic.vocabulary.functions import (
    differentiable,
    grad,
    integrable_on,
    integral,
    lipschitz,
    smooth,
)
from verify.logic.vocabulary.logic import forall
from verify.prove.tactics.general import use

low, high, a, b, s, t, K, L = variables("low high a b s t K L", REAL)
F, h = variables("F h", Fun(REAL, REAL))


@lemma(
    [F, h, K, L, low, high],
    given=[
        low <= high,
        lipschitz(h, L),
        forall([s, t], abs(F(t) - F(s) - h(s) * (t - s)) <= K * (t - s) ** 2),
    ],
    then=integrable_on(low, high, h) & (integral(low, high, h) == F(high) - F(low)),
)
def by_antiderivative(p: Derivation) -> None:
    """A function rises by the integral of a Lipschitz slope that fits it to second order."""
    slope = use(calculus.linear_approximation, F, h, K)
    p.have(differentiable(F), [slope(low)])
    with p.show(forall(t, grad(F, t) == h(t))):
        p.qed([slope(p.fix("t"))])
    same = p.have(Lam(t, grad(F, t)) == h)
    p.have(smooth(F, L), [smooth, same])
    p.qed([same, use(calculus.fundamental_theorem, F, L, low, high)])


line = Lam(t, a * t + b)


@lemma(
    [a, b, low, high],
    given=[low <= high],
    then=integrable_on(low, high, line)
    & (integral(low, high, line) == a * (high**2 - low**2) / 2 + b * (high - low)),
)
def of_line(p: Derivation) -> None:
    """The area under a line."""
    with p.show(lipschitz(line, abs(a))):
        p.unfold()
        x, y = p.fix("x"), p.fix("y")
        p.have(abs(line(x) - line(y)) == abs(a * (x - y)))
    parabola = Lam(t, a * t**2 / 2 + b * t)
    p.qed([by_antiderivative(parabola, line, abs(a) / 2, abs(a), low, high)])
