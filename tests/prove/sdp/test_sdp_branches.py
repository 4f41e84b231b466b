"""`contradiction` on branches written out by hand. The kernel checks whatever it returns."""

from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest

from verify.deadline import Deadline
from verify.kernel.branch import Branch
from verify.kernel.certificate import Cases, Contradiction, Given, Product, Rewrite, Square, check
from verify.kernel.normal import normal
from verify.logic.sorts import REAL, VEC
from verify.logic.symbols import variables
from verify.logic.terms import Num, Var, subterms
from verify.logic.vocabulary.arithmetic import ZERO, dot, norm, sqrt
from verify.prove.sdp import contradiction

a, b, c, eta, mu, L, G = variables("a b c eta mu L G", REAL)
x, y, g, h = variables("x y g h", VEC)


def branch_of(assumptions, goal):
    return Branch([*((normal(formula), True) for formula in assumptions), (normal(goal), False)])


def search(assumptions, goal, rewrites=None):
    branch = branch_of(assumptions, goal)
    certificate = contradiction(branch, rewrites or {}, Deadline.after(120))
    if certificate is not None:
        check(certificate, branch, rewrites or {})
    return certificate


def norms(*vectors):
    return [fact for v in vectors for fact in (norm(v) >= 0, norm(v) * norm(v) == dot(v, v))]


def root(square):
    return [sqrt(square) >= 0, sqrt(square) * sqrt(square) == square]


def descent(steps, length):
    """Interpolation between neighbours and with the minimiser 0, and the last value."""
    point, samples = x, []
    for k in range(steps + 1):
        samples.append((point, Var(f"g{k}", VEC), Var(f"f{k}", REAL)))
        point = point - length * samples[-1][1]
    pairs = [*pairwise(samples), *(((ZERO, ZERO, Num(0)), sample) for sample in samples)]
    rows = [
        2 * L * (fv - fu - dot(gu, v - u)) >= norm(gu - gv) ** 2
        for pair in pairs
        for (u, gu, fu), (v, gv, fv) in (pair, pair[::-1])
    ]
    return [L > 0, *rows], samples[-1][2]


def parts(certificate):
    yield certificate
    if isinstance(certificate, Cases):
        yield from (*parts(certificate.if_true), *parts(certificate.if_false))
    elif isinstance(certificate, Rewrite):
        yield from parts(certificate.then)


COCOERCIVE = (L + mu) * dot(g, x) >= norm(g) ** 2 + mu * L * norm(x) ** 2
SHORT_STEP = [mu > 0, mu <= L, eta > 0, eta <= 2 / (L + mu), COCOERCIVE]
STEP, DAMPED = x - eta * g, x - eta * (mu * x + g)

# Assumptions, then two sides. The left is at most the right, and for some values equal to it.
TIGHT = {
    "contraction": (SHORT_STEP, norm(STEP) ** 2, (1 - eta * mu) ** 2 * norm(x) ** 2),
    "norms": ([*SHORT_STEP, *norms(STEP, x)], norm(STEP), (1 - eta * mu) * norm(x)),
    "cauchy-schwarz": (norms(x, y), dot(x, y), norm(x) * norm(y)),
    "quartic": ([], dot(x, y) ** 2, norm(x) ** 2 * norm(y) ** 2),
    "triangle": (norms(x, y, x + y), norm(x + y), norm(x) + norm(y)),
    "young": ([a > 0], 2 * dot(x, y), a * norm(x) ** 2 + norm(y) ** 2 / a),
    "negative divisor": ([a < 0], 2 * dot(x, y), -a * norm(x) ** 2 - norm(y) ** 2 / a),
    "vector equation": ([a * x + g == 0, a > 0, norm(g) ** 2 <= G], norm(x) ** 2, G / a**2),
    "scalar equation": ([dot(x, y) == 0], norm(x + y) ** 2, norm(x) ** 2 + norm(y) ** 2),
    "root": ([a > 0, *root(a)], 2 * sqrt(a) * dot(x, y), a * norm(x) ** 2 + norm(y) ** 2),
    "algebraic constant": (root(Num(2)), 2 * sqrt(2) * dot(x, y), 2 * dot(x, x) + dot(y, y)),
    "scalar squares": ([], a * b + b * c + c * a, a**2 + b**2 + c**2),
    "scalar quartic": ([], 4 * a * b, a**4 + b**4 + 2),
    "bounded iterate": (
        [mu > 0, eta >= 0, eta <= 1 / mu, norm(g) <= G, norm(x) <= G / mu, *norms(g, x, DAMPED)],
        norm(DAMPED),
        G / mu,
    ),
    "gram entry as parameter": (
        [mu > 0, eta > 0, eta <= 1 / (norm(y) ** 2 + mu)],
        norm((1 - eta * mu) * x - eta * dot(x, y) * y) ** 2,
        (1 - eta * mu) ** 2 * norm(x) ** 2,
    ),
}


@pytest.mark.parametrize("name", TIGHT)
def test_a_tight_bound_is_proved(name):
    assumptions, left, right = TIGHT[name]
    assert search(assumptions, left <= right) is not None


@pytest.mark.parametrize("name", ["contraction", "norms", "young", "root", "scalar squares"])
@pytest.mark.parametrize("share", [Fraction(1, 100), Fraction(1, 10**12)])
def test_a_tighter_bound_is_not(name, share):
    assumptions, left, right = TIGHT[name]
    assert search(assumptions, left <= (1 - share) * right) is None


def test_a_symbolic_step_gets_its_tight_rate():
    rows, last = descent(3, eta)
    assert search([*rows, eta > 0, eta <= 1 / L], last <= L / (12 * L * eta + 2) * norm(x) ** 2)


def test_a_long_chain_gets_a_sparse_proof_with_small_fractions():
    steps = 20
    rows, last = descent(steps, 1 / L)
    certificate = search(rows, last <= L / (4 * steps + 2) * norm(x) ** 2)
    factors = [part.parts[-1] for part in certificate.absurd.parts]
    assert sum(isinstance(factor, Given) for factor in factors) == 2 * steps + 2
    squares = [factor.term for factor in factors if isinstance(factor, Square)]
    numbers = [term.value for term in subterms(*squares) if isinstance(term, Num)]
    assert max(number.denominator for number in numbers) < 10**8


def test_a_closed_edge_is_a_case_of_its_own():
    row = 2 * (L - mu) * dot(g - mu * x, x) >= 2 * norm(g - mu * x) ** 2
    certificate = search([mu > 0, mu <= L, row], dot(g, x) >= mu * norm(x) ** 2)
    assert any(isinstance(part, Rewrite) for part in parts(certificate))


def test_the_region_is_split_where_no_one_identity_serves():
    rows = [dot(x, y) <= 1, dot(x, y) >= -1, a >= -1, a <= 1]
    assert search(rows, dot(a * x, y) <= 1) is not None
    certificate = search([dot(a * x, g) >= 0, dot(a * x, g) <= 0, a != 0], dot(x, g) <= 0)
    assert isinstance(certificate, Cases)


def test_a_vector_that_has_to_vanish_is_used_as_zero():
    assert search([norm(x - y) ** 2 <= 0], dot(x, g) <= dot(y, g)) is not None


def test_a_bound_on_a_norm_is_not_negative():
    rows = [norm(g) <= G, G <= 0, *norms(g, x, x + g)]
    assert search(rows, norm(x + g) <= norm(x)) is not None


def test_a_strict_conclusion_needs_a_strict_reason():
    assert search([x != y], 2 * dot(x, y) < dot(x, x) + dot(y, y)) is not None
    assert search([], 2 * dot(x, y) < dot(x, x) + dot(y, y)) is None


def test_rewrites_are_followed():
    goal = 2 * dot(x, y) <= a * dot(x, x) + dot(y, y)
    assert search([], goal) is None
    assert search([], goal, {a: normal(1 + b**2)}) is not None


def test_irrelevant_hypotheses_are_left_out():
    idle = [dot(h, x) >= c, b <= 1, b * dot(h, h) <= G, eta < 1]
    assumptions, left, right = TIGHT["contraction"]
    certificate = search([*idle, *assumptions], left <= right)
    used = {
        factor.relation
        for leaf in parts(certificate)
        if isinstance(leaf, Contradiction)
        for part in getattr(leaf.absurd, "parts", ())
        if isinstance(part, Product)
        for factor in part.parts
        if isinstance(factor, Given)
    }
    assert normal(COCOERCIVE) in used
    assert used.isdisjoint(map(normal, idle))


def test_a_divisor_that_may_be_zero_proves_nothing():
    assert search([], dot(x, x) <= a * dot(x / a, x)) is None
    assert search([a != 0], dot(x, x) <= a * dot(x / a, x)) is not None


def test_the_search_stops_at_its_deadline():
    assumptions, left, right = TIGHT["contraction"]
    assert contradiction(branch_of(assumptions, left <= right), {}, Deadline.after(0)) is None


def test_a_programme_that_is_too_large_is_not_solved(monkeypatch):
    assumptions, left, right = TIGHT["contraction"]
    monkeypatch.setattr("verify.prove.sdp.program.MAX_REPEATED_CELLS", 1)
    assert search(assumptions, left <= right) is None


def random_branch(random):
    scalars = [a, b, a + b, a - 1, a * b, 1 / a, 1 - a * b, b / (a + 1), Num(1), Num(2), Num(-1)]
    edges = [a > 0, a >= 0, b >= 0, a <= b, b <= a, a <= 1, a * b == 1, a != 0, b * b == a, a < 0]

    def vector():
        return random.choice([x, y, g]) + random.choice(scalars) * random.choice([x, y, ZERO])

    def form():
        return random.choice(scalars) * dot(vector(), vector())

    rows = [random.choice([form() >= 0, form() >= 1, form() == 0, vector() == 0]) for _ in range(2)]
    gaps = [row.args[0] - row.args[1] for row in rows if row.args[0].sort == REAL]
    total = sum((random.choice(scalars) * gap for gap in gaps), norm(vector()) ** 2)
    return [*random.sample(edges, 3), *rows], total >= 0


def test_whatever_is_found_on_random_branches_is_accepted():
    found = [search(*random_branch(Random(seed))) is not None for seed in range(16)]
    assert 3 < sum(found) < len(found)
