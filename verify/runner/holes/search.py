"""The search for a hole's value: guesses from the programmes and from witnesses, then proofs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from verify.deadline import Deadline
from verify.kernel.certificate import Certificate
from verify.kernel.errors import KernelError
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.language.holes import holes_in
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.terms import Num, Term, conjuncts, is_op
from verify.prove.sdp.holes.guesses import Guess, guesses
from verify.prove.sdp.holes.survey import Enough, Finding, Survey, offering, surveying
from verify.prove.sdp.solver import OutOfTime
from verify.prove.search import prove
from verify.prove.walks import has_vectors
from verify.refute import find_instance, probe, refute
from verify.refute.assembling import assembled
from verify.runner.holes.bracketing import ENORMOUS, Bracket
from verify.runner.holes.filling import Filling, Unfilled, numbers_of
from verify.runner.holes.opening import Opening, opening
from verify.witness.evaluation import Witness, check

# Processor seconds. A best value may be unattained, and then the search for a witness would use
# all the time.
ATTAINING_SECONDS = 3.0
INSTANCE_SECONDS, GLANCE_SECONDS = 2.0, 1.0
# A closed form gets this many times as long for its proof as the survey took, or this share.
PATIENCE, PATIENT_SHARE = 8, 0.25

Lemmas = Sequence[tuple[Claim, Theorem]]


def fill(
    claim: Claim, lemmas: Lemmas, deadline: Deadline
) -> tuple[Opening | None, Filling | Unfilled]:
    (hole,) = holes_in(*claim.assumptions, claim.conclusion)
    if (opened := opening(claim, hole, deadline.share(0.1))) is None:
        return None, Unfilled("aimless")
    return opened, Search(opened, lemmas).run(deadline)


@dataclass(frozen=True, eq=False)
class _Candidate:
    """`estimate` is the best value, if this one is known to fall short of it."""

    value: Term
    estimate: float | None = None
    guess: Guess | None = None
    witnesses: Sequence[Witness] = ()
    certificates: Sequence[Certificate] = ()
    source: Finding | None = None  # of the certificates


class Search:
    """With `rational`, the value has to be a fraction."""

    def __init__(self, opened: Opening, lemmas: Lemmas, *, rational: bool = False) -> None:
        self.opening, self.lemmas, self.rational = opened, lemmas, rational
        self.bracket = Bracket(opened)
        self._tried: set[tuple[Term, Finding | None]] = set()
        self._patience, self._is_vacuous = float("inf"), False
        claim = opened.claim
        self._is_theorem = program_of(claim) is not None
        self._has_vectors = any(map(has_vectors, (*claim.assumptions, claim.conclusion)))
        # Among numbers alone, any bound is a formula for itself. So is a rate in its steps.
        sizes = {a.args[0] for a in claim.assumptions if is_op(a, "integer") and self._is_theorem}
        self._numbers = numbers_of(claim) - sizes if self._has_vectors and not rational else set()

    def run(self, deadline: Deadline) -> Filling | Unfilled:
        found = self._step_by_step(deadline) if self._is_theorem else self._at_once(deadline)
        if found and (found.witnesses or self._has_vectors):
            return found
        hopeless = None if found else self.opening.hopeless()
        if hopeless and (witness := probe(hopeless, deadline.share(0.2), rounds=0, seed=0)):
            return Unfilled("hopeless", witness)
        bracket, direction = self.bracket, self.opening.direction
        bracket.close_in(deadline.share(0.2 if self._is_theorem else 0.5))
        if bracket.low is None:
            return found or Unfilled("unopposed")
        if bracket.undefined:
            return Unfilled("undefined", bracket.undefined)
        if bracket.is_endless:
            return Unfilled("endless", reach=direction * ENORMOUS)
        estimate, limit = float(bracket.low) * direction, bracket.limit
        known = found and normal(found.value)
        better = (
            _Candidate(bracket.value(signed), None if signed == limit else estimate)
            for signed in (bracket.round_values() if self._is_theorem else bracket.candidates())
            if not found or (isinstance(known, Num) and signed < known.value * direction)
        )
        if found := self._first_proved(better, deadline) or found:
            return found
        return Unfilled("vacuous" if self._is_vacuous else "unproved", reach=estimate)

    def _survey(self, claim: Claim, report: Callable[[Finding], None], deadline: Deadline) -> None:
        # The sign lets the prover divide by the hole, and square a bound. An optimum ignores it.
        claim = replace(claim, assumptions=(*claim.assumptions, self.opening.hole > 0))
        direction, declared = self.opening.direction, frozenset(claim.variables)
        with surveying(Survey(direction, report, deadline, declared, self._is_theorem)):
            prove(claim, self.lemmas, deadline)

    def _at_once(self, deadline: Deadline) -> Filling | None:
        """One programme proves each link of the conclusion, and the weakest link sets the value."""
        claim, before, time = self.opening.at_the_edge, deadline.left, deadline.share(0.6)
        links = conjuncts(claim.conclusion)
        if not self.opening.is_assumed:
            links = [link for link in links if self.opening.hole in link.free]
        options = []
        for position, link in enumerate(links):
            share = time.share(min(1.0, 2 / (len(links) - position)))
            options.append(self._programmes(replace(claim, conclusion=link), share))
        self._patience = max(PATIENT_SHARE * before, PATIENCE * (before - deadline.left))
        weakest = max(filter(None, options), key=lambda own: own[0][0].estimate.rank, default=[])
        # The programmes that agree on the value go together, so that looser values come last.
        tiers = [own for own in weakest if own[0].estimate.agrees_with(weakest[0][0].estimate)]
        ahead = chain(
            *(exact for _, exact in tiers), *(islice(self._nearby(f), 1) for f, _ in tiers)
        )
        rest = (chain(exact, self._nearby(finding)) for finding, exact in weakest)
        return self._first_proved(chain(ahead, *rest), deadline)

    def _programmes(
        self, claim: Claim, deadline: Deadline
    ) -> list[tuple[Finding, list[_Candidate]]]:
        """With their closed forms, the best first. The prover tries the smaller ones first."""
        found: list[tuple[Finding, list[_Candidate]]] = []

        def report(finding: Finding) -> None:
            if finding.estimate.is_bounded:
                found.append((finding, [*self._closed_forms(finding)]))
                if any(candidate.witnesses for candidate in found[-1][1]):
                    del found[:-1]  # no other programme can do better
                    raise Enough

        self._survey(claim, report, deadline)
        return sorted(found, key=lambda each: each[0].estimate.rank)

    def _step_by_step(self, deadline: Deadline) -> Filling | None:
        """A step of an induction asks for a value. If that fails, a later step asks for more."""
        hole, found, asked = self.opening.hole, list[Filling](), list[Term]()

        def report(finding: Finding) -> None:
            candidates = [*self._closed_forms(finding)] or [*islice(self._nearby(finding), 1)]
            if filling := self._first_proved(candidates, deadline):
                found.append(filling)
                raise Enough
            asked.extend(candidate.value for candidate in candidates)

        claim, given, time = self.opening.at_the_edge, list[Term](), deadline.share(0.35)
        while not (found or time.passed):
            narrower = replace(claim, assumptions=(*claim.assumptions, *given[-1:]))
            self._survey(narrower, report, time.share(0.8))
            bounds = (hole >= v if self.opening.direction > 0 else hole <= v for v in asked)
            if (bound := next((b for b in bounds if b not in set(given)), None)) is None:
                break
            given.append(bound)
        return found[0] if found else None

    def _closed_forms(self, finding: Finding) -> Iterator[_Candidate]:
        estimate = finding.estimate
        with np.errstate(all="ignore"), suppress(OutOfTime, np.linalg.LinAlgError):
            for guess in guesses(estimate, self._numbers) if estimate.is_bounded else ():
                if self._is_allowed(guess.value):
                    yield _Candidate(guess.value, None, guess, self._attaining(guess, finding))

    def _nearby(self, finding: Finding) -> Iterator[_Candidate]:
        best = float(finding.estimate.values[0])
        with suppress(OutOfTime):
            for value, certificate in finding.nearby(self.opening.hole):
                if self._is_allowed(value):
                    yield _Candidate(value, best, certificates=[certificate], source=finding)

    def _is_allowed(self, value: Term) -> bool:
        return isinstance(normal(value), Num) if self.rational else value.free <= self._numbers

    def _attaining(self, guess: Guess, finding: Finding) -> list[Witness]:
        """The programme's own worst cases, if each of them is a witness."""
        beyond, found = self.opening.beyond(guess.value), list[Witness]()
        if beyond is None or self._is_theorem:
            return []
        for setting in guess.settings():
            case = guess.worst_case(setting)
            witness = case and assembled(self.opening.at(guess.value), *case, finding.rewrites)
            if not (witness and _fails(beyond, witness)):
                return []
            found.append(witness)
        return found

    def _searched(self, candidate: _Candidate, deadline: Deadline) -> list[Witness]:
        """The refuter's witnesses against better values: for a formula, at each of its points."""
        guess, beyond = candidate.guess, self.opening.beyond(candidate.value)
        quarry = self.opening.quarry(candidate.value)
        if beyond is None or quarry is None or candidate.estimate is not None:
            return []
        is_formula = guess and guess.estimate.variables and candidate.value.free
        found = []
        for setting in guess.settings() if guess and is_formula else [{}]:
            pins = (a == Num(x) for a, x in setting.items() if a.free <= self._numbers)
            pinned = replace(quarry, assumptions=(*quarry.assumptions, *pins))
            witness = refute(pinned, deadline, quick=True) or probe(pinned, deadline, 1, seed=1)
            if not (witness and _fails(beyond, witness)):
                return []
            found.append(witness)
        return found

    def _first_proved(self, candidates: Iterable[_Candidate], deadline: Deadline) -> Filling | None:
        for candidate in candidates:
            if deadline.passed:
                break
            if (key := (normal(candidate.value), candidate.source)) not in self._tried:
                self._tried.add(key)
                if found := self._proved(candidate, deadline):
                    return found
        return None

    def _proved(self, candidate: _Candidate, deadline: Deadline) -> Filling | None:
        claim, instance = self.opening.at(candidate.value), None
        # A value that nothing meets would make any claim true.
        if self.opening.is_assumed and not (
            instance := find_instance(claim, deadline.share(0.2, INSTANCE_SECONDS))
        ):
            self._is_vacuous = True
            return None
        is_sure = candidate.witnesses or candidate.certificates
        if not is_sure and probe(claim, deadline.share(0.1, GLANCE_SECONDS), rounds=0, seed=0):
            return None
        with offering(*candidate.certificates):
            theorem = prove(claim, self.lemmas, deadline.share(0.6, self._patience))
        if theorem is None:
            return None
        time = deadline.share(0.6, ATTAINING_SECONDS)
        witnesses = candidate.witnesses or self._searched(candidate, time)
        instance = instance or next(iter(witnesses), None)
        estimate = None if candidate.value.free else candidate.estimate  # it has no units
        return Filling(candidate.value, claim, theorem, witnesses, estimate, instance)


def _fails(claim: Claim, witness: Witness) -> bool:
    with suppress(KernelError):
        return check(claim, witness).status == "fails"
    return False
