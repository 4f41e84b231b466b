"""Test a claim on constructed instances. No tolerance is used, and nothing here is a proof."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice

from verify.deadline import Deadline
from verify.kernel.definedness import holds
from verify.kernel.errors import KernelError
from verify.kernel.obligation import choices
from verify.logic.claims import Claim, Entry
from verify.logic.terms import Term, Var
from verify.logic.vocabulary.logic import all_of
from verify.models.construction.draft import EFFORT, Draft, Unmet
from verify.models.construction.plans import Obstacle
from verify.models.goals import Goal, context, goals
from verify.models.judging import ruling
from verify.models.properties import Case, test_property
from verify.models.shrinking import PLAIN_LENGTH, RESTART_CORNERS, RESTARTS, on_simplest_tape
from verify.models.tape import Tape, corners
from verify.models.trials import EXAMPLES, Trial, attempts
from verify.notation.showing import describe
from verify.witness.evaluation import Finding, Undecided, Value, Witness, check

__all__ = ["EXAMPLES", "Case", "Trial", "instance", "test", "test_entry"]

# Steps of the evaluator for a conclusion. Some instances have exponentially many atoms and are
# dropped early; the limit doubles only if more than a few, and most of all, exceed it.
FIRST_EFFORT, A_FEW = 1200, 5
# Corners are tried first, and do not count. A shorter test than usual only guards a proof, and
# takes a glance at them.
CORNERS_PER_EXAMPLE, CORNERS_AT_A_GLANCE = 2, 12
CORNER_EFFORT = 4 * FIRST_EFFORT
ALLOCATIONS_PER_COLLECTION = 100_000  # some megabytes of garbage


def test(
    claim: Claim,
    *,
    seed: int = 0,
    examples: int = EXAMPLES,
    deadline: Deadline | None = None,
    shrinking: bool = True,
    ties: bool = False,
) -> Trial:
    """With `ties`, an instance also counts if the enclosures of two sides merely overlap."""
    trials = []
    for goal in goals(claim):
        with _seldom_collecting():
            trials.append(_Run(claim, goal, examples, deadline, shrinking, ties).trial(seed))
        if trials[-1].witness:
            return trials[-1]
    return min(trials, key=lambda t: (not t.failure, t.passed, t.exhaustive, t.held))


def test_entry(
    entry: Entry,
    claim: Claim,
    *,
    seed: int = 0,
    examples: int = EXAMPLES,
    deadline: Deadline | None = None,
) -> Trial:
    """Test one of the entry's claims; the standing one by its property or rate if it has one."""
    if claim is entry.standing and entry.test:
        return test_property(entry.test, seed=seed, examples=examples, deadline=deadline)
    if claim is entry.standing and entry.rate:
        trial = test(entry.rate, seed=seed, examples=examples, deadline=deadline)
        # A rate may fail where the limit holds, so its witness refutes nothing.
        failure = trial.failure and f"its explicit rate {trial.failure}"
        return replace(trial, witness=None, undefined=False, failure=failure)
    return test(claim, seed=seed, examples=examples, deadline=deadline)


def instance(claim: Claim, *, seed: int = 0, deadline: Deadline | None = None) -> Witness | None:
    """Values that the kernel finds to meet the assumptions. The simplest are tried first."""
    stage = context(claim).stage
    for draft in map(stage.instance, attempts(seed, (), 1, deadline)):
        if isinstance(draft, Draft):
            finding = _checked(claim, draft, assumptions_only=True)
            if finding and finding.met:
                return finding.witness
    return None


def may_hold(claim: Claim, formulas: Sequence[Term], *, seed: int, deadline: Deadline) -> bool:
    """False if one of the formulas is false at each of many instances of the assumptions."""
    stage, denied = context(claim).stage, False
    for draft in map(stage.instance, attempts(seed, (), 1, deadline)):
        if isinstance(draft, Draft):
            if draft.truth(holds(all_of(*formulas)), FIRST_EFFORT) is not False:
                return True
            denied = True
    return not denied


@dataclass(eq=False)
class _Run:
    """The test of one goal."""

    claim: Claim
    goal: Goal
    examples: int
    deadline: Deadline | None
    shrinking: bool
    ties: bool
    seen: set[int] = field(default_factory=set)
    statuses: Counter[str] = field(default_factory=Counter)
    obstacles: Counter[tuple[str, Term | None]] = field(default_factory=Counter)
    effort: int = FIRST_EFFORT
    failure: str = ""

    def trial(self, seed: int) -> Trial:
        listed = self._listed()
        self.effort = EFFORT if listed else FIRST_EFFORT
        if not listed and (refuted := self._at_corners(seed)):
            return refuted
        drawn = attempts(seed, self.seen, self.examples, self.deadline)
        for draft in listed or map(self.goal.stage.instance, drawn):
            if isinstance(draft, Obstacle):
                self.obstacles[draft.reason, draft.formula] += 1
            elif finding := self._judge(draft):
                return self._refuted(finding if listed else self._plainest(draft, finding, seed))
        return Trial(
            0 if self.statuses["unconfirmed"] else len(self.seen),
            self.examples,
            exhaustive=bool(listed) and not self.obstacles,
            failure=self.failure,
            obstacle=self._obstacle(),
        )

    def _at_corners(self, seed: int) -> Trial | None:
        full = self.examples >= EXAMPLES
        count = CORNERS_PER_EXAMPLE * self.examples if full else CORNERS_AT_A_GLANCE
        tried: set[int] = set()
        for corner in islice(corners(seed), count):
            if self.deadline and self.deadline.passed:
                break
            draft = self.goal.stage.instance(corner)
            if isinstance(draft, Draft) and draft.fingerprint not in tried:
                tried.add(draft.fingerprint)
                fails = ruling(self.goal, draft, CORNER_EFFORT).status == "fails"
                if fails and (finding := self._failing(draft)):
                    return self._refuted(self._plainest(draft, finding, seed))
        return None

    def _listed(self) -> list[Draft]:
        """All the instances if they are few, and else none."""
        try:
            return self.goal.stage.every()
        except (Unmet, Undecided):
            return []

    def _judge(self, draft: Draft) -> Finding | None:
        """Count the instance. If it breaks the claim, the kernel's finding."""
        answer = ruling(self.goal, draft, self.effort)
        self.statuses[answer.status] += 1
        if answer.status == "holds" or (answer.status == "tie" and self.ties and not draft.vouched):
            self.seen.add(draft.fingerprint)
        elif answer.status == "fails":
            return self._failing(draft)
        else:
            self.obstacles[answer.reason, None] += 1
            if self.statuses["costly"] > max(A_FEW, 2 * len(self.seen)):
                self.effort, self.statuses["costly"] = min(2 * self.effort, EFFORT), 0
        return None

    def _failing(self, draft: Draft) -> Finding | None:
        """An instance that fails the test does so even if it is no witness."""
        finding = _breaks(self.claim, draft)
        if finding is None:
            self.failure = self.failure or _described("fails", draft.values)
        return finding

    def _plainest(self, draft: Draft, finding: Finding, seed: int) -> Finding:
        """Shrinking ends in a local minimum, so it starts again from other failing instances."""

        def refutation(tape: Tape) -> Finding | None:
            other = self.goal.stage.read(tape)
            if isinstance(other, Obstacle):
                return None
            fails = ruling(self.goal, other, max(self.effort, CORNER_EFFORT)).status == "fails"
            same = _breaks(self.claim, other) if fails else None
            return same if same and same.status == finding.status else None

        if not self.shrinking:
            return finding
        found = [on_simplest_tape(draft.tape, finding, refutation, self.deadline)]
        for corner in islice(corners(seed), RESTART_CORNERS):
            is_plain = min(map(_length, found)) <= PLAIN_LENGTH
            if is_plain or len(found) > RESTARTS or (self.deadline and self.deadline.passed):
                break
            if other := refutation(tape := Tape(corner)):
                found.append(on_simplest_tape(tape, other, refutation, self.deadline))
        return min(found, key=_length)

    def _refuted(self, finding: Finding) -> Trial:
        undefined = finding.status == "undefined"
        failure = _described("is undefined" if undefined else "fails", finding.witness.values)
        return Trial(len(self.seen), self.examples, False, failure, finding.witness, undefined)

    def _obstacle(self) -> str:
        if self.statuses["unconfirmed"]:
            return "for some instance, nothing was found that the conclusion says exists"
        if self.deadline and self.deadline.passed:
            return "the time ran out"
        if len(self.seen) >= self.examples or self.obstacles.total() <= self.statuses["holds"]:
            return "too few distinct instances were found"
        reason, formula = self.obstacles.most_common(1)[0][0]
        return reason if formula is None else f"{reason}: {formula!r}"


def _length(finding: Finding) -> int:
    return sum(map(len, describe(finding.witness).values()))


def _breaks(claim: Claim, draft: Draft) -> Finding | None:
    finding = _checked(claim, draft)
    return finding if finding and finding.status in ("fails", "undefined") else None


def _checked(claim: Claim, draft: Draft, *, assumptions_only: bool = False) -> Finding | None:
    """The kernel's finding, if the instance is a witness at all."""
    own = {*claim.variables, *choices(claim).values()}
    values = {variable: value for variable, value in draft.values.items() if variable in own}
    try:
        witness = Witness(values, draft.dimension, draft.spaces)
        return check(claim, witness, assumptions_only=assumptions_only)
    except KernelError:  # a value is an enclosure
        return None


def _described(verb: str, values: Mapping[Var, Value]) -> str:
    from verify.notation.showing import show

    where = ", ".join(f"{variable.name} = {show(value)}" for variable, value in values.items())
    return f"{verb} at {where}" if where else verb


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Instances are kept, and looking for garbage among them would be a third of the work."""
    usual = gc.get_threshold()
    gc.set_threshold(max(ALLOCATIONS_PER_COLLECTION, usual[0]), *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
