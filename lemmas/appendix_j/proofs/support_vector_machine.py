"""Derivations for section J. What is not here is proved by search alone."""

from verify import (
    REAL,
    Derivation,
    Term,
    differentiable,
    dot,
    function,
    grad,
    maximum,
    norm,
    proves,
    sqrt,
    squared_hinge,
    use,
)
from verify.kernel.facts import calculus
from verify.theory import convexity, reals


@proves("squared-hinge-is-smooth")
def smooth_hinge(p: Derivation) -> None:
    y = p["y"]
    with p.case(y == 1):
        p.qed()
    with p.case(y == -1):
        p.qed()


def shortfall(p: Derivation) -> Term:
    """By how much the margin falls short of 1. That is the length of the gradient."""
    f, x, y, w = p.names("f x y w")
    s = p.let("s", maximum(1 - y * dot(w, x), 0))
    p.have(norm(x) == 1)
    p.have(abs(dot(w, x)) <= norm(w), because="Cauchy–Schwarz")
    p.have((y * dot(w, x) <= norm(w)) & (-y * dot(w, x) <= norm(w)))
    p.have(y * y == 1)
    p.have(grad(f, w) == -s * y * x)
    p.have(norm(grad(f, w)) ** 2 == s**2)
    p.have(norm(grad(f, w)) == s)
    return s


@proves("gradient-bound")
def bounded_on_the_ball(p: Derivation) -> None:
    p.have(shortfall(p) <= 1 + norm(p["w"]))


@proves("ball-is-invariant")
def both_balls(p: Derivation) -> None:
    phi, x, y, w, eta, lam = p.names("phi x y w eta lam")
    s, a, q = shortfall(p), p.let("a", y * dot(w, x)), 1 - eta * lam
    before, after = norm(w), norm(phi(w))
    gain = p.let("gain", 2 * q * eta * a * s + eta**2 * s**2)
    p.have(eta <= q)
    p.have(phi(w) == q * w + eta * s * y * x)
    p.have(after**2 == q**2 * before**2 + gain)
    p.have(2 * a * s + s**2 <= 1)
    p.have((lam * before <= 1) & (sqrt(2 * lam) * before <= 1))
    with p.show(after <= 1 / sqrt(2 * lam)):
        p.have(gain <= eta * q * (2 * a * s + s**2))
        p.have(gain <= eta * q)
        p.have(2 * lam * before**2 <= 1)
        p.have(2 * lam * (q**2 * before**2 + gain) <= q**2 + 2 * lam * eta * q)
        p.have(q**2 + 2 * lam * eta * q <= 1)
        p.have(2 * lam * after**2 <= 1)
    with p.show(gain <= 2 * q * eta * before + eta**2):
        with p.case(a < 0):
            p.have(s == 1 - a)
            p.have(gain <= eta**2 * (2 * a * s + s**2))
            p.have(gain <= eta**2)
        with p.case(a >= 0):
            p.have(s <= 1)
            p.have((a * s <= before) & (s**2 <= 1))
            p.have(2 * q * eta * a * s <= 2 * q * eta * before)
    bound = q * before + eta
    p.have(after <= bound, [reals.root_between(after**2, after, bound)])
    p.have(bound <= 1 / lam)


def slope_of_the_cut(p: Derivation, z: Term) -> Term:
    """The derivative of the cut hinge at z is −y times this."""
    cut, y, G = p.names("cut y G")
    size = maximum(1 - y * z, 0) - maximum(1 - (y * z + G), 0)
    shift = function(lambda t: G, REAL)
    p.have(differentiable(shift), [use(calculus.linear_approximation, shift, lambda t: 0, 0, z)])
    p.have(grad(lambda t: y * t + G, z) == y)
    p.have(grad(lambda t: squared_hinge(y * t), z) == -y * maximum(1 - y * z, 0))
    p.have(grad(lambda t: squared_hinge(y * t + G), z) == -y * maximum(1 - (y * z + G), 0))
    p.have(grad(cut, z) == -y * size)
    return size


@proves("cut-hinge-fits")
def cut_hinge(p: Derivation) -> None:
    cut, y, G, a, b = p.names("cut y G a b")
    at_a, at_b = slope_of_the_cut(p, a), slope_of_the_cut(p, b)
    p.have((at_a >= 0) & (at_a <= G))
    for label in (1, -1):
        with p.case(y == label):
            p.have(abs(at_a - at_b) <= abs(a - b))
            p.have(cut(b) >= cut(a) - y * at_a * (b - a), [squared_hinge])


@proves("cut-hinge-agrees")
def cut_is_out_of_reach(p: Derivation) -> None:
    L, G, x, y, w = p.names("L G x y w")
    z = dot(w, x)
    p.have(shortfall(p) <= 1 + norm(w))
    p.have(maximum(1 - (y * z + G), 0) == 0)
    p.have(squared_hinge(y * z + G) == 0, [squared_hinge])
    p.have(grad(L(y), z) == -y * slope_of_the_cut(p, z))


@proves("losses-are-smooth")
def smooth_losses(p: Derivation) -> None:
    L, f, x, w, v, c_star = p.names("L f x w v c_star")
    a, b = dot(w, x), dot(v, x)
    d = p.let("d", grad(L, a) - grad(L, b))
    p.have(abs(d) <= c_star * abs(a - b), [convexity.gradient_is_lipschitz(L, c_star, a, b)])
    p.have(abs(a - b) <= norm(w - v) * norm(x), because="Cauchy–Schwarz")
    p.have(abs(d) * norm(x) <= norm(x) ** 2 * c_star * norm(w - v))
    p.have(norm(grad(f, w) - grad(f, v)) ** 2 == (abs(d) * norm(x)) ** 2)
    p.have(norm(grad(f, w) - grad(f, v)) == abs(d) * norm(x))
