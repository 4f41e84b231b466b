"""The equations by which a step is written out: definitions, the last term of a sum, linearity."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction

from verify.kernel.facts import analysis, logic, reals
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE, constant, tidy
from verify.logic.programs import spine
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, replaced
from verify.logic.terms import App, Lam, Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO
from verify.prove.rules import by_logic
from verify.prove.theorems import functions, summands
from verify.prove.theorems.algebra import product
from verify.prove.theorems.elements import count_of, indexed, split
from verify.prove.theorems.rules import Rule
from verify.prove.theorems.scope import Scope, lemma
from verify.prove.walks import is_closed

FOLDS = ("sum", "prod", "least", "greatest")
# A range of fixed length is written out up to this many terms.
MAX_WRITTEN = 60
_INDEX = Var("index of a sum", REAL)


class Unfolding:
    """Writes each element through the earliest ones in the `terms`, or those `depth` earlier.

    With no depth, it writes out only the elements at fixed indices.
    """

    def __init__(self, scope: Scope, terms: Iterable[Term], depth: int | None) -> None:
        self.scope, self.depth = scope, depth
        self._floors: dict[object, Fraction] = {}
        self._found: dict[Term, Theorem | None] = {}
        # Of the sums that differ only in their length and the exponents of their terms.
        self._lowest: dict[object, Term] = {}
        self._unchanged: set[Term] = set()
        terms = list(terms)
        for element in indexed(*terms):
            for index in filter(is_closed, spine(element)[1]):
                self._lower(None, index)
        self.meet(*terms)

    def meet(self, *terms: Term) -> None:
        """Take note of the shortest sums and the least powers."""
        for part in subterms(*terms):
            if is_op(part, *FOLDS, "pow") and is_closed(part):
                self._found.pop(part, None)
                self._lower(_family(part), part.args[1])
                if offsets := _exponents(part):
                    lowest = self._lowest.setdefault(_family(part), part)
                    is_lower = sum(offsets.values()) < sum(_exponents(lowest).values())
                    self._lowest[_family(part)] = part if is_lower else lowest

    def _lower(self, family: object, index: Term) -> None:
        if index.sort == REAL and self.scope.is_index(index):
            base, offset = split(index)
            self._floors[family, base] = min(offset, self._floors.get((family, base), offset))

    def _is_above(self, family: object, index: Term, depth: int) -> bool:
        base, offset = split(index)
        return (family, base) in self._floors and offset > self._floors[family, base] - depth

    def __call__(self, term: Term) -> Theorem | None:
        if self._found.get(term) is None and (
            term not in self._found or is_op(term, *FOLDS, "pow")
        ):
            self._found[term] = self.scope.tidy(term) or self._equation(term)
        return self._found[term]

    def _equation(self, term: Term) -> Theorem | None:
        scope = self.scope
        if term.sort not in (REAL, VEC) or any(map(scope.tidy, spine(term)[1])):
            return None
        match term:
            case App(function, point) if term.sort == point.sort == VEC:
                return functions.linearity(scope, function, point)
            case App() if count_of(spine(term)[0]):
                return self._definition(term)
            case Op(name, (low, high, terms)) if name in FOLDS:
                return None if scope.tidy(high) else self._fold(name, low, high, terms)
            case Op("pow", (base, n)) if n.free and self._is_above(_family(term), n, 0):
                return self._shorter(term, n, lambda less: scope.use(reals.power_step, base, less))
            case Op("ite", (test, a, b)) if test.free <= scope.integers or _is_reflexive(test):
                known = scope.arithmetic(test) or scope.arithmetic(~test)
                value = a if known and known.conclusion is test else b
                return known and by_logic(
                    term == value, known, lemma(logic.conditional, test, a, b)
                )
            case Op("E", _) if term.sort == VEC:
                return scope.shared.expected(scope, term, self)
            case Op("log", (Num(1),)):
                return scope.arithmetic(term == 0, effort="normal")
            case Op("sqrt", (Num(0 | 1) as number,)):
                return scope.arithmetic(term == number, effort="normal")
            case Op("mul", (Num(0 | 1) as number, v)) if v.sort == VEC:
                return scope.identity(term == (v if number is ONE else ZERO))
            case Op("add", (a, b)) if a is ZERO or b is ZERO:
                return scope.identity(term == (b if a is ZERO else a))
        return None

    def _definition(self, term: Term) -> Theorem | None:
        head, arguments = spine(term)
        is_fixed = any(isinstance(index, Num) for index in arguments[: count_of(head)])
        is_name = self.depth is not None and head.name in self.scope.shared.names
        return definition(self.scope, term) if is_fixed or is_name or self._is_late(term) else None

    def _is_late(self, element: Term) -> bool:
        head, arguments = spine(element)
        return self.depth is not None and any(
            self._is_above(None, i, self.depth) for i in arguments[: count_of(head)] if i.free
        )

    def _fold(self, name: str, low: Term, high: Term, terms: Term) -> Theorem | None:
        scope, term = self.scope, Op(name, low, high, terms)
        length = constant(high - low + 1)
        if name in ("least", "greatest") and length == 1:
            return scope.use(f"folds.single_{name}", low, high, terms)
        if name in ("sum", "prod") and length is not None and length <= 0:
            return scope.use(
                analysis.reversed_sum if name == "sum" else "folds.empty_prod", low, high, terms
            )
        if name == "sum" and isinstance(terms, Lam) and terms.variable not in terms.body.free:
            return scope.use("sums.constant", low, high, terms.body)
        is_short = length is not None and 0 < length <= MAX_WRITTEN
        if not (is_short or self._is_above(_family(term), high, 0)):
            return self._by_its_terms(term) if name == "sum" else None
        rule = analysis.longer_sum if name == "sum" else f"folds.longer_{name}"
        return self._shorter(term, high, lambda less: scope.use(rule, low, less, terms))

    def _by_its_terms(self, total: Term) -> Theorem | None:
        lowest = self._lowest.get(_family(total), total)
        if lowest.args[2] is not total.args[2]:
            pairs = zip(_exponents(total).items(), _exponents(lowest).values(), strict=False)
            factors = {power.args[0]: int(offset - least) for (power, offset), least in pairs}

            def close(inner: Scope, goal: Term) -> Theorem | None:
                return inner.by_rewriting(goal, Unfolding(inner, [goal], None), inner.arithmetic)

            factor = product(Fraction(1), factors)
            return summands.scaled(self.scope, total, factor, lowest.args[2], close)
        is_table = any(count_of(part) > 1 for part in total.free)
        if not is_table or total in self._unchanged:
            return None
        self._unchanged.add(total)

        def defined(inner: Scope, term: Term) -> Theorem | None:
            is_element = term.sort in (REAL, VEC) and count_of(spine(term)[0]) > 1
            is_due = is_element and (self._is_late(term) or _is_first(term))
            return definition(inner, term) if is_due else None

        return summands.of_a_table(self.scope, total, defined)

    def _shorter(
        self, term: Term, end: Term, rule: Callable[[Term], Theorem | None]
    ) -> Theorem | None:
        found = self.scope.is_index(end) and rule(normal(tidy(end - 1)))
        found = found and self.scope.tidied(found)
        return found if found and found.conclusion.args[0] is term else None


def _is_first(entry: Term) -> bool:
    return any(isinstance(index, Num) for index in spine(entry)[1])


def _is_reflexive(test: Term) -> bool:
    test = test.args[0] if is_op(test, "not") else test
    return is_op(test, "eq") and test.args[0] is test.args[1]


def _family(term: Term) -> tuple[object, ...]:
    """What the sums, or the powers, that differ only in their length have in common."""
    rest = term.args[2:]
    if bare := {power: power.args[0] ** split(power.args[1])[0] for power in _exponents(term)}:
        rest = (replaced(normal(apply(rest[0], _INDEX)), bare),)
    return term.name, *(part.digest for part in (term.args[0], *rest))


def _exponents(total: Term) -> dict[Term, Fraction]:
    """The powers such as q^(k − 1 − j) in the terms of a sum over j, with their offsets."""
    if not is_op(total, "sum"):
        return {}
    powers = (p for p in subterms(normal(apply(total.args[2], _INDEX))) if is_op(p, "pow"))
    own = (p for p in powers if _INDEX not in p.args[0].free and {_INDEX} < p.args[1].free)
    return {power: split(power.args[1])[1] for power in own if is_closed(power)}


def definition(scope: Scope, term: Term) -> Theorem | None:
    """`term == …` for an element that a `let` gives."""
    head = spine(term)[0]

    def defined(rule: Rule) -> Term | None:
        is_own = rule.is_definition and spine(rule.conclusion.args[0])[0] is head
        return rule.conclusion.args[0] if is_own else None

    return next((t for t in scope.instances(defined, term) if t.conclusion.args[0] is term), None)
