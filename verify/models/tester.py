"""Test a claim on constructed instances. No tolerance is used, and nothing here is a proof."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sized
from dataclasses import dataclass, replace
from typing import TypeAlias

from verify.kernel.errors import KernelError
from verify.kernel.evaluation import Finding, Undecided, Value, Witness, check
from verify.kernel.evaluation.checking import chosen
from verify.language.claims import Claim, Entry
from verify.language.terms import Term, Var
from verify.models.construction.draft import Draft, Unmet
from verify.models.construction.plans import Obstacle
from verify.models.goals import Goal, context, goals
from verify.models.judging import ruling
from verify.models.tape import Tape, shrink, tapes
from verify.search.deadline import Deadline

EXAMPLES = 100
# The search ends when, after this many attempts, fewer than one in `PATIENCE` has counted.
FIRST_LOOK, PATIENCE = 256, 25


@dataclass(frozen=True, eq=False)
class Trial:
    """What testing showed. `held` counts distinct instances, for the least tested part.

    `failure` describes an instance that broke the claim. It comes with a `witness` that the kernel
    accepts, unless the instance has enclosures in it or broke the claim only under a quantifier.
    """

    held: int
    required: int
    exhaustive: bool = False
    enclosed: int = 0  # of those held: they met an assumption by construction, not by evaluation
    failure: str = ""
    witness: Witness | None = None
    undefined: bool = False
    obstacle: str = ""  # the commonest reason why an attempt did not count

    @property
    def passed(self) -> bool:
        enough = self.held >= self.required or (self.exhaustive and self.held > 0)
        return enough and not self.failure

    @property
    def summary(self) -> str:
        if self.failure:
            return self.failure
        instances = f"{self.held} instance{'s' * (self.held != 1)}"
        if not self.passed:
            return f"held on only {instances}" + f": {self.obstacle}" * bool(self.obstacle)
        return f"held on {instances}" + ", which are all there are" * self.exhaustive


@dataclass(frozen=True)
class Case:
    """The answer of a property. `instance` tells it from other cases, and is shown if it fails."""

    instance: Hashable
    holds: bool


# A check where no term serves. It builds an instance from the tape, or gives None to pass it over.
Property: TypeAlias = Callable[[Tape], Case | None]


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
        trials.append(_Run(claim, goal, examples, deadline, shrinking, ties).trial(seed))
        if trials[-1].witness:
            break
    return min(trials, key=lambda t: (not t.witness, not t.failure, t.passed, t.exhaustive, t.held))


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


def test_property(
    check: Callable[..., object],
    *,
    seed: int = 0,
    examples: int = EXAMPLES,
    deadline: Deadline | None = None,
) -> Trial:
    def case_of(tape: Tape) -> Case | None:
        try:
            case = check(tape)
        except (Undecided, Unmet):
            return None
        if case is not None and not isinstance(case, Case):
            raise TypeError("a property has to return a Case or None")
        return case

    def broken(tape: Tape) -> Case | None:
        return case if (case := case_of(tape)) and not case.holds else None

    seen: set[Hashable] = set()
    for content in _attempts(seed, seen, examples, deadline):
        tape = Tape.of(content)
        if case := case_of(tape):
            if not case.holds:
                simplest = shrink(bytes(tape.read), broken) or case
                return Trial(len(seen), examples, failure=f"fails on {simplest.instance}")
            seen.add(case.instance)
    return Trial(len(seen), examples, obstacle="the property gave too few distinct cases")


def instance(claim: Claim, *, seed: int = 0, deadline: Deadline | None = None) -> Witness | None:
    """Values that the kernel finds to meet the assumptions, as simple as they come."""
    stage = context(claim).stage
    for content in _attempts(seed, (), 1, deadline):
        draft = stage.instance(content)
        finding = (
            _checked(claim, draft, assumptions_only=True) if isinstance(draft, Draft) else None
        )
        if finding and finding.met:
            return finding.witness
    return None


def _attempts(seed: int, counted: Sized, wanted: int, deadline: Deadline | None) -> Iterator[bytes]:
    """Tapes, until the caller has counted enough or it is plain that it will not."""
    for spent, content in enumerate(tapes(seed)):
        hopeless = spent >= max(FIRST_LOOK, PATIENCE * len(counted))
        if hopeless or (deadline and deadline.passed):
            return
        yield content
        if len(counted) >= wanted:
            return


def _checked(claim: Claim, draft: Draft, *, assumptions_only: bool = False) -> Finding | None:
    """The kernel's finding, if the instance is a witness at all."""
    if draft.vouched:
        return None
    own = {*claim.variables, *chosen(claim).values()}
    values = {variable: value for variable, value in draft.values.items() if variable in own}
    try:
        witness = Witness(values, draft.dimension, draft.spaces)
        return check(claim, witness, assumptions_only=assumptions_only)
    except KernelError:  # a value is an enclosure
        return None


class _Run:
    """The test of one goal."""

    def __init__(
        self,
        claim: Claim,
        goal: Goal,
        examples: int,
        deadline: Deadline | None,
        shrinking: bool,
        ties: bool,
    ) -> None:
        self.claim, self.goal, self.examples = claim, goal, examples
        self.deadline, self.shrinking, self.ties = deadline, shrinking, ties
        self.seen: set[Hashable] = set()
        self.obstacles: Counter[tuple[str, Term | None]] = Counter()
        self.enclosed, self.unconfirmed = 0, 0
        self.failure = ""

    def trial(self, seed: int) -> Trial:
        listed = self._listed()
        attempts = _attempts(seed, self.seen, self.examples, self.deadline)
        drafts = listed or map(self.goal.stage.instance, attempts)
        for draft in drafts:
            if isinstance(draft, Obstacle):
                self.obstacles[draft.reason, draft.formula] += 1
            elif finding := self._judge(draft):
                if self.shrinking and not listed:
                    finding = shrink(bytes(draft.tape.read), self._refutes) or finding
                undefined = finding.status == "undefined"
                failure = _described(finding.status, finding.witness.values)
                return Trial(
                    len(self.seen), self.examples, False, 0, failure, finding.witness, undefined
                )
        exhaustive = bool(listed) and not self.obstacles
        held = 0 if self.unconfirmed else len(self.seen)
        return Trial(
            held, self.examples, exhaustive, self.enclosed, self.failure, obstacle=self._obstacle()
        )

    def _listed(self) -> list[Draft]:
        """All the instances if they are few, and else none."""
        try:
            return list(self.goal.stage.every(Tape.of(bytes(1))))
        except (Unmet, Undecided):
            return []

    def _judge(self, draft: Draft) -> Finding | None:
        """Count the instance. If it breaks the claim, the kernel's finding."""
        answer = ruling(self.goal.conclusion, draft)
        exact = not draft.vouched
        if answer.status == "holds" or (answer.status == "tie" and self.ties and exact):
            before = len(self.seen)
            self.seen.add(draft.fingerprint)
            self.enclosed += not exact and len(self.seen) > before
        elif answer.status == "fails":
            finding = _checked(self.claim, draft)
            if finding and finding.status in ("fails", "undefined"):
                return finding
            self.failure = self.failure or _described("fails", draft.values)
        else:
            self.unconfirmed += answer.status == "unconfirmed"
            self.obstacles[answer.reason, None] += 1
        return None

    def _refutes(self, tape: Tape) -> Finding | None:
        if self.deadline and self.deadline.passed:
            return None
        draft = self.goal.stage.read(tape)
        if isinstance(draft, Obstacle) or ruling(self.goal.conclusion, draft).status != "fails":
            return None
        finding = _checked(self.claim, draft)
        return finding if finding and finding.status in ("fails", "undefined") else None

    def _obstacle(self) -> str:
        if self.deadline and self.deadline.passed:
            return "the time ran out"
        if self.unconfirmed:
            return "for some instance, nothing was found that the conclusion says exists"
        for (reason, formula), _ in self.obstacles.most_common(1):
            return reason if formula is None else f"{reason}: {formula!r}"
        return "too few distinct instances were found"


def _described(status: str, values: Mapping[Var, Value]) -> str:
    from verify.certificates.witnesses import show

    where = ", ".join(f"{variable.name} = {show(value)}" for variable, value in values.items())
    return ("is undefined" if status == "undefined" else "fails") + f" at {where}" * bool(where)
