"""How long a run has to be before it shows that what is assumed of the steps can be met.

If no step can meet it, only the empty runs are left, and any rate holds of those. If one step
contradicts the next, only runs of one step are left.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.kernel.normal import normal
from verify.logic.affine import ONE, affine, contradictory, tidy
from verify.logic.claims import Claim
from verify.logic.ordering import range_rows
from verify.logic.programs import Line, Loop, Program, lines_of, program_of
from verify.logic.sorts import REAL
from verify.logic.substitution import substitute
from verify.logic.terms import Lam, Term, conjuncts, is_op, subterms
from verify.logic.vocabulary.algorithms import FOLDS, LOOPS
from verify.logic.vocabulary.logic import TRUE
from verify.witness.evaluation.checking import RELATIONS
from verify.witness.unrolling import sizes


def lengths(claim: Claim) -> list[list[Term]]:
    """Groups of terms in the sizes. Each group should be positive at once, in some instance.

    Then each range has two steps, each size is past 1, and each test of an index goes both ways,
    as far as the comparisons of numbers allow. Nearly always, one group holds them all.
    """
    program = program_of(claim)
    if program is None or not any(can_stop_a_run(program, line) for line in program.lines):
        return []
    links = [link for formula in claim.assumptions for link in conjuncts(formula)]
    whole = {link.args[0] for link in links if is_op(link, "integer")}
    formulas = (*claim.assumptions, claim.conclusion)
    spans = [span for formula in formulas for span in _spans(formula)]
    spans += [size - 1 for size in sizes(claim)]
    facts, groups = list(comparisons(links, {ONE, *whole})), list[list[Term]]()

    def allows(*positive: Term) -> bool:
        return not contradictory([*facts, *(term - 1 for term in positive)])

    for span in spans:
        wanted = next((tidy(each) for each in (span, span + 1) if allows(each)), ONE)
        if wanted.free and wanted.free <= whole:
            if (group := next((g for g in groups if allows(*g, wanted)), None)) is None:
                groups.append(group := [])
            if allows(*group, 1 - wanted):
                group[:] = [*(each for each in group if allows(wanted, 1 - each)), wanted]
    return [group for group in groups if group]


def is_over_nothing(claim: Claim) -> bool:
    """Whether the ranges of the conclusion are empty in every run, as `T..0` is for T >= 1."""
    lines = list(lines_of(claim.conclusion))
    if not all(line.loops for line in lines):
        return claim.conclusion is TRUE  # a range with fixed ends has been written out
    links = [link for formula in claim.assumptions for link in conjuncts(formula)]
    facts = list(comparisons(links, {ONE, *(k.args[0] for k in links if is_op(k, "integer"))}))
    return all(contradictory([*facts, *range_rows(line.loops)]) for line in lines)


def can_stop_a_run(program: Program, line: Line) -> bool:
    parts = list(subterms(line.formula))
    if line.kind in ("declares", "defines"):
        return any(is_op(part, "argmin", "argmin_on") for part in parts)
    return bool(line.loops) or any(part in program.pieces or is_op(part, *FOLDS) for part in parts)


def _spans(formula: Term) -> Iterator[Term]:
    """The last index of a range less its first, and either side of a test less the other."""
    seen: set[tuple[Term, tuple[Loop, ...]]] = set()
    pending: list[tuple[Term, tuple[Loop, ...]]] = [(formula, ())]
    while pending:
        if (place := pending.pop()) in seen:
            continue
        seen.add(place)
        (term, loops), gaps = place, list[Term]()
        if is_op(term, *LOOPS, *FOLDS, "sum") and isinstance(term.args[-1], Lam):
            loop, body = Loop.opened(term)
            gaps = [] if loop.high is None else [loop.high - loop.low]
            pending.append((body, (*loops, loop)))
        else:
            if is_op(term, *RELATIONS) and term.args[0].sort == REAL:
                gap = term.args[0] - term.args[1]
                gaps = [gap, -gap] if any(loop.index in affine(gap) for loop in loops) else []
            pending += ((part, loops) for part in reversed(term.args))
        yield from (most for gap in gaps if (most := _at_most(gap, loops)) is not None)


def _at_most(gap: Term, loops: Sequence[Loop]) -> Term | None:
    """At the step where it is greatest. None if it grows without end."""
    for loop in reversed(loops):
        end = loop.high if affine(gap).get(loop.index, 0) > 0 else loop.low
        if end is None:
            return None
        gap = substitute(gap, {loop.index: end})
    return gap


def comparisons(links: Sequence[Term], whole: set[Term]) -> Iterator[Term]:
    """What the assumptions on declared numbers make at least 0."""
    for link in (normal(link) for link in links if is_op(link, *RELATIONS)):
        if is_op(link, "le", "lt", "eq") and all(
            part.sort == REAL for part in subterms(*link.args)
        ):
            gap = link.args[1] - link.args[0]
            form = affine(gap)
            is_whole = form.keys() <= whole and all(c.denominator == 1 for c in form.values())
            yield gap - int(link.name == "lt" and is_whole)
            yield from [-gap] * (link.name == "eq")
