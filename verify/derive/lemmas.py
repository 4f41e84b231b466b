"""How a general lemma is stated, in `verify.theory` or beside a paper's derivations."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verify.derive.derivation import Derivation, Script
from verify.derive.reporting import DerivationError
from verify.kernel.errors import KernelError, require
from verify.kernel.facts import Fact
from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.terms import Term, Var
from verify.prove.tactics.general import General
from verify.store import lemmas

THEORY = "verify.theory."


class Automatic:
    """Facts that the tactics apply wherever they fit, in all the lemmas that follow.

    A conclusion that is a predicate, such as `integrable(…)`, is used backwards to prove that
    predicate. An equation or inequality is added wherever its first non-arithmetic term occurs.
    """

    def __init__(self, *facts: Fact) -> None:
        self.facts = facts


class Lemma(General):
    """One that the library has is cited by name. Any other becomes part of the proof using it."""

    def __init__(self, claim: Claim, script: Script, *, automatic: bool) -> None:
        self.obligation = lemmas.as_stated(claim)
        require(not self.obligation.formula.free, f"{script.__name__} has a free variable")
        names = [variable.name for variable in claim.variables]
        super().__init__(self.obligation.formula, self._load_or_derive, names)
        self.claim, self.script, self.automatic = claim, script, automatic
        self.name = f"{lemmas.PREFIX}{script.__module__.removeprefix(THEORY)}.{script.__name__}"
        self._under_way = False
        self.title = (script.__doc__ or "").strip()

    @property
    def is_stored(self) -> bool:
        try:
            return lemmas.theorem(self.name).conclusion is self.statement
        except KernelError:
            return False

    def derive(self) -> Theorem:
        with lemmas.using(lemmas.in_use().before(self.name)):
            return Derivation(self.obligation, self.claim).run(self.script).theorem

    def _load_or_derive(self) -> Theorem:
        is_later = self.name in lemmas.shipped().order and self.name not in lemmas.in_use().order
        require(not is_later, f"{self.name} is used before it is proved")
        if self.is_stored:
            return lemmas.theorem(self.name)
        if self._under_way:
            raise DerivationError(f"{self.script.__name__} is used in its own proof")
        self._under_way = True
        try:
            return self.derive()
        finally:
            self._under_way = False


def lemma(
    variables: Sequence[Var], *, given: Sequence[Term] = (), then: Term, automatic: bool = False
) -> Callable[[Script], Lemma]:
    """State a lemma above the derivation that proves it; the docstring is its title.

    For all `variables`, the formulas `given` imply `then`. Only in `verify.theory` can a lemma be
    `automatic`.
    """
    claim = Claim(tuple(variables), tuple(given), then)
    return lambda script: Lemma(claim, script, automatic=automatic)
