"""Functions and sets as finitely many unknowns: their data at the points that occur.

The conditions are those under which some function of the class passes through the data (Taylor,
Hendrickx and Glineur 2017), so the result is a problem about numbers and vectors alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations

from verify.kernel.normal import normal
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.terms import App, Num, Term, Var, is_op, rebuild, subterms
from verify.logic.vocabulary.arithmetic import ZERO, dot, norm
from verify.models.fingerprints import fingerprint
from verify.refute.formulas import Unsupported
from verify.refute.problem import Problem
from verify.witness.evaluation import Hull, Interpolant, Sample, Undecided, Value, Witness


@dataclass(frozen=True, eq=False)
class _Sample:
    point: Term
    gradient: Term
    value: Term


def as_data(problem: Problem) -> Problem:
    """The same problem without functions or sets."""
    return _Data(problem).problem() if problem.functions or problem.sets else problem


class _Data:
    def __init__(self, problem: Problem) -> None:
        self._source = problem
        self._unknowns = list(problem.unknowns)
        self._samples: dict[Term, list[_Sample]] = {f: [] for f in problem.functions}
        # A point and its projection.
        self._projections: dict[Term, list[tuple[Term, Term]]] = {C: [] for C in problem.sets}
        self._done: dict[Term, Term] = {}
        self._chosen: dict[Term, Term] = {}
        self._reported: list[Term] = []
        self._evaluated: list[tuple[Term, Term, Term]] = []
        self._constants: dict[Term, list[Term | None]] = {}
        for f, assumed in problem.functions.items():
            mu, L, G = assumed.constants
            L = self._fresh(REAL) if L is None and assumed.differentiable else L
            self._constants[f] = [mu, L, G]

    def problem(self) -> Problem:
        source = self._source
        constraints = [self._rewrite(formula) for formula in source.constraints]
        target = None if source.target is None else self._rewrite(source.target)
        self._chosen = {
            term: self._rewrite(term)
            for term in source.reported
            if term in self._done or term.name == "argmin"
        }
        for constants in self._constants.values():
            constants[:] = [None if c is None else self._rewrite(c) for c in constants]
        self._complete_samples()
        for f, samples in self._samples.items():
            constraints += _interpolation(samples, *self._constants[f])
        for projections in self._projections.values():
            constraints += [
                dot(x - p, q - p) <= 0 for (x, p), (_, q) in permutations(projections, 2)
            ]
        reported = self._reported = [*self._chosen.values()]
        reported += [c for one in self._constants.values() for c in one if c is not None]
        reported += [t for one in self._samples.values() for s in one for t in vars(s).values()]
        reported += [p for one in self._projections.values() for _, p in one]
        levels = frozenset(v for _, _, value in self._evaluated for v in value.free)
        parts = tuple(constraints), target, tuple(reported)
        return Problem(tuple(self._unknowns), {}, (), *parts, self._witness, levels)

    def _witness(self, values: Mapping[Term, Value], dimension: int) -> Witness:
        if not all(term in values for term in self._reported):
            raise Undecided("a point of the data has no exact value")
        found = {**values, **{term: values[data] for term, data in self._chosen.items()}}
        for f, samples in self._samples.items():
            data = (Sample(values[s.point], values[s.gradient], values[s.value]) for s in samples)
            constants = (None if c is None else values[c] for c in self._constants[f])
            found[f] = Interpolant(tuple(dict.fromkeys(data)), *constants)
        for C, projections in self._projections.items():
            found[C] = Hull(tuple(dict.fromkeys(values[p] for _, p in projections)))
        return self._source.witness(found, dimension)

    def _fresh(self, sort: Sort) -> Var:
        self._unknowns.append(Var(f"unknown {len(self._unknowns)}", sort))
        return self._unknowns[-1]

    def _rewrite(self, term: Term) -> Term:
        for part in subterms(term, skip=self._done.__contains__):
            self._done[part] = self._step(part, tuple([self._done[a] for a in part.args]))
        return self._done[term]

    def _step(self, term: Term, args: tuple[Term, ...]) -> Term:
        if isinstance(term, App):
            return self._value(*args)
        if is_op(term, "grad", "subgrad"):
            f, point = args
            _, L, _ = self._constants[f]
            if L is not None and (known := self._at(f, point)):
                return known.gradient
            return self._record(f, point, self._fresh(VEC)).gradient
        if is_op(term, "argmin"):
            return self._record(args[0], self._fresh(VEC), ZERO).point
        if is_op(term, "prox"):
            f, step, start = args
            gradient = self._fresh(VEC)
            return self._record(f, start - step * gradient, gradient).point
        if is_op(term, "project"):
            C, point = args
            for x, p in self._projections[C]:
                if _is_same(point, x) or _is_same(point, p):
                    return p
            self._projections[C].append((point, point - self._fresh(VEC)))
            return self._projections[C][-1][1]
        return rebuild(term, args)

    def _at(self, f: Term, point: Term) -> _Sample | None:
        return next((s for s in self._samples[f] if _is_same(s.point, point)), None)

    def _value(self, f: Term, point: Term) -> Term:
        for function, where, value in self._evaluated:
            if function is f and _is_same(where, point):
                return value
        self._evaluated.append((f, point, self._fresh(REAL)))
        return self._evaluated[-1][2]

    def _record(self, f: Term, point: Term, gradient: Term) -> _Sample:
        self._samples[f].append(_Sample(point, gradient, self._value(f, point)))
        return self._samples[f][-1]

    def _complete_samples(self) -> None:
        """Data has a gradient wherever it has a value, and at least one point."""
        for f, point, _ in list(self._evaluated):
            if self._at(f, point) is None:
                self._record(f, point, self._fresh(VEC))
        for f, samples in self._samples.items():
            if not samples:
                self._record(f, ZERO, ZERO)
        for projections in self._projections.values():
            projections += [] if projections else [(ZERO, ZERO)]


def _is_same(point: Term, other: Term) -> bool:
    """Whether these are two ways of writing one point."""
    return fingerprint(normal(point)) == fingerprint(normal(other))


def _interpolation(
    samples: list[_Sample], mu: Term | None, L: Term | None, G: Term | None
) -> Iterator[Term]:
    """The edge where the curvature is fixed is left out: there the functions are quadratics."""
    if mu is None and L is not None and G is not None:
        raise Unsupported("no conditions are known for smooth Lipschitz functions")
    if L is not None:
        yield (Num(0) if mu is None else mu) < L
    if G is not None:
        yield from (dot(s.gradient, s.gradient) <= G * G for s in samples)
    for i, j in permutations(samples, 2):
        step, change = i.point - j.point, i.gradient - j.gradient
        gap = i.value - j.value - dot(j.gradient, step)
        lower = -L if mu is None and L is not None else mu
        if lower is not None and lower is not Num(0):
            gap, change = gap - lower / 2 * dot(step, step), change - lower * step
        if L is not None and lower is not None:
            yield dot(change, change) / (2 * (L - lower)) <= gap
        elif mu is not None:
            yield Num(0) <= gap
        if mu is None and G is not None:
            yield i.value - j.value <= G * norm(step)
        if mu is None and j.gradient is ZERO:
            drop = Num(0) if L is None else dot(i.gradient, i.gradient) / (2 * L)
            yield j.value + drop <= i.value
