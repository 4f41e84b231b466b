"""A claim as systems of constraints on numbers, vectors, functions and convex sets.

A solution of such a system is only a candidate. What is left out here, the kernel still checks.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from verify.kernel.definedness import defined
from verify.kernel.obligation import choices
from verify.logic.claims import Claim
from verify.logic.classes import CLASSES
from verify.logic.sorts import BOOL, REAL, VEC, Fun
from verify.logic.substitution import replaced
from verify.logic.terms import Op, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.arithmetic import dot
from verify.logic.vocabulary.functions import argmin, subgrad
from verify.logic.vocabulary.logic import TRUE, all_of
from verify.models.classes import Demands
from verify.refute.expansion import Expansion
from verify.refute.formulas import Unsupported, factors, is_zero, polarised
from verify.witness.evaluation.values import Value, Witness

FUNCTION, SET = Fun(VEC, REAL), Fun(VEC, BOOL)


@dataclass(frozen=True, eq=False)
class Problem:
    """Find values for the `unknowns`, `functions` and `sets` at which all constraints are true.

    The `target` is one more constraint, the one that is expected to be hard to meet. `witness`
    takes a value for each of those and for the terms in `reported`, and the dimension.
    """

    unknowns: tuple[Var, ...]
    functions: Mapping[Var, Demands]
    sets: tuple[Var, ...]
    constraints: tuple[Term, ...]
    target: Term | None
    reported: tuple[Term, ...]
    witness: Callable[[Mapping[Term, Value], int], Witness]
    levels: frozenset[Var] = frozenset()  # the unknowns that stand for values of functions

    @property
    def formulas(self) -> tuple[Term, ...]:
        return self.constraints if self.target is None else (*self.constraints, self.target)

    @cached_property
    def integers(self) -> frozenset[Term]:
        return frozenset(c.args[0] for c in self.constraints if is_op(c, "integer"))

    @property
    def has_vectors(self) -> bool:
        return bool(self.functions or self.sets) or any(v.sort == VEC for v in self.unknowns)

    def given(self, *formulas: Term) -> Problem:
        parts = [part for formula in formulas for part in conjuncts(formula)]
        return replace(self, constraints=tuple(dict.fromkeys([*self.constraints, *parts])))


@dataclass(frozen=True, eq=False)
class Cases:
    """Problems of which one has to be solved. `edges` are special cases of the other two kinds."""

    likely: tuple[Problem, ...]
    others: tuple[Problem, ...] = ()
    edges: tuple[Problem, ...] = ()


class Reading:
    """The problems of one claim, with `atoms` points in each distribution."""

    def __init__(self, claim: Claim, atoms: int) -> None:
        self._claim = claim
        self._expansion = Expansion(claim.variables, atoms)
        self._choices = choices(claim)
        self.instance = self._assumptions()

    def failures(self) -> Cases:
        """A link of the conclusion is false, or else a condition of its definedness."""
        conclusion = self._expansion.expand(self._claim.conclusion)
        false, undefined, edges = [], [], []
        for link in conjuncts(polarised(conclusion)):
            broken = polarised(link, False)
            base = self.instance.given(*_domain_of_each_side(link))
            false.append(replace(base, target=broken))
            ties = (Op("eq", *atom.args) for atom in conjuncts(broken) if is_op(atom, "le"))
            edges += [base.given(tie, broken) for tie in ties]
        assumed = set(self.instance.constraints)
        for condition in dict.fromkeys(c for link in conjuncts(conclusion) for c in _domain(link)):
            if condition not in assumed:
                outside = polarised(condition, False)
                undefined.append(replace(self.instance.given(*_domain(condition)), target=outside))
                if is_op(condition, "ne", "lt"):
                    value = condition.args[0 if condition.name == "ne" else 1]
                    edges += [self.instance.given(is_zero(part)) for part in factors(value)]
        return Cases(tuple(false), tuple(undefined), tuple(edges))

    def _assumptions(self) -> Problem:
        variables = self._expansion.variables
        if any(v.sort not in (REAL, VEC, FUNCTION, SET) for v in variables):
            raise Unsupported("a variable of another sort")
        minimised = {term.args[0] for term in self._choices if term.name == "argmin"}
        classes = {
            f: Demands(has_minimiser=f in minimised) for f in variables if f.sort == FUNCTION
        }
        constraints = list(self._expansion.conditions)
        for part in (part for whole in self._claim.assumptions for part in conjuncts(whole)):
            with suppress(Unsupported):
                if isinstance(f := part.args[0] if part.args else None, Var) and f in classes:
                    classes[f], formulas = self._about_function(part, classes[f])
                elif is_op(part, "diameter"):
                    formulas = self._within(*part.args)
                else:
                    formulas = [self._expansion.expand(part)]
                for formula in formulas:
                    constraints.append(_true(polarised(formula)))
        for assumed in classes.values():
            constraints += assumed.conditions()
        unknowns = tuple(v for v in variables if v.sort in (REAL, VEC))
        sets = tuple(v for v in variables if v.sort == SET)
        reported = tuple(self._expansion.expand(term) for term in self._choices)
        return Problem(unknowns, classes, sets, (), None, reported, self._witness).given(
            *constraints
        )

    def _within(self, region: Term, diameter: Term) -> Iterator[Term]:
        """At the points that the claim projects on the set, which become the corners of a hull."""
        expand, formulas = self._expansion.expand, list[Term]()
        for whole in (*self._claim.assumptions, self._claim.conclusion):
            for part in conjuncts(whole):
                with suppress(Unsupported):
                    formulas.append(expand(part))
        points = [t for t in subterms(*formulas) if is_op(t, "project") and t.args[0] is region]
        yield expand(diameter) >= 0
        yield from (dot(p - q, p - q) <= expand(diameter) ** 2 for p, q in combinations(points, 2))

    def _about_function(self, formula: Term, known: Demands) -> tuple[Demands, Iterable[Term]]:
        f, args = formula.args[0], [self._expansion.expand(arg) for arg in formula.args[1:]]
        match formula.name:
            case name if name in CLASSES:
                memberships = (*known.memberships, Op(name, f, *args))
                return replace(known, memberships=memberships), [c >= 0 for c in args]
            case "minimises":
                return replace(known, has_minimiser=True), [args[0] == argmin(f)]
            case "is_subgradient":
                return known, [args[1] == subgrad(f, args[0])]
        raise Unsupported(formula.name)

    def _witness(self, values: Mapping[Term, Value], dimension: int) -> Witness:
        found = {v: self._expansion.value(v, values) for v in self._claim.variables}
        for term, variable in zip(self.instance.reported, self._choices.values(), strict=True):
            if term in values:
                found[variable] = values[term]
        return Witness(found, dimension)


def _domain(term: Term) -> list[Term]:
    """The arithmetic conditions under which a term is defined."""
    return [
        _arithmetic(condition)
        for condition in defined(term)
        if not is_op(condition, *CLASSES, "convex_set")
    ]


def _domain_of_each_side(formula: Term) -> list[Term]:
    if is_op(formula, "and", "or"):
        return [condition for side in formula.args for condition in _domain_of_each_side(side)]
    return _domain(formula)


def _true(formula: Term) -> Term:
    """That a polarised formula is defined and true."""
    if is_op(formula, "and", "or"):
        return Op(formula.name, *map(_true, formula.args))
    return all_of(*_domain(formula), formula)


def _arithmetic(condition: Term) -> Term:
    """It is remembered, since each condition of a long run asks about all those before it."""
    if "arithmetic" not in condition.memo:
        classes = {p: TRUE for p in subterms(condition) if is_op(p, *CLASSES, "convex_set")}
        condition.memo["arithmetic"] = polarised(replaced(condition, classes))
    found: Term = condition.memo["arithmetic"]
    return found
