"""The search for one quantifier-free step: what it finds, what it cites, and what it leaves."""

import random
from fractions import Fraction
from itertools import product

import pytest

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.normal import normal
from verify.logic.sorts import BOOL, REAL, VEC, Fun, Set, Space
from verify.logic.symbols import variables
from verify.logic.vocabulary.arithmetic import (
    ceil,
    dist,
    dot,
    exp,
    integer,
    log,
    maximum,
    minimum,
    natural,
    norm,
    sqrt,
)
from verify.logic.vocabulary.functions import huber
from verify.logic.vocabulary.logic import forall, implies, ite
from verify.prove.ground import prove_from
from verify.store import proofs
from verify.witness.evaluation import Evaluator, Witness

a, b, c, d, n, m, p = variables("a b c d n m p", REAL)
u, v, w = variables("u v w", VEC)
x, y, z = variables("x y z", Space("M"))
i, j, k = variables("i j k", Set("A"))
f, g = variables("f g", Fun(REAL, REAL))
(P,), (size,) = variables("P", Fun(REAL, BOOL)), variables("size", Fun(Set("A"), REAL))
A, B, C = variables("A B C", BOOL)


def prove(premises, goal, effort):
    return prove_from([*map(kernel.assume, premises)], goal, Deadline.after(600), effort=effort)


# Each step needs every one of its premises.
QUICK = {
    "cases": ([A | B, implies(A, C), implies(B, C)], C),
    "quantifiers are atoms": ([forall(a, P(a)), implies(forall(b, P(b)), A)], A),
    "linear": ([a < b, b <= c], 2 * a < b + c),
    "antisymmetry": ([a <= b, b <= a], a == b),
    "fractions": ([a < 1], 1 / (1 - a) == 1 + a / (1 - a)),
    "divisor from a product": ([a * b != 0], a / a == 1),
    "any quotient has a value": ([a / b <= c, c <= d], a / b <= d),
    "product of bounds": ([a >= 0, a <= b, c >= 0, c <= d], a * c <= b * d),
    "cancelling": ([a > 0, a * b <= a * c], b <= c),
    "larger divisor": ([a > 0, b >= 0, c >= 0], c / (a + b) <= c / a),
    "guard by arithmetic": ([a > 0, b <= 1 / a, implies(a * b <= 1, A)], A),
    "vector equations": ([u == v + a * w, a == 0], u == v),
    "equation inside a norm": ([u == v - w], norm(u) == norm(w - v)),
    "congruence": ([a == b + 1], f(a - 1) == f(b)),
    "nested congruence": ([a <= b, b <= a], g(f(a) + 1) == g(1 + f(b))),
    "equal functions": ([f == g], f(a) <= g(a)),
    "predicates": ([P(a + b)], P(b + a)),
    "transitivity": ([j == i, k == j], size(i) == size(k)),
    "metric": ([dist(y, x) <= a, dist(y, z) <= b], dist(x, z) <= a + b),
    "conditional": ([a >= 0], ite(A, a, 0) <= a),
    "extremes": ([], minimum(a, b) + maximum(a, b) == a + b),
    "unfolding": ([a > 1], huber(a) == a - 0.5),
    "rounding": ([a > 0], ceil(a) >= 1),
    "whole numbers": ([integer(n), integer(m), n < m], n + 1 <= m),
    "closure": ([integer(n), integer(m)], integer(n**2 - 2 * m)),
    "triangle": ([a >= 0], norm(u - a * v) <= norm(u) + a * norm(v)),
    "roots": ([a >= 0, b >= 0], sqrt(a + b) <= sqrt(a) + sqrt(b)),
    "logarithms": ([a > 0, b > 0], log(a / b) == log(a) - log(b)),
    "one more factor": ([natural(n)], a ** (n + 1) == a * a**n),
    "root of a power": ([a >= 0, p > 0], (a**p) ** (1 / p) == a),
}
FALSE = {
    "no divisor": ([], a / a == 1),
    "strictness": ([a <= b], a < b),
    "sign of a factor": ([a * b <= a * c], b <= c),
    "reals are dense": ([n < m], n + 1 <= m),
    "root of a square": ([], sqrt(a**2) == a),
    "negative radicands": ([a * b >= 0], sqrt(a * b) == sqrt(a) * sqrt(b)),
    "negative base": ([p > 0], (a**p) ** (1 / p) == a),
    "zero to the zero": ([a >= 0, p >= 0], a**p > 0),
    "functions need not be injective": ([f(a) == f(b)], a == b),
    "more than one dimension": ([dot(u, v) == 0, u != 0], v == 0),
    "tangent": ([], exp(a) > 1 + a),
}


@pytest.mark.parametrize("name", QUICK)
def test_an_obvious_step_is_quick_and_cites_only_what_it_needs(name):
    premises, goal = QUICK[name]
    r, s = variables("r s", REAL)
    noise = [r > 0, implies(r * s > 1, abs(s) <= r), (s < 0) | P(r)]
    theorem = prove([noise[0], *premises, *noise[1:]], goal, "quick")
    assert theorem.conclusion is normal(goal)
    assert theorem.hypotheses == set(map(normal, premises))


@pytest.mark.parametrize("name", FALSE)
def test_a_false_step_ends_without_a_theorem(name):
    assert prove(*FALSE[name], "normal") is None


def test_the_same_problem_gets_the_same_proof():
    problem = [a >= 0, b >= 0, p >= 1, a <= b**p], a ** (1 / p) <= b
    first = proofs.dump(prove(*problem, "normal"))
    prove(*QUICK["roots"], "normal")
    assert proofs.dump(prove(*problem, "normal")) == first


def test_no_time_means_no_search():
    assert prove_from([], a < a + 1, Deadline.after(0)) is None


def random_formula(rng, depth):
    def number(depth):
        if not depth:
            return rng.choice([a, b, a, b, a - a + 1])
        left, right = number(depth - 1), number(rng.randrange(depth))
        return rng.choice(
            [
                left + right,
                left - right,
                left * right,
                left / right,
                abs(left),
                maximum(left, right),
            ]
        )

    left, right = number(depth), number(depth - 1)
    return rng.choice([left <= right, left < right, left == right, left != right])


def test_random_steps_never_yield_a_certificate_that_the_kernel_refuses():
    """A refusal would raise. What is proved is also evaluated, on a grid."""
    rng, proved = random.Random(0), 0
    grid = [
        Evaluator(Witness({a: Fraction(s), b: Fraction(t)}))
        for s, t in product((-1, 0, 2), repeat=2)
    ]
    for _ in range(100):
        premises, goal = [random_formula(rng, 1) for _ in range(3)], random_formula(rng, 2)
        if prove(premises, goal, "quick") is not None:
            proved += 1
            for point in grid:
                assert not all(map(point.holds, [*premises, ~goal]))
    assert 15 < proved < 90
