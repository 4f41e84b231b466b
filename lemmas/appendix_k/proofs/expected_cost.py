"""Theorem 11: bound the cost by a constant, a cone and a parabola, and take expectations."""

from verify import (
    REAL,
    Derivation,
    W,
    deviation,
    dirac,
    dot,
    forall,
    function,
    grad,
    lipschitz,
    norm,
    proves,
    variables,
)
from verify.kernel.facts import measure
from verify.theory import convexity, integrals, reals, wasserstein
from verify.theory.expectation import integrate


@proves("eq-281")
def along_the_segment(p: Derivation) -> None:
    c, H, v, w = p.names("c H v w")
    point = p.let("x", lambda a: a * (w - v) + v, REAL)
    value = p.let("F", lambda a: c(point(a)), REAL)
    slope = p.let("h", lambda a: dot(grad(c, point(a)), w - v), REAL)
    curvature = p.let("L", H * norm(w - v) ** 2)
    with p.show(lipschitz(slope, curvature)):
        p.unfold()
        s, t = p.fix("s"), p.fix("t")
        change = grad(c, point(s)) - grad(c, point(t))
        p.have(norm(point(s) - point(t)) == abs(s - t) * norm(w - v))
        p.have(
            norm(change) <= H * abs(s - t) * norm(w - v),
            [convexity.gradient_is_lipschitz(c, H, point(s), point(t))],
        )
        p.have(abs(slope(s) - slope(t)) <= norm(change) * norm(w - v))
    s, t = variables("s t", REAL)
    error = value(t) - value(s) - slope(s) * (t - s)
    with p.show(forall([s, t], abs(error) <= curvature / 2 * (t - s) ** 2)):
        p.qed([convexity.between_parabolas(c, H, point(p.fix("s")), point(p.fix("t")))])
    p.qed([integrals.by_antiderivative(value, slope, curvature / 2, curvature, 0, 1)])


@proves("eq-282")
def slope_is_lipschitz(p: Derivation) -> None:
    c, H, v, w = p.names("c H v w")
    p.have(norm(grad(c, w)) <= norm(grad(c, v)) + norm(grad(c, w) - grad(c, v)))
    p.qed([convexity.gradient_is_lipschitz(c, H, w, v)])


@proves("eq-283")
def on_the_segment(p: Derivation) -> None:
    a, v, w = p.names("a v w")
    p.qed([p.cite("eq-282", w=a * (w - v) + v)])


@proves("eq-284")
def factor_taken_out(p: Derivation) -> None:
    a, v, w = p.names("a v w")
    p.qed([p.cite("eq-283"), p.have(norm(a * (w - v)) == a * norm(w - v))])


@proves("eq-285")
def cauchy_schwarz(p: Derivation) -> None:
    a, c, v, w = p.names("a c v w")
    gradient = grad(c, a * (w - v) + v)
    p.qed([p.cite("eq-284"), p.have(dot(gradient, w - v) <= norm(gradient) * norm(w - v))])


@proves("eq-287", "eq-288", "eq-289")
def rise(p: Derivation) -> None:
    c, H, v, w = p.names("c H v w")
    p.qed([convexity.between_parabolas(c, H, v, w), reals.cauchy_schwarz(grad(c, v), w - v)])


@proves("eq-286")
def as_an_integral(p: Derivation) -> None:
    c, H, v, w = p.names("c H v w")
    length, slope = norm(w - v), norm(grad(c, v))
    integrand = function(lambda a: (H * a * length + slope) * length, REAL)
    is_a_line = p.have(integrand == function(lambda a: H * length**2 * a + slope * length, REAL))
    area = integrals.of_line(H * length**2, slope * length, 0, 1)
    p.qed([p.cite("eq-287"), is_a_line, area])


@proves("eq-290")
def cone(p: Derivation) -> None:
    c, c_1, D, v = p.names("c c_1 D v")
    slope = norm(grad(c, v))
    with p.show(lipschitz(c_1, slope)):
        p.unfold()
        x, y = p.fix("x"), p.fix("y")
        p.have(abs(norm(x - v) - norm(y - v)) <= norm(x - y))
    p.qed([p.cite("corollary-25", C=slope, c=c_1, X=D, Y=dirac(v))])


@proves("eq-291")
def parabola(p: Derivation) -> None:
    D, v = p.names("D v")
    p.qed([wasserstein.from_point(2, v, D), wasserstein.symmetric(2, dirac(v), D)])


@proves("eq-292")
def constant(p: Derivation) -> None:
    p.qed([measure.normalised])


@proves("eq-293")
def three_added(p: Derivation) -> None:
    c, c_0, c_1, c_2, D = p.names("c c_0 c_1 c_2 D")
    pointwise = integrate(D, lambda w: c(w) <= c_0(w) + c_1(w) + c_2(w))
    p.qed([pointwise, p.cite("eq-289"), p.cite("eq-290"), p.cite("eq-291")])


@proves("eq-294")
def written_out(p: Derivation) -> None:
    p.qed([p.cite("eq-293")])


@proves("eq-295")
def as_deviations(p: Derivation) -> None:
    D, v = p.names("D v")
    symmetry = wasserstein.symmetric(2, dirac(v), D)
    p.have(W(2, D, dirac(v)) == deviation(D, v), [p.cite("fact-28", X=D, c=v), symmetry])
    p.have(W(1, D, dirac(v)) <= deviation(D, v), [p.cite("theorem-33", i=2, P=D, Q=dirac(v))])
    p.qed([p.cite("eq-294")])


@proves("eq-296")
def slope_by_gap(p: Derivation) -> None:
    p.qed([convexity.step_stays_above_minimum(*p.names("c H w_star v"))])


@proves("eq-297", "theorem-11.any-slope")
def slope_put_in(p: Derivation) -> None:
    p.qed([p.cite("eq-295"), p.cite("eq-296")])


@proves("theorem-11")
def expected_cost(p: Derivation) -> None:
    p.qed([p.cite("theorem-11.any-slope")])
