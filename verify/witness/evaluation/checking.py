"""What a witness does to a claim."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from verify.kernel.definedness import defined, holds, possible
from verify.kernel.errors import Imprecise, Tie, Undecided, require
from verify.kernel.intervals import PRECISIONS, at_precision
from verify.kernel.numbers import is_exact
from verify.kernel.obligation import choices
from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.terms import Term, Var, conjuncts, is_op
from verify.logic.vocabulary.functions import convex, property_of
from verify.logic.vocabulary.logic import all_of
from verify.witness.evaluation.evaluator import EFFORT, Evaluator
from verify.witness.evaluation.points import coordinates
from verify.witness.evaluation.truth import attempt
from verify.witness.evaluation.values import Value, Witness
from verify.witness.unrolling import at_sizes_of

Status = Literal["holds", "fails", "undefined", "tie", "unmet", "undecided"]

RELATIONS = ("le", "lt", "ge", "gt", "eq", "ne")


@dataclass(frozen=True, eq=False)
class Finding:
    """`met` says that every assumption holds.

    `formula` is what the status is about: an assumption, the first false link of the conclusion or
    a condition of its definedness. `sides` are the values on both sides of it, if it is a relation.
    `witness` includes the minimisers and subgradients that the kernel filled in.
    """

    status: Status
    witness: Witness
    met: bool = True
    formula: Term | None = None
    sides: tuple[Value, Value] | None = None
    doubt: Undecided | None = None

    @property
    def reason(self) -> str:
        return str(self.doubt or _REASONS[self.status])


_REASONS = {
    "holds": "the conclusion holds",
    "fails": "the conclusion is false",
    "undefined": "the conclusion is undefined",
    "unmet": "an assumption does not hold",
}


def check(
    claim: Claim,
    witness: Witness,
    *,
    theorems: Sequence[Theorem] = (),
    lenient: bool = False,
    assumptions_only: bool = False,
    effort: int = EFFORT,
) -> Finding:
    """Raises `KernelError` if the witness is malformed, or is not for these variables.

    `lenient` is for tests, and proves nothing: it admits enclosures as values, counts an assumption
    that ties as met, and does not raise the precision.
    """
    require(type(claim) is Claim and type(witness) is Witness, "a claim and a witness are needed")
    claim = at_sizes_of(claim, witness.values)
    declared = set(claim.variables)
    missing = sorted(variable.name for variable in declared - witness.values.keys())
    require(not missing, f"the witness has no value for {', '.join(missing)}")
    stray = witness.values.keys() - declared - set(choices(claim).values())
    require(not stray, "the witness has a value for a variable that the claim does not have")
    for bits in PRECISIONS[:1] if lenient else PRECISIONS:
        try:
            with at_precision(bits):
                evaluator = Evaluator(witness, lenient=lenient, effort=effort)
                finding = examine(claim, evaluator, theorems, assumptions_only=assumptions_only)
        except Undecided as doubt:  # a value is given by a formula that cannot be evaluated
            finding = Finding("undecided", witness, met=False, doubt=doubt)
        if not isinstance(finding.doubt, Imprecise):
            break
    return finding


def examine(
    claim: Claim,
    evaluator: Evaluator,
    theorems: Sequence[Theorem] = (),
    *,
    assumptions_only: bool = False,
) -> Finding:
    """As `check`, at one precision, on an evaluator that several claims may share."""
    conditions, filled = _settle_choices(claim, evaluator)
    witness = evaluator.witness
    if filled:
        witness = replace(witness, values={**witness.values, **filled})
    if theorems:
        evaluator.learn(theorems, dict(choices(claim).items()))

    undecided = None
    for assumption, formula in (*((a, holds(a)) for a in claim.assumptions), *conditions):
        try:
            if not evaluator.value(formula):
                return Finding("unmet", witness, False, assumption)
        except Undecided as doubt:
            if not (evaluator.lenient and isinstance(doubt, Tie)):
                undecided = undecided or Finding(
                    "undecided", witness, False, assumption, None, doubt
                )
    if undecided or assumptions_only:
        return undecided or Finding("holds", witness)
    return _conclude(claim.conclusion, evaluator, witness)


def _settle_choices(
    claim: Claim, evaluator: Evaluator
) -> tuple[list[tuple[Term, Term]], dict[Var, Value]]:
    """Give each choice its value. Returns what is left to check of them, and the values found."""
    conditions, filled = [], {}
    for term, variable in choices(claim).items():
        given = evaluator.given(term)
        if given is None and variable in evaluator.witness.values:
            given = evaluator.given(variable)
        pointless = term.name == "subgrad" and attempt(evaluator.value, term.args[1]) is None
        if pointless or isinstance(given, Undecided):
            given = None
        if given is not None:
            condition = property_of(term.name, term.args, term)
            evaluator.set(term, given)
        elif (given := attempt(evaluator.value, term)) is not None:
            if all(map(is_exact, coordinates(given))):
                filled[variable] = given
            evaluator.set(variable, given)
            continue  # the evaluator only offers what it has shown to be one
        else:
            # A convex function has a subgradient everywhere, though its value stays unknown.
            evaluator.set(variable, Undecided(f"{variable.name} has no value"))
            evaluator.set(term, Undecided(f"{variable.name} has no value"))
            fits = property_of(term.name, term.args, term)
            condition = convex(term.args[0]) if term.name == "subgrad" else fits
        conditions.append((condition, condition))
    return conditions, filled


def _conclude(conclusion: Term, evaluator: Evaluator, witness: Witness) -> Finding:
    try:
        if evaluator.value(holds(conclusion)):
            return Finding("holds", witness)
        if (link := _false_link(conclusion, evaluator)) is not None:
            return Finding("fails", witness, True, link, sides(link, evaluator))
        # Where one link is undefined, it does not matter whether another is false.
        undefined = [link for link in conjuncts(conclusion) if _is_undefined(link, evaluator)]
        if not undefined:
            evaluator.value(possible(conclusion))
    except Undecided as doubt:
        link = _first(conclusion, lambda part: evaluator.holds(part) is None)
        tied = isinstance(doubt, Tie) and evaluator.truth(all_of(*defined(link)))
        return Finding("tie" if tied else "undecided", witness, True, link, None, doubt)
    condition = _unmet_condition(next(iter(undefined), conclusion), evaluator)
    return Finding("undefined", witness, True, condition, sides(condition, evaluator))


def _first(formula: Term, is_wanted: Callable[[Term], bool]) -> Term:
    """The first such link of a chain or conjunction, behind any premise."""
    for link in filter(is_wanted, conjuncts(formula)):
        return _first(link.args[1], is_wanted) if is_op(link, "implies") else link
    return formula


def _false_link(formula: Term, evaluator: Evaluator) -> Term | None:
    """The first link that is defined and false. An ∃ is, if no point makes its body true."""
    for link in conjuncts(formula):
        if is_op(link, "implies") and evaluator.holds(link.args[0]):
            if (inner := _false_link(link.args[1], evaluator)) is not None:
                return inner
        elif evaluator.truth(holds(link) if is_op(link, "exists") else possible(link)) is False:
            return link
    return None


def _is_undefined(formula: Term, evaluator: Evaluator) -> bool:
    return evaluator.holds(formula) is False and bool(evaluator.truth(possible(formula)))


def _unmet_condition(formula: Term, evaluator: Evaluator) -> Term:
    """Why a formula that is neither true nor false is undefined."""
    for part in formula.args if is_op(formula, "and", "or", "not", "implies") else ():
        if _is_undefined(part, evaluator):
            return _unmet_condition(part, evaluator)
    conditions = defined(formula)
    return next((c for c in conditions if evaluator.truth(c) is False), all_of(*conditions))


def sides(relation: Term, evaluator: Evaluator) -> tuple[Value, Value] | None:
    if is_op(relation, *RELATIONS):
        with suppress(Undecided):
            return evaluator.value(relation.args[0]), evaluator.value(relation.args[1])
    return None
