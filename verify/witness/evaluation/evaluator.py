"""Evaluate terms at a witness."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from verify.kernel.definedness import holds
from verify.kernel.errors import Undecided, require
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.substitution import replaced
from verify.logic.terms import Op, Term, conjuncts, is_op, subterms
from verify.logic.vocabulary.functions import CHOICES
from verify.logic.vocabulary.logic import FALSE, TRUE
from verify.witness.evaluation import classes, operations
from verify.witness.evaluation.loading import Loader, check_sorts
from verify.witness.evaluation.scopes import Effort, Scope, World, within_limits
from verify.witness.evaluation.truth import attempt
from verify.witness.evaluation.values import Value, Witness

EFFORT = 2_000_000  # steps; some tens of seconds


class Evaluator:
    """Terms that use a variable without a value are undecided, so a witness may be partial.

    `lenient` admits enclosures as values; no verdict rests on it. Once `effort` steps are spent,
    every new term is undecided.
    """

    def __init__(self, witness: Witness, *, lenient: bool = False, effort: int = EFFORT) -> None:
        require(type(witness) is Witness, "this is not a witness")
        check_sorts(witness.dimension, witness.spaces)
        self.witness, self.lenient = witness, lenient
        self.effort = Effort(effort)
        world = World(witness.dimension, witness.spaces, self._compute, self.effort)
        self._loader = Loader(world, lenient=lenient)
        self._assigned = self._loader.variables(witness.values)
        self._root = Scope(world, dict(self._assigned))
        self._known: dict[Term, Term] = {}
        self._names: Mapping[Term, Term] = {}

    def assign(self, term: Term, value: Value) -> None:
        """Give a value to one more variable, or to a minimiser or subgradient as written."""
        self.set(term, self._loader.load(value, term.sort))

    def set(self, term: Term, value: Value) -> None:
        """As `assign`, for a value that this evaluator returned, or an `Undecided` for none."""
        self._assigned[term] = value
        if self._root.memo.get(term, value) is not value:
            self._forget()
        self._root.memo[term] = value

    def given(self, term: Term) -> Value | None:
        return self._assigned.get(term)

    def value(self, term: Term) -> Value:
        """Raises `Undecided` where it is not known, as it never is outside a symbol's domain."""
        with within_limits():
            return self._root.value(term)

    def truth(self, formula: Term) -> bool | None:
        """In the total logic, where no formula is undefined."""
        answer: bool | None = attempt(self.value, formula)
        return answer

    def holds(self, formula: Term) -> bool | None:
        """Whether the formula is defined and true."""
        return self.truth(holds(formula))

    def learn(self, theorems: Iterable[Theorem], names: Mapping[Term, Term]) -> None:
        """Take in, in order, the conclusions of those theorems whose hypotheses are true here.

        `names` gives the variables that the theorems have in place of the choices.
        """
        self._names = names
        for theorem in theorems:
            require(type(theorem) is Theorem, "only a theorem can be relied on")
            parts = subterms(theorem.conclusion, *theorem.hypotheses)
            require(
                not any(is_op(part, *CHOICES) for part in parts), "a theorem has a choice in it"
            )
            if all(self.truth(hypothesis) for hypothesis in theorem.hypotheses):
                self._accept(theorem.conclusion)

    def _accept(self, formula: Term) -> None:
        for part in conjuncts(formula):
            self._known[part] = TRUE
            match part:
                case Op("not", (denied,)):
                    self._known[denied] = FALSE
                case Op("implies", (premise, conclusion)) if self.truth(premise):
                    self._accept(conclusion)
                case Op("eq", (left, right)):
                    for unknown, known in ((left, right), (right, left)):
                        if attempt(self.value, unknown) is None and (
                            attempt(self.value, known) is not None
                        ):
                            self._known.setdefault(unknown, known)
            self._forget()

    def _forget(self) -> None:
        self._root.memo.clear()
        self._root.memo.update(self._assigned)

    def _compute(self, scope: Scope, term: Term) -> Value:
        if scope is not self._root:
            return operations.compute(scope, term)
        try:
            if term.name in CHOICES and isinstance(term, Op):
                function, *point = map(scope.value, term.args)
                shape = classes.shape(function)
                if term.name == "argmin_on":
                    return classes.minimiser_on(function, *point)
                return shape.subgradient(*point) if point else shape.minimiser
            return operations.compute(scope, term)
        except Undecided:
            known = self._known.get(normal(replaced(term, self._names))) if self._known else None
            if known is None:
                raise
            return scope.value(known)
