"""Vectors that a condition gives, blocks of coordinates, and the diameter of a set."""

import pytest

import verify
from verify.language.reader import parse_claims
from verify.logic.errors import InputError

SMOOTH = "function f: strongly_convex(1), smooth(3)\nvector x\nlet best = argmin(f)\n"
# The declarations, a claim that holds, and one that does not.
CASES = {
    "resolvent": (
        "operator F: strongly_monotone(1)\nvector x, z\nassume F(z) == 0\n"
        "vector y: resolvent(F, 2, x)",
        "norm(y - z)^2 <= norm(x - z)^2/9",
        "norm(y - z)^2 <= norm(x - z)^2/10",
    ),
    "line search": (
        f"{SMOOTH}vector y: line_search(f, x, grad(f, x))",
        "f(y) - f(best) <= (f(x) - f(best))/4",
        "f(y) - f(best) <= (f(x) - f(best))/8",
    ),
    "a line search stays on its line": (
        f"{SMOOTH}vector d, e\nassume dot(d, e) == 0\nvector y: line_search(f, x, d)",
        "dot(y - x, e) == 0",
        "dot(y - x, d) == 0",
    ),
    "a search of a plane": (
        f"{SMOOTH}vector d, e\nvector y: line_search(f, x, d, e)",
        "f(y) <= f(x + d - 2*e)",
        "f(y) <= f(x - grad(f, x)/3)",
    ),
    "linear minimiser": (
        "set C: convex\nvector g, u, v\nassume u in C\nvector s: linear_minimiser(C, g)",
        "s in C and dot(g, s) <= dot(g, u)",
        "dot(g, s) <= dot(g, v)",
    ),
    "mirror step": (
        "function h: strongly_convex(2), smooth(5)\nvector x, g\nvector y: mirror_step(h, x, g)",
        "norm(y - x)^2 <= norm(g)^2/4",
        "norm(y - x)^2 <= norm(g)^2/5",
    ),
    "mirror step in a set": (
        "function h: strongly_convex(2), smooth(5)\nset C: convex\nvector x, g\nassume x in C\n"
        "vector y: mirror_step(h, x, g, C)",
        "y in C and dot(g, y - x) <= -2*norm(y - x)^2",
        "g + grad(h, y) == grad(h, x)",
    ),
    "absolute error": (
        "real r\nvector g\nvector d: near(g, r)",
        "norm(d - g) <= r",
        "norm(d - g) < r",
    ),
    "relative error": (
        "vector g\nvector d: relatively_near(g, 1/4)",
        "dot(d, g) >= 3/4*norm(g)^2",
        "dot(d, g) >= 0.76*norm(g)^2",
    ),
    "blocks": (
        "vector u, v\nmatrix P, Q, R: blocks",
        "norm(P*u + Q*v)^2 <= norm(u)^2 + norm(v)^2",
        "norm(P*u)^2 + norm(Q*u)^2 >= norm(u)^2",
    ),
    "no block is all or nothing": (
        "vector u\nmatrix P, Q: blocks",
        "dot(P*u, u) == norm(P*u)^2",
        "norm(P*u)^2 <= 0 or norm(Q*u)^2 <= 0",
    ),
    "diameter": (
        "set C: convex, diameter(2)\nvector u, v\nassume u in C",
        "norm(project(C, v) - u)^2 <= 4",
        "norm(project(C, v) - u)^2 <= 3.9",
    ),
    "a line about every subgradient": (
        "function f: convex\nvector x\nassume norm(grad(f, u))^2 <= 1 for all vector u\nvector y",
        "f(x) - f(y) <= (1 + norm(x - y)^2)/2",
        "f(x) - f(y) <= 0",
    ),
    "a multiple of a sum, and a function with kinks": (
        "function f, g: convex, smooth(1)\nfunction h: convex\nvector x\n"
        "let F(w) = (f(w) + g(w))/2 + h(w)\nlet best = argmin(F)",
        "h(x) >= h(best) - dot(grad(f, best) + grad(g, best), x - best)/2",
        "h(x) >= h(best)",
    ),
    "a sequence of steps": (
        "integer T\nassume T >= 0\noperator F: monotone\nvector x[0], z\nassume F(z) == 0\n"
        "vector x[k+1]: resolvent(F, 1, x[k]) for k in 0..T-1",
        "norm(x[T] - z)^2 <= norm(x[0] - z)^2",
        "norm(x[T] - z)^2 <= norm(x[0] - z)^2/(T + 1)",
    ),
    "a sequence of line searches": (
        "integer T\nassume T >= 0\nfunction f: strongly_convex(1), smooth(3)\nvector x[0]\n"
        "let best = argmin(f)\nvector x[k+1]: line_search(f, x[k], grad(f, x[k])) for k in 0..T-1",
        "f(x[T]) - f(best) <= (1/4)^T*(f(x[0]) - f(best))",
        "f(x[T]) - f(best) <= (f(x[0]) - f(best))/(T + 2)",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_a_form_means_no_more_and_no_less(engines, case):
    lines, true, false = CASES[case]
    run = verify.check(verify.claims(f"{lines}\nclaim true: {true}\nclaim false: {false}"))
    assert [outcome.verdict for outcome in run.outcomes] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        ("vector y: resolvent(f, 1, x)", "resolvent needs an operator here"),
        ("vector y: near(x)", "near takes 2 arguments"),
        ("vector y: line_search(f, x)", "line_search takes 3 arguments"),
        ("vector y: line_search(f, x, 1)", "needs a vector here"),
        ("vector y: mirror_step(f, x, x, x)", "needs a set here"),
        ("function g: smooth(1)\nvector y: line_search(g, x, x)", "said to be convex"),
        ("function g: convex\nvector y: mirror_step(g, x, x)", "has a gradient"),
        ("vector y: line_serch(f, x, x)", "did you mean line_search"),
        ("vector y: near(y, 1)", "unknown name y"),
        ("matrix P[i]: blocks for i in 1..3", "all the blocks on one line"),
        ("set C: diameter(1)", "only convex sets"),
    ],
)
def test_a_misused_form_is_refused_with_its_place(lines, error):
    with pytest.raises(InputError, match=error) as raised:
        parse_claims(f"{SMOOTH}{lines}\nclaim c: 1 <= 2")
    assert raised.value.location.line == 4 + lines.count("\n")


def test_no_word_is_reserved():
    names = "resolvent, line_search, linear_minimiser, mirror_step, near, blocks, diameter, step"
    assert parse_claims(f"real {names}\nclaim c: near + step == step + near")
