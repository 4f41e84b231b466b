"""The tactic behind every step: take the goal apart, gather what bears on it, do the arithmetic."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TypeAlias

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.certificate import Cases, Clash
from verify.kernel.facts import logic
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.sorts import BOOL
from verify.logic.substitution import apply
from verify.logic.symbols import Symbol
from verify.logic.terms import Op, Term, is_op
from verify.logic.vocabulary.logic import TRUE, implies
from verify.prove.rules import by_logic, detach, instance, show_each
from verify.prove.tactics.general import Form, General, as_general
from verify.prove.tactics.knowledge import Knowledge
from verify.prove.tactics.matching import Binding, match
from verify.prove.tactics.pool import CONNECTIVES, RELATIONS, atoms, completions, is_atom
from verify.store import lemmas

# A symbol as a hint asks for its definition to be unfolded.
Hint: TypeAlias = General | Symbol
Triggers: TypeAlias = dict[str, list[tuple[General, Form, Term]]]

# Side conditions recurse on the shape of a term, so this bounds only runaway rules.
MAX_DEPTH = 24


class Stuck(Exception):
    """A goal that the tactic could not close, and what it noticed on the way."""

    def __init__(self, goal: Term, remarks: Sequence[tuple[str, Term]] = ()) -> None:
        super().__init__()
        self.goal, self.remarks = goal, remarks


@dataclass(frozen=True, eq=False)
class Decomposition(ABC):
    """Takes a goal apart by its logical shape.

    `thorough` goals get the full search. Side conditions get a quick one, and often fail.
    """

    deadline: Deadline
    hints: tuple[Hint, ...] = ()
    # Where no derivation gives hints, this may suggest some for each term of the goal.
    suggest: Callable[[Term, Knowledge], Iterable[General]] | None = None
    thorough: bool = True
    above: frozenset[Term] = frozenset()
    dead_ends: list[Term] = field(default_factory=list)

    def prove(self, goal: Term, known: Knowledge) -> Theorem:
        if (found := known.lookup(goal)) is not None:
            return found
        if goal is TRUE:
            return by_logic(goal)
        if self.deadline.passed:
            raise Stuck(goal, [("the time ran out at", goal)])
        match goal:
            case Op("and", parts):
                proved: list[Theorem] = []
                for part in parts:
                    proved.append(self.prove(part, known))
                    known = known.plus(proved[-1]) if self.thorough else known
                return by_logic(goal, *proved)
            case Op("implies", (premise, conclusion)):
                inner = known.plus(kernel.assume(premise))
                return kernel.discharge(premise, self.prove(conclusion, inner))
            case Op("forall", (predicate,)):
                x, inner = known.under(goal)
                return kernel.generalise(x, self.prove(normal(apply(predicate, x)), inner))
            case Op("eq", (a, b)) if a.sort == BOOL and a is not b:
                both = [self.prove(implies(p, q), known) for p, q in ((a, b), (b, a))]
                return kernel.certify(both, goal, Cases(a, Clash(), Clash()))
            case Op("eq", (f, g)) if f.sort.kind == "Fun" and f is not g:
                rule = instance(logic.extensionality, f, g)
                return kernel.modus_ponens(rule, self.prove(rule.conclusion.args[0], known))
            case Op() if goal.symbol in self.hints and goal.symbol.meaning is not None:
                definition = kernel.unfold(goal)
                return by_logic(goal, definition, self.prove(definition.conclusion.args[1], known))
        return self.close(goal, known)

    @abstractmethod
    def close(self, goal: Term, known: Knowledge) -> Theorem:
        """Prove a goal that has no parts to take apart."""

    def side_condition(self, goal: Term, known: Knowledge) -> Theorem | None:
        if (found := known.lookup(goal)) is not None:
            return found
        if goal in known.failed or goal in self.above or len(self.above) > MAX_DEPTH:
            return None
        quick = replace(self, hints=(), thorough=False, above=self.above | {goal})
        try:
            known.shown[goal] = quick.prove(goal, known)
        except Stuck:
            known.failed.add(goal)
            if not is_op(goal, *CONNECTIVES):
                self.dead_ends.append(goal)
        return known.lookup(goal)

    def guarded(
        self, general: General, form: Form, binding: Binding, known: Knowledge
    ) -> Theorem | None:
        """An instance without its guards, if all of them can be shown as side conditions."""
        shown = show_each(form.guards, lambda g: self.side_condition(binding.fill(g), known))
        if shown is None:
            return None
        result = general.instance(form, binding)
        while is_op(result.conclusion, "implies"):
            result = detach(result, *shown)
        return result

    def backwards(self, goal: Term, known: Knowledge) -> Theorem | None:
        """Prove a predicate from a statement that concludes it."""
        hinted = [hint for hint in self.hints if isinstance(hint, General)]
        local = _index((*hinted, *known.general), backwards=True)
        for general, form, conclusion in local[goal.name] + automatic(backwards=True)[goal.name]:
            if (binding := match(conclusion, goal, Binding())) is not None:
                for complete in completions(form, binding, known.facts):
                    if (theorem := self.guarded(general, form, complete, known)) is not None:
                        return by_logic(goal, theorem)
        return None


def automatic(*, backwards: bool) -> Triggers:
    return _automatic(lemmas.in_use(), backwards)


@cache
def _automatic(usable: lemmas.Lemmas, backwards: bool) -> Triggers:
    return _index([*map(as_general, usable.automatic)], backwards=backwards)


def _index(statements: Sequence[General], *, backwards: bool) -> Triggers:
    """Statements by the head of the predicate they conclude, or of the term that sets them off."""
    index: Triggers = defaultdict(list)
    for general in statements:
        for form in general.forms:
            triggers = [c for c in form.conclusions if is_atom(c)] if backwards else []
            if not backwards:
                relations = [c for c in form.conclusions if is_op(c, *RELATIONS)]
                triggers = [first for c in relations[:1] for first in atoms(c)[:1]]
            for trigger in triggers:
                index[trigger.name].append((general, form, trigger))
    return index
