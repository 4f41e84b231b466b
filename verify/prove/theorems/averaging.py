"""Inequalities between means: prove one for a single outcome or index, and average its proof.

The semidefinite search gets the goal at one outcome. Besides what holds there, it may use what
holds only on average, such as ⟨g − ∇f(x), x⟩ = 0. Its certificate adds up hypotheses and squares
with weights that do not depend on the outcome, so the mean of each summand gives the same identity.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.certificate import (
    Along,
    Cases,
    Certificate,
    Contradiction,
    Given,
    Product,
    Quotient,
    Rewrite,
    Signed,
    Square,
    Sum,
    Value,
)
from verify.kernel.errors import KernelError, require
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply
from verify.logic.terms import Lam, Num, Op, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import between, dot, norm
from verify.logic.vocabulary.logic import any_of
from verify.logic.vocabulary.probability import E, integrable
from verify.prove import handover
from verify.prove.case import Case
from verify.prove.rules import by_logic, for_all, parts_in
from verify.prove.theorems.algebra import linear, total
from verify.prove.theorems.draws import is_draw
from verify.prove.theorems.scope import Scope

# What is known on average: a relation at one outcome, and how to get the fact about means.
OnAverage: TypeAlias = dict[Term, Callable[[], Theorem | None]]


def needed(theorem: Theorem | None) -> Theorem:
    if theorem is None:
        raise KernelError("a step of the averaging is not shown")
    return theorem


@dataclass(frozen=True, eq=False)
class Mean:
    """Under a law, or over the two ends of a range. `inner` is `outer` at the one point `at`."""

    outer: Scope
    inner: Scope
    at: Var
    over: tuple[Term, ...]

    @staticmethod
    def of(scope: Scope, over: tuple[Term, ...], goal: Term) -> Mean:
        if len(over) == 1:
            return Mean(scope, *scope.fixing("ω", over[0].sort.parts[0], goal), over)
        return Mean(scope, *scope.at_an_index(*over, goal)[:2], over)

    @property
    def is_law(self) -> bool:
        return len(self.over) == 1

    @property
    def count(self) -> Term:
        return self.over[1] - self.over[0] + 1

    def is_own(self, term: Term) -> bool:
        """Whether the term is an expectation under this law, or a sum over this range."""
        is_alike = is_op(term, "E" if self.is_law else "sum")
        return is_alike and all(a is b for a, b in zip(term.args, self.over, strict=False))

    def within(self, *terms: Term) -> list[Term]:
        """Those that are numbers, and outside all binders."""
        parts = subterms(*terms, under_binders=False)
        return [part for part in parts if part.sort == REAL and self.is_own(part)]

    def body(self, term: Term) -> Term:
        """Of such a term, at the one point."""
        return normal(apply(term.args[-1], self.at))

    def varies(self, term: Term) -> bool:
        return self.at in term.free

    def term(self, body: Term) -> Term:
        if self.is_law:
            return normal(E(*self.over, Lam(self.at, body)))
        return normal(summation(*self.over, Lam(self.at, body)) / self.count)

    def always(self, theorem: Theorem) -> Theorem:
        return for_all(theorem, self.at, *([] if self.is_law else [between(self.at, *self.over)]))

    def anywhere(self, theorem: Theorem) -> Theorem:
        """What is not about the index, though it was shown at one, holds since there is a first."""
        if not any(map(self.varies, theorem.hypotheses)):
            return theorem
        first = kernel.specialise(self.always(theorem), self.over[0])
        return kernel.modus_ponens(first, needed(self.outer.side(first.conclusion.args[0])))

    def _use(self, name: str, *values: Term, given: Sequence[Theorem] = ()) -> Theorem:
        rule = f"means.{'law' if self.is_law else 'range'}_{name}"
        return needed(self.outer.use(rule, *self.over, *values, given=given))

    def _expanded(self, body: Term) -> tuple[Term, Term, Theorem]:
        """The body multiplied out, its mean in those of the products, and the proof of that."""
        form = linear(normal(body), self.varies, expand=True)
        rest = mean = form.pop(ONE, Num(0))
        theorem = self._use("constant", rest)
        for part, weight in form.items():
            theorem = self._use(
                "plus", weight, Lam(self.at, part), Lam(self.at, rest), mean, given=[theorem]
            )
            rest, mean = weight * part + rest, conjuncts(theorem.conclusion)[-1].args[1]
        return rest, mean, theorem

    def value(
        self, body: Term, facts: Sequence[Theorem] = (), written: Term | None = None
    ) -> Theorem:
        """`mean(body) == …`. The facts show that the body is what is `written`."""
        rest, mean, theorem = self._expanded(body if written is None else written)
        same = self.always(needed(self.inner.arithmetic(body == rest, facts)))
        return self._use(
            "same", Lam(self.at, body), Lam(self.at, rest), mean, given=[theorem, same]
        )

    def restated(self, relation: Term, fact: Theorem | None) -> Theorem:
        """The relation between its sides' expectations, from a fact that gives it by linearity."""
        goal, fact = Op(relation.name, *map(self.term, relation.args)), needed(fact)
        known = {*self.within(fact.conclusion)}
        values = [self.value(self.body(mean)) for mean in sorted(known ^ {*goal.args}, key=hash)]
        return needed(self.outer.arithmetic(goal, [fact, *values], "normal"))

    def sign(self, body: Term, facts: Sequence[Theorem] = ()) -> Theorem:
        """`0 <= …`, for a body that the facts, or its being a square, make at least 0."""
        rest, mean, theorem = self._expanded(body)
        show = partial(self.inner.arithmetic, rest >= 0, facts)
        each = self.always(needed(show() or show("squares")))
        return self._use("sign", Lam(self.at, rest), mean, given=[theorem, each])

    def vanishes(self, body: Term, facts: Sequence[Theorem]) -> Theorem:
        """`0 == …`, for a body that the facts make 0."""
        both = [self.value(body), self.value(body, facts, Num(0))]
        return needed(self.outer.arithmetic(Num(0) == both[0].conclusion.args[1], both))

    def square(self, term: Term) -> Theorem:
        """That the mean of a square is at least 0, and what it is multiplied out.

        It is shown with a variable for each coefficient, which may be defined in one case only.
        """
        form = linear(normal(term), self.varies, expand=True)
        names = [Var(f"coefficient {k}", REAL) for k in range(len(form))]
        general = total([name * part for name, part in zip(names, form, strict=True)])
        squared = normal(dot(general, general))
        denied = Product((Value(Num(-1)), Given(normal(squared >= 0))))
        own = kernel.certify(
            [], squared >= 0, Contradiction((), (), Sum((Square(general), denied)))
        )
        both = self.sign(squared, [own]), self.value(norm(general) ** 2, written=squared)
        theorem = by_logic(both[0].conclusion & both[1].conclusion, *both)
        return kernel.specialise(for_all(theorem, *names), *form.values())


def prove(
    mean: Mean, gap: Term, facts: Sequence[Theorem], on_average: OnAverage, deadline: Deadline
) -> Theorem | None:
    """`0 <= …`, where the right side is the mean of the gap, multiplied out."""
    goal = normal(Num(0) <= gap)
    known = {fact.conclusion: fact for fact in facts}
    case = Case([((goal, False), 1), *(((formula, True), 2) for formula in (*known, *on_average))])
    conflict = None if case.clash is not None else handover.semidefinite(case, case.truth, deadline)
    if conflict is None:
        return None
    lifting = _Lifting(mean, known, on_average)
    lifting.relations[goal] = lifted = normal(Num(0) <= lifting.value(gap).conclusion.args[1])
    certificate = lifting.certificate(conflict.certificate)
    steady = [fact for formula, fact in known.items() if not mean.varies(formula)]
    used = {formula for formula, _ in conflict.literals}
    premises = [
        mean.anywhere(fact)
        for fact in steady
        if not used.isdisjoint(subterms(fact.conclusion)) or not is_op(fact.conclusion, "le", "eq")
    ]
    return kernel.certify([*premises, *lifting.premises], lifted, certificate)


def usable(mean: Mean, facts: Sequence[Theorem]) -> list[Theorem]:
    """The comparisons that can be averaged, with those that a known premise yields."""
    known, found = {fact.conclusion: fact for fact in facts}, list[Theorem]()
    for formula, fact in known.items():
        if (
            is_op(formula, "or")
            and is_op(denied := formula.args[0], "not")
            and denied.args[0] in known
        ):
            fact = by_logic(any_of(*formula.args[1:]), fact, known[denied.args[0]])
        if _can_be_averaged(mean, fact.conclusion):
            found.append(fact)
    return found


def _can_be_averaged(mean: Mean, formula: Term) -> bool:
    """Not the range of an index, nor a length, which is no polynomial, nor what has no mean."""
    if not mean.varies(formula):
        return is_op(formula, "le", "lt", "eq", "not")
    if not is_op(formula, "le", "eq") or formula.args[0].sort not in (REAL, VEC):
        return False
    form = linear(formula.args[1] - formula.args[0], mean.varies, expand=True)
    parts = [part for part in form if mean.varies(part)]
    if any(
        part is mean.at or is_op(part, "norm") or (is_draw(mean.inner, part) and part.sort == REAL)
        for part in parts
    ):
        return False
    atoms = [a for part in parts for a in (part.args if is_op(part, "dot") else [part])]
    return not mean.is_law or all(
        mean.outer.side(integrable(*mean.over, Lam(mean.at, atom), 1 + (atom.sort == VEC)))
        for atom in atoms
    )


class _Lifting:
    """The certificate with a mean in the place of each summand that depends on the outcome."""

    def __init__(self, mean: Mean, known: dict[Term, Theorem], on_average: OnAverage) -> None:
        self._mean, self._known, self._on_average = mean, known, on_average
        self.relations: dict[Term, Term] = {}
        self.premises: list[Theorem] = []

    def certificate(self, certificate: Certificate) -> Certificate:
        match certificate:
            case Cases(formula, if_true, if_false):
                require(not self._mean.varies(formula), "a case depends on the outcome")
                return Cases(formula, self.certificate(if_true), self.certificate(if_false))
            case Rewrite(equation, then):
                require(not self._mean.varies(equation), "a substitution depends on the outcome")
                return Rewrite(equation, self.certificate(then))
            case Contradiction(absurd=absurd):
                return replace(certificate, absurd=self._signed(absurd))
        return certificate

    def _signed(self, part: Signed) -> Signed:
        mean = self._mean
        match part:
            case Sum(parts) | Product(parts):
                return type(part)(tuple(map(self._signed, parts)))
            case Quotient(dividend, divisor):
                return Quotient(self._signed(dividend), divisor)
            case Value(term) if mean.varies(term):
                return Value(mean.value(term).conclusion.args[1])
            case Square(term) if mean.varies(term):
                sign, value = parts_in(mean.square(term))
                self.premises.append(value)
                return self._given(sign)
            case Along(equation, direction) if mean.varies(equation) or mean.varies(direction):
                a, b = normal(equation).args
                return self._given(mean.vanishes(dot(b - a, direction), self._fact(equation)))
            case Given(relation) if mean.varies(relation):
                if (relation := normal(relation)) not in self.relations:
                    self.relations[relation] = self._given(self._relation(relation)).relation
                return Given(self.relations[relation])
        return part

    def value(self, body: Term) -> Theorem:
        """It is kept among the premises, so that an explanation can show the mean whole."""
        self.premises.append(self._mean.value(body))
        return self.premises[-1]

    def _fact(self, relation: Term) -> list[Theorem]:
        require(normal(relation) in self._known, "an equation of one case depends on the outcome")
        return [self._known[normal(relation)]]

    def _given(self, theorem: Theorem) -> Given:
        self.premises.append(theorem)
        return Given(theorem.conclusion)

    def _relation(self, relation: Term) -> Theorem:
        mean, (a, b) = self._mean, relation.args
        if relation in self._on_average:
            sides = [self.value(side) for side in (a, b)]
            gap = sides[1].conclusion.args[1] - sides[0].conclusion.args[1]
            goal = Num(0) <= gap if relation.name == "le" else Num(0) == gap
            return needed(
                mean.outer.arithmetic(goal, [*sides, needed(self._on_average[relation]())])
            )
        if relation.name == "le":
            self.value(b - a)
            return mean.sign(b - a, self._fact(relation))
        return mean.vanishes(b - a if a.sort == REAL else dot(b - a, b - a), self._fact(relation))
