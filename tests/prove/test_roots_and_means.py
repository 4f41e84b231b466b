"""Bounds with roots within roots, with several parameters, and by Jensen's inequality."""

import pytest

from verify.deadline import Deadline
from verify.language.reader import parse_claims
from verify.prove.search import prove
from verify.refute import refute

CONVEX = "real L\nvector x\nfunction f: convex, smooth(L)\nassume L > 0\nlet best = argmin(f)\n"
STRONG = (
    "real mu, L\nvector x\nfunction f: strongly_convex(mu), smooth(L)\nassume 0 < mu < L\n"
    "let best = argmin(f)\n"
)
# The lines, and the two sides of a bound that fails once its right side is scaled by the factor.
BOUNDS = {
    "a constant with nested roots": (
        f"{CONVEX}let y[0] = x\nlet y[k+1] = y[k] - sqrt(3)/L*grad(f, y[k]) for k in 0..2",
        "f(y[3]) - f(best)",
        "L/(1 + sqrt((1 + sqrt(3))^4 + 5))*norm(x - best)^2",
        0.5,
    ),
    "steps with nested roots": (
        f"{CONVEX}let s = (1 + sqrt(5))/2, t = (1 + sqrt(1 + 4*s^2))/2\n"
        "let y = x - grad(f, x)/L, z = y - grad(f, y)/L, v = z + (s - 1)/t*(z - y)",
        "f(v - grad(f, v)/L) - f(best)",
        "0.0662*L*norm(x - best)^2",
        0.99,
    ),
    "steps on a conic": (
        f"{STRONG}let q = mu/L, r = 1 - q + sqrt(1 + (1 - q)^2), a = q/r, b = q*r\n"
        "let y = x - (1 + a/q)/((1 + a)*L)*grad(f, x), z = y - (1 + b/q)/((1 + b)*L)*grad(f, y)",
        "norm(z - best)^2",
        "((1 - b)/(1 + b))^2*norm(x - best)^2",
        0.99,
    ),
    "a worst case in two parameters": (
        f"{STRONG}real e\nassume e < 1\nvector d: relatively_near(grad(f, x), e)\n"
        "vector y: line_search(f, x, d)\nlet high = (1 + e)*L, low = (1 - e)*mu",
        "f(y) - f(best)",
        "((high - low)/(high + low))^2*(f(x) - f(best))",
        0.25,
    ),
    "Jensen": ("vector m\nrandom g: mean(m)\nfunction f: convex, smooth(1)", "f(m)", "E(f(g))", 0),
    "Jensen with kinks": (
        "vector v\nrandom g\nfunction f: convex, lipschitz(1)",
        "f(v + E(g))",
        "E(f(v + g))",
        0,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", BOUNDS)
def test_a_bound_is_proved_and_a_stronger_one_refuted(case):
    lines, small, large, factor = BOUNDS[case]
    true, false = parse_claims(
        f"{lines}\nclaim a: {small} <= {large}\nclaim b: {small} <= {factor}*({large})"
    )
    assert prove(true.claim, (), Deadline.after(120))
    assert refute(false.claim, Deadline.after(120))


@pytest.mark.slow
def test_jensen_needs_convexity():
    (entry,) = parse_claims("random g\nfunction f: lipschitz(1)\nclaim a: f(E(g)) <= E(f(g))")
    assert prove(entry.claim, (), Deadline.after(2)) is None
    assert refute(entry.claim, Deadline.after(120))
