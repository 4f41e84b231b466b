"""What the function classes say about two points, derived from their definitions.

The interpolation inequalities rest on the gradient inequality and the descent lemma alone.
"""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import calculus
from verify.logic.sorts import REAL, VEC, Fun, Space
from verify.logic.symbols import variables
from verify.logic.terms import Term, Var
from verify.logic.vocabulary.arithmetic import ZERO, dist, dot, norm
from verify.logic.vocabulary.functions import (
    convex,
    differentiable,
    grad,
    is_subgradient,
    lipschitz,
    minimises,
    smooth,
    strongly_convex,
)
from verify.logic.vocabulary.logic import forall
from verify.prove.tactics.general import use
from verify.theory.logic import below_every_multiple

L, G, mu, t = variables("L G mu t", REAL)
x, y, g, h = variables("x y g h", VEC)
f = Var("f", Fun(VEC, REAL))
a, b = variables("a b", Space("M"))
phi = Var("phi", Fun(Space("M"), Space("N")))


def excess(start: Term, slope: Term, end: Term) -> Term:
    """How far f lies, at `end`, above the plane through `start` with this slope."""
    return f(end) - f(start) - dot(slope, end - start)


@lemma([phi, L], given=[lipschitz(phi, L)], then=L >= 0)
def lipschitz_constant(p: Derivation) -> None:
    """A Lipschitz constant is not negative."""
    p.qed([lipschitz])


@lemma([phi, L, a, b], given=[lipschitz(phi, L)], then=dist(phi(a), phi(b)) <= L * dist(a, b))
def lipschitz_bound(p: Derivation) -> None:
    """A Lipschitz map stretches no distance by more than its constant."""
    p.qed([lipschitz])


@lemma([f, L], given=[smooth(f, L)], then=differentiable(f) & (L >= 0), automatic=True)
def smooth_is_differentiable(p: Derivation) -> None:
    """A smooth function has a gradient, and its constant is not negative."""
    p.qed([smooth, lipschitz])


@lemma([f, L, x, y], given=[smooth(f, L)], then=norm(grad(f, x) - grad(f, y)) <= L * norm(x - y))
def gradient_is_lipschitz(p: Derivation) -> None:
    """The gradient of a smooth function is Lipschitz."""
    p.qed([smooth, lipschitz])


@lemma(
    [f, L, x, y],
    given=[smooth(f, L)],
    then=(excess(x, grad(f, x), y) <= L / 2 * norm(y - x) ** 2)
    & (excess(x, grad(f, x), y) >= -L / 2 * norm(y - x) ** 2),
)
def between_parabolas(p: Derivation) -> None:
    """A smooth function lies between two parabolas that touch it."""
    p.qed([use(calculus.descent, f, L, x, y)])


@lemma([f, x, g, y], given=[is_subgradient(f, x, g)], then=excess(x, g, y) >= 0)
def above_plane(p: Derivation) -> None:
    """A function lies above the plane of a subgradient."""
    p.qed([is_subgradient])


@lemma([f, x, y], given=[minimises(f, x)], then=f(x) <= f(y))
def least_value(p: Derivation) -> None:
    """No value lies below that at a minimiser."""
    p.qed([minimises])


@lemma([f, x], given=[minimises(f, x)], then=is_subgradient(f, x, ZERO))
def zero_is_subgradient(p: Derivation) -> None:
    """Zero is a subgradient at a minimiser."""
    p.qed([is_subgradient, minimises])


@lemma(
    [f, x],
    given=[convex(f), differentiable(f)],
    then=is_subgradient(f, x, grad(f, x)),
    automatic=True,
)
def gradient_is_subgradient(p: Derivation) -> None:
    """The gradient of a convex function is a subgradient."""
    p.qed([is_subgradient, calculus.gradient_inequality])


@lemma([f, L, x, g], given=[smooth(f, L), is_subgradient(f, x, g)], then=grad(f, x) == g)
def subgradient_is_gradient(p: Derivation) -> None:
    """A smooth function has no subgradient but its gradient."""
    p.have(L >= 0, [smooth_is_differentiable(f, L)])
    z = x + (g - grad(f, x)) / (L + 1)
    p.have(norm(g - grad(f, x)) ** 2 <= 0, [above_plane(f, x, g, z), between_parabolas(f, L, x, z)])


@lemma(
    [f, mu, x, y, t],
    given=[strongly_convex(f, mu), t >= 0, t <= 1],
    then=f(t * x + (1 - t) * y)
    <= t * f(x) + (1 - t) * f(y) - mu / 2 * t * (1 - t) * norm(x - y) ** 2,
)
def below_chord(p: Derivation) -> None:
    """A strongly convex function lies below its chords by a margin."""
    z = t * x + (1 - t) * y
    rest = p.let("r", lambda w: f(w) - mu / 2 * norm(w) ** 2, VEC)
    chords = p.have(
        forall([x, y, t], rest(z) <= t * rest(x) + (1 - t) * rest(y), where=(t >= 0) & (t <= 1)),
        [strongly_convex, convex],
    )
    p.qed([chords(x, y, t)])


@lemma([f, mu], given=[strongly_convex(f, mu)], then=convex(f) & (mu >= 0), automatic=True)
def strongly_convex_is_convex(p: Derivation) -> None:
    """A strongly convex function is convex, and its constant is not negative."""
    p.have(mu >= 0, [strongly_convex])
    with p.show(convex(f)):
        p.unfold()
        u, v, s = p.fix("u"), p.fix("v"), p.fix("s")
        p.have(mu / 2 * s * (1 - s) * norm(u - v) ** 2 >= 0)
        p.qed([below_chord(f, mu, u, v, s)])


@lemma(
    [f, mu, x, g, y],
    given=[strongly_convex(f, mu), is_subgradient(f, x, g)],
    then=excess(x, g, y) >= mu / 2 * norm(y - x) ** 2,
)
def above_parabola(p: Derivation) -> None:
    """A strongly convex function lies above a parabola through any subgradient."""
    margin = mu / 2 * norm(y - x) ** 2
    with p.show(forall(t, margin - excess(x, g, y) <= t * margin, where=(t > 0) & (t <= 1))):
        s = p.fix("s")
        p.qed([below_chord(f, mu, y, x, s), above_plane(f, x, g, s * y + (1 - s) * x)])
    p.qed([below_every_multiple(margin - excess(x, g, y), margin)])


@lemma(
    [f, L, x, g, y, h],
    given=[smooth(f, L), is_subgradient(f, x, g), is_subgradient(f, y, h)],
    then=2 * L * excess(x, g, y) >= norm(g - h) ** 2,
)
def cocoercive(p: Derivation) -> None:
    """The interpolation inequality of smooth convex functions."""
    p.have(L >= 0, [smooth_is_differentiable(f, L)])
    slope = p.have(grad(f, y) == h, [subgradient_is_gradient(f, L, y, h)])
    with p.case(L > 0):
        z = y + (g - h) / L
        p.qed([slope, above_plane(f, x, g, z), between_parabolas(f, L, y, z)])
    with p.case(L == 0):
        p.have(
            norm(g - h) <= 0,
            [slope, subgradient_is_gradient(f, L, x, g), gradient_is_lipschitz(f, L, x, y)],
        )


@lemma([f, mu, L], given=[strongly_convex(f, mu), smooth(f, L)], then=mu <= L)
def curvatures_are_ordered(p: Derivation) -> None:
    """A function curves at least by its convexity constant and at most by its smoothness."""
    v = p.obtain("v", VEC, lambda v: dot(v, v) == 1, [calculus.unit_vector])
    p.qed([above_parabola(f, mu, ZERO, grad(f, ZERO), v), between_parabolas(f, L, ZERO, v)])


@lemma(
    [f, mu, L, x, g, y, h],
    given=[strongly_convex(f, mu), smooth(f, L), is_subgradient(f, x, g), is_subgradient(f, y, h)],
    then=2 * (L - mu) * (excess(x, g, y) - mu / 2 * norm(y - x) ** 2)
    >= norm(g - h - mu * (x - y)) ** 2,
)
def strongly_cocoercive(p: Derivation) -> None:
    """The interpolation inequality of smooth strongly convex functions."""
    p.have(mu <= L, [curvatures_are_ordered(f, mu, L)])
    slope = p.have(grad(f, y) == h, [subgradient_is_gradient(f, L, y, h)])
    e, margin = g - h - mu * (x - y), excess(x, g, y) - mu / 2 * norm(y - x) ** 2
    with p.show(forall(t, margin >= (t - (L - mu) * t**2 / 2) * norm(e) ** 2)) as for_any_step:
        z = y + p.fix("s") * e
        p.qed([slope, above_parabola(f, mu, x, g, z), between_parabolas(f, L, y, z)])
    with p.case(mu < L):
        p.qed([for_any_step(1 / (L - mu))])
    with p.case(mu == L):
        level = p.have(
            margin <= 0, [subgradient_is_gradient(f, L, x, g), between_parabolas(f, L, x, y)]
        )
        p.qed([level, for_any_step(1)])


@lemma(
    [f, L, x, g, y, h],
    given=[smooth(f, L), grad(f, x) == g, grad(f, y) == h],
    then=4 * L * excess(x, g, y)
    >= norm(g - h) ** 2 + 2 * L * dot(g - h, x - y) - L**2 * norm(x - y) ** 2,
)
def smooth_interpolation(p: Derivation) -> None:
    """The interpolation inequality of smooth functions, convex or not."""
    p.have(L >= 0, [smooth_is_differentiable(f, L)])
    with p.case(L > 0):
        z = y + (g - h + L * (x - y)) / (2 * L)
        p.qed([between_parabolas(f, L, x, z), between_parabolas(f, L, y, z)])
    with p.case(L == 0):
        p.have(norm(g - h) <= 0, [gradient_is_lipschitz(f, L, x, y)])


@lemma(
    [f, L, x, y],
    given=[smooth(f, L), minimises(f, x)],
    then=2 * L * (f(y) - f(x)) >= norm(grad(f, y)) ** 2,
)
def step_stays_above_minimum(p: Derivation) -> None:
    """A gradient step cannot lead below the minimum."""
    p.have(L >= 0, [smooth_is_differentiable(f, L)])
    with p.case(L > 0):
        z = y - grad(f, y) / L
        p.qed([least_value(f, x, z), between_parabolas(f, L, y, z)])
    with p.case(L == 0):
        flat = use(calculus.fermat, f, x)
        p.have(norm(grad(f, y) - grad(f, x)) <= 0, [gradient_is_lipschitz(f, L, y, x)])
        p.qed([flat])


@lemma([f, G, x, g], given=[lipschitz(f, G), is_subgradient(f, x, g)], then=norm(g) ** 2 <= G**2)
def subgradient_is_bounded(p: Derivation) -> None:
    """No subgradient is longer than a Lipschitz constant."""
    p.have(G >= 0, [lipschitz_constant(f, G)])
    p.have(
        norm(g) ** 2 <= G * norm(g), [lipschitz_bound(f, G, x + g, x), above_plane(f, x, g, x + g)]
    )
    p.have(norm(g) <= G)


@lemma([f, G, L, x], given=[lipschitz(f, G), smooth(f, L)], then=norm(grad(f, x)) ** 2 <= G**2)
def gradient_is_bounded(p: Derivation) -> None:
    """No gradient is longer than a Lipschitz constant."""
    v = grad(f, x)
    shortfall, curvature = norm(v) ** 2 - G * norm(v), L / 2 * norm(v) ** 2
    with p.show(forall(t, shortfall <= t * curvature, where=(t > 0) & (t <= 1))):
        s = p.fix("s")
        z = x + s * v
        length = p.have(norm(z - x) == s * norm(v))
        rise = p.have(f(z) - f(x) <= G * norm(z - x), [lipschitz_bound(f, G, z, x)])
        p.have(s * shortfall <= s * (s * curvature), [length, rise, between_parabolas(f, L, x, z)])
    p.have(shortfall <= 0, [below_every_multiple(shortfall, curvature)])
    p.have(G >= 0, [lipschitz_constant(f, G)])
    p.have(norm(v) <= G)


@lemma([f, mu, G], given=[strongly_convex(f, mu), lipschitz(f, G)], then=mu <= 0)
def lipschitz_is_not_strongly_convex(p: Derivation) -> None:
    """Quadratic growth outruns any Lipschitz bound."""
    p.by_contradiction()
    p.have(G >= 0, [lipschitz_constant(f, G)])
    v = p.obtain("v", VEC, lambda v: dot(v, v) == 1, [calculus.unit_vector])
    r = (2 * G + 1) / mu
    middle = 0.5 * (r * v) + 0.5 * (-r * v)
    up = [p.have(norm(z - middle) == r) for z in (r * v, -r * v)]
    rises = [
        p.have(f(z) - f(middle) <= G * r, [length, lipschitz_bound(f, G, z, middle)])
        for z, length in zip((r * v, -r * v), up, strict=True)
    ]
    p.have(mu * r**2 <= 2 * G * r, [*rises, below_chord(f, mu, r * v, -r * v, 0.5)])
