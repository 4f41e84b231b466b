"""A quantified fact as rules, each with holes, guards and one conclusion."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from verify.kernel import theorem as kernel
from verify.kernel.algorithms import DEFINED, OUTCOME, OUTCOMES
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import affine, constant, tidy
from verify.logic.programs import spine
from verify.logic.sorts import REAL
from verify.logic.substitution import apply, substitute
from verify.logic.terms import Term, Var, conjuncts, is_op
from verify.prove.rules import by_logic, detach, show_each
from verify.prove.theorems.elements import elements_in
from verify.prove.walks import is_closed

Binding = dict[Var, Term]


@dataclass(frozen=True, eq=False)
class Rule:
    """`path` leads from the theorem to the conclusion: a hole, a part of an `and`, or a guard."""

    theorem: Theorem
    path: tuple[Var | int | None, ...]
    guards: tuple[Term, ...]
    conclusion: Term
    is_definition: bool = False
    is_lemma: bool = False

    @cached_property
    def holes(self) -> tuple[Var, ...]:
        return tuple(step for step in self.path if isinstance(step, Var))

    @cached_property
    def patterns(self) -> list[Term]:
        return [e for e in elements_in(self.conclusion) if not e.free.isdisjoint(self.holes)]

    @property
    def is_idle(self) -> bool:
        """Whether it only says that a range holds each step, or that some term is defined."""
        formula = self.conclusion
        if formula.free.isdisjoint(self.holes):
            return bool(self.holes) and (self.is_lemma or any(v.sort != REAL for v in formula.free))
        whole = {guard.args[0] for guard in self.guards if is_op(guard, "integer")}
        if not all(
            v.sort == REAL and (v in whole or v not in set(self.holes)) for v in formula.free
        ):
            return False
        return formula.name != "le" or not any(
            part.args for part in affine(formula.args[1] - formula.args[0])
        )

    @property
    def indices(self) -> list[Var]:
        return [hole for hole in self.holes if hole.sort == REAL]

    def at_outcome(self, outcome: Term) -> Binding:
        return {hole: outcome for hole in self.holes if hole.sort == OUTCOMES}

    def at_step(self, k: Var) -> Term:
        """What a rule with one index says."""
        return normal(substitute(self.conclusion, self.at_outcome(OUTCOME) | {self.indices[0]: k}))

    def at(
        self, binding: Mapping[Var, Term], show: Callable[[Term], Theorem | None]
    ) -> Theorem | None:
        """The conclusion, if `show` gets each guard."""
        values = {hole: binding.get(hole, hole) for hole in self.holes}
        guards = sorted(self.guards, key=lambda guard: guard.depth)
        if (shown := show_each((normal(substitute(g, values)) for g in guards), show)) is None:
            return None
        theorem = self.theorem
        for step in self.path:
            if isinstance(step, Var):
                theorem = kernel.specialise(theorem, values[step])
            elif step is None and is_op(theorem.conclusion, "or"):
                theorem = by_logic(theorem.conclusion.args[-1], theorem, *shown)
            elif step is None:
                theorem = detach(theorem, *shown)
            else:
                theorem = by_logic(conjuncts(theorem.conclusion)[step], theorem)
        return theorem


def rules_of(theorem: Theorem, *, is_lemma: bool = False) -> Iterator[Rule]:
    def walk(
        formula: Term, path: tuple[Var | int | None, ...], guards: tuple[Term, ...], defines: bool
    ) -> Iterator[Rule]:
        if is_op(formula, "forall"):
            hole = Var(f"?{len(path)}", formula.args[0].sort.parts[0])
            yield from walk(normal(apply(formula.args[0], hole)), (*path, hole), guards, False)
        elif is_op(formula, "implies"):
            premises = (*guards, *conjuncts(formula.args[0]))
            yield from walk(formula.args[1], (*path, None), premises, False)
        elif is_op(formula, "or") and path and all(is_op(p, "not") for p in formula.args[:-1]):
            premises = (*guards, *(c for p in formula.args[:-1] for c in conjuncts(p.args[0])))
            yield from walk(formula.args[-1], (*path, None), premises, False)
        elif is_op(formula, "and", "true"):
            parts = conjuncts(formula)
            for k, part in enumerate(parts):
                is_value = (
                    len(parts) == 2 and k == 1 and is_op(part, "eq") and _flags(parts[0], part)
                )
                yield from walk(part, (*path, k), guards, is_value)
        else:
            yield Rule(theorem, path, guards, formula, defines and not is_lemma, is_lemma)

    return walk(theorem.conclusion, (), (), False)


def _flags(flag: Term, equation: Term) -> bool:
    (own, at), (head, indices) = spine(flag), spine(equation.args[0])
    return own.name == head.name + DEFINED and [*map(id, at)] == [*map(id, indices)]


def match(pattern: Term, term: Term, holes: tuple[Var, ...], binding: Binding) -> Binding | None:
    """An index such as `?k + 1` matches any index, and `?k` is solved for."""
    pending = [(pattern, term)]
    while pending:
        pattern, term = pending.pop()
        if pattern.sort != term.sort:
            return None
        if (found := _outright(pattern, term, holes, binding)) is not None:
            binding = found
        elif (type(pattern), pattern.name) != (type(term), term.name) or not pattern.args:
            return None
        elif len(pattern.args) == len(term.args):
            pending += reversed([*zip(pattern.args, term.args, strict=True)])
        else:
            return None
    return binding


def _outright(pattern: Term, term: Term, holes: tuple[Var, ...], known: Binding) -> Binding | None:
    """A match that needs no look at the parts."""
    match [hole for hole in holes if hole in pattern.free and hole not in known]:
        case []:
            filled = normal(substitute(pattern, known))
            if filled is term or (term.sort == REAL and constant(filled - term) == 0):
                return known
        case [hole] if pattern is hole and is_closed(term):
            return known | {hole: term}
        case [hole] if is_op(pattern, "add", "sub") and hole.sort == term.sort == REAL:
            rest = tidy(substitute(pattern, known) - hole)
            if affine(pattern).get(hole) == 1 and hole not in rest.free and is_closed(term):
                return known | {hole: normal(tidy(term - rest))}
    return None
