"""The draws in a term, each with the kernel that conditions on all that comes before it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verify.kernel import theorem as kernel
from verify.kernel.algorithms import OUTCOMES
from verify.kernel.theorem import Theorem
from verify.logic.programs import spine
from verify.logic.sorts import REAL
from verify.logic.substitution import replaced
from verify.logic.terms import App, Lam, Op, Term, Var, is_op, subterms
from verify.prove.rules import for_all
from verify.prove.theorems.rules import Rule, match
from verify.prove.theorems.scope import Scope
from verify.prove.walks import has, is_closed


@dataclass(frozen=True, eq=False)
class Draw:
    """`value` is a function of the outcome. `facts` are its properties at the outcome `at`.

    Each has an expectation under `past(at)` on its left. That of an index is for any function.
    """

    value: Term
    at: Var
    facts: tuple[Theorem, ...]
    ends: tuple[Term, Term] | None = None

    @property
    def past(self) -> Term:
        first = self.facts[0].conclusion
        mean = next(part for part in subterms(first) if is_op(part, "E"))
        return mean.args[0].args[0]

    @property
    def is_coin(self) -> bool:
        """Its mean has two terms, where that of a uniform index is a sum."""
        return bool(self.ends) and not has(self.facts[0].conclusion, "sum")

    def family(self, scope: Scope, term: Term) -> Lam:
        """The term as a function of this index or coin."""
        j = scope.fresh("j", REAL, term)
        return Lam(j, replaced(term, {self.value(self.at): j}))

    def averaged(self, scope: Scope, term: Term) -> Theorem:
        """The mean of a term over this index or coin, given the past."""
        return scope.tidied(kernel.specialise(self.facts[0], self.family(scope, term)))

    @property
    def mean(self) -> Theorem | None:
        return next((t for t in self.facts if is_op(t.conclusion, "eq")), None)

    @property
    def bounds(self) -> Iterator[tuple[Theorem, Term | None]]:
        """Each bound on a mean square, with the centre that it is about, if that is not 0."""
        for fact in self.facts:
            if is_op(fact.conclusion, "le"):
                spread = fact.conclusion.args[0].args[1].args[1].args[0].args[0]
                yield fact, spread.args[1] if is_op(spread, "sub") else None


def is_draw(scope: Scope, term: Term) -> bool:
    """Whether the term is a draw at some outcome."""
    program, head = scope.shared.program, spine(term)[0]
    at_outcome = isinstance(term, App) and term.argument.sort == OUTCOMES
    lines = program.draws if program and at_outcome else ()
    return any(spine(line.target)[0].name == head.name for line in lines)


def draws_in(scope: Scope, at: Var, *terms: Term) -> Iterator[Draw]:
    for part in subterms(*terms):
        is_own = is_draw(scope, part) and part.args[1] is at and is_closed(part)
        if is_own and (found := draw_of(scope, part.args[0], at)):
            yield found


def draw_of(scope: Scope, value: Term, at: Var) -> Draw | None:
    facts, ends = [], list[Term]()
    for rule in scope.rules:
        if rule.is_lemma or (binding := _own(rule, value)) is None:
            continue
        binding |= rule.at_outcome(at)
        sides = rule.conclusion.args
        is_property = _is_conditional(sides[0])
        is_end = is_op(rule.conclusion, "le") and any(spine(a)[0] is spine(value)[0] for a in sides)
        is_wanted = is_property or (is_end and len(ends) < 2)
        if is_wanted and (theorem := rule.at(binding, scope.side)):
            theorem = scope.tidied(theorem)
            if is_property:
                facts.append(for_all(theorem, *(h for h in rule.holes if h.sort.kind == "Fun")))
            else:
                ends += [side for side in theorem.conclusion.args if side is not value(at)]
    both = (ends[0], ends[1]) if value.sort.parts[1] == REAL and len(ends) == 2 else None
    return Draw(value, at, tuple(facts), both) if facts else None


def _is_conditional(term: Term) -> bool:
    return is_op(term, "E") and isinstance(term.args[0], App)


def _own(rule: Rule, value: Term) -> dict[Var, Term] | None:
    """The step, if the rule's left side is about this draw and nothing else that is drawn."""
    head = spine(value)[0]
    for side in rule.conclusion.args if is_op(rule.conclusion, "le", "eq") else ():
        subject = side.args[1] if _is_conditional(side) else side
        match subject:
            case (
                Lam(_, Op("pow", (Op("norm", (Op("sub", (drawn, _)),)), _)))
                | Lam(_, Op("pow", (Op("norm", (drawn,)), _)))
                | Lam(_, App(Var(), drawn))
            ) if isinstance(drawn, App):
                subject = drawn.function
            case App(function, outcome) if outcome.sort == OUTCOMES:
                subject = function
        if spine(subject)[0] is head:
            return match(subject, value, rule.holes, {})
    return None
