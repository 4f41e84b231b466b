"""Operators and matrices, projections and proximal points, and minimisers over a set."""

from collections.abc import Callable

from verify.derive.derivation import Derivation, Reason
from verify.derive.lemmas import lemma
from verify.kernel.facts import calculus
from verify.logic.sorts import BOOL, REAL, VEC, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.arithmetic import dot, norm
from verify.logic.vocabulary.functions import (
    convex,
    convex_set,
    differentiable,
    grad,
    is_subgradient,
    lipschitz,
    minimises,
    minimises_on,
    project,
    prox,
    smooth,
    strongly_convex,
    weakly_convex,
)
from verify.logic.vocabulary.logic import forall
from verify.logic.vocabulary.operators import OPERATOR, adjoint, eigenvalues
from verify.prove.tactics.general import use
from verify.theory import convexity, logic

a, b, t, L, mu, low, high = variables("a b t L mu low high", REAL)
x, y, z, w = variables("x y z w", VEC)
A, B = variables("A B", OPERATOR)
f, h = variables("f h", Fun(VEC, REAL))
C = Var("C", Fun(VEC, BOOL))
short = (t > 0) & (t <= 1)


@lemma(
    [A, L, x, y], given=[lipschitz(A, L)], then=norm(A(x) - A(y)) ** 2 <= L**2 * norm(x - y) ** 2
)
def lipschitz_squared(p: Derivation) -> None:
    """A Lipschitz map, in squares."""
    p.qed([convexity.lipschitz_bound(A, L, x, y)])


@lemma([A, B, x, y], given=[adjoint(A, B)], then=dot(A(x), y) == dot(x, B(y)))
def across(p: Derivation) -> None:
    """A matrix moves across an inner product as its transpose."""
    p.qed([adjoint])


@lemma([A, B], given=[adjoint(A, B)], then=adjoint(B, A))
def transposed(p: Derivation) -> None:
    """A matrix is the transpose of its transpose."""
    p.unfold()
    u, v = p.fix("x"), p.fix("y")
    p.qed([across(A, B, v, u)])


@lemma(
    [A, B, a, x, b, y, z],
    given=[adjoint(A, B), z == a * x + b * y],
    then=A(z) == a * A(x) + b * A(y),
)
def linear(p: Derivation) -> None:
    """A matrix is linear."""
    gap = A(z) - a * A(x) - b * A(y)
    p.have(dot(z, B(gap)) == a * dot(x, B(gap)) + b * dot(y, B(gap)))
    p.have(dot(gap, gap) == 0, [across(A, B, point, gap) for point in (x, y, z)])


@lemma(
    [A, B, L, x],
    given=[adjoint(A, B), lipschitz(A, L)],
    then=norm(A(x)) ** 2 <= L**2 * norm(x) ** 2,
)
def bounded(p: Derivation) -> None:
    """A matrix stretches by at most its norm."""
    p.have(A(2 * x) == 1 * A(x) + 1 * A(x), [linear(A, B, 1, x, 1, x, 2 * x)])
    p.have(norm(A(2 * x) - A(x)) ** 2 == norm(A(x)) ** 2)
    p.qed([lipschitz_squared(A, L, 2 * x, x)])


@lemma(
    [A, B, L, x],
    given=[adjoint(A, B), lipschitz(A, L)],
    then=norm(B(x)) ** 2 <= L**2 * norm(x) ** 2,
)
def transpose_is_bounded(p: Derivation) -> None:
    """A matrix and its transpose have one norm."""
    size, image = norm(B(x)) ** 2, A(B(x))
    p.have(size == dot(image, x), [across(A, B, B(x), x)])
    p.have(norm(image) ** 2 <= L**2 * size, [bounded(A, B, L, B(x))])
    with p.case(L == 0):
        p.have(image == 0)
    with p.case(L != 0):
        p.have(norm(image - L**2 * x) ** 2 >= 0)
        p.have(L**2 * size <= L**2 * (L**2 * norm(x) ** 2))


@lemma(
    [A, low, high, x],
    given=[eigenvalues(A, low, high)],
    then=(low * norm(x) ** 2 <= dot(x, A(x))) & (dot(x, A(x)) <= high * norm(x) ** 2),
)
def rayleigh(p: Derivation) -> None:
    """The Rayleigh quotient lies between the extreme eigenvalues."""
    p.qed([eigenvalues])


@lemma(
    [A, low, high, x],
    given=[adjoint(A, A), eigenvalues(A, low, high)],
    then=dot(A(x) - low * x, high * x - A(x)) >= 0,
)
def spectrum(p: Derivation) -> None:
    """A symmetric matrix lies between its extreme eigenvalues."""
    up, down = A(x) - low * x, high * x - A(x)
    p.have(A(up) == 1 * A(A(x)) + -low * A(x), [linear(A, A, 1, A(x), -low, x, up)])
    p.have(A(down) == high * A(x) + -1 * A(A(x)), [linear(A, A, high, x, -1, A(x), down)])
    p.have(dot(A(A(x)), x) == dot(A(x), A(x)), [across(A, A, A(x), x)])
    excess = dot(down, A(down)) - low * norm(down) ** 2 + high * norm(up) ** 2 - dot(up, A(up))
    p.have(excess >= 0, [rayleigh(A, low, high, up), rayleigh(A, low, high, down)])
    p.have(excess == (high - low) * dot(up, down))
    with p.case(high <= low):
        unit = p.obtain("e", VEC, lambda e: dot(e, e) == 1, [use(calculus.unit_vector)])
        p.have(high == low, [rayleigh(A, low, high, unit)])
        p.have(A(x + up) == 1 * A(x) + 1 * A(up), [linear(A, A, 1, x, 1, up, x + up)])
        p.have(dot(A(up), x) == dot(up, A(x)), [across(A, A, up, x)])
        for point in (x, up, x + up):
            p.have(dot(point, A(point)) == low * norm(point) ** 2, [rayleigh(A, low, high, point)])
        p.have(norm(up) ** 2 == 0)


@lemma([C], given=[convex_set(C)], then=lipschitz(Lam(w, project(C, w)), 1))
def projection_is_lipschitz(p: Derivation) -> None:
    """A projection does not expand."""
    p.unfold()
    u, v = p.fix("x"), p.fix("y")
    pu, pv = project(C, u), project(C, v)
    p.have(
        norm(pu - pv) ** 2 <= norm(u - v) ** 2,
        [use(calculus.projection, C, u, pv), use(calculus.projection, C, v, pu)],
    )


@lemma(
    [C, x, z, y],
    given=[convex_set(C), project(C, x) == z],
    then=~C(y) | (dot(x - z, y - z) <= 0),
)
def named_projection(p: Derivation) -> None:
    """The angle at a projection is obtuse."""
    p.qed([use(calculus.projection, C, x, y)])


@lemma([f, t], given=[convex(f), t > 0], then=lipschitz(Lam(w, prox(f, t, w)), 1))
def prox_is_lipschitz(p: Derivation) -> None:
    """A proximal map does not expand."""
    p.unfold()
    u, v = p.fix("x"), p.fix("y")
    p.have(norm(prox(f, t, u) - prox(f, t, v)) ** 2 <= norm(u - v) ** 2)


@lemma(
    [C, x, y, t, z],
    given=[convex_set(C), C(x), C(y), t >= 0, t <= 1, z == t * x + (1 - t) * y],
    then=C(z),
)
def on_a_segment(p: Derivation) -> None:
    """A convex set holds the segment between two of its points."""
    segments = p.have(
        forall([x, y, t], C(t * x + (1 - t) * y), where=C(x) & C(y) & (t >= 0) & (t <= 1)),
        [convex_set],
    )
    p.have(C(t * x + (1 - t) * y), [segments(x, y, t)])


@lemma([f, C, x], given=[minimises_on(f, C, x)], then=C(x))
def minimiser_is_inside(p: Derivation) -> None:
    """A minimiser over a set lies in it."""
    p.qed([minimises_on])


@lemma([f, C, x, y], given=[minimises_on(f, C, x), C(y)], then=f(x) <= f(y))
def least_on(p: Derivation) -> None:
    """The value at a minimiser over a set is the least there."""
    p.qed([minimises_on])


def _no_gain_inside(
    p: Derivation, gain: Term, bend: Term, above: Callable[[Term, Term], Reason]
) -> None:
    """A share s of the way from x to y lowers f by s*(gain - s*bend), so the gain is at most 0.

    `above` gives the bound on f that shows it, for the share and the point.
    """
    p.have(C(x), [minimiser_is_inside(f, C, x)])
    with p.show(forall(t, gain <= t * bend, where=short)) as small:
        s = p.fix("t")
        point = s * y + (1 - s) * x
        p.have(C(point), [on_a_segment(C, y, x, s, point)])
        p.have(s * gain <= s * (s * bend), [least_on(f, C, x, point), above(s, point)])
    p.qed([logic.below_every_multiple(gain, bend), small])


@lemma(
    [f, L, C, x, y],
    given=[smooth(f, L), convex_set(C), minimises_on(f, C, x), C(y)],
    then=dot(grad(f, x), y - x) >= 0,
)
def no_way_down(p: Derivation) -> None:
    """At a minimiser over a convex set, no direction into the set descends."""
    fall, bend = -dot(grad(f, x), y - x), L / 2 * norm(y - x) ** 2
    _no_gain_inside(p, fall, bend, lambda _, point: convexity.between_parabolas(f, L, x, point))


@lemma(
    [f, mu, C, x, y],
    given=[strongly_convex(f, mu), convex_set(C), minimises_on(f, C, x), C(y)],
    then=f(y) - f(x) >= mu / 2 * norm(y - x) ** 2,
)
def growth_on(p: Derivation) -> None:
    """A strongly convex function grows quadratically away from its minimiser over a convex set."""
    bend = mu / 2 * norm(y - x) ** 2
    _no_gain_inside(p, bend - f(y) + f(x), bend, lambda s, _: convexity.below_chord(f, mu, y, x, s))


@lemma(
    [f, L, h, x],
    given=[smooth(f, L), convex(h), minimises(Lam(w, f(w) + h(w)), x)],
    then=is_subgradient(h, x, -grad(f, x)),
)
def composite_optimality(p: Derivation) -> None:
    """At a minimiser of a smooth plus a convex function, their slopes cancel."""
    p.unfold()
    v = p.fix("y")
    fall, bend = h(x) - h(v) - dot(grad(f, x), v - x), L / 2 * norm(v - x) ** 2
    with p.show(forall(t, fall <= t * bend, where=short)) as small:
        s = p.fix("t")
        point = s * v + (1 - s) * x
        p.have(h(point) <= s * h(v) + (1 - s) * h(x), [convex])
        p.have(
            s * fall <= s * (s * bend),
            [
                convexity.least_value(lambda w: f(w) + h(w), x, point),
                convexity.between_parabolas(f, L, x, point),
            ],
        )
    p.qed([logic.below_every_multiple(fall, bend), small])


@lemma(
    [f, mu, x, y],
    given=[weakly_convex(f, mu), differentiable(f)],
    then=f(y) - f(x) - dot(grad(f, x), y - x) >= -mu / 2 * norm(y - x) ** 2,
)
def above_a_dome(p: Derivation) -> None:
    """A weakly convex function lies above a concave parabola through each of its points."""
    raised = Lam(w, f(w) + mu / 2 * norm(w) ** 2)
    p.have(convex(raised), [weakly_convex])
    p.have(differentiable(raised))
    p.have(grad(raised, x) == grad(f, x) + mu * x)
    p.qed([use(calculus.gradient_inequality, raised, x, y)])


@lemma(
    [A, low, high, x],
    given=[adjoint(A, A), eigenvalues(A, low, high)],
    then=differentiable(Lam(w, dot(w, A(w)))) & (grad(Lam(w, dot(w, A(w))), x) == 2 * A(x)),
)
def quadratic_form(p: Derivation) -> None:
    """The gradient of a quadratic form."""
    bound = abs(low) + abs(high)
    error = dot(z, A(z)) - dot(y, A(y)) - dot(2 * A(y), z - y)
    with p.show(forall([y, z], abs(error) <= bound * norm(z - y) ** 2)) as close:
        u, v = p.fix("y"), p.fix("z")
        p.have(A(v - u) == 1 * A(v) + -1 * A(u), [linear(A, A, 1, v, -1, u, v - u)])
        form = dot(v - u, A(v - u))
        p.have(form == dot(v, A(v)) - dot(u, A(u)) - dot(2 * A(u), v - u), [across(A, A, u, v)])
        p.have(abs(form) <= bound * norm(v - u) ** 2, [rayleigh(A, low, high, v - u)])
    rule = use(calculus.linear_approximation, lambda w: dot(w, A(w)), lambda w: 2 * A(w), bound, x)
    p.qed([rule, close])


@lemma(
    [A, B, L, z, x],
    given=[adjoint(A, B), lipschitz(A, L)],
    then=differentiable(Lam(w, norm(A(w) - z) ** 2))
    & (grad(Lam(w, norm(A(w) - z) ** 2), x) == 2 * B(A(x) - z)),
)
def squared_residual(p: Derivation) -> None:
    """The gradient of a squared residual."""
    error = norm(A(w) - z) ** 2 - norm(A(y) - z) ** 2 - dot(2 * B(A(y) - z), w - y)
    with p.show(forall([y, w], abs(error) <= L**2 * norm(w - y) ** 2)) as close:
        u, v = p.fix("y"), p.fix("w")
        p.have(
            norm(A(v) - z) ** 2 - norm(A(u) - z) ** 2 - dot(2 * B(A(u) - z), v - u)
            == norm(A(v) - A(u)) ** 2,
            [across(A, B, point, A(u) - z) for point in (u, v)],
        )
        p.have(norm(A(v) - A(u)) ** 2 >= 0)
        p.qed([lipschitz_squared(A, L, v, u)])
    rule = use(
        calculus.linear_approximation,
        lambda w: norm(A(w) - z) ** 2,
        lambda w: 2 * B(A(w) - z),
        L**2,
        x,
    )
    p.qed([rule, close])
