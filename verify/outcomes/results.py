"""What a run finds out, as plain data. Every view reads these, and nothing else."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

from verify.display import shown
from verify.logic.claims import Display, Failure, Kind, Severity
from verify.logic.errors import Location
from verify.outcomes.plots import Figure, Plot

Verdict: TypeAlias = Literal[
    "proved", "tested", "cited", "refuted", "undefined", "vacuous", "unknown", "unreadable"
]
Method: TypeAlias = Literal[
    "certificate", "derivation", "fact", "test", "witness", "reading", "none"
]
# The state of the steps that a paper prints under a result, worst first.
PrintedProof: TypeAlias = Literal["fails", "repaired", "edge cases", "misprints", "holds"]

PASSING: tuple[Verdict, ...] = ("proved", "cited", "tested")


@dataclass(frozen=True)
class Formula:
    text: str = ""
    latex: str = ""


@dataclass(frozen=True)
class Statement:
    """`text` is the claim in the lines of a `.claims` file; the rest are its parts."""

    text: str = ""
    latex: str = ""
    definitions: tuple[Formula, ...] = ()
    hypotheses: tuple[Formula, ...] = ()
    conclusion: Formula = Formula()
    declarations: tuple[Formula, ...] = ()
    conditions: tuple[Formula, ...] = ()  # the hypotheses that the declarations do not state
    data: Any = field(default=None, repr=False)  # its claim, as `store.terms` packs it

    def _repr_latex_(self) -> str:
        return f"$${self.latex}$$"


@dataclass(frozen=True)
class Instance:
    """Values for a claim's variables. `data` is what `store.witnesses.load` reads.

    `broken` is the first false link of the conclusion, or the condition for being defined that
    fails, and `sides` are the values of its two sides.
    """

    values: Mapping[str, str]
    broken: Formula | None = None
    sides: tuple[str, ...] = ()
    data: object = field(default=None, repr=False)
    run: tuple[tuple[str, ...], ...] = ()  # of an algorithm: the headings, and a row for each step
    plot: Plot | None = None


@dataclass(frozen=True)
class Line:
    """One line of a proof as a person would write it: words, a formula, and why it holds."""

    depth: int
    words: str
    formula: Formula | None = None
    reason: str = ""
    cites: tuple[str, ...] = ()  # entries, facts and general lemmas
    at: tuple[tuple[str, tuple[Formula, ...]], ...] = ()  # one of those, and the values it is given


@dataclass(frozen=True)
class Hole:
    """What became of a claim's hole. It has a `value` only if the filled claim is proved.

    Each of the `witnesses` is one against every better value. For a formula, that is so only at the
    witness's own values of its `numbers`. `estimate` is where the search saw the best value, and
    nothing has checked it.
    """

    name: str
    value: Formula | None = None
    witnesses: tuple[Instance, ...] = ()
    estimate: float | None = None
    data: object = field(default=None, repr=False)  # the value's term, as it is stored
    numbers: tuple[str, ...] = ()  # the declared ones that the value depends on

    @property
    def tight(self) -> bool:
        """Whether the value is a number, and no better one holds."""
        return bool(self.value and self.witnesses and not self.numbers)

    @property
    def tight_at(self) -> list[dict[str, str]]:
        """For a formula, the settings of its numbers at which no better value holds."""
        settings = (tuple((n, each.values[n]) for n in self.numbers) for each in self.witnesses)
        return [dict(setting) for setting in dict.fromkeys(settings) if setting]


@dataclass(frozen=True)
class Check:
    """What became of one claim."""

    statement: Statement = Statement()
    verdict: Verdict = "unknown"
    method: Method = "none"
    witness: Instance | None = None  # breaks the claim
    instance: Instance | None = None  # meets the assumptions of a proved claim
    relies_on: tuple[str, ...] = ()  # the facts and oracles beneath the proof, at any depth
    depends_on: tuple[str, ...] = ()  # the entries that the proof uses directly
    proof: tuple[Line, ...] = ()  # only if the run was asked for explanations
    held: int = 0  # distinct instances on which the property test saw it hold
    test: str = ""  # the property test's summary
    identities: int = 0  # those in a proved statement that sympy confirms independently
    tried: tuple[str, ...] = ()  # each attempt that came to nothing
    problem: str = ""  # fails the entry whatever the verdict: a wrong step, engines that disagree
    faults: tuple[str, ...] = ()  # engines that crashed; no verdict rests on them
    hole: Hole | None = None  # with one, `statement` is the filled claim once it has a value


@dataclass(frozen=True)
class Correction:
    """A recorded erratum. The entry's own `check` is that of the printed form."""

    explanation: str
    severity: Severity
    fails_as: Failure
    repair: Check


@dataclass(frozen=True)
class Need:
    """An added hypothesis, and what becomes of the claim without it, if that can be checked."""

    hypothesis: Formula
    explanation: str
    without: Check | None


@dataclass(frozen=True)
class Route:
    """The results on which our proof and the printed one differ. None differs if both are empty."""

    only_ours: tuple[str, ...]
    only_printed: tuple[str, ...]


@dataclass(frozen=True)
class Outcome:
    """One entry. It passes if there are no `failures`; a definition or a blank has no verdict."""

    id: str
    kind: Kind
    location: Location
    check: Check
    title: str = ""
    section: str = ""
    result: str = ""
    same_as: str = ""
    uses: tuple[str, ...] = ()
    note: str = ""
    gap: str = ""
    main: bool = False
    typed: str = ""  # a link of a paper's LaTeX, as it stands there
    erratum: Correction | None = None
    added: tuple[Need, ...] = ()
    unproved: tuple[Need, ...] = ()  # what the paper asserts, and the statement only assumes
    attained: Instance | None = None
    printed_proof: PrintedProof | None = None  # None if it has no steps, or not all were checked
    route: Route | None = None  # for a result that is proved
    failures: tuple[str, ...] = ()
    seconds: float = field(default=0.0, compare=False)

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def verdict(self) -> Verdict | None:
        return None if self.kind in ("definition", "blank") else self.check.verdict

    @property
    def witness(self) -> Mapping[str, str] | None:
        """The values that break the statement as printed, as text."""
        return self.check.witness.values if self.check.witness else None

    @property
    def holes(self) -> Mapping[str, Hole]:
        """By name, without the question mark."""
        return {hole.name: hole} if (hole := self.check.hole) else {}

    @property
    def from_module(self) -> bool:
        """Whether it is stated in Python, whose names are not those that a paper prints."""
        return self.location.file.endswith(".py")

    @property
    def is_confirmed(self) -> bool:
        """False if a witness was due for its erratum or an added hypothesis, and none was found."""
        due = [self.check] if self.erratum else []
        due += [need.without for need in self.added if need.without]
        return all(check.verdict in ("refuted", "undefined", "unreadable") for check in due)

    @property
    def caveat(self) -> Literal["erratum", "in part", "amended", ""]:
        """The gravest way in which what stands differs from what is printed."""
        if self.erratum:
            return "erratum"
        return "in part" if self.unproved else "amended" if self.added else ""

    @property
    def standing(self) -> Check:
        """The check of what others may rely on: the repair of an erratum, else the statement."""
        return self.erratum.repair if self.erratum else self.check

    def __repr__(self) -> str:
        return shown("outcome_text", self)

    def _repr_markdown_(self) -> str:
        return shown("outcome_markdown", self)


@dataclass(frozen=True)
class Sharpening:
    """`factor` is the least c for which `left <= c*right` was proved, and `sharper` that claim.

    Where it is `attained`, that is an equality with right > 0, so no smaller c holds. The claim is
    proved without all of `unneeded` at once, as stated and with the factor.
    """

    factor: Fraction | None = None
    sharper: Statement | None = None
    attained: Instance | None = None
    unneeded: tuple[str, ...] = ()
    note: str = ""  # what could not be shown
    holds: bool = False  # whether the claim is proved as it is stated


@dataclass(frozen=True)
class Run:
    """The outcomes of one run, in the paper's order."""

    outcomes: tuple[Outcome, ...]
    sections: Mapping[str, str] = field(default_factory=dict)  # titles by label
    facts: Mapping[str, str] = field(default_factory=dict)  # titles of all that is relied on
    lemmas: Mapping[str, str] = field(default_factory=dict)  # titles of the general lemmas cited
    notes: tuple[str, ...] = ()  # what the paper's modules say of the paper as a whole
    seed: int = 0
    unstored: tuple[str, ...] = ()  # why certificates could not be written
    title: str = ""  # of the paper
    figures: tuple[Figure, ...] = ()  # only in a report
    statements: Mapping[str, Statement] = field(default_factory=dict)  # of `facts` and `lemmas`
    profiles: Mapping[str, Plot] = field(default_factory=dict)  # of witnesses, by entry
    # What decides the statement of each entry, as it would be stored.
    found: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, compare=False)
    for_coq: tuple[str, ...] = ()  # the entries that an export covers; only in a report
    displays: tuple[Display, ...] = ()  # of the papers in LaTeX

    @property
    def passed(self) -> bool:
        return all(o.passed for o in self.outcomes) and all(f.passed for f in self.figures)

    def __bool__(self) -> bool:
        """So that `assert check(…)` cannot pass by oversight."""
        return self.passed

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.outcomes)

    def __repr__(self) -> str:
        return f"Run({', '.join(map(repr, self.outcomes))})"

    def __getitem__(self, id: str) -> Outcome:
        return self._by_id[id]

    def get(self, id: str) -> Outcome | None:
        return self._by_id.get(id)

    @cached_property
    def _by_id(self) -> dict[str, Outcome]:
        return {outcome.id: outcome for outcome in self.outcomes}

    def _repr_markdown_(self) -> str:
        return "\n\n".join(outcome._repr_markdown_() for outcome in self.outcomes)
