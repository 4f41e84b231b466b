"""The stages in which a claim is decided: their order, their shares of the time, and when."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from verify.deadline import Deadline
from verify.language.holes import hole_of
from verify.runner import clashes, engines, examples, instances, moduli, stored
from verify.runner.inquiry import Inquiry
from verify.runner.tasks import ATTAINS, STATEMENT

PROVER, REFUTER, TESTER = "verify.prove.search", "verify.refute", "verify.models.tester"
HOLES = "verify.runner.holes.search"


@dataclass(frozen=True)
class Stage:
    """`share` is of the time that is left. `engine` is imported before that share begins.

    Of the stages with one name, only the first that applies is run.
    """

    name: str
    share: float
    applies: Callable[[Inquiry], object]
    run: Callable[[Inquiry, Deadline], None]
    engine: str = ""


def stages(q: Inquiry) -> Iterator[Stage]:
    """Each is chosen in the light of what those before it found."""
    if q.part == ATTAINS:
        yield Stage("example", 1, _always, examples.attain)
        return
    yield RECHECK
    if hole_of(q.claim) is not None:
        yield Stage("search for a value", 0.9, _always, engines.fill, HOLES)
    if hole_of(q.claim) is not None:  # nothing may pass, or refute, a claim that has one
        return
    for purpose in examples.purposes(q):
        yield Stage(f'example "{purpose}"', 0.5, _always, partial(examples.offer, purpose))
    yield from (s for s in (TO_ESTABLISH if q.part == STATEMENT else TO_BREAK) if s.applies(q))


def _always(_: Inquiry) -> bool:
    return True


def _sought(q: Inquiry) -> bool:
    return q.is_sought


def _sought_theorem(q: Inquiry) -> bool:
    return q.is_sought and q.is_algorithm


def _sought_briefly(q: Inquiry) -> bool:
    """A cited entry is searched for only once, which must not be in haste."""
    return q.is_sought and not q.entry.uses and not q.is_algorithm


def _sought_with_links(q: Inquiry) -> bool:
    return _sought_briefly(q) and bool(q.entry.hints)


def _lacks_an_instance(q: Inquiry) -> bool:
    return q.is_open and q.evidence.instance is None and not q.is_spared


def _lacks_a_plain_instance(q: Inquiry) -> bool:
    return _lacks_an_instance(q) and not q.is_algorithm


def _stands(q: Inquiry) -> bool:
    return q.verdict in ("proved", "cited")


def _may_have_a_range(q: Inquiry) -> bool:
    return q.verdict == "proved" and (q.is_algorithm or not q.is_from_a_module)


def _is_tested(q: Inquiry) -> bool:
    return (q.is_open or (q.is_from_a_module and _stands(q))) and not q.is_algorithm


RECHECK = Stage("stored certificate", 0.5, _always, stored.recheck)

# fmt: off
TO_ESTABLISH = (
    # Most links of a written proof are true, and cost less to prove than to attack.
    Stage("plain proof search", 0.15, lambda q: _sought_theorem(q) and q.is_a_link,
          engines.prove_plainly, PROVER),
    Stage("quick refutation", 0.1, _sought, partial(engines.refute, quick=True), REFUTER),
    Stage("derivation", 0.8, lambda q: q.is_unproved and q.is_from_a_module, engines.derive),
    Stage("earlier search", 0.5, lambda q: q.is_unproved and q.is_spared, stored.recall_search),

    # A brief round, so that a false claim does not wait out the whole proof search.
    Stage("brief proof search without earlier links", 0.06, _sought_with_links,
          partial(engines.prove, hints=False), PROVER),
    Stage("brief proof search", 0.06, _sought_with_links, engines.prove, PROVER),
    Stage("brief proof search", 0.12, _sought_briefly, engines.prove, PROVER),
    Stage("brief refutation", 0.06, _sought_briefly, engines.refute, REFUTER),

    # No test of a few sizes stands for all of them, so here the refuter gets what time is left.
    Stage("proof search", 0.45, _sought_theorem, engines.prove, PROVER),
    Stage("instance search", 0.1, _sought_theorem, instances.find, REFUTER),
    Stage("vacuity", 0.2, lambda q: _sought_theorem(q) and _lacks_an_instance(q),
          engines.prove_vacuous),
    Stage("refutation", 0.9, _sought_theorem, engines.refute),

    Stage("proof search", 0.6, _sought, engines.prove, PROVER),
    Stage("refutation", 0.7, _sought, engines.refute, REFUTER),
    # A plain contradiction should not wait out the search for an instance.
    Stage("brief instance search", 0.03, _lacks_a_plain_instance,
          partial(instances.find, briefly=True), REFUTER),
    Stage("brief vacuity", 0.03, _lacks_a_plain_instance, engines.prove_vacuous, PROVER),
    Stage("instance search", 0.25, _lacks_an_instance, instances.find),
    Stage("vacuity", 0.4, _lacks_an_instance, engines.prove_vacuous, PROVER),
    Stage("longer instance search", 0.5, lambda q: q.is_open and not q.is_unproved, instances.find),

    # What is proved may still say less than it seems to.
    Stage("range", 0.5, _may_have_a_range, instances.refuse_an_empty_range),
    Stage("constants of the classes", 0.7, lambda q: _stands(q) and moduli.moduli(q.claim),
          instances.free_moduli),
    Stage("long runs", 0.7, lambda q: q.verdict == "proved" and clashes.may_clash(q.claim),
          instances.seek_a_clash, REFUTER),
    Stage("premises", 0.5, lambda q: q.verdict == "proved" and instances.premises(q),
          instances.meet_premises),
    Stage("second opinion", 0.3, lambda q: q.verdict == "proved" and q.is_from_a_module,
          engines.ask_sympy),

    Stage("constants of the classes", 0.3, lambda q: q.is_open and moduli.moduli(q.claim),
          instances.free_moduli),
    Stage("property test", 1, _is_tested, engines.test, TESTER),
    Stage("record of the search", 1, lambda q: q.is_sought and q.verdict == "tested",
          stored.record_search),
)
# fmt: on

TO_BREAK = (
    Stage("refutation", 0.6, lambda q: q.is_open, engines.refute, REFUTER),
    Stage("property test", 0.6, lambda q: q.is_open and not q.is_algorithm, engines.test, TESTER),
)
