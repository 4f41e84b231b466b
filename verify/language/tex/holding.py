"""When an expectation that names a part of the past may be read as holding all of it fixed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from verify.logic.affine import contradictory
from verify.logic.ordering import elements_in, giving, range_rows, whole_bounds
from verify.logic.programs import Line, Loop, Program, spine
from verify.logic.substitution import substitute
from verify.logic.terms import Term, is_op, subterms

MAX_UNFOLDINGS = 50  # of one line; past that, its elements count as they stand

Rows = Sequence[Term]  # each is at least 0
# A line that may give an element, the step at which it does, and what is known there.
Origin = tuple[Line, Term | None, Rows]


def later_than(program: Program, term: Term, step: Term) -> Iterator[Line]:
    """The lines through which a term may rest on the draw of a later step."""
    for piece, own, rows in _Trace(program, None).origins(term, step, whole_bounds(program)):
        if own is not None and not _is_at_most(own, step, rows):
            yield piece


def beyond_the_state(program: Program, state: Term, term: Term, step: Term) -> Iterator[Line]:
    """Those through which it may rest on more than state[step] and the draws from that step on."""
    trace, rows = _Trace(program, state), whole_bounds(program)
    if len(trace.updates) == 1 and trace.updates[0].loops[0].high is not None:
        rows.append(giving(trace.updates[0], [step])[1][1])  # the state is given at that step
    return trace.beyond(term, step, rows)


class _Trace:
    """Follows random elements back, through the lines that only name a formula, to their steps."""

    def __init__(self, program: Program, state: Term | None) -> None:
        self._program, self._state = program, state
        pieces = [] if state is None else program.pieces[state]
        self.updates = [line for line in pieces if line.loops]
        self._unfolded = Counter[Line]()
        self._followed: set[Line] = set()

    def origins(self, term: Term, asked: Term, rows: Rows) -> Iterator[Origin]:
        """The step of an element of the state is its index."""
        program = self._program
        pending = [(term, rows, frozenset[Line]())]
        while pending:
            term, rows, path = pending.pop()
            # No index of a sum may take a name that the rows or the step have.
            free = asked.free.union(*(row.free for row in rows))
            taken = tuple(Loop(variable, variable, None) for variable in free)
            for (sequence, indices), loops in elements_in(program, term, taken):
                known = [*rows, *range_rows(loops[len(taken) :])]
                for piece in filter(program.behind, program.pieces[sequence]):
                    step, given = giving(piece, indices)
                    if contradictory([*known, *given]):
                        continue
                    if sequence is self._state:
                        yield piece, indices[0], known
                    elif piece not in path and self._unfolds(piece):
                        value = substitute(piece.formula.args[1], step)
                        pending.append((value, [*known, *given], path | {piece}))
                    else:
                        own = step[piece.loops[0].index] if piece.loops else None
                        yield piece, own, [*known, *given]

    def _unfolds(self, piece: Line) -> bool:
        if piece.kind != "defines" or spine(piece.target)[0] in piece.formula.args[1].free:
            return False
        self._unfolded[piece] += 1
        return self._unfolded[piece] <= MAX_UNFOLDINGS

    def beyond(self, term: Term, step: Term, rows: Rows) -> Iterator[Line]:
        """What is given at a later step has to rest on the state of its own step in turn."""
        pending, block = [(term, step, rows)], self.updates[0].places[0]
        while pending:
            term, step, rows = pending.pop()
            held = (part.args[1] for part in subterms(term) if is_op(part, "expect_given"))
            if not all(_is_at_most(step, inner, rows) for inner in held):
                yield self.updates[0]
            for piece, own, known in self.origins(term, step, rows):
                is_foreign = piece.kind != "defines" and piece.places[0] != block
                if own is None or is_foreign or not _is_at_most(step, own, known):
                    yield piece
                    continue
                lines = [piece] * (spine(piece.target)[0] is not self._state)
                for line in lines + self.updates * (not _is_at_most(own, step, known)):
                    if line not in self._followed:
                        self._followed.add(line)
                        pending += self._said_of(line)

    def _said_of(self, piece: Line) -> Iterator[tuple[Term, Term, Rows]]:
        """Its formula or its properties, and the assumptions that restrict what it gives."""
        program, sequence, index = self._program, spine(piece.target)[0], piece.loops[0].index
        if piece.kind != "declares":
            yield piece.formula.args[1], index, range_rows(piece.loops)
        for line in program.lines if piece.kind != "defines" else ():
            if line.kind == "assumes" and not self._gives_another(line.formula, sequence):
                for (own, indices), loops in elements_in(program, line.formula, line.loops):
                    if own is sequence:
                        step, given = giving(piece, indices)
                        yield line.formula, step[index], [*range_rows(loops), *given]

    def _gives_another(self, formula: Term, sequence: Term) -> bool:
        """As an assumed update does, of a sequence that is declared below the draw."""
        left = spine(formula.args[0])[0] if is_op(formula, "eq") else sequence
        pieces = self._program.pieces.get(left, ()) if left is not sequence else ()
        return any(piece.kind == "declares" and self._program.behind(piece) for piece in pieces)


def _is_at_most(low: Term, high: Term, rows: Rows) -> bool:
    return contradictory([*rows, low - high - 1])
