"""What makes an algorithm well formed: each element is given once, and before it is used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from verify.logic.affine import constant, contradictory
from verify.logic.programs import BadLine, Element, Line, Loop, Program, spine, stem
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import fresh, substitute
from verify.logic.terms import Lam, Op, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.algorithms import FOLDS, LOOPS, PIECES


def require_well_formed(program: Program) -> None:
    integers, bounds = _integers(program), whole_bounds(program)
    for line in program.lines:
        _require_plain(program, line, integers)
    for variable, pieces in program.pieces.items():
        for first, second in combinations(pieces, 2):
            shared = giving(first, spine(second.target)[1])[1]
            if not contradictory([*bounds, *range_rows(second.loops), *shared]):
                cause = f"this line and an earlier one may both give an element of {stem(variable)}"
                raise BadLine(f"{cause}; let their ranges not overlap", second.formula)
    for line in program.lines:
        if line.kind in ("defines", "draws"):
            _require_in_order(program, line, bounds)
        elif line.kind == "assumes":
            _require_untied(program, line)


def whole_bounds(program: Program) -> list[Term]:
    """Terms in the declared integers that the assumptions make at least 0."""
    integers = _integers(program)
    return [
        row for part in _outright(program) if part.free <= integers for row in nonnegative_by(part)
    ]


def _outright(program: Program) -> list[Term]:
    return [part for line in program.lines if not line.loops for part in conjuncts(line.formula)]


def _integers(program: Program) -> set[Term]:
    return {part.args[0] for part in _outright(program) if is_op(part, "integer")}


def is_whole(term: Term, integers: set[Term]) -> bool:
    """Whether the way in which a term is written makes it a whole number."""

    def is_one(part: Term) -> bool:
        value = constant(part)
        return spine(part)[0] in integers or (value is not None and value.denominator == 1)

    def keeps_them_whole(part: Term) -> bool:
        if is_op(part, "pow") and (exponent := constant(part.args[1])) is not None:
            return exponent >= 0 and exponent.denominator == 1
        return is_op(part, "add", "sub", "neg", "mul", "min", "max", "abs")

    parts = subterms(term, into=keeps_them_whole)
    return all(keeps_them_whole(part) or is_one(part) for part in parts)


def _require_plain(program: Program, line: Line, integers: set[Term]) -> None:
    known, whole = set(integers), list[Term]()
    for loop in line.loops:
        if loop.index in known:
            raise BadLine(f"{loop.index.name} is in use; choose another index", line.formula)
        whole += [loop.low] if loop.high is None else [loop.low, loop.high]

        known.add(loop.index)
    inner = [line.formula] if line.kind == "assumes" else line.formula.args
    if any(is_op(part, *PIECES) for part in subterms(*inner)):
        raise BadLine("a declaration, a let or a draw cannot be part of a formula", line.formula)
    if line.kind != "assumes":
        if (element := program.element(line.target)) is None:
            raise BadLine("only an element of a sequence can be given here", line.formula)
        line.step_for(element[1])
        names = [has.name for has in conjuncts(line.formula.args[-1])]
        is_finite = not {"has_uniform", "has_bernoulli"}.isdisjoint(names)
        if line.kind == "draws" and (
            len(set(names)) < len(names)
            or line.target.sort != (REAL if is_finite else VEC)
            or (is_finite and len(names) > 1)
        ):
            cause = "a draw is uniform, or bernoulli, or has each of its moments at most once"
            raise BadLine(cause, line.formula)
        whole += element[1]
        is_formula = line.kind == "defines" and program.abbreviation(element[0]) is line
        if line.kind == "defines" and line.target.sort not in (REAL, VEC) and not is_formula:
            raise BadLine("only numbers and vectors can be defined in pieces", line.formula)
    if not all(is_whole(term, known) for term in whole):
        raise BadLine("a range and the index on the left need whole numbers", line.formula)


def nonnegative_by(formula: Term) -> list[Term]:
    """Terms that a comparison of whole numbers makes at least 0."""
    match formula:
        case Op("le" | "lt", (a, b)) | Op("ge" | "gt", (b, a)):
            is_strict = formula.name in ("lt", "gt") and is_whole(b - a, set(formula.free))
            return [b - a - int(is_strict)]
        case Op("eq", (a, b)) if a.sort == REAL:
            return [a - b, b - a]
    return []


def range_rows(loops: Iterable[Loop]) -> list[Term]:
    return [
        row
        for loop in loops
        for row in (loop.index - loop.low, *(() if loop.high is None else [loop.high - loop.index]))
    ]


def giving(piece: Line, indices: Sequence[Term]) -> tuple[dict[Var, Term], list[Term]]:
    step, agree = piece.step_for(indices)
    rows = [substitute(row, step) for row in range_rows(piece.loops)]
    return step, [*rows, *(row for a, b in agree for row in (a - b, b - a))]


def elements_in(
    program: Program, term: Term, loops: tuple[Loop, ...]
) -> Iterator[tuple[Element, tuple[Loop, ...]]]:
    """Each element in a term, with the ranges around it."""
    for part in subterms(term, skip=lambda part: isinstance(part, Lam)):
        if element := program.element(part):
            yield element, loops
        for inner in part.args:
            if isinstance(inner, Lam):
                yield from _uses_under(program, part, inner, loops)
    if isinstance(term, Lam):
        yield from _uses_under(program, term, term, loops)


def _uses_under(
    program: Program, owner: Term, binder: Lam, loops: tuple[Loop, ...]
) -> Iterator[tuple[Element, tuple[Loop, ...]]]:
    bound = fresh(
        binder.variable.name, binder.variable.sort, [*owner.free, *(k.index for k in loops)]
    )
    if is_op(owner, *FOLDS, *LOOPS):
        loop, _ = Loop.opened(owner)
        loops = (*loops, Loop(bound, loop.low, loop.high))
    yield from elements_in(program, substitute(binder.body, {binder.variable: bound}), loops)


def _require_in_order(program: Program, line: Line, bounds: list[Term]) -> None:
    for (variable, indices), loops in elements_in(program, line.formula.args[1], line.loops):
        for piece in program.pieces[variable]:
            if piece.kind == "declares" and not program.behind(piece):
                continue
            step, rows = giving(piece, indices)
            stamp = [substitute(part, step) for part in piece.stamp]
            if not _is_earlier(stamp, line.stamp, [*bounds, *range_rows(loops), *rows]):
                name = stem(variable)
                cause = f"this line may need an element of {name} that only a later line gives"
                if piece is line:
                    cause = f"this definition of {name} needs itself, or a later element"
                advice = "lines run in order, so put those of one step in one block"
                raise BadLine(f"{cause}; {advice}", line.formula)


def _is_earlier(first: Sequence[Term], second: Sequence[Term], rows: list[Term]) -> bool:
    for a, b in zip(first, second, strict=False):
        if not contradictory([*rows, a - b - 1]):
            return False
        rows = [*rows, a - b, b - a]
    return contradictory(rows)


def _require_untied(program: Program, line: Line) -> None:
    """Refuse a recurrence, an equation or a bound that leaves a draw no freedom."""
    formula = line.formula
    while is_op(formula, "forall") and isinstance(formula.args[0], Lam):
        formula = formula.args[0].body
    for link in conjuncts(formula.args[1] if is_op(formula, "implies") else formula):
        parts = list(subterms(link, skip=lambda part: is_op(part, "expect", "expect_given")))
        elements = {part: found for part in parts if (found := program.element(part))}
        if not any(program.sources(variable) for variable, _ in elements.values()):
            continue
        kinds = {part: _kinds(program, element, line) for part, element in elements.items()}
        fixed = [part for part in elements if kinds[part] == {"fixed"}]
        tied = [
            a
            for a in fixed
            if any(b is not a and elements[b][0] is elements[a][0] for b in elements)
            and not any("free" in kind or "defines" in kind for kind in kinds.values())
        ]
        if is_op(link, "eq") and not any("free" in kind for kind in kinds.values()):
            drawn = any(kind == {"draws"} for kind in kinds.values())
            fixed += [
                part for part in parts if isinstance(part, Var) and part not in program.pieces
            ]
            is_vector = link.args[0].sort == VEC
            tied += [
                part
                for part in fixed
                if drawn and (part in set(link.args) or (is_vector and part.sort == VEC))
            ]
        # Or a bound keeps the draw near a sequence of which its properties say nothing.
        told = frozenset[Var]().union(*(draw.formula.args[1].free for draw in program.draws))
        for gap in (part for part in parts if is_op(part, "add", "sub") and part.sort == VEC):
            if any(kinds.get(side) == {"draws"} for side in gap.args):
                near = (side for side in gap.args if kinds.get(side) == {"fixed"})
                tied += [side for side in near if elements[side][0] not in told]
        if tied:
            name = stem(spine(tied[0])[0])
            cause = f"{name} is fixed before the first draw, so this would remove the noise"
            raise BadLine(f"{cause}; declare it below the draw, in its block", line.formula)


def _kinds(program: Program, element: Element, line: Line) -> set[str]:
    """Of the pieces that may give an element. A declared one is fixed, or free to be random."""
    variable, indices = element
    return {
        piece.kind if piece.kind != "declares" else "free" if program.behind(piece) else "fixed"
        for piece in program.pieces[variable]
        if not contradictory([*range_rows(line.loops), *giving(piece, indices)[1]])
    }
