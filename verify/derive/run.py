"""Finding and running the derivations of a paper."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

from verify.derive.derivation import Derivation, Resolver, Script
from verify.derive.outline import Derived
from verify.derive.reporting import DerivationError
from verify.kernel.obligation import obligation
from verify.logic.claims import Claim

__all__ = ["DerivationError", "Proves", "derivations", "derive", "proves"]


@dataclass(frozen=True)
class Proves:
    ids: tuple[str, ...]
    script: Script


def proves(*ids: str) -> Callable[[Script], Proves]:
    """Mark a function as the derivation of these entries (of the repair, for an erratum)."""
    return lambda script: Proves(ids, script)


def derivations(module: ModuleType) -> dict[str, Script]:
    marked = (member for member in vars(module).values() if isinstance(member, Proves))
    return {id: member.script for member in marked for id in member.ids}


def derive(script: Script, claim: Claim, resolve: Resolver) -> Derived:
    """Run a derivation. `resolve` gives the claim and the theorem of an entry that it cites."""
    return Derivation(obligation(claim), claim, resolve).run(script)
