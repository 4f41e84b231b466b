"""The sympy oracle, and the two places that ask it."""

import pytest

from verify import (
    REAL,
    VEC,
    Fun,
    Var,
    dot,
    forall,
    implies,
    integer,
    lim,
    natural,
    norm,
    series,
    sqrt,
    summation,
    tends,
    variables,
)
from verify.deadline import Deadline
from verify.kernel.branch import Branch
from verify.kernel.errors import KernelError
from verify.kernel.normal import normal
from verify.kernel.obligation import obligation
from verify.kernel.oracles import sympy as oracle
from verify.kernel.oracles.identities import Reading, Unreadable
from verify.kernel.theorem import consult
from verify.logic.claims import Claim
from verify.logic.vocabulary.logic import all_of
from verify.outcomes.wording import evidence
from verify.prove.search import prove
from verify.runner.deciding import decide
from verify.runner.identities import opinions
from verify.runner.library import Library
from verify.runner.loading import load
from verify.runner.tasks import Progress, Settings, Task
from verify.witness.evaluation import Evaluator, Witness

a, b, c, m, n, k = variables("a b c m n k", REAL)
u, v, w = variables("u v w", VEC)
f = Var("f", Fun(REAL, REAL))


def confirms(statement, *guards):
    return oracle.confirms(normal(implies(all_of(*guards), statement)))


def with_its_conditions(statement):
    try:
        return confirms(statement, *Reading(normal(statement), closed_forms=True).conditions)
    except Unreadable:
        return False


TRUE = [
    (a + f(b)) ** 2 == a**2 + 2 * a * f(b) + f(b) ** 2,
    norm(u - a * v) ** 2 == norm(u) ** 2 - 2 * a * dot(v, u) + a**2 * dot(v, v),
    dot(u, v) * (w + u) / a == dot(v, u) / a * w + dot(u / a, v) * u,
    1 / a - 1 / b == (b - a) / (a * b),
    summation(1, n, lambda i: i**2) == n * (n + 1) * (2 * n + 1) / 6,
    summation(m, n, lambda i: i * u) == (n - m + 1) * (n + m) / 2 * u,
    (1 - c) * summation(m, n, lambda i: c**i) == c**m - c ** (n + 1),
    summation(1, n, lambda i: i * 2**i) == (n - 1) * 2 ** (n + 1) + 2,
    summation(0, n, lambda i: c ** (n - i) / b) * (1 - c) * b == 1 - c ** (n + 1),
    summation(1, n, lambda j: summation(1, j, lambda i: i)) == n * (n + 1) * (n + 2) / 6,
    tends(lambda n: (a * n + 1) / (b * n + 2), a / b),
    tends(lambda n: summation(0, n, lambda i: i * c**i), c / (1 - c) ** 2),
    tends(lambda n: summation(1, n, lambda i: i / n**2), 0.5),
    tends(lambda n: (2**n + n) / (2**n + 1), 1),
    tends(lambda n: c ** (n + m), 0),
]
FALSE = [
    (a + b) ** 2 == a**2 + b**2,
    f(a) == f(b),
    dot(u, v) ** 2 == dot(u, u) * dot(v, v),  # true on the line only
    dot(u, v) * w == dot(u, w) * v,
    sqrt(a**2) == a,
    abs(a) ** 3 == a**3,
    norm(u) ** 2 == norm(u),
    (a - a) / (a - a) == 1,
    summation(1, n, lambda i: i) == n * (n - 1) / 2,
    summation(1, n, lambda i: f(i)) == n * f(1),
    summation(1, n, lambda i: i / i) == n + 1,
    summation(0, n, lambda i: c**i) == (1 - c**n) / (1 - c),
    summation(0, n, lambda i: m**i * (m - 1)) + 0 * 2**m == m**n,
    tends(lambda n: n / (n + 1), 0),
    tends(lambda n: (-1) ** n, 0),
    tends(lambda n: 2**n, 0),
    tends(lambda n: c**-n, 0),
    tends(lambda n: 1 / (a * n + 1), 0),  # a = 0
    tends(lambda n: c**n / (c**n + a**n), 0),
    tends(lambda n: (1 + 1 / n) ** n, 1),
    tends(f, a),
    a <= a,
]


@pytest.mark.parametrize("statement", TRUE, ids=range(len(TRUE)))
def test_a_true_statement_is_confirmed_with_all_its_conditions_and_no_fewer(statement):
    assert with_its_conditions(statement)
    needed = dict.fromkeys(Reading(normal(statement), closed_forms=True).conditions)
    for dropped in (condition for condition in needed if condition.free):
        rest = [condition for condition in needed if condition is not dropped]
        implied = Branch((condition, True) for condition in rest).value(dropped)
        assert implied or not confirms(statement, *rest)


@pytest.mark.parametrize("statement", FALSE, ids=range(len(FALSE)))
def test_a_false_statement_is_refused_whatever_the_conditions(statement):
    assert not with_its_conditions(statement)


@pytest.mark.parametrize(
    ("statement", "guards"),
    [
        (a / a == 1, []),
        (0 * (1 / a) + a * a**-1 == 1, [b != 0]),
        (summation(1, n, lambda i: 1) == n, [integer(n)]),
        (summation(1, n, lambda i: 1) == n, [n + 1 >= 1]),
        (summation(1, n, lambda i: 1 / n) == 1, [integer(n), n + 1 >= 1]),
        (c ** (n + 1) == c * c**n, [integer(n)]),
        (
            tends(lambda n: c**n, 0),
            [c != 0, forall(k, (c != 0) | (k >= 0), where=integer(k) & (k >= 1))],
        ),
        (tends(lambda n: a * n / (a * n), 1), []),
    ],
    ids=range(8),
)
def test_a_missing_guard_is_refused(statement, guards):
    assert not confirms(statement, *guards)


@pytest.mark.parametrize(
    "one", [c ** (m + 1), summation(m, 0, lambda i: c ** (i + 1)) * (1 - c) + c**2]
)
def test_a_limit_does_not_take_a_base_for_nonzero_because_its_power_is(one):
    """At c = 0 and m = −1 the divisor c·cᵐ is 0⁰, and the sequence is constantly 1."""
    statement = normal(tends(lambda n: 1 / (c * n + 1) / one, 0))
    point = Witness({c: 0, m: -1})
    conditions = Reading(statement, closed_forms=True).conditions
    met = [part for part in conditions if Evaluator(point).truth(part) is not False]
    assert not confirms(statement, *met)


def test_sample_points_overrule_the_algebra(monkeypatch):
    monkeypatch.setattr(oracle._Algebra, "of", lambda self, term: oracle.sympy.Integer(0))
    assert not confirms(a + 1 == a)
    assert not with_its_conditions(tends(lambda n: n, 0))


def test_a_theorem_names_the_oracle():
    assert consult("sympy", implies(a != 0, a / a == 1)).relies_on == {"sympy"}
    with pytest.raises(KernelError):
        consult("sympy", a / a == 1)


@pytest.mark.parametrize(
    "conclusion",
    [
        summation(1, n, lambda i: i**3) == (n * (n + 1) / 2) ** 2,
        lim(lambda k: (2 * k + c) / (k + 1)) == 2,
        series(0, lambda i: i * c**i) == c / (1 - c) ** 2,
    ],
    ids=["sum", "limit", "series"],
)
def test_the_prover_asks_it(conclusion):
    claim = Claim((n, c), (natural(n), c >= 0, c < 1), conclusion)
    theorem = prove(claim, [], Deadline.after(60))
    assert theorem.conclusion is obligation(claim).formula
    assert "sympy" in theorem.relies_on


def test_a_second_opinion_is_given_on_identities_only():
    identity = (a + b) / b == a / b + 1
    claim = Claim((a, b), (a == 1, b > 0), identity & (a * b == b) & (a <= a + b))
    [(equation, confirmed)] = opinions(claim)
    assert equation is identity
    assert confirmed


SQUARE = """
from verify import Section

paper = Section("A")
with paper.lemma(1, "A square") as lemma:
    x = lemma.real("x")
    lemma.states(None, (x + 1) ** 2 == x**2 + 2 * x + 1)
"""


@pytest.mark.parametrize("agrees", [True, False])
def test_the_second_opinion_is_evidence_and_can_fail_an_entry(tmp_path, monkeypatch, agrees):
    (tmp_path / "square.py").write_text(SQUARE)
    if not agrees:
        monkeypatch.setattr(oracle, "confirms", lambda formula: False)
    library = Library(load([tmp_path]))
    *_, last = decide(library, Settings(), Task("lemma-1"), Progress(), Deadline.after(60))
    assert ("confirmed by sympy" in evidence(last.check)) == agrees
    assert ("sympy denies" in last.check.problem) != agrees
