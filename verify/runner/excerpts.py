"""What the assumptions say of every long run of an algorithm, as a claim without ranges.

An excerpt has the first steps and the last ones, along one path of the draws, and the sum of each
comparison over all steps. An element that no written step gives is an unknown, and so is a term
that cannot be written out. So every long run meets the excerpt, and if that is contradictory,
there is no such run.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import add

from verify.kernel.definedness import defined
from verify.kernel.normal import normal
from verify.logic.affine import ONE, affine, constant, contradictory, tidy
from verify.logic.claims import Claim
from verify.logic.programs import Line, Loop, Program, spine, stem
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, substitute
from verify.logic.terms import Num, Op, Term, Var, conjuncts, is_op, rebuild, subterms
from verify.logic.vocabulary.algorithms import FOLDS, LOOPS
from verify.logic.vocabulary.arithmetic import between, norm
from verify.logic.vocabulary.functions import CHOICES
from verify.logic.vocabulary.logic import FALSE
from verify.runner.lengths import comparisons

# So many steps are written out at the start of the long range, and at any other end of a range.
FIRST_STEPS, FEW_STEPS = 12, 2
# Some late steps have a number, up to this one, since a power such as 0.99^k is known only there.
LATE_STEP = 1000
# In a sum over the long range, the terms that are further than this from both ends are one unknown.
EDGE = 4
# An element whose formula is deeper is an unknown too, which keeps the searches quick.
MAX_DEPTH = 16
_STEP = Var("any step", REAL)


def excerpt(claim: Claim, size: Var, least: Mapping[Var, int]) -> Claim:
    """For the runs in which each size has its `least` value or more. `size` is the long one."""
    return _Excerpt(claim, Program(claim), size, least).claim()


class _Excerpt:
    def __init__(self, claim: Claim, program: Program, size: Var, least: Mapping[Var, int]) -> None:
        self._program, self._size, self._declared = program, size, frozenset(claim.variables)
        self._late = min(least[size], LATE_STEP)
        self._variables = [v for v in claim.variables if v not in program.pieces]
        self._assumed = [each >= value for each, value in least.items()]
        links = [link for formula in claim.assumptions for link in conjuncts(formula)]
        self._facts = list(comparisons([*links, *self._assumed], {ONE, *least}))
        self._definitions: dict[Term, Term] = {}
        self._unknowns: dict[Term, Var] = {}
        self._written: dict[Term, Term | None] = {}

    def claim(self) -> Claim:
        demands = [(line, demand) for line in self._program.lines for demand in _demands(line)]
        for line in self._recursions([demand for _, demand in demands]):
            target, value = line.formula.args
            for step in self._steps(line.loops, {}):
                self._definitions[self._at(target, step)] = self._at(value, step)
            if not defined(value):
                self._assume(self._in_sum(line, target == value))
        for line, demand in demands:
            for step in self._steps(line.loops, {}):
                self._assume(self._write(self._at(demand, step)))
            self._assume(self._in_sum(line, demand))
        variables = (*self._variables, *self._unknowns.values())
        return Claim(variables, tuple(dict.fromkeys(self._assumed)), FALSE)

    def _recursions(self, demands: Sequence[Term]) -> list[Line]:
        """The definitions that the demands rest on."""
        needed = {variable for demand in demands for variable in demand.free}
        lines = [line for line in self._program.lines if line.kind == "defines"]
        while more := {v for k in lines if _head(k) in needed for v in k.formula.free} - needed:
            needed |= more
        return [line for line in lines if _head(line) in needed]

    def _assume(self, formula: Term | None) -> None:
        self._assumed += [] if formula is None else [formula]

    def _is_inside(self, k: Term, low: Term, high: Term | None = None) -> bool:
        """Whether the comparisons of whole numbers show that it is in the range."""
        outside = [low - k - 1, *(() if high is None else [k - high - 1])]
        return all(contradictory([*self._facts, term]) for term in outside)

    def _steps(self, loops: Sequence[Loop], step: dict[Var, Term]) -> Iterator[dict[Var, Term]]:
        if not loops:
            yield step
            return
        loop, low = loops[0], substitute(loops[0].low, step)
        high = None if loop.high is None else substitute(loop.high, step)
        is_long = high is None or self._size in (high - low).free
        last = self._size if high is None else high
        first = (low + k for k in range(FIRST_STEPS if is_long else FEW_STEPS))
        later = [last - k for k in range(EDGE + 1 if is_long else FEW_STEPS)]
        later += [Num(self._late - k) for k in range(FEW_STEPS) if is_long]
        for k in dict.fromkeys(map(tidy, (*first, *later))):
            if self._is_inside(k, low, high):
                yield from self._steps(loops[1:], {**step, loop.index: k})

    def _at(self, term: Term, step: Mapping[Var, Term]) -> Term:
        """With each element written in one way."""
        done: dict[Term, Term] = {}
        for part in subterms(term := substitute(term, step)):
            element = self._program.element(part)
            own = rebuild(part, tuple([done[arg] for arg in part.args]))
            done[part] = element[0](*map(tidy, element[1])) if element else own
        return done[term]

    def _write(self, root: Term) -> Term | None:
        """None for a formula or a function that cannot be written out."""
        for part in subterms(root, skip=self._written.__contains__):
            self._written[part] = self._from_its_parts(part)
        return self._written[root]

    def _from_its_parts(self, term: Term) -> Term | None:
        is_closed = term.free <= self._declared
        if self._program.element(term):
            value = self._write(self._definitions[term]) if term in self._definitions else None
            if value is not None and value.depth <= MAX_DEPTH:
                return value
            return self._unknown(term) if is_closed else None
        if is_op(term, "total") and is_closed:
            low, high, terms = term.args
            if (gap := constant(high - low)) is not None and 0 <= gap < FIRST_STEPS:
                each = (self._at(apply(terms, low + k), {}) for k in range(int(gap) + 1))
                return self._write(reduce(add, each))
            if (total := self._sum(apply(terms, _STEP), low, high)) is not None:
                return total
        parts = [part for arg in term.args if (part := self._written[arg]) is not None]
        is_plain = not is_op(term, *FOLDS, *LOOPS, "expect", "expect_given", "forall")
        is_plain &= term not in self._program.pieces and (is_closed or not is_op(term, *CHOICES))
        if is_plain and len(parts) == len(term.args):
            return rebuild(term, tuple(parts))
        if not (is_closed and term.sort in (REAL, VEC)):
            return None
        is_mean = is_op(term, "expect", "expect_given")
        return self._unknown(term, is_signed=is_mean and _is_signed(term.args[0]))

    def _unknown(self, key: Term, *, is_signed: bool = False) -> Var:
        if key not in self._unknowns:
            name = stem(element[0]) if (element := self._program.element(key)) else "term"
            self._unknowns[key] = Var(f"{name} {len(self._unknowns)}", key.sort)
            self._assume(self._unknowns[key] >= 0 if is_signed else None)
        return self._unknowns[key]

    def _in_sum(self, line: Line, formula: Term) -> Term | None:
        """A comparison of numbers, added up over the steps that are far from both ends."""
        match line.loops, normal(formula):
            case [loop], Op("le" | "lt" | "eq" as relation, (a, b)) if a.sort == REAL:
                gap = substitute(b - a, {loop.index: _STEP})
                shifts = [*map(self._shift, affine(gap))] or [0]
                low, high = Num(EDGE - max(shifts)), self._size - EDGE - min(shifts)
                if all(self._is_inside(end, loop.low, loop.high) for end in (low, high)):
                    total = self._sum(gap, low, high)
                    return None if total is None else Op(relation, Num(0), total)
        return None

    def _sum(self, term: Term, low: Term, high: Term) -> Term | None:
        """Summands that differ only by a shift share their unknown middle, and so telescope."""
        first, last = constant(low), constant(high - self._size)
        is_long = self._is_inside(self._size, Num(2 * EDGE))
        if first is None or last is None or term.sort != REAL or not is_long:
            return None
        parts: list[Term] = [Num(0)]
        for summand, weight in affine(normal(term)).items():
            shift = self._shift(summand)
            own, start, end = self._at(summand, {_STEP: _STEP - shift}), first + shift, last + shift
            if _STEP not in own.free:
                parts.append(Num(weight) * own * tidy(high - low + 1))
            elif abs(start) <= EDGE and abs(end) <= EDGE:
                ends: list[Term] = [*map(Num, range(int(start), EDGE))]
                ends += [tidy(self._size + k) for k in range(1 - EDGE, int(end) + 1)]
                middle: Term = self._unknown(own, is_signed=_is_signed(own))
                written = (self._at(own, {_STEP: k}) for k in ends)
                parts.append(Num(weight) * reduce(add, written, middle))
            else:
                return None
        return self._write(reduce(add, parts))

    def _shift(self, term: Term) -> int:
        """How far past the step the earliest element in a term is."""
        elements = filter(None, map(self._program.element, subterms(term)))
        offsets = (constant(index - _STEP) for _, indices in elements for index in indices)
        return int(min((offset for offset in offsets if offset is not None), default=0))


def _head(line: Line) -> Term:
    return spine(line.target)[0]


def _is_signed(term: Term) -> bool:
    """Whether the way in which a number is written shows that it is not negative."""
    return is_op(term, "norm", "abs") or (is_op(term, "pow") and term.args[1] is Num(2))


def _demands(line: Line) -> Iterator[Term]:
    """What a line asks of almost every path of the draws."""
    if line.kind == "assumes":
        yield from conjuncts(line.formula)
    elif line.kind == "draws":
        has = {part.name: part.args for part in conjuncts(line.formula.args[1])}
        if "has_uniform" in has:
            yield between(line.target, *has["has_uniform"])
        for p in has.get("has_bernoulli", ()):
            yield from (p >= 0, p <= 1, between(line.target, 0, 1))
        for bound in has.get("has_variance", ()):
            yield bound >= 0
        for bound in has.get("has_second_moment", ()):
            yield bound >= (norm(has["has_mean"][0]) ** 2 if "has_mean" in has else 0)
