"""The theorems of a paper's entries, for the proofs that cite them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import TYPE_CHECKING

from verify.deadline import Deadline
from verify.kernel import facts
from verify.kernel.errors import KernelError, require
from verify.kernel.obligation import obligation
from verify.kernel.theorem import Theorem, assume, cite, label, specialise
from verify.language.holes import hole_of
from verify.logic.claims import Claim, Entry
from verify.logic.errors import InputError
from verify.logic.terms import Term
from verify.prove import rules
from verify.runner.holes.filling import Filling, Unfilled, stored_value
from verify.runner.importing import located
from verify.runner.loading import Paper
from verify.runner.scripts import Scripts
from verify.runner.tasks import STATEMENT, Task, claim_of
from verify.store import proofs
from verify.store.lemmas import replay
from verify.store.store import Material
from verify.witness.evaluation.values import Witness

if TYPE_CHECKING:
    from verify.runner.holes.opening import Opening

# Of the time left, what the search for one cited entry that has no stored proof may take.
CITED_SHARE = 0.4


class Unproved(Exception):
    """A proof cites an entry that has none. It is no wrong step, and so no `KernelError`."""


@dataclass(frozen=True)
class Proved:
    """A theorem that concludes an entry's obligation, and what is stored of it."""

    theorem: Theorem
    material: Material

    @staticmethod
    def of(theorem: Theorem, **more: object) -> Proved:
        return Proved(theorem, {"proof": proofs.dump(theorem), **more})


class Library:
    """Lives as long as its worker, so that each cited proof is replayed once."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.instances: dict[Term, Witness] = {}  # the last one found for these assumptions
        self._found: dict[str, Material] = {}
        self._theorems: dict[str, Theorem | None] = {}
        self._filled: dict[str, Claim] = {}  # of the entries with holes, as they are proved
        self._replays: dict[str, Proved] = {}
        self._in_progress: set[str] = set()
        self._circles = 0

    def learn(self, id: str, material: Material) -> None:
        """Take note of what this run found for an entry. It is checked like anything stored."""
        self._found[id] = material
        if self._theorems.get(id) is None:
            self._theorems.pop(id, None)

    def stored(self, task: Task) -> Material:
        return self.paper.stored(task.id).get(task.part, {})

    def replay(self, data: object, by: Entry, deadline: Deadline) -> Theorem:
        return replay(data, lambda id: self.cited(id, by, deadline)[1])

    def replayed(
        self, entry: Entry, claim: Claim, material: Material, deadline: Deadline
    ) -> Proved | None:
        """The stored proof, if it checks and proves the statement as it now stands."""
        if "proof" not in material or not self._is_current(entry, material):
            return None
        kept = {key: material[key] for key in ("proof", "outline", "source") if key in material}
        if (earlier := self._replays.get(entry.id)) and earlier.material == kept:
            return earlier if earlier.theorem.conclusion is obligation(claim).formula else None
        try:
            with self._proving(entry):
                theorem = self.replay(material["proof"], entry, deadline)
            _require_proves(theorem, claim)
        except (KernelError, Unproved):
            return None
        if self.paper.may_be_cited(entry.id):
            self._replays[entry.id] = Proved(theorem, kept)
        return Proved(theorem, kept)

    def _is_current(self, entry: Entry, material: Material) -> bool:
        """A proof gives way to a derivation that was written or edited after it was stored."""
        written = self._derivations(entry)
        source = written.source(entry.id) if written else None
        return source is None or source == material.get("source")

    def has_derivation(self, entry: Entry) -> bool:
        written = self._derivations(entry)
        return written is not None and entry.id in written.written

    def _derivations(self, entry: Entry) -> Scripts | None:
        file = self.paper.file_of(entry.id)
        return self.paper.scripts(file.parent) if file.suffix == ".py" else None

    def derived(self, entry: Entry, deadline: Deadline) -> Proved | None:
        """Run the entry's derivation, if it has one. A wrong step raises a located error."""
        written, claim = self._derivations(entry), claim_of(entry, STATEMENT)
        if written is None or (script := written.of(entry.id)) is None:
            return None
        from verify.derive.run import derive

        def resolve(id: str) -> tuple[Claim, Theorem]:
            return self.cited(id, entry, deadline)

        file = self.paper.file_of(entry.id)
        try:
            with self._proving(entry):
                derivation = derive(script, claim, resolve)
            _require_proves(derivation.theorem, claim)
        except Unproved:
            raise
        except Exception as error:
            raise located(error, file, file.parent.resolve()) from None
        source = written.source(entry.id)
        return Proved.of(derivation.theorem, outline=derivation.outline, source=source)

    def searched(
        self,
        entry: Entry,
        claim: Claim,
        deadline: Deadline,
        notes: list[str] | None = None,
        *,
        hints: bool = False,
    ) -> Proved | None:
        """An automatic proof, from those of the entry's citations and `hints` that are proved."""
        from verify.prove.search import prove

        lemmas = self.lemmas(entry, deadline)
        offered = partial(self._hints, entry, deadline) if hints else tuple
        theorem = prove(claim, lemmas, deadline, notes, offered)
        if theorem is None:
            return None
        _require_proves(theorem, claim)
        return Proved.of(theorem)

    def filling(
        self, entry: Entry, claim: Claim, deadline: Deadline
    ) -> tuple[Opening | None, Filling | Unfilled]:
        from verify.runner.holes.search import fill

        return fill(claim, self.lemmas(entry, deadline), deadline)

    def _hints(self, entry: Entry, deadline: Deadline) -> list[tuple[Claim, Theorem]]:
        """Those that are proved. One that has not had its turn yet gets a brief search."""
        found, deadline = [], deadline.share(CITED_SHARE)
        with self._proving(entry):
            for id in entry.hints:
                if id not in self._found or "proof" in self._found[id]:
                    with suppress(Unproved):
                        found.append(self.cited(id, entry, deadline))
        return found

    def fingerprint(self, entry: Entry, deadline: Deadline) -> str:
        """Changes with anything that the automatic search for this entry is given."""
        given = [theorem.conclusion for _, theorem in self.lemmas(entry, deadline)]
        terms = [obligation(claim_of(entry, STATEMENT)).formula, *given]
        return blake2b(str([term.digest for term in terms]).encode(), digest_size=8).hexdigest()

    def was_searched(
        self, entry: Entry, material: Material, seconds: float, deadline: Deadline
    ) -> bool:
        """Whether a search that had at least this long found nothing."""
        match material.get("searched"):
            case [str(fingerprint), int(spent) | float(spent)] if spent >= seconds:
                return fingerprint == self.fingerprint(entry, deadline)
        return False

    def cited(self, reference: str, by: Entry, deadline: Deadline) -> tuple[Claim, Theorem]:
        """The standing claim of an entry and its labelled theorem, or else `Unproved`."""
        entry = self.paper.stating(self.paper.beside(by.id, reference))
        if entry.standing is None:
            raise Unproved(f"{entry.id} states nothing that could be used")
        if entry.id in self._in_progress:
            self._circles += 1
            raise Unproved(f"{entry.id} is used in its own proof")
        if entry.id in self._theorems:
            theorem = self._theorems[entry.id]
        else:
            circles, proved = self._circles, self._prove(entry, entry.standing, deadline)
            theorem = label(entry.name, proved.theorem) if proved else None
            if proved or circles == self._circles:
                self._theorems[entry.id] = theorem
        if theorem is None:
            raise Unproved(f"{entry.id} is not proved")
        return self._filled.get(entry.id, entry.standing), theorem

    def _prove(self, entry: Entry, claim: Claim, deadline: Deadline) -> Proved | None:
        """Of a cited entry, out of its turn: the stored proof, the derivation, or else a search."""
        material = self._found.get(entry.id) or self.stored(Task(entry.id))
        if hole_of(claim) is not None:
            return self._prove_filled(entry, claim, material, deadline)
        if proved := self.replayed(entry, claim, material, deadline):
            return proved
        if "witness" in self._found.get(entry.id, {}):
            return None
        try:
            if proved := self.derived(entry, deadline):
                return proved
        except InputError:
            return None  # the entry's own check reports the wrong step
        except Unproved:
            pass
        if self.was_searched(entry, material, deadline.left, deadline):
            return None
        return self.searched(entry, claim, deadline.share(CITED_SHARE))

    def _prove_filled(
        self, entry: Entry, claim: Claim, material: Material, deadline: Deadline
    ) -> Proved | None:
        stored = stored_value(claim, material)
        if stored and (proved := self.replayed(entry, stored[1], material, deadline)):
            self._filled[entry.id] = stored[1]
            return proved
        if entry.id not in self._found:
            _, found = self.filling(entry, claim, deadline.share(CITED_SHARE))
            if isinstance(found, Filling):
                self._filled[entry.id] = found.claim
                return Proved.of(found.theorem)
        return None

    def lemmas(self, entry: Entry, deadline: Deadline) -> list[tuple[Claim, Theorem]]:
        """The fact that the entry quotes, and those of its citations that are proved."""
        lemmas = []
        if entry.quotes:
            try:
                lemmas.append((facts.lookup(entry.quotes).claim, cite(entry.quotes)))
            except KernelError as error:
                raise InputError(str(error), entry.location) from None
        with self._proving(entry):
            for id in entry.uses:
                with suppress(Unproved):
                    lemmas.append(self.cited(id, entry, deadline))
        return lemmas

    @contextmanager
    def _proving(self, entry: Entry) -> Iterator[None]:
        self._in_progress.add(entry.id)
        try:
            yield
        finally:
            self._in_progress.discard(entry.id)


def opened(claim: Claim, theorem: Theorem) -> Theorem:
    """A claim's theorem in the claim's own variables, with its assumptions as hypotheses."""
    wanted = obligation(claim)
    implication = specialise(theorem, *wanted.variables) if wanted.variables else theorem
    return rules.detach(implication, *map(assume, wanted.assumptions))


def _require_proves(theorem: Theorem, claim: Claim) -> None:
    proves = not theorem.hypotheses and theorem.conclusion is obligation(claim).formula
    require(proves, "the theorem is not the statement")
