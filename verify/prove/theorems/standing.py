"""What holds at every step of a recursion, whatever the claim is: above all, that it is defined."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from verify.kernel import theorem as kernel
from verify.kernel.algorithms import DEFINED, LAW, OUTCOME, surely
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import constant
from verify.logic.programs import Line, Loop, Program, spine, within
from verify.logic.sorts import REAL
from verify.logic.substitution import substitute
from verify.logic.terms import Lam, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.logic import all_of
from verify.logic.vocabulary.probability import integrable
from verify.prove.rules import by_logic, for_all
from verify.prove.theorems.scope import Scope, lemma

# The least value of a size is looked for in this range.
LEAST_SIZES = range(-3, 100)


def establish(scope: Scope, program: Program, *, moments: bool) -> None:
    """Learn, for each block, that its recursions are defined, and what else is found to last."""
    _learn_least_sizes(scope, program)
    for rule in [rule for rule in scope.rules if is_op(rule.conclusion, "minimises_on")]:
        # The minimiser over a set that each step takes lies in that set.
        if inside := scope.deduced(
            rule, lambda at, t: at.follow("operators.minimiser_is_inside", t)
        ):
            scope.learn(inside)
    named = {variable.name: variable for variable in scope.variables}
    pieces = [
        line
        for line in program.lines
        if line.kind == "defines" and line.loops and not program.abbreviation(spine(line.target)[0])
    ]
    for _, grouped in groupby(pieces, key=lambda line: line.places[0]):
        block = list(grouped)
        needed = [(line, _at(line, named, DEFINED)) for line in block]
        guesses = [
            (line, guess) for line in block for guess in _guesses(scope, program, line, named)
        ]
        _learn(scope, program, needed, guesses)
        random = [line for line in block if program.sources(line.target)] if moments else []
        squares = [(line, integrable(LAW, _at(line, named).args[0], 2)) for line in random]
        _learn(scope, program, [], squares)
    for _, grouped in groupby(scope.shared.updates.values(), key=lambda line: line.places[0]):
        guesses = [(line, g) for line in grouped for g in _guesses(scope, program, line, named)]
        _learn(scope, program, [], guesses)


def least(scope: Scope, size: Term) -> int | None:
    value = next((n for n in LEAST_SIZES if not scope.excludes(size <= n)), None)
    return None if value == LEAST_SIZES[0] else value


def _learn_least_sizes(scope: Scope, program: Program) -> None:
    """A size may be bounded only through a step, as T is by `0 <= t < T`."""
    ends = (loop.high for line in program.lines for loop in line.loops if loop.high is not None)
    for size in dict.fromkeys(v for end in ends for v in sorted(end.free, key=hash)):
        value = least(scope, size) if size in scope.integers else None
        if value is not None and (bound := scope.arithmetic(size >= value, effort="normal")):
            scope.learn(bound)


def _at(line: Line, named: dict[str, Var], suffix: str = "") -> Term:
    """The element that a line gives, or its flag, at the outcome if it is random."""
    head, indices = spine(line.target)
    term = named[head.name + suffix](*indices)
    return term(OUTCOME) if term.sort.kind == "Fun" else term


def _guesses(scope: Scope, program: Program, line: Line, named: dict[str, Var]) -> Iterator[Term]:
    """Signs, and membership of a set, if the starting values have them."""
    sets = [fact.args[0] for fact in scope.facts if is_op(fact, "convex_set")]
    guesses: list[Callable[[Term], Term]] = [*sets]
    if line.target.sort == REAL:
        guesses = [lambda t: t >= 1, lambda t: t > 0, lambda t: t >= 0, lambda t: t <= 1]
    pieces = program.pieces[spine(line.target)[0]] if line.kind == "defines" else ()
    starts = [piece for piece in pieces if piece.places[0] < line.places[0]]
    for guess in guesses:
        if all(scope.side(_always(piece, guess(_at(piece, named)), 0)) for piece in starts):
            yield guess(_at(line, named))


def _always(line: Line, formula: Term, outer: int) -> Term:
    """For all outcomes, and all steps of the loops but the `outer` first ones."""
    return within(line.loops[outer:], surely(formula))


def _depth(program: Program, lines: Sequence[Line]) -> int:
    """The loop along which the recursion runs, counted from 0."""
    shared = min(len(line.loops) for line in lines)
    for depth in range(shared):
        if any(line.places[: depth + 1] != lines[0].places[: depth + 1] for line in lines):
            return max(0, depth - 1)
        for line in lines:
            head, own = spine(line.target)
            uses = (program.element(part) for part in subterms(line.formula.args[1]))
            for indices in (use[1] for use in uses if use and use[0] is head):
                pairs = zip(own, indices, strict=True)
                if any(
                    line.loops[depth].index in a.free and constant(a - b) != 0 for a, b in pairs
                ):
                    return depth
    return 0


def _learn(
    scope: Scope,
    program: Program,
    needed: list[tuple[Line, Term]],
    guesses: list[tuple[Line, Term]],
) -> None:
    """By strong induction on all of them together. A guess that fails is dropped."""
    while claims := [*needed, *guesses]:
        depth = _depth(program, [line for line, _ in claims])
        failed = _induct(scope, [replace(line, formula=claim) for line, claim in claims], depth)
        if failed is None or failed < len(needed):
            return
        del guesses[failed - len(needed)]


def _is_recursive(scope: Scope, claim: Line, depth: int) -> bool:
    """Whether a recursion runs along the loop at this depth."""
    program = scope.shared.program
    return program is not None and any(
        line.places[: depth + 1] == claim.places[: depth + 1] and loop is line.loops[depth]
        for line, loop in recursions(program)
        if len(line.loops) > depth
    )


def recursions(program: Program) -> Iterator[tuple[Line, Loop]]:
    """The lines that get an element from an earlier one, with the range that they go along."""
    for line in (line for line in program.lines if line.kind == "defines"):
        own = spine(line.target)[1]
        uses = map(program.element, subterms(line.formula.args[1]))
        read = [index for use in uses if use for index in use[1]]
        for loop in line.loops:
            if any(loop.index in a.free and constant(a - b) for a in own for b in read):
                yield line, loop


def _inside(line: Line, outer: int, step: dict[Var, Term]) -> Line:
    """Without its `outer` loops, of which the last is at this step."""
    loops = (
        Loop(
            k.index, substitute(k.low, step), k.high if k.high is None else substitute(k.high, step)
        )
        for k in line.loops[outer:]
    )
    return Line(tuple(loops), line.places[outer:], substitute(line.formula, step))


def _induct(scope: Scope, claims: list[Line], depth: int) -> int | None:
    """The position of the first claim that does not last. If all do, they are learnt."""
    loops, loop = claims[0].loops[: depth + 1], claims[0].loops[depth]
    statements = [normal(_always(line, line.formula, depth + 1)) for line in claims]
    inner = scope.assuming(*(normal(each.guard) for each in loops))
    k = inner.fresh(loop.index.name, REAL)
    lasting = Lam(loop.index, all_of(*statements))
    rule = lemma("steps.by_all_earlier", lasting, loop.low, loop.index)
    step = kernel.specialise(kernel.assume(conjuncts(rule.conclusion.args[0])[-1]), k).conclusion
    premises = step.args[0], step.args[1].args[0]
    within_step, proved = inner.assuming(*premises), list[Theorem]()
    for sign in (statement for statement in statements if is_op(statement, "le", "lt")):
        # Of the step before, or of the start. So nothing else has to tell those two apart.
        if before := within_step.side(substitute(sign, {loop.index: k - 1})):
            within_step.learn(before)
    for position, statement in enumerate(statements):
        wanted, own = substitute(statement, {loop.index: k}), claims[position]
        if len(own.loops) > depth + 1:  # an inner block may hold a recursion of its own
            block = [
                _inside(line, depth + 1, {loop.index: k})
                for line in claims[position:]
                if line.places[: depth + 2] == own.places[: depth + 2]
                and line.formula.name == own.formula.name
            ]
            if _is_recursive(scope, own, depth + 1) and _induct(within_step, block, 0) is not None:
                return position
        if (found := within_step.side(wanted)) is None:
            return position
        proved.append(found)
        within_step.learn(found)
    onward = for_all(by_logic(step.args[1].args[1], *proved), k, *premises)
    always = inner.use("steps.by_all_earlier", lasting, loop.low, loop.index, given=[onward])
    last = always and kernel.specialise(always, loop.index)
    if not (last and (inside := inner.side(last.conclusion.args[0]))):
        return 0
    ranges = (part for each in loops for part in (each.index, normal(each.guard)))
    scope.learn(for_all(kernel.modus_ponens(last, inside), *ranges))
    return None
