"""The terms of an algorithm at fixed sizes, along one path of a finite tree of draws."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from verify.kernel.branch import Branch
from verify.kernel.definedness import defined, holds, possible
from verify.kernel.errors import KernelError, require
from verify.kernel.normal import normal
from verify.logic.affine import constant
from verify.logic.claims import Claim
from verify.logic.programs import Line, Loop, Program, spine, stem
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import apply, fresh, substitute
from verify.logic.terms import App, Lam, Num, Op, Term, Var, conjuncts, is_op, rebuild, subterms
from verify.logic.vocabulary.algorithms import FOLDS, checked, is_given
from verify.logic.vocabulary.arithmetic import ZERO, maximum, minimum, norm
from verify.logic.vocabulary.functions import CHOICES
from verify.logic.vocabulary.logic import all_of

# A range without end has one step and so many more that are free. After those, a random vector is
# its mean, and a declared sequence stays as it is.
STEPS = Var("free steps", REAL)
# An assumption over such a range has to hold at every later step. That is checked with each
# recursion at a fixed point (1), or else wherever the recursions go. Then a declared sequence of
# numbers may also go on along a line, or by a constant factor.
SETTLED = Var("settled tail", REAL)
LINE, GEOMETRIC = DRIFTS = (2, 3)
# A random vector is its mean (0), is that ± one vector (1), or has a law at each node (2).
NOISE = Var("kind of noise", REAL)

MAX_STEPS = 200
MAX_WORK = 30_000  # terms written out

Path: TypeAlias = tuple[int, ...]  # the outcome of each draw so far
Step: TypeAlias = Mapping[Var, Term]
_FOLDED: dict[str, Callable[[Term, Term], Term]] = {
    "total": operator.add,
    "prod": operator.mul,
    "least": minimum,
    "greatest": maximum,
}


class TooLarge(KernelError):
    """These sizes are beyond what is written out, and so are all greater ones."""


class Undrawn(Exception):
    """A term depends on a draw beyond the end of its path."""


def whole(term: Term, step: Step | None = None) -> int:
    term = substitute(term, step or {})
    value = constant(normal(term))
    if value is None or value.denominator != 1 or defined(term):
        raise KernelError("an index or the end of a range is no fixed whole number")
    return int(value)


def decided(formula: Term) -> bool | None:
    """Whether a formula is plainly true or false. Either way, it is defined."""
    if formula.free or any(is_op(part, *CHOICES) for part in subterms(formula)):
        return None
    surely, possibly = (Branch().value(normal(bound(formula))) for bound in (holds, possible))
    return surely if surely == possibly else None


class Steps:
    """Gathers the `variables` that it makes up, the `conditions` on them, and names for terms."""

    def __init__(self, claim: Claim, program: Program, fixed: Step) -> None:
        self.claim, self.program, self.fixed = claim, program, fixed
        self.free_steps, self._noise = (whole(fixed.get(size, Num(0))) for size in (STEPS, NOISE))
        self.tail_kind = whole(fixed.get(SETTLED, Num(0)))
        is_known = 0 <= self._noise <= 2 and 0 <= self.tail_kind <= GEOMETRIC
        require(self.free_steps >= 0 and is_known, "there is no such run")
        self.variables: dict[Var, None] = {}
        self.conditions: dict[Term, None] = {}
        self.lets: dict[str, Term] = {}
        self._elements: dict[tuple[Line, str, Path], Term] = {}
        self._work = 0
        found = [(line, step) for line in program.draws for step in self.run(line.loops, fixed)]
        self._draws = sorted(found, key=lambda draw: self._stamp(*draw))
        self._stamps = [self._stamp(*draw) for draw in self._draws]
        self._equations = {
            _name(element, step): (value, step)
            for line in program.lines
            for element, value in _irrational_equations(program, line)
            for step in self.run(line.loops, fixed)
        }

    def run(self, loops: Sequence[Loop], step: Step) -> Iterator[Step]:
        """The steps in order. Of a range without end, the free ones."""
        if not loops:
            yield step
            return
        loop, low = loops[0], whole(loops[0].low, step)
        high = low + self.free_steps if loop.high is None else whole(loop.high, step)
        require(high - low < MAX_STEPS, "a range is too long to be written out")
        for k in range(low, high + 1):
            yield from self.run(loops[1:], {**step, loop.index: Num(k)})

    def leaves(self, term: Term, step: Step, path: Path = ()) -> list[tuple[Term, Term]]:
        """The values of a term below a node of the tree, each after its probability there."""
        try:
            return [(Num(1), self.term(term, step, path))]
        except Undrawn:
            require(len(path) < len(self._draws), "a term depends on a draw that is never made")
        return [
            (weight if below is Num(1) else weight * below, value)
            for branch, (weight, _) in enumerate(self._outcomes(path))
            for below, value in self.leaves(term, step, (*path, branch))
        ]

    def term(self, root: Term, step: Step, path: Path) -> Term:
        done: dict[Term, Term] = {}

        def walk(top: Term) -> Term:
            for term in subterms(top, skip=done.__contains__, into=self.program.is_plain):
                self._work += 1
                if self._work > MAX_WORK:
                    raise TooLarge("the steps are too many to be written out")
                done[term] = self._written(term, step, path, walk)
            return done[top]

        return walk(root)

    def _written(self, term: Term, step: Step, path: Path, walk: Callable[[Term], Term]) -> Term:
        if element := self.program.element(term):
            return self.element(element[0], [*map(walk, element[1])], path)
        match term:
            case Var():
                return step.get(term, term)
            case Lam(variable, body):
                incoming = [v for free in term.free for v in step.get(free, free).free]
                bound = fresh(variable.name, variable.sort, incoming)
                return Lam(bound, self.term(body, {**step, variable: bound}, path))
            case App(Lam() as function, argument) if isinstance(walk(argument), Num):
                return walk(apply(function, walk(argument)))
            case Op("expect" | "expect_given", (inner, *given)):
                held = self._held(inner, walk(given[0]), path) if given else ()
                parts = (v if w is Num(1) else w * v for w, v in self.leaves(inner, step, held))
                return reduce(operator.add, parts)
            case Op(name, (low, high, Lam(index, body))) if name in (*FOLDS, "each"):
                steps = self.run([Loop(index, walk(low), walk(high))], {})
                values = [self.term(body, {**step, **at}, path) for at in steps]
                return _folded(term, values, walk(low) <= walk(high))
            case Op("onward", _):
                raise KernelError("a range without end is inside a formula")
            case Op("ite", (test, then, otherwise)) if (truth := decided(walk(test))) is not None:
                return walk(then if truth else otherwise)
        result = rebuild(term, tuple(map(walk, term.args)))
        is_plain = is_op(result, "add", "sub", "mul") and all(type(a) is Num for a in result.args)
        return normal(result) if is_plain else result

    def element(self, variable: Var, indices: Sequence[Term], path: Path) -> Term:
        numbers = [Num(whole(index)) for index in indices]
        if found := self.piece(variable, numbers):
            return self.given(*found, path)
        missing = self._new(_name(variable(*numbers), {}), variable(*numbers).sort)
        return checked(is_given(missing), missing)

    def piece(self, variable: Var, indices: Sequence[Term]) -> tuple[Line, Step] | None:
        for piece in self.program.pieces[variable]:
            gives = decided(substitute(piece.gives(indices), self.fixed))
            require(gives is not None, "the end of a range is no fixed whole number")
            if gives:
                step = piece.step_for(indices)[0].items()
                return piece, {**self.fixed, **{k: Num(whole(at, self.fixed)) for k, at in step}}
        return None

    def given(self, piece: Line, step: Step, path: Path) -> Term:
        for loop in piece.loops if piece.kind != "defines" else ():
            last = whole(loop.low, step) + self.free_steps
            if loop.high is None and whole(loop.index, step) > last:
                if piece.kind == "draws":
                    return self.quiet(piece, step, path)
                if loop is piece.loops[0] and self.drifts(piece):
                    return self.drifted(piece, step, path, Num(0))
                step = {**step, loop.index: Num(last)}
        name, stamp = _name(piece.target, step), self._stamp(piece, step)
        drawn = sum(other <= stamp for other in self._stamps) if self.program.behind(piece) else 0
        path = path[:drawn]
        if piece.kind != "defines" and len(path) < drawn:
            raise Undrawn
        if (piece, name, path) not in self._elements:
            if piece.kind == "declares":
                value = self._declared(piece, name, path)
            elif piece.kind == "draws":
                chance, value = self._outcomes(path[:-1])[path[-1]]
                if chance is not Num(1):
                    self.lets[f"chance of {name}{self._node(path)}"] = chance
            else:
                value = self.term(piece.formula.args[1], step, path)
            self._elements[piece, name, path] = value
            if value not in self.variables or piece.kind != "declares":
                self.lets.setdefault(name + self._node(path), value)
        return self._elements[piece, name, path]

    def _declared(self, piece: Line, name: str, path: Path) -> Term:
        """A variable, unless an assumption equates it with what a witness could only enclose.

        It may be any value that is fixed in advance, since that assumption is checked all the same.
        """
        if equation := self._equations.pop(name, None):
            value = self.term(*equation, ())
            return self._elements.get((piece, name, path), value)  # if the value needed it
        return self._new(name + self._node(path), piece.target.sort)

    def drifts(self, piece: Line) -> bool:
        return self.tail_kind in DRIFTS and piece.kind == "declares" and piece.target.sort == REAL

    def drifted(self, piece: Line, step: Step, path: Path, further: Term) -> Term:
        """An element past the free steps. A geometric one can go no `further` than this step."""
        loop = piece.loops[0]
        last = whole(loop.low, step) + self.free_steps
        free, count = {**step, loop.index: Num(last)}, whole(loop.index, step) - last
        value = self.given(piece, free, path)
        role = "increment" if self.tail_kind == LINE else "ratio"
        drift = self._new(f"{role} after {_name(piece.target, free)}", REAL)
        if self.tail_kind == LINE:
            return value + drift * (count + further)
        self.conditions[drift > 0] = None
        return value * drift**count

    def quiet(self, draw: Line, step: Step, path: Path) -> Term:
        require(draw.target.sort == VEC, "an index or a coin is drawn after the free steps")
        properties = self._properties(draw, step, path)
        (centre,) = properties.get("has_mean") or [ZERO]
        self._bound_moments(properties, centre, Num(0))
        return centre

    def _outcomes(self, path: Path) -> list[tuple[Term, Term]]:
        """The probabilities and the values of the next draw. No probability is 0."""
        draw, step = self._draws[len(path)]
        properties = self._properties(draw, step, path)
        if ends := properties.get("has_uniform"):
            low, high = map(whole, ends)
            require(0 <= high - low < MAX_STEPS, "a uniform draw has no values, or too many")
            return [(Num(Fraction(1, high - low + 1)), Num(i)) for i in range(low, high + 1)]
        if "has_bernoulli" in properties:
            (p,) = properties["has_bernoulli"]
            if (sure := constant(normal(p))) is not None and sure in (0, 1):
                return [(Num(1), Num(sure))]
            self.conditions[(p > 0) & (p < 1)] = None
            return [(p, Num(1)), (1 - p, Num(0))]
        name = _name(draw.target, step)
        if self._noise == 2 and not self.program.is_independent(draw):
            name += self._node(path)
        (centre,) = properties.get("has_mean") or [self._new(f"mean of {name}", VEC)]
        if not self._noise:
            self._bound_moments(properties, centre, Num(0))
            return [(Num(1), centre)]
        noise = self._new(
            f"noise of {name if self._noise == 2 else stem(spine(draw.target)[0])}", VEC
        )
        if self._noise == 1:
            self._bound_moments(properties, centre, norm(noise) ** 2)
            return [(Num(Fraction(1, 2)), centre + noise), (Num(Fraction(1, 2)), centre - noise)]
        odds = self._new(f"odds of {name}", REAL)
        self.conditions[odds > 0] = None
        self._bound_moments(properties, centre, odds * norm(noise) ** 2)
        return [(odds / (1 + odds), centre + noise), (1 / (1 + odds), centre - odds * noise)]

    def _properties(self, draw: Line, step: Step, path: Path) -> dict[str, list[Term]]:
        listed = conjuncts(draw.formula.args[1])
        return {has.name: [self.term(arg, step, path) for arg in has.args] for has in listed}

    def _bound_moments(self, has: Mapping[str, list[Term]], centre: Term, variance: Term) -> None:
        for bound in has.get("has_variance", ()):
            self.conditions[variance <= bound] = None
        for bound in has.get("has_second_moment", ()):
            self.conditions[norm(centre) ** 2 + variance <= bound] = None

    def _held(self, term: Term, k: Term, path: Path) -> Path:
        stamp = (self.program.block_of(term), whole(k)) if self.program.sources(term) else ()
        count = sum(other < stamp for other in self._stamps)
        if len(path) < count:
            raise Undrawn
        return path[:count]

    def _node(self, path: Path) -> str:
        branches = self._noise or any(draw.target.sort == REAL for draw in self.program.draws)
        return f" after {'.'.join(str(k + 1) for k in path)}" if path and branches else ""

    def _new(self, name: str, sort: Sort) -> Var:
        self.variables[variable := Var(name, sort)] = None
        return variable

    @staticmethod
    def _stamp(line: Line, step: Step) -> tuple[int, ...]:
        return tuple(whole(part, step) for part in line.stamp)


def _irrational_equations(program: Program, line: Line) -> Iterator[tuple[Term, Term]]:
    """The elements that a line equates with a number that need not be rational, and those."""
    if program.sources(line.formula):
        return
    for link in (link for link in conjuncts(line.formula) if is_op(link, "eq")):
        for element, value in (link.args, link.args[::-1]):
            is_number = element.sort == REAL and program.element(element)
            if is_number and any(map(_may_be_irrational, subterms(value))):
                yield element, value


def _may_be_irrational(term: Term) -> bool:
    is_root = is_op(term, "pow") and is_op(term.args[1], "div")
    return is_root or is_op(term, "sqrt", "exp", "log")


def _name(element: Term, step: Step) -> str:
    variable, indices = spine(element)
    shown = ", ".join(str(whole(index, step)) for index in indices)
    return f"{stem(variable)}[{shown}]" if indices else variable.name


def _folded(fold: Term, values: list[Term], not_empty: Term) -> Term:
    if fold.name == "each":
        return all_of(*values)
    if values:
        return reduce(_FOLDED[fold.name], values)
    if fold.name in ("total", "prod"):
        return ZERO if fold.sort == VEC else Num(int(fold.name == "prod"))
    return checked(not_empty, Num(0))
