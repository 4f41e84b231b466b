"""A relation between sums, from one between their terms. What is outside the sums may telescope."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE, affine, constant, tidy
from verify.logic.programs import spine
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, replaced, substitute
from verify.logic.terms import Lam, Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO, between, dot
from verify.prove.rules import for_all
from verify.prove.theorems import expected
from verify.prove.theorems.algebra import (
    Linear,
    factored,
    is_heavy,
    is_zero,
    linear,
    nonzero,
    part_in,
    simplified,
    written,
)
from verify.prove.theorems.elements import elements_in, is_plain
from verify.prove.theorems.scope import Scope, Tactic
from verify.prove.theorems.unfolding import Unfolding
from verify.prove.walks import has, outside_binders


def termwise(scope: Scope, goal: Term, close: Tactic) -> Theorem | None:
    """`close` gets the relation at one index."""
    if not is_op(goal, "le", "eq") or not has(goal, "sum"):
        return None

    def further(inner: Scope, simpler: Term) -> Theorem | None:
        return None if simpler is goal else close(inner, simpler)

    return scope.by_rewriting(goal, Surface(scope, goal), partial(_cleared, scope, further))


def _cleared(scope: Scope, close: Tactic, goal: Term) -> Theorem | None:
    """Without a positive sum below the line, as that of the weights of a mean is."""
    gap = normal(goal.args[1] - goal.args[0])
    quotients = outside_binders("div", gap)
    below = (f for part in quotients for f in factored(part.args[1])[1] if is_op(f, "sum"))
    total = next(below, None)
    if total is None or gap.sort != REAL or not (sign := scope.side(total > 0)):
        return _aligned(scope, close, goal)
    scaled = written({atom: weight * total for atom, weight in linear(gap, is_heavy).items()})
    found = _aligned(scope, close, Op(goal.name, Num(0), scaled))
    return found and scope.arithmetic(goal, [found, sign], "normal")


class Surface:
    """Brings each sum out of its expectation and its inner product.

    The powers in a geometric sum rise, unless they fall in a sum of the goal's elements.
    """

    def __init__(self, scope: Scope, goal: Term = ONE) -> None:
        self._scope, self._starts = scope, Unfolding(scope, [], None)
        sums = (part for part in subterms(goal) if is_op(part, "sum") and not is_plain(part))
        self._slope = -1 if any(slope < 0 for s in sums for slope in _slopes(s.args[2])) else 1

    def __call__(self, term: Term) -> Theorem | None:
        scope = self._scope
        match term:
            case Op("E", _) if term.sort == REAL:
                return expected.worked_out(scope, term, self._starts)
            case Op("dot", _) if sum(map(_has_sum, term.args)) == 1:
                return self._product(term)
            case Op("sum", (low, high, terms)) if is_plain(term):
                if (slopes := _slopes(terms)) and all(s * self._slope < 0 for s in slopes):
                    return scope.use("sums.reverse", low, high, terms)
        return self._starts(term) if not is_op(term, "sum") else None

    def _product(self, term: Term) -> Theorem | None:
        v, y = sorted(term.args, key=_has_sum, reverse=True)
        facts, parts = list[Theorem](), list[Term]()
        for atom, weight in linear(v).items():
            fact = self._scope.use("sums.of_dot", *atom.args, y) if is_op(atom, "sum") else None
            if _has_sum(atom) and fact is None:
                return None
            facts += [fact] if fact else []
            parts.append(weight * (fact.conclusion.args[0] if fact else dot(atom, y)))
        return self._scope.arithmetic(term == sum(parts[1:], parts[0]), facts)


def _slopes(terms: Term) -> dict[Fraction, Term]:
    """By how much the exponent of each power grows with the index, and that power."""
    if not isinstance(terms, Lam):
        return {}
    powers = (part for part in subterms(terms.body) if is_op(part, "pow"))
    return {slope: p for p in powers if (slope := affine(p.args[1]).get(terms.variable))}


def _has_sum(term: Term) -> bool:
    return bool(outside_binders("sum", term))


def _form(term: Term) -> Linear:
    """In the sums, and then in the terms about vectors, or else in the elements."""
    form = linear(normal(term), _has_sum)
    rest = form.pop(ONE, Num(0))
    form |= linear(rest, is_heavy if is_heavy(term) else lambda part: bool(elements_in(part)))
    return nonzero(form)


def gap_of(relation: Term) -> Linear:
    return _form(relation.args[1] - relation.args[0])


def _aligned(scope: Scope, close: Tactic, goal: Term) -> Theorem | None:
    """Over the range of the shortest sum. The others are shifted to it, or lose their ends."""
    sums = [atom for atom in gap_of(goal) if is_op(atom, "sum")]
    lengths = [constant(s.args[1] - s.args[0] - sums[0].args[1] + sums[0].args[0]) for s in sums]
    if None in lengths:
        return None
    if not sums:
        return close(scope, goal)
    low, high, _ = min(zip(lengths, sums, strict=True), key=lambda pair: pair[0] or 0)[1].args
    trimming = Unfolding(scope, [], None)

    def equations(term: Term) -> Theorem | None:
        if not is_op(term, "sum") or constant(term.args[1] - term.args[0]) is not None:
            return trimming(term)
        first, last, terms = term.args
        before, after = constant(low - first), constant(last - high)
        if before is None or after is None or not (before or after):
            return None
        if before + after:
            middle = first if before > 0 else last - 1
            return scope.use("sums.split", first, middle, last, terms)
        moved = scope.use("sums.shift", low, high, terms, Num(after))
        moved = moved and scope.tidied(moved)
        return moved and scope.arithmetic(term == moved.conclusion.args[0], [moved])

    def summed(aligned: Term) -> Theorem | None:
        return _Range(scope, low, high, scope.fresh("j", REAL, aligned)).prove(aligned, close)

    return scope.by_rewriting(goal, equations, summed)


@dataclass(frozen=True, eq=False)
class _Range:
    scope: Scope
    low: Term
    high: Term
    j: Var

    @property
    def count(self) -> Term:
        return normal(tidy(self.high - self.low + 1))

    def _is_own(self, atom: Term) -> bool:
        return is_op(atom, "sum") and atom.args[0] is self.low and atom.args[1] is self.high

    def prove(self, goal: Term, close: Tactic) -> Theorem | None:
        scope, gap = self.scope, gap_of(goal)
        weights = [weight for atom, weight in gap.items() if self._is_own(atom)]
        if not weights:
            return close(scope, goal)
        unit = part_in(self.count.free, weights[0])
        sign = None if unit is ONE else scope.side(unit > 0)
        gap = {atom: simplified(c / unit if sign else c) for atom, c in gap.items()}
        rest = {atom: c for atom, c in gap.items() if not self._is_own(atom)}
        parts = [(c, atom.args[2]) for atom, c in gap.items() if self._is_own(atom)]
        rates = [p.args[0] for _, terms in parts for n, p in _slopes(terms).items() if n == -1]
        if (split := self._telescoped(rest, rates[:1], goal.args[0].sort)) is None:
            return None
        potential, even = split
        facts = [scope.use("sums.constant", self.low, self.high, even)]
        parts.append((ONE, Lam(self.j, even)))
        if potential is not None:
            facts.append(fact := scope.use("sums.telescope", self.low, self.high, potential))
            parts += [(ONE, fact.conclusion.args[0].args[2])] if fact else []
        if (whole := self._added(goal.name, parts, close)) is None or not all(facts):
            return None
        surface = Surface(scope, goal)
        known = [scope.rewritten(fact, surface) for fact in (*whole, *facts) if fact]
        zero = ZERO if goal.args[0].sort == VEC else Num(0)
        scaled = scope.arithmetic(Op(goal.name, zero, written(gap, zero.sort)), known, "normal")
        return scaled and scope.arithmetic(goal, [scaled, *filter(None, [sign])], "normal")

    def _added(
        self, relation: str, parts: list[tuple[Term, Term]], close: Tactic
    ) -> list[Theorem] | None:
        """That a combination of terms has the sign at each index, and what its sum is."""
        scope, j, ends = self.scope, self.j, (self.low, self.high)
        sort = parts[0][1].sort.parts[1]
        each = zero = ZERO if sort == VEC else Num(0)
        facts = [scope.use("sums.constant", *ends, zero)]
        for weight, terms in parts:
            multiple = normal(weight * apply(terms, j))
            facts.append(scope.use("sums.of_multiple", *ends, weight, terms))
            facts.append(scope.use("sums.of_sum", *ends, Lam(j, each), Lam(j, multiple)))
            each = normal(each + multiple)
        inside = normal(between(j, *ends))

        def plainly(inner: Scope, goal: Term) -> Theorem | None:
            found = inner.show(Op(relation, zero, written(gap_of(goal), sort)), close)
            return found and inner.arithmetic(goal, [found])

        found = scope.assuming(inside).show(Op(relation, zero, each), plainly)
        if found is None:
            return None
        always = for_all(found, j, inside)
        rule = "sums.monotone" if relation == "le" else "sums.congruent"
        facts.append(scope.use(rule, *ends, Lam(j, zero), Lam(j, each), given=[always]))
        return [fact for fact in facts if fact] if all(facts) else None

    def _telescoped(
        self, rest: Linear, rates: list[Term], sort: object
    ) -> tuple[Term | None, Term] | None:
        """What the last step leaves, as a function of the step, and each step's share of the rest.

        None if a starting value is left over, since then a potential has to be guessed.
        """
        size = next(iter(self.high.free), None)
        moving: Linear = {}
        if size is not None and constant(self.high - size) is not None:
            last = [atom for atom in rest if any(size in e.free for e in elements_in(atom))]
            for atom in (*last, *(atom for atom in rest if atom not in set(last))):
                if atom in set(last) or (atom in rest and self._is_uneven(rest[atom])):
                    if (found := next(self._falls(atom, size, rest, rates), None)) is None:
                        return None
                    moving[found[0]], rest = found[1:]
        if any(map(self._is_initial, rest)) or any(map(self._is_uneven, rest.values())):
            return None
        even = written({atom: c / self.count for atom, c in rest.items()}, sort)
        return Lam(self.j, written(moving, sort)) if moving else None, even

    def _falls(
        self, atom: Term, size: Var, rest: Linear, rates: list[Term]
    ) -> Iterator[tuple[Term, Term, Linear]]:
        """The atom at step j, a weight with which its two ends cancel, and what is left."""
        at_j = {size: normal(tidy(self.j + size - self.high))}
        step = normal(replaced(atom, {e: substitute(e, at_j) for e in elements_in(atom)}))
        before = {self.j: normal(tidy(self.low - 1))}
        first = self._evaluated(substitute(step, before))
        powers = (p for p in subterms(rest[atom]) if is_op(p, "pow") and size in p.args[1].free)
        lasting = replaced(rest[atom], dict.fromkeys(powers, Num(0)))
        weights = [lasting * rate ** tidy(self.high - self.j) for rate in rates]
        for weight in map(simplified, (*weights, rest[atom], substitute(rest[atom], at_j))):
            start = self._evaluated(substitute(weight, before)).get(ONE, Num(0))
            end = self._evaluated(substitute(weight, {self.j: self.high})).get(ONE, Num(0))
            left = {atom: rest[atom] - end}
            for part, c in first.items():
                left[part] = left.get(part, rest.get(part, Num(0))) + start * c
            if all(map(is_zero, left.values())):
                yield step, weight, {a: c for a, c in rest.items() if a not in left}

    def _evaluated(self, term: Term) -> Linear:
        return _form(self.scope.written(normal(term), Surface(self.scope))[0])

    def _is_initial(self, atom: Term) -> bool:
        if is_op(atom, "least", "greatest"):
            return False
        indices = (index for element in elements_in(atom) for index in spine(element)[1])
        return any(type(i) is Num for i in indices) or any(
            v.name.endswith("]") and v.sort in (REAL, VEC) for v in atom.free
        )

    def _is_uneven(self, weight: Term) -> bool:
        """Whether a number does not grow in step with the count, so that no even share will do."""
        return not simplified(weight / self.count).free.isdisjoint(self.count.free)
