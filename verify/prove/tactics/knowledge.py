"""What is known at one point of a derivation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify.kernel.facts import logic
from verify.kernel.theorem import Theorem, assume, discharge, generalise
from verify.logic.substitution import fresh
from verify.logic.symbols import Argument
from verify.logic.terms import Lam, Term, Var, conjuncts, is_op
from verify.prove.rules import by_logic, chosen, instance
from verify.prove.tactics.general import General


class Knowledge:
    """`facts` holds every known formula, and `general` those that have instances."""

    def __init__(self, theorems: Iterable[Theorem] = (), parent: Knowledge | None = None) -> None:
        self.facts: dict[Term, Theorem] = dict(parent.facts) if parent else {}
        self.general: list[General] = list(parent.general) if parent else []
        self.hypotheses: frozenset[Term] = parent.hypotheses if parent else frozenset()
        # Side conditions are kept apart so that they do not crowd the arithmetic. All scopes
        # share them, and each takes those whose hypotheses it has.
        self.shown: dict[Term, Theorem] = parent.shown if parent else {}
        self.failed: set[Term] = set(parent.failed) if parent else set()
        self.instantiated: set[tuple[object, ...]] = set(parent.instantiated) if parent else set()
        self.variables: frozenset[Var] = parent.variables if parent else frozenset()
        for theorem in theorems:
            self.learn(theorem)

    def plus(self, *theorems: Theorem) -> Knowledge:
        return Knowledge(theorems, self)

    def lookup(self, formula: Term) -> Theorem | None:
        found = self.facts.get(formula) or self.shown.get(formula)
        return found if found and found.hypotheses <= self.hypotheses else None

    def fresh(self, name: str, goal: Term) -> Var:
        """A variable for the quantifier of `goal` about which nothing is known."""
        return fresh(name, goal.args[0].sort.parts[0], self.variables | goal.free)

    def under(self, quantified: Term) -> tuple[Var, Knowledge]:
        """A new variable for a formula's quantifier, and the scope that has it."""
        x, inner = self.fresh("x", quantified), self.plus()
        inner.variables |= {x}
        return x, inner

    def learn(
        self, theorem: Theorem, surplus: Sequence[Argument] = (), *, routine: bool = False
    ) -> list[Term]:
        """Add the parts of a theorem, and return them. A `routine` one reopens no failed goal."""
        self.hypotheses |= theorem.hypotheses
        parts = conjuncts(theorem.conclusion)
        self.variables = self.variables.union(*(t.free for t in (*theorem.hypotheses, *parts)))
        for part in tuple(parts):
            is_new = part not in self.facts
            if is_new:
                self.facts[part] = by_logic(part, theorem)
                self.failed = self.failed if routine else set()
            if (is_new and is_op(part, "forall", "implies")) or (surplus and is_op(part, "forall")):
                self.general.append(General.of(self.facts[part])(*surplus))
            elif is_op(part, "exists"):
                one = chosen(self.facts[part])
                parts += self.learn(one) if is_new else conjuncts(one.conclusion)
            elif is_new and is_op(part, "not") and is_op(part.args[0], "exists", "forall"):
                parts += self.learn(self._negation_inside(self.facts[part]))
        return parts

    def _negation_inside(self, denial: Theorem) -> Theorem:
        """From ¬∃x. p to ∀x. ¬p, and from ¬∀x. p to ∃x. ¬p."""
        denied = denial.conclusion.args[0]
        predicate, x = denied.args[0], self.fresh("x", denied)
        if denied.name == "exists":
            return generalise(
                x, by_logic(~predicate(x), denial, instance(logic.witness, predicate, x))
            )
        rule = instance(logic.witness, Lam(x, ~predicate(x)), x)
        none = assume(~rule.conclusion.args[1])
        always = generalise(x, by_logic(predicate(x), rule, none))
        return by_logic(rule.conclusion.args[1], denial, discharge(none.conclusion, always))
