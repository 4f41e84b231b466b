"""A claim about an algorithm, with its sizes fixed and its steps written out.

Each instance of the result's assumptions extends to one of the whole claim's, with the same values.
So a witness for a theorem is a witness for this claim, in which the sizes are variables too.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from verify.kernel.definedness import defined
from verify.kernel.errors import KernelError, require
from verify.kernel.obligation import choices, in_total_logic
from verify.logic.affine import tidy
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.programs import Line, Loop, Program, lines_of, program_of, spine, stem, within
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import replaced, substitute
from verify.logic.terms import Lam, Num, Op, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.algorithms import FOLDS, LOOPS
from verify.logic.vocabulary.arithmetic import integer
from verify.logic.vocabulary.functions import grad
from verify.logic.vocabulary.logic import all_of, forall
from verify.witness.steps import (
    GEOMETRIC,
    NOISE,
    SETTLED,
    STEPS,
    Path,
    Step,
    Steps,
    Undrawn,
    decided,
    whole,
)

LATER = Var("later step", REAL)
# Steps that are written out after the free ones, so that the tail looks back at none of those.
MARGIN = 1
MINIMISERS = ("argmin", "argmin_on")


def sizes(claim: Claim) -> list[Var]:
    """The variables that have to be fixed before the steps can be written out."""
    if (program := program_of(claim)) is None:
        return []
    counting: list[Term] = []
    parts = list(subterms(*claim.assumptions, claim.conclusion))
    for part in parts:
        if element := program.element(part):
            counting += element[1]
        elif is_op(part, *LOOPS, *FOLDS, "has_uniform", "expect_given"):
            ends = part.args[1:] if part.name == "expect_given" else part.args
            counting += [end for end in ends if not isinstance(end, Lam)]
    used = frozenset[Var]().union(*(term.free for term in counting))
    found = [v for v in claim.variables if v in used and v not in program.pieces]
    found += [STEPS] if any(is_op(part, "onward") for part in parts) else []
    found += [SETTLED] if any(_is_endless(line) for line, _ in _demands(claim, program)) else []
    return found + ([NOISE] if any(draw.target.sort == VEC for draw in program.draws) else [])


def at_sizes_of(claim: Claim, values: Mapping[Var, object]) -> Claim:
    """The claim for which a witness with these values is meant."""
    if program_of(claim) is None:
        return claim
    fixed = []
    for size in sizes(claim):
        value = values.get(size)
        if not (isinstance(value, int | Fraction) and value.denominator == 1):
            raise KernelError(f"the witness needs a whole number for {size.name}")
        fixed.append(int(value))
    return unrolled(claim, tuple(fixed))


@lru_cache(maxsize=256)
def unrolled(claim: Claim, values: tuple[int, ...]) -> Claim:
    """`values` are those of `sizes(claim)`. Raises `KernelError` if that cannot be done."""
    if (program := program_of(claim)) is None:
        return claim
    try:
        in_total_logic(claim)  # which refuses an algorithm that is not well formed
        fixed = {size: Num(value) for size, value in zip(sizes(claim), values, strict=True)}
        result = _Unrolling(claim, program, fixed).written_out()
        choices(result)
    except (InputError, Undrawn) as error:
        raise KernelError(f"the steps cannot be written out: {error}") from None
    return result


def _demands(claim: Claim, program: Program) -> list[tuple[Line, Term]]:
    """What each line asks of a witness, at each of its steps.

    To equate a term with itself asks that it is defined. To name a minimiser assumes that it
    exists, even in the conclusion, or in a branch that is never taken.
    """
    found: list[tuple[Line, Term]] = []
    for line in program.lines:
        match line.formula:
            case Op("draws", (_, Op("has_uniform", (low, high)))):
                found.append((line, integer(low) & integer(high) & (low <= high)))
            case Op("draws", (_, Op("has_bernoulli", (p,)))):
                found.append((line, (p >= 0) & (p <= 1)))
            case Op("draws", (target, _)):
                found.append((line, target == target))
            case formula if line.kind == "assumes":
                found.append((line, formula))
        found += _minimisers(line)
    return found + [demand for line in lines_of(claim.conclusion) for demand in _minimisers(line)]


def _minimisers(line: Line) -> list[tuple[Line, Term]]:
    """Those that vary with the step."""
    indices = {loop.index for loop in line.loops}
    used = [p for p in subterms(line.formula) if is_op(p, *MINIMISERS) and p.free & indices]
    return [(line, all_of(*(minimiser == minimiser for minimiser in used)))] if used else []


def _is_endless(line: Line) -> bool:
    return any(loop.high is None for loop in line.loops)


class _Unrolling(Steps):
    def __init__(self, claim: Claim, program: Program, fixed: Step) -> None:
        super().__init__(claim, program, fixed)
        self._demands = _demands(claim, program)
        lines = (*program.lines, *(line for line, _ in self._demands))
        endless = [line.loops[0] for line in lines if line.loops]
        lows = [whole(loop.low, fixed) for loop in endless if loop.high is None]
        self._tail = Loop(LATER, Num(max(lows, default=0) + self.free_steps + MARGIN + 1), None)
        self._settled = self.tail_kind == 1
        self._anywhere: dict[tuple[Term, Path], tuple[Var, Term | None]] = {}
        self._pending = [(line, demand) for line, demand in self._demands if _is_endless(line)]
        self._recursions: set[Line] = set()

    def written_out(self) -> Claim:
        conclusion = [
            formula
            for line in lines_of(self.claim.conclusion)
            for formula in self._on_each_path(line.formula, self.run(line.loops, self.fixed))
        ]
        assumed = [size == value for size, value in self.fixed.items()]
        written, minimisers = list(self._steps()), list(self._minimisers())
        assumed += map(self._closed, [*written, *self._later_steps(), *self.conditions])
        met = set(subterms(*assumed, *conclusion))
        assumed += [minimiser == minimiser for minimiser in minimisers if minimiser not in met]
        for name, term in self.claim.lets:
            if term.free.isdisjoint(self.program.pieces):
                self.lets[name] = self.term(term, self.fixed, ())
        own = [v for v in self.claim.variables if v not in self.program.pieces]
        variables = tuple(dict.fromkeys([*own, *self.fixed, *self.variables]))
        kept = tuple(formula for formula in dict.fromkeys(assumed) if not decided(formula))
        return Claim(variables, kept, all_of(*conclusion), tuple(self.lets.items()))

    def _minimisers(self) -> Iterator[Term]:
        """Those that vary with no step have to exist, even if this run takes no step."""
        declared = set(self.claim.variables)
        for part in subterms(*self.claim.assumptions, self.claim.conclusion):
            if is_op(part, *MINIMISERS) and part.free <= declared:
                yield from self._on_each_path(part, [self.fixed])

    def _steps(self) -> Iterator[Term]:
        for line, demand in self._demands:
            yield from self._on_each_path(demand, self.run(line.loops, self.fixed))

    def _later_steps(self) -> Iterator[Term]:
        """Each from the last free step up to the tail, and then any step of the tail."""
        for line, demand in self._pending:  # which grows by the recursions that the tail meets
            outer, *inner = line.loops
            require(all(loop.high is not None for loop in inner), "an inner range has no end")
            margin = Loop(outer.index, outer.low + self.free_steps, self._tail.low - 1)
            for step in (*self.run([margin], self.fixed), {**self.fixed, outer.index: LATER}):
                yield from self._on_each_path(demand, self.run(inner, step))

    def _on_each_path(self, term: Term, steps: Iterable[Step]) -> Iterator[Term]:
        return (value for step in steps for _, value in self.leaves(term, step))

    def _closed(self, formula: Term) -> Term:
        """For all later steps. There the subgradients are gradients, which needs no choice."""
        varying = {LATER, *(point for point, _ in self._anywhere.values())}
        if formula.free.isdisjoint(varying):
            return formula
        slopes = [p for p in subterms(formula) if is_op(p, "subgrad") and p.free & varying]
        links = []
        for link in conjuncts(replaced(formula, {p: grad(*p.args) for p in slopes})):
            for point, guard in self._anywhere.values():
                link = forall(point, link, where=guard) if point in link.free else link
            links.append(within([self._tail], link) if LATER in link.free else link)
        return all_of(*links)

    def element(self, variable: Var, indices: Sequence[Term], path: Path) -> Term:
        if all(LATER not in index.free for index in indices):
            return super().element(variable, indices, path)
        piece, first, step = self._along(variable, indices)
        outer, last_free = piece.loops[0].index, whole(piece.loops[0].low, first) + self.free_steps
        earliest = last_free + (piece.kind == "draws")
        require(whole(outer, first) >= earliest, "the tail looks back at a free step")
        if piece.kind == "draws":
            return self.quiet(piece, step, path)
        if self.drifts(piece):
            value = self.drifted(piece, first, path, LATER - self._tail.low)
            return value * self._factor(piece, first) if self.tail_kind == GEOMETRIC else value
        if piece.kind == "declares":
            return self.given(piece, first, path)
        formula = piece.formula.args[1]
        if self.program.abbreviation(variable):
            return self.term(formula, step, path)
        self._follow(piece)
        if self._settled:
            return self.given(piece, first, path)
        return self._point(variable, indices, formula, path)

    def given(self, piece: Line, step: Step, path: Path) -> Term:
        """A settled recursion stays the same term, and so makes the same choices as in the tail."""
        is_other = piece.kind != "defines" or self.program.abbreviation(spine(piece.target)[0])
        for outer in piece.loops[:1] if self._settled and not is_other else ():
            last = whole(outer.low, step) + self.free_steps
            if outer.high is None and whole(outer.index, step) > last:
                self._follow(piece)
                step = {**step, outer.index: Num(last)}
        return super().given(piece, step, path)

    def _follow(self, piece: Line) -> None:
        """Ask that a recursion stays where it is after the free steps, or else stays defined."""
        if piece not in self._recursions:
            self._recursions.add(piece)
            formula = piece.formula.args[1]
            self._pending.append((piece, (piece.target if self._settled else formula) == formula))

    def _along(self, variable: Var, indices: Sequence[Term]) -> tuple[Line, Step, Step]:
        """The piece that gives an element at every later step: its first step, and any step."""
        at_first = [Num(whole(index, {LATER: self._tail.low})) for index in indices]
        if (found := self.piece(variable, at_first)) is None or not found[0].loops:
            raise KernelError("the tail leaves the sequence")
        piece, first = found
        (outer, *inner), (step, agree) = piece.loops, piece.step_for(indices)
        own = substitute(step[outer.index], self.fixed)
        ends = [end for loop in inner for end in (loop.low, loop.high)]
        still = [*(step[loop.index] for loop in inner), *(index for index, _ in agree)]
        require(
            LATER not in tidy(own - LATER).free
            and not any(map(defined, indices))
            and outer.high is None
            and all(LATER not in index.free for index in still)
            and all(end is not None and outer.index not in end.free for end in ends),
            "the tail has no closed form",
        )
        return piece, first, {**first, outer.index: own}

    def _factor(self, piece: Line, step: Step) -> Term:
        """By which a geometric sequence has grown since the tail began: any positive number."""
        key = substitute(piece.target, {**step, piece.loops[0].index: LATER})
        factor = Var(f"later factor {len(self._anywhere) + 1}", REAL)
        return self._anywhere.setdefault((key, ()), (factor, factor > 0))[0]

    def _point(self, variable: Var, indices: Sequence[Term], formula: Term, path: Path) -> Term:
        """Any value at all, or any point of the set that the recursion projects onto.

        A random recursion has its own at each leaf, or else it would pass for having no variance.
        A late step may use a draw that none of the written steps does.
        """
        is_random = self.program.sources(variable)
        if is_random and len(path) < len(self._draws):
            raise Undrawn
        key = variable(*map(tidy, indices)), path if is_random else ()
        if key not in self._anywhere:
            point = Var(f"later {stem(variable)} {len(self._anywhere) + 1}", formula.sort)
            is_projection = is_op(formula, "project") and isinstance(formula.args[0], Var)
            self._anywhere[key] = point, formula.args[0](point) if is_projection else None
        return self._anywhere[key][0]
