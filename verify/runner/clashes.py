"""Assumptions on the steps that contradict each other only in a long run.

The instance behind a proof is a short run. If a draw has `variance(1 - k)`, there is no longer one,
and any rate holds of the runs that are not there. So we look for a size from which the assumptions
provably clash. A theorem that states its limit, as `assume T <= 5` does, is not at fault.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from verify.deadline import Deadline
from verify.kernel.definedness import defined
from verify.logic.claims import Claim
from verify.logic.programs import Program, program_of
from verify.logic.sorts import REAL
from verify.logic.terms import Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.algorithms import FOLDS, LOOPS
from verify.logic.vocabulary.functions import CHOICES
from verify.logic.vocabulary.logic import all_of
from verify.runner.excerpts import excerpt
from verify.runner.lengths import can_stop_a_run
from verify.witness.evaluation import Evaluator
from verify.witness.evaluation.truth import attempt
from verify.witness.evaluation.values import Witness
from verify.witness.unrolling import sizes

FAR = 10**9
# For one proof. It is sought only if no instance is found, and a clash is mostly plain.
SECONDS = 2.0


def may_clash(claim: Claim) -> bool:
    program = program_of(claim)
    return program is not None and any(can_stop_a_run(program, line) for line in program.lines)


def complaint(claim: Claim, instance: Witness, deadline: Deadline) -> str:
    """Nothing if no clash is found. Each size is made long in turn, and the others may grow too."""
    declared = set(claim.variables)
    known = {size: int(instance.values[size]) for size in sizes(claim) if size in declared}
    for size in known:
        runs = Runs(claim, size, known, deadline)
        if runs.clash(FAR) and not runs.is_stated(first := runs.first_clash()):
            return (
                f"the assumptions on the steps allow no run with {size.name} >= {first}, so it "
                f"says nothing of those. If that is meant, assume {size.name} <= {first - 1}"
            )
    return ""


def _is_forced_to_fail(written: Claim) -> bool:
    """Whether an assumption fails at the values that equations force, as a recurrence's do."""
    evaluator, forced = Evaluator(Witness({})), set[Var]()
    pending = [link for formula in written.assumptions for link in conjuncts(formula)]
    pending = [link for link in pending if not any(is_op(p, *CHOICES) for p in subterms(link))]
    while True:
        count = len(forced)
        for link in (link for link in pending if is_op(link, "eq")):
            for unknown, value in (link.args, link.args[::-1]):
                is_next = value.sort == REAL and value.free <= forced and unknown not in forced
                if is_next and isinstance(unknown, Var):
                    if evaluator.truth(all_of(*defined(value))) is False:
                        return True
                    if (number := attempt(evaluator.value, value)) is not None:
                        evaluator.set(unknown, number)
                        forced.add(unknown)
        if len(forced) == count:
            return any(evaluator.holds(link) is False for link in pending if link.free <= forced)


@dataclass(frozen=True, eq=False)
class Runs:
    """Those that are no shorter than a `known` one."""

    claim: Claim
    size: Var
    known: Mapping[Var, int]
    deadline: Deadline

    def clash(self, least: int) -> bool:
        """Whether it is proved that no run has this size or more."""
        from verify.refute import find_instance

        written = excerpt(self.claim, self.size, {**self.known, self.size: least})
        if _is_forced_to_fail(written):
            return True
        if find_instance(written, self.deadline.share(0.2, SECONDS), quick=True):
            return False
        from verify.prove.search import prove_vacuous

        return prove_vacuous(written, self.deadline.share(0.3, SECONDS)) is not None

    def first_clash(self) -> int:
        """Given that there is one at `FAR`. Half of the time is left for what follows."""
        brief = replace(self, deadline=self.deadline.share(0.5))
        low = high = self.known[self.size] + 1
        while high < FAR and not brief.clash(high):
            low, high = high + 1, FAR if brief.deadline.passed else min(2 * abs(high) + 1, FAR)
        return low + bisect_left(
            range(low, high), True, key=lambda n: not brief.deadline.passed and brief.clash(n)
        )

    def is_stated(self, first: int) -> bool:
        """Whether the claim bounds the size in so many words: it assumes so, or concludes it."""
        assumed = self._given(self._stepless(self.claim.assumptions))
        both = self._given(self._stepless([*self.claim.assumptions, self.claim.conclusion]))
        return both.clash(first) or (both.clash(FAR) and not assumed.clash(FAR))

    def _given(self, assumptions: Iterator[Term]) -> Runs:
        return replace(self, claim=replace(self.claim, assumptions=tuple(assumptions)))

    def _stepless(self, formulas: Sequence[Term]) -> Iterator[Term]:
        """The links that speak of no step that moves with the size."""
        program = Program(self.claim)

        def moves(term: Term) -> bool:
            is_along = program.element(term) is not None or is_op(term, *FOLDS)
            return is_op(term, *LOOPS) or (is_along and self.size in term.free)

        links = (link for formula in formulas for link in conjuncts(formula))
        return (link for link in links if not any(map(moves, subterms(link))))
