"""The facts without quantifiers that bear on some terms: the algorithm's lines at their steps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import TypeAlias

from verify.kernel.algorithms import OUTCOMES
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import tidy
from verify.logic.programs import spine
from verify.logic.sorts import BOOL, REAL, VEC
from verify.logic.substitution import substitute
from verify.logic.terms import App, Num, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.functions import smooth
from verify.prove.rules import by_logic
from verify.prove.theorems import folds
from verify.prove.theorems.algebra import linear_in, simplified
from verify.prove.theorems.elements import elements_in, is_flag, is_plain, split
from verify.prove.theorems.rules import Binding, Rule, match, rules_of
from verify.prove.theorems.scope import lemma
from verify.prove.theorems.unfolding import Unfolding
from verify.prove.walks import has_vectors, is_closed

MAX_INSTANCES = 40  # of one rule
# Each instance of a lemma about two steps calls for the one before it, so lemmas stop sooner.
MAX_ROUNDS, LEMMA_ROUNDS = 3, 1
# These are proved where they are needed, and say nothing to arithmetic.
ON_DEMAND = ("known", "borel", "refines", "integrable", "almost_surely", "measurable")

# Where each function is used. Under None are all the points.
_Points: TypeAlias = dict[Term | None, dict[Term, None]]


class Gathering:
    """`facts` grows with each call of `about`. They are written out by `unfolding`."""

    def __init__(self, unfolding: Unfolding, *, lemmas: bool = True, points: bool = True) -> None:
        self.scope, self.unfolding, self._lemmas = unfolding.scope, unfolding, lemmas
        self.facts: dict[Term, Theorem] = {}
        self.terms: dict[Term, None] = {}
        self._elements: dict[Term, None] = {}
        self._rules = [r for r in self.scope.rules if points or all(h.sort != VEC for h in r.holes)]
        self._tried: set[tuple[object, ...]] = set()

    def about(self, *terms: Term, before: Sequence[Term] = ()) -> list[Theorem]:
        """`before` are the terms as they were before they were written out."""
        self._elements.update(dict.fromkeys(elements_in(*before)))
        self._meet(*terms)
        for turn in range(MAX_ROUNDS):
            size = len(self.facts)
            for source in (self._ground(), self._of_folds(), self._instances(turn)):
                self.add(*source)
            if len(self.facts) == size:
                break
        used = frozenset[Var]().union(*(term.free for term in self.terms if is_closed(term)))
        idle = self.scope.integers - used
        plain = [t for t in self.scope.plain if t.conclusion.free.isdisjoint(idle)]
        return [*dict.fromkeys([*plain, *self.facts.values()])]

    def add(self, *theorems: Theorem | None) -> None:
        for theorem in filter(None, theorems):
            self._add(theorem)

    def _add(self, theorem: Theorem) -> None:
        theorem = self.scope.rewritten(theorem, self.unfolding)
        for part in conjuncts(theorem.conclusion):
            if part not in self.facts and not is_op(part, "forall", *ON_DEMAND):
                self.facts[part] = fact = by_logic(part, theorem)
                self._meet(part)
                if is_op(part, "le") and is_op(length := part.args[0], "norm"):
                    for goal in (length**2 <= part.args[1] ** 2, part.args[1] >= 0):
                        self.add(self.scope.arithmetic(goal, [fact], "normal"))

    def _meet(self, *terms: Term) -> None:
        self.terms.update(dict.fromkeys(subterms(*terms)))
        self._elements.update(dict.fromkeys(elements_in(*terms)))

    def _once(self, *key: object) -> bool:
        size = len(self._tried)
        self._tried.add(tuple(part.digest if isinstance(part, Term) else part for part in key))
        return len(self._tried) > size

    def _ground(self) -> Iterator[Theorem]:
        """The facts about the same things."""
        used = {term for term in self.terms if isinstance(term, Var) and term.sort != REAL}
        for formula, theorem in tuple(self.scope.facts.items()):
            if is_plain(formula) or is_flag(formula) or formula.free.isdisjoint(used):
                continue
            is_recent = self._lemmas and self.scope.given and formula not in self.scope.given
            elements = [] if is_recent else elements_in(formula)
            if (not elements or any(e in self._elements for e in elements)) and self._once(formula):
                yield theorem

    def _of_folds(self) -> Iterator[Theorem | None]:
        for term in tuple(self.terms):
            if is_op(term, "sum", "least", "greatest") and is_closed(term) and self._once(term):
                if term.name != "sum":
                    rule = "folds.below_each" if term.name == "least" else "folds.above_each"
                    self._rules += rules_of(lemma(rule, *term.args))
                yield folds.bound(self.scope, term)

    def _instances(self, turn: int) -> Iterator[Theorem]:
        points = self._points()
        for rule in tuple(self._rules):
            head = rule.conclusion
            if rule.is_definition or is_flag(head) or is_op(head, *ON_DEMAND):
                continue
            is_wanted = self._lemmas and turn < LEMMA_ROUNDS
            if rule.is_lemma and not is_wanted and has_vectors(head):
                continue
            if any(hole.sort.kind == "Fun" for hole in rule.holes):
                continue
            for binding in islice(self._bindings(rule, points), MAX_INSTANCES):
                is_new = self._once(rule, *(binding[hole] for hole in rule.holes))
                is_due = is_new and not self.scope.deadline.passed
                if is_due and (theorem := rule.at(binding, self.scope.side)):
                    yield theorem

    def _points(self) -> _Points:
        found: _Points = defaultdict(dict)
        for term in self.terms:
            if use := _use(term):
                if is_closed(use[1]):
                    found[use[0]][use[1]] = found[None][use[1]] = None
            elif is_op(term, "project") and is_closed(term):
                found[spine(term.args[0])[0]][term] = found[None][term] = None
            elif term.sort == VEC and is_closed(term) and (type(term) is Var or type(term) is App):
                found[None][term] = None
        return found

    def _bindings(self, rule: Rule, points: _Points) -> Iterator[Binding]:
        for binding in self._steps(rule):
            for slopes in self._slopes(rule, binding):
                open_holes = [hole for hole in rule.holes if hole not in slopes]
                options = [self._values(rule, hole, slopes, points) for hole in open_holes]
                for values in product(*options):
                    vectors = [value for value in values if value.sort == VEC]
                    if len(set(vectors)) == len(vectors):
                        yield slopes | dict(zip(open_holes, values, strict=True))

    def _steps(self, rule: Rule) -> Iterator[Binding]:
        """The steps at which a rule speaks of known elements, and of none that come after them."""
        if not rule.patterns:
            yield {}
        latest: dict[tuple[object, ...], Fraction] = {}
        for element in self._elements:
            for key, offset in _places(element):
                latest[key] = max(offset, latest.get(key, offset))
        holes = {hole for hole in rule.holes if hole.sort != OUTCOMES}
        most = max((len(pattern.free & holes) for pattern in rule.patterns), default=0)
        for pattern in (pattern for pattern in rule.patterns if len(pattern.free & holes) == most):
            for element in tuple(self._elements):
                if (binding := match(pattern, element, rule.holes, {})) is not None:
                    own = (normal(substitute(other, binding)) for other in rule.patterns)
                    if all(
                        offset <= latest.get(key, offset) for e in own for key, offset in _places(e)
                    ):
                        yield binding

    def _slopes(self, rule: Rule, binding: Binding) -> list[Binding]:
        found = [binding]
        for guard in (guard for guard in rule.guards if is_op(guard, "is_subgradient")):
            known = [fact for fact in self.facts if is_op(fact, "is_subgradient")]
            fits = (match(guard, fact, rule.holes, some) for some in found for fact in known)
            found = [each for each in fits if each is not None]
        return found

    def _values(self, rule: Rule, hole: Var, binding: Binding, points: _Points) -> list[Term]:
        variables = [
            t for t in self.terms if type(t) is Var and t.sort == hole.sort and is_closed(t)
        ]
        if hole.sort == OUTCOMES:
            return [*variables]
        if hole.sort == VEC:
            uses = (_use(part) for part in subterms(rule.conclusion))
            heads = [
                use[0] for use in uses if use and use[1] is hole and use[0].sort.parts[-1] != BOOL
            ]
            used = [x for head in heads for x in points[head]] if heads else points[None]
            return [*dict.fromkeys(used)]
        if any(is_op(guard, "integer") and guard.args[0] is hole for guard in rule.guards):
            indices = (i for element in self._elements for i in spine(element)[1])
            own = [normal(tidy(index)) for index in indices if self.scope.is_index(index)]
            return [*dict.fromkeys([*own, *(t for t in self.terms if t in self.scope.integers)])]
        if hole.sort != REAL:
            return []
        if any(part.sort == VEC and hole in part.free for part in subterms(rule.conclusion)):
            constants = (fact.args[1] for fact in self.facts if is_op(fact, smooth.name))
            if steps := [normal(1 / constant) for constant in constants]:  # of a line search
                return [*steps, Num(0)]
        best = _stationary(normal(substitute(rule.conclusion, binding)), hole)
        return best or [*variables, Num(0), Num(1)]


def _use(term: Term) -> tuple[Term, Term] | None:
    """The function, without its indices, and the point."""
    is_use = isinstance(term, App) or is_op(term, "grad", "is_subgradient")
    if is_use and term.args[1].sort == VEC:
        return spine(term.args[0])[0], term.args[1]
    return None


def _places(element: Term) -> Iterator[tuple[tuple[object, ...], Fraction]]:
    head, indices = spine(element)
    for position, index in enumerate(indices):
        if index.sort == REAL and index.free:
            base, offset = split(index)
            yield (head.name, position, base.digest), offset


def _stationary(formula: Term, t: Var) -> list[Term]:
    """The t at which a bound that is quadratic in t says most."""
    if not is_op(formula, "le"):
        return []
    form = linear_in(t, formula.args[1] - formula.args[0], expand=True)
    if not (t * t in form and form.keys() <= {Num(1), t, t * t}):
        return []
    return [simplified(-form.get(t, Num(0)) / (2 * form[t * t]))]
