"""The classes of a sum and of a multiple, from those of the parts."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import calculus
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Num, Term, Var
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import between, integer, norm
from verify.logic.vocabulary.functions import (
    convex,
    differentiable,
    grad,
    lipschitz,
    smooth,
    strongly_convex,
)
from verify.logic.vocabulary.logic import forall
from verify.prove.tactics.general import use
from verify.theory import convexity, folds, sums

c, t, i, L, M, mu, low, high = variables("c t i L M mu low high", REAL)
x, y, w = variables("x y w", VEC)
f, h = variables("f h", Fun(VEC, REAL))
family = Var("family", Fun(REAL, VEC, REAL))
in_order, inside = [integer(low), integer(high), low <= high + 1], between(i, low, high)
total, count = Lam(w, summation(low, high, lambda i: family(i, w))), high - low + 1
a_share = (t >= 0) & (t <= 1)


def _below_chord(of: Term, modulus: Term, x: Term, y: Term, t: Term) -> Term:
    chord = t * of(x) + (1 - t) * of(y) - modulus / 2 * t * (1 - t) * norm(x - y) ** 2
    return of(t * x + (1 - t) * y) <= chord


@lemma(
    [f, mu],
    given=[mu >= 0, forall([x, y, t], _below_chord(f, mu, x, y, t), where=a_share)],
    then=strongly_convex(f, mu),
)
def of_chords(p: Derivation) -> None:
    """A function that stays well below its chords is strongly convex."""
    chords = p.assumed(0)
    p.unfold()
    p.unfold()
    u, v, s = p.fix("x"), p.fix("y"), p.fix("t")
    p.qed([chords(u, v, s)])


@lemma([f], given=[convex(f)], then=strongly_convex(f, 0))
def of_convex(p: Derivation) -> None:
    """A convex function is strongly convex with modulus 0."""
    with p.show(forall([x, y, t], _below_chord(f, Num(0), x, y, t), where=a_share)) as chords:
        u, v, s = p.fix("x"), p.fix("y"), p.fix("t")
        p.have(f(s * u + (1 - s) * v) <= s * f(u) + (1 - s) * f(v), [convex])
    p.qed([of_chords(f, 0), chords])


@lemma(
    [f, mu, h, M],
    given=[strongly_convex(f, mu), strongly_convex(h, M)],
    then=strongly_convex(Lam(w, f(w) + h(w)), mu + M),
)
def convex_sum(p: Derivation) -> None:
    """The moduli of a sum add up."""
    both = Lam(w, f(w) + h(w))
    p.have(mu + M >= 0, [convexity.strongly_convex_is_convex(*of) for of in ((f, mu), (h, M))])
    with p.show(forall([x, y, t], _below_chord(both, mu + M, x, y, t), where=a_share)) as chords:
        at = p.fix("x"), p.fix("y"), p.fix("t")
        p.qed([convexity.below_chord(f, mu, *at), convexity.below_chord(h, M, *at)])
    p.qed([of_chords(both, mu + M), chords])


@lemma(
    [f, mu, c, h],
    given=[strongly_convex(f, mu), c >= 0, forall(w, h(w) == c * f(w))],
    then=strongly_convex(h, c * mu),
)
def convex_multiple(p: Derivation) -> None:
    """The modulus of a multiple."""
    same = p.assumed(0)
    p.have(c * mu >= 0, [convexity.strongly_convex_is_convex(f, mu)])
    with p.show(forall([x, y, t], _below_chord(h, c * mu, x, y, t), where=a_share)) as chords:
        u, v, s = p.fix("x"), p.fix("y"), p.fix("t")
        small, large = _below_chord(f, mu, u, v, s).args
        p.have(c * small <= c * large, [convexity.below_chord(f, mu, u, v, s)])
        p.qed([same(point) for point in (u, v, s * u + (1 - s) * v)])
    p.qed([of_chords(h, c * mu), chords])


@lemma(
    [low, high, family, mu],
    given=[*in_order, mu >= 0, forall(i, strongly_convex(family(i), mu), where=inside)],
    then=strongly_convex(total, count * mu),
)
def convex_total(p: Derivation) -> None:
    """The modulus of a sum over a range."""
    each = p.assumed(0)
    with p.show(
        forall([x, y, t], _below_chord(total, count * mu, x, y, t), where=a_share)
    ) as chords:
        at = p.fix("x"), p.fix("y"), p.fix("t")
        small, large = (Lam(i, side) for side in _below_chord(family(i), mu, *at).args)
        with p.show(forall(i, small(i) <= large(i), where=inside)) as termwise:
            j = p.fix("i")
            p.qed([each(j), convexity.below_chord(family(j), mu, *at)])
        p.qed([sums.monotone(low, high, small, large), termwise])
    p.qed([of_chords(total, count * mu), chords])


@lemma(
    [f, L],
    given=[
        differentiable(f),
        L >= 0,
        forall([x, y], norm(grad(f, x) - grad(f, y)) <= L * norm(x - y)),
    ],
    then=smooth(f, L),
)
def of_gradients(p: Derivation) -> None:
    """A function with a Lipschitz gradient is smooth."""
    p.qed([smooth, lipschitz])


@lemma([f, L, h, M], given=[smooth(f, L), smooth(h, M)], then=smooth(Lam(w, f(w) + h(w)), L + M))
def smooth_sum(p: Derivation) -> None:
    """The smoothness constants of a sum add up."""
    both = Lam(w, f(w) + h(w))
    p.have(L + M >= 0, [convexity.smooth_is_differentiable(*of) for of in ((f, L), (h, M))])
    with p.show(
        forall([x, y], norm(grad(both, x) - grad(both, y)) <= (L + M) * norm(x - y))
    ) as near:
        u, v = p.fix("x"), p.fix("y")
        first, second = grad(f, u) - grad(f, v), grad(h, u) - grad(h, v)
        p.have(
            grad(both, u) - grad(both, v) == first + second,
            [use(calculus.sum_rule, f, h, point) for point in (u, v)],
        )
        p.have(norm(grad(both, u) - grad(both, v)) <= norm(first) + norm(second))
        p.qed([convexity.gradient_is_lipschitz(*of, u, v) for of in ((f, L), (h, M))])
    p.qed([of_gradients(both, L + M), near])


@lemma(
    [f, L, c, h],
    given=[smooth(f, L), c >= 0, forall(w, h(w) == c * f(w))],
    then=smooth(h, c * L),
)
def smooth_multiple(p: Derivation) -> None:
    """The smoothness constant of a multiple."""
    scaled = Lam(w, c * f(w))
    with p.show(
        forall([x, y], norm(grad(scaled, x) - grad(scaled, y)) <= c * L * norm(x - y))
    ) as near:
        u, v = p.fix("x"), p.fix("y")
        change = grad(f, u) - grad(f, v)
        p.have(
            grad(scaled, u) - grad(scaled, v) == c * change,
            [use(calculus.scale_rule, c, f, point) for point in (u, v)],
        )
        p.have(norm(grad(scaled, u) - grad(scaled, v)) == c * norm(change))
        p.qed([convexity.gradient_is_lipschitz(f, L, u, v)])
    p.have(smooth(scaled, c * L), [of_gradients(scaled, c * L), near])
    p.have(h == scaled)


@lemma(
    [low, high, family, L],
    given=[*in_order, L >= 0, forall(i, smooth(family(i), L), where=inside)],
    then=smooth(total, count * L),
)
def smooth_total(p: Derivation) -> None:
    """The smoothness constant of a sum over a range."""
    each = p.assumed(0)
    with p.show(forall(i, differentiable(family(i)), where=inside)):
        p.qed([each(p.fix("i"))])
    with p.show(
        forall([x, y], norm(grad(total, x) - grad(total, y)) <= count * L * norm(x - y))
    ) as near:
        u, v = p.fix("x"), p.fix("y")
        change = Lam(i, grad(family(i), u) - grad(family(i), v))
        with p.show(forall(i, norm(change(i)) <= L * norm(u - v), where=inside)) as termwise:
            j = p.fix("i")
            p.qed([each(j), convexity.gradient_is_lipschitz(family(j), L, u, v)])
        p.have(grad(total, u) - grad(total, v) == summation(low, high, change))
        p.qed([folds.bounded_sum(low, high, change, L * norm(u - v)), termwise])
    p.qed([of_gradients(total, count * L), near])
