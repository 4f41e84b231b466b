"""Assumptions are met by construction: nearly every attempt gives an instance, edges included."""

from itertools import islice

import pytest

from verify import (
    REAL,
    VEC,
    Dist,
    E,
    Fun,
    Pair,
    Space,
    Var,
    W,
    all_of,
    almost_surely,
    argmin,
    between,
    bind,
    convex,
    convex_set,
    coupling,
    dist,
    dot,
    forall,
    fst,
    function,
    grad,
    holder,
    integer,
    lipschitz,
    mean,
    norm,
    sigma,
    smooth,
    snd,
    sqrt,
    strongly_convex,
    variables,
    weights,
)
from verify.logic.claims import Claim
from verify.logic.terms import Op
from verify.logic.vocabulary.logic import TRUE
from verify.models.construction.draft import Draft
from verify.models.goals import context
from verify.models.tape import seeds
from verify.witness.evaluation import Witness, check

ATTEMPTS = 60
M = Space("M")
a, b, c, i, m = variables("a b c i m", REAL)
x, y = variables("x y", VEC)
f, g = variables("f g", Fun(VEC, REAL))
s, path, C = (
    Var("s", Fun(REAL, REAL)),
    Var("path", Fun(REAL, VEC)),
    Var("C", convex_set.parameters[0].sort),
)
X, Y, D = Var("X", Dist(M)), Var("Y", Dist(M)), Var("D", Dist(VEC))
gamma, p = Var("gamma", Dist(Pair(M, M))), Var("p", M)
phi, h, K = Var("phi", Fun(M, M)), Var("h", Fun(M, REAL)), Var("K", Fun(M, Dist(M)))
ridge = function(lambda w: a * norm(w) ** 2 + f(w), VEC)
total = function(lambda w: f(w) + g(w), VEC)
cost = E(gamma, lambda z: dist(fst(z), snd(z)))

# The variables, the assumptions, and an edge that some instance has to reach.
CASES = {
    "step size": ([a, b, c], [a > 0, b > 0, c >= 0, a <= 1 / (b + c)], a * (b + c) == 1),
    "product": ([a, b], [a > 0, b > 0, a * b <= 1], a * b == 1),
    "strict chain": ([a, b, c], [a >= 0, a < b, b < c, c <= 1], c - b <= (1 - a) / 500),
    "irrational": ([a, x], [a == sqrt(2) + norm(x)], a > 2),
    "sphere": ([x], [dot(x, x) == 1], TRUE),
    "ball": ([a, y, x], [a >= 0, norm(2 * x - y) <= a], (norm(2 * x - y) == a) & (a > 0)),
    "half-space": ([x, y], [dot(x, y) <= 0], (dot(x, y) == 0) & (norm(x) * norm(y) > 0)),
    "plane": ([x, y], [dot(x, y) == 0], norm(x) * norm(y) > 0),
    "convex set": ([C, x], [convex_set(C), C(x)], x != 0),
    "class": ([a, b, f], [strongly_convex(f, a), smooth(f, b)], (a == b) & (a > 0)),
    "not convex": ([a, f], [smooth(f, a)], ~convex(f)),
    "kink": ([f, x], [convex(f), norm(Op("subgrad", f, x)) >= 0], ~Op("differentiable", f)),
    "given minimiser": ([f, x], [convex(f), argmin(f) == x], x != 0),
    "regularised": (
        [a, f],
        [a > 0, convex(f), lipschitz(f, 1), norm(argmin(ridge)) >= 0],
        argmin(ridge) != 0,
    ),
    "sum": (
        [f, g],
        [convex(f), convex(g), smooth(f, 1), smooth(g, 1), norm(argmin(total)) >= 0],
        grad(f, argmin(total)) != 0,
    ),
    "constant of a formula": ([a, f, b], [a > 0, smooth(f, 1), smooth(ridge, b)], b == 2 * a + 1),
    "weights": ([m, s], [weights(m, s)], s(1) == 0),
    "recurrence": (
        [x, path],
        [path(0) == x, forall(i, path(i + 1) == path(i) / 2 + x, where=between(i, 0, 2))],
        (path(2) == 7 * x / 4) & (x != 0),
    ),
    "largest member": (
        [m, s, a],
        [integer(m), m >= 2, forall(i, s(i) ** 2 <= a, where=between(i, 1, m))],
        (s(2) ** 2 == a) & (a > 0),
    ),
    "contraction": ([a, phi], [a > 0, a < 1, lipschitz(phi, a)], ~lipschitz(phi, 0.99 * a)),
    "Hölder": ([a, h], [a > 0, holder(h, a, 1)], ~lipschitz(h, 0)),
    "coupling": ([X, Y, gamma], [coupling(gamma, X, Y)], cost > W(1, X, Y)),
    "nearly best": (
        [X, Y, a, gamma],
        [coupling(gamma, X, Y), a > 0, cost < W(1, X, Y) + a],
        cost > W(1, X, Y) + a / 2,
    ),
    "almost surely": (
        [p, X],
        [almost_surely(X, lambda q: dist(p, q) <= 1)],
        W(1, X, Op("dirac", p)) == 1,
    ),
    "deviation": ([x, D], [mean(D) == x, sigma(D) == 2], x != 0),
    "variance": (
        [x, a, D],
        [a >= 0, mean(D) == x, E(D, lambda v: norm(v - x) ** 2) <= a],
        sigma(D) ** 2 > 0.99 * a,
    ),
    "stationary": ([K, X], [bind(X, K) == X], E(X, lambda u: E(X, lambda v: dist(u, v))) > 0),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_instances_are_constructed(name):
    declared, assumptions, edge = CASES[name]
    claim = Claim(tuple(declared), tuple(assumptions), edge)
    stage = context(claim).stage
    made = map(stage.instance, islice(seeds(0), ATTEMPTS))
    exact = [draft for draft in made if isinstance(draft, Draft) and not draft.vouched]
    findings = [check(claim, Witness(d.values, d.dimension, d.spaces)) for d in exact]
    assert len(findings) >= ATTEMPTS * 2 / 3
    assert all(finding.met for finding in findings)
    assert any(finding.status == "holds" for finding in findings)


def test_dimensions_and_scales_vary():
    stage = context(Claim((x,), (), all_of())).stage
    points = [stage.instance(content).values[x] for content in islice(seeds(0), 128)]
    sizes = [max(map(abs, point)) for point in points if any(point)]
    assert {len(point) for point in points} == {1, 2, 3, 4, 5}
    assert min(sizes) < 1e-6 and max(sizes) > 1e6
