"""Non-linear equations in integers."""

from time import process_time

import pytest

from verify.deadline import Deadline
from verify.kernel.obligation import obligation
from verify.language.reader import parse_claims
from verify.prove import residues, rules
from verify.prove.search import prove


def stated(assumption, conclusion, kind="integer"):
    return parse_claims(f"{kind} n, m\nassume {assumption}\nclaim c: {conclusion}")[0].claim


@pytest.mark.parametrize(
    ("assumption", "conclusion"),
    [
        ("n == n", "n*(n + 1) != 2*m + 1"),
        ("n == n", "n*(n + 1)/2 != m + 0.5"),
        ("n == n", "n^2 + m^2 != 3"),
        ("n == n", "n^3 - n != 3*m + 1"),
        ("n^2 == 4*m + 2", "n > m"),
        ("0 < m < 4", "n^2 != 2*m^2"),
    ],
)
def test_remainders_and_small_values_are_gone_through(assumption, conclusion):
    claim = stated(assumption, conclusion)
    theorem = prove(claim, [], Deadline.after(60, process_time))
    assert theorem.conclusion is obligation(claim).formula
    assert not theorem.hypotheses


@pytest.mark.parametrize(
    ("kind", "conclusion", "holds"),
    [
        ("integer", "n^2 + m^2 != 25", False),
        ("integer", "n^2 != 4", False),
        ("real", "n^2 + m^2 != 3", False),
        ("integer", "(n^2 - 13)*(n^2 - 17)*(n^2 - 221) != 0", True),  # solvable at every modulus
    ],
)
def test_only_an_equation_without_solutions_is_ruled_out(kind, conclusion, holds):
    task = obligation(stated("-6 < n < 6", conclusion, kind))
    deadline = Deadline.after(60, process_time)
    assert bool(residues.prove(rules.assumptions(task), task.conclusion, deadline)) == holds
