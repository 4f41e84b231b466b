"""The algorithm that a claim's assumptions spell out: its lines, sequences and draws.

A sequence is a function on the numbers whose name ends in `[]`, or in `[,]` for two indices.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from verify.logic.affine import affine, tidy
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.sorts import REAL, Fun, Sort
from verify.logic.substitution import substitute
from verify.logic.terms import App, Lam, Num, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.algorithms import FOLDS, LOOPS, PIECES
from verify.logic.vocabulary.arithmetic import between, integer
from verify.logic.vocabulary.functions import CHOICES
from verify.logic.vocabulary.logic import all_of, forall

Element = tuple[Var, tuple[Term, ...]]
_SPECIAL = (*LOOPS, *FOLDS, *CHOICES, "expect", "expect_given", "ite")


class BadLine(InputError):
    """A line that cannot stand where it does. A reader knows the place of its `formula`."""

    def __init__(self, cause: str, formula: Term) -> None:
        super().__init__(cause)
        self.formula = formula


def sequence(name: str, indices: int, sort: Sort) -> Var:
    return Var(f"{name}[{',' * (indices - 1)}]", Fun(*[REAL] * indices, sort))


def stem(variable: Term) -> str:
    return variable.name.partition("[")[0]


def arity(term: Term) -> int:
    """The number of indices of a sequence; 0 for any other term."""
    is_sequence = isinstance(term, Var) and term.name.endswith(("[]", ",]"))
    return term.name.count(",") + 1 if is_sequence else 0


def spine(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """The function at the head of a term, and all its arguments."""
    arguments: list[Term] = []
    while isinstance(term, App):
        arguments.insert(0, term.argument)
        term = term.function
    return term, tuple(arguments)


@dataclass(frozen=True, eq=False)
class Loop:
    index: Var
    low: Term
    high: Term | None

    @staticmethod
    def opened(term: Term) -> tuple[Loop, Term]:
        """The range of a loop or a fold, and its body."""
        *ends, body = term.args
        if not isinstance(body, Lam):
            raise InputError("a range needs its index and its body written out")
        return Loop(body.variable, ends[0], ends[1] if len(ends) > 1 else None), body.body

    @property
    def guard(self) -> Term:
        if self.high is None:
            return integer(self.index) & (self.low <= self.index)
        return between(self.index, self.low, self.high)


def within(loops: Sequence[Loop], formula: Term) -> Term:
    for loop in reversed(loops):
        formula = forall(loop.index, formula, where=loop.guard)
    return formula


@dataclass(frozen=True, eq=False)
class Line:
    """`places` counts from 1: the line's statement, then its place in each loop."""

    loops: tuple[Loop, ...]
    places: tuple[int, ...]
    formula: Term

    @property
    def kind(self) -> str:
        return self.formula.name if is_op(self.formula, *PIECES) else "assumes"

    @property
    def target(self) -> Term:
        return self.formula.args[0]

    @property
    def stamp(self) -> tuple[Term, ...]:
        """When the line is run. Stamps compare as words do in a dictionary."""
        indices = [loop.index for loop in self.loops]
        inner = zip(indices, map(Num, self.places[1:]), strict=True)
        return Num(self.places[0]), *(part for pair in inner for part in pair)

    def step_for(self, indices: Sequence[Term]) -> tuple[dict[Var, Term], list[tuple[Term, Term]]]:
        """The step at which a piece gives this element, and the indices that have to agree."""
        step, agree = dict[Var, Term](), list[tuple[Term, Term]]()
        own = {loop.index for loop in self.loops}
        for written, index in zip(spine(self.target)[1], indices, strict=True):
            if not (moving := [*(written.free & own)]):
                agree.append((index, written))
                continue
            k, offset = moving[0], tidy(written - moving[0])
            if k in step or offset.free & own or affine(written).get(k) != 1:
                cause = "each index on the left has to be that of one range plus a fixed number"
                raise BadLine(f"{cause}, as in x[k+1]", self.formula)
            step[k] = index if offset is Num(0) else tidy(index - offset)
        for loop in self.loops:
            if loop.index not in step:
                name, own_index = stem(spine(self.target)[0]), loop.index.name
                cause = f"{name} would be given anew for each {own_index}; make that an index"
                raise BadLine(cause, self.formula)
        return step, agree

    def gives(self, indices: Sequence[Term]) -> Term:
        step, agree = self.step_for(indices)
        guards = (substitute(loop.guard, step) for loop in self.loops)
        return all_of(*(a == b for a, b in agree), *guards)


def lines_of(
    formula: Term, places: tuple[int, ...] = (1,), loops: tuple[Loop, ...] = ()
) -> Iterator[Line]:
    if not is_op(formula, *LOOPS):
        yield Line(loops, places, formula)
        return
    loop, body = Loop.opened(formula)
    for place, part in enumerate(conjuncts(body), start=1):
        yield from lines_of(part, (*places, place), (*loops, loop))


class Program:
    """`pieces` has the lines that give each sequence. A single draw is one without indices."""

    def __init__(self, claim: Claim) -> None:
        numbered = enumerate(claim.assumptions, start=1)
        self.lines = [line for place, formula in numbered for line in lines_of(formula, (place,))]
        self.pieces: dict[Term, list[Line]] = {v: [] for v in claim.variables if arity(v)}
        for line in self.lines:
            if line.kind != "assumes":
                self.pieces.setdefault(spine(line.target)[0], []).append(line)
        self.draws = [line for line in self.lines if line.kind == "draws"]
        # For each random sequence, the statements that draw its randomness.
        self._sources: dict[Term, frozenset[int]] = {}
        known = None
        while known != self._sources:
            known = dict(self._sources)
            for variable, pieces in self.pieces.items():
                self._sources[variable] = frozenset[int]().union(*map(self.behind, pieces))

    def element(self, term: Term) -> Element | None:
        head, indices = spine(term)
        is_whole = isinstance(head, Var) and head in self.pieces and len(indices) == arity(head)
        return (head, indices) if is_whole and isinstance(head, Var) else None

    def is_plain(self, term: Term) -> bool:
        """Whether a term means in an algorithm what it does elsewhere, given what its parts do."""
        if isinstance(term, App):
            return not (isinstance(term.function, Lam) or arity(spine(term)[0]))
        return not (isinstance(term, Lam) or is_op(term, *_SPECIAL))

    def sources(self, term: Term) -> frozenset[int]:
        """The statements whose draws the term depends on. It is random if there are any."""
        parts = subterms(term, skip=lambda part: is_op(part, "expect"))
        return frozenset[int]().union(*(self._sources.get(part, ()) for part in parts))

    def behind(self, piece: Line) -> frozenset[int]:
        """As `sources`, for what one line gives."""
        if piece.kind == "defines":
            return self.sources(piece.formula.args[1])
        block, above = piece.places[0], (draw.places for draw in self.draws)
        return frozenset(block for place in above if place[0] == block and place <= piece.places)

    def block_of(self, term: Term) -> int:
        """The statement whose steps `E(term given k)` counts."""
        looping = {draw.places[0] for draw in self.draws if draw.loops}
        if not (blocks := self.sources(term) & looping):
            raise InputError("given counts the steps of a block, and no block draws for this term")
        return max(blocks)

    def abbreviation(self, variable: Term) -> Line | None:
        """The one line of a sequence that is only a name for a formula in its index."""
        match self.pieces[variable]:
            case [line] if line.kind == "defines" and variable not in line.formula.args[1].free:
                return line
        return None

    def is_independent(self, draw: Line) -> bool:
        return not draw.loops and not self.sources(draw.formula.args[1])

    @cached_property
    def width(self) -> int:
        """The length of the longest stamp."""
        return max((len(line.stamp) for line in self.lines), default=1)

    def padded(self, stamp: Sequence[Term]) -> tuple[Term, ...]:
        return *stamp, *[Num(0)] * (self.width - len(stamp))


_programs: WeakKeyDictionary[Claim, Program | None] = WeakKeyDictionary()


def program_of(claim: Claim) -> Program | None:
    """None for a claim that has no range, no sequence and no draw."""
    if claim not in _programs:
        parts = subterms(*claim.assumptions, claim.conclusion)
        is_one = any(arity(p) or is_op(p, *LOOPS, *PIECES, *FOLDS, "expect") for p in parts)
        _programs[claim] = Program(claim) if is_one else None
    return _programs[claim]
