"""A claim with its hole: which way is better, and what a witness has to show about a value."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from verify.deadline import Deadline
from verify.language.holes import filled
from verify.logic.claims import Claim
from verify.logic.classes import CLASSES
from verify.logic.programs import program_of
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import fresh, substitute
from verify.logic.terms import Lam, Num, Op, Term, Var, conjuncts, is_op, rebuild, subterms
from verify.logic.vocabulary.algorithms import FOLDS, LOOPS
from verify.logic.vocabulary.functions import CHOICES
from verify.logic.vocabulary.logic import all_of, any_of, forall
from verify.models.linear import affine
from verify.refute import probe

COMPARISONS = ("le", "lt", "ge", "gt")
# Whether a class grows with its constant.
_CLASSES = {name: -1 if own.is_convex else 1 for name, own in CLASSES.items() if own.constant}
_CLASSES |= {"strongly_monotone": -1, "cocoercive": -1}
_RISING = ("add", "min", "max", "sqrt", "exp", "log", "abs", "and", "or", "forall", "exists")
# A bound is seen to depend on the hole by moving that this share of its size.
NUDGE = 10**9


class Shapeless(Exception):
    """The hole stands somewhere other than in a comparison of numbers."""


@dataclass(frozen=True, eq=False)
class Opening:
    """A greater value makes the claim weaker if `direction` is 1, and stronger if it is -1."""

    claim: Claim
    hole: Var
    direction: int

    def at(self, value: Term) -> Claim:
        return filled(self.claim, value)

    @cached_property
    def is_assumed(self) -> bool:
        return any(self.hole in assumption.free for assumption in self.claim.assumptions)

    @cached_property
    def bound(self) -> tuple[Term, Term] | None:
        """(slope, offset), if the whole conclusion is 0 <= slope·hole + offset."""
        if self.is_assumed or not is_op(self.claim.conclusion, *COMPARISONS):
            return None
        parts = affine(_slack(self.claim.conclusion), self.hole)
        return parts and (parts[0], Num(0) if parts[1] is None else parts[1])

    @cached_property
    def edge(self) -> tuple[Var, Term] | None:
        """The number that an assumption bounds by the hole, and its value on that bound."""
        links = [link for whole in self.claim.assumptions for link in conjuncts(whole)]
        own = [link for link in links if self.hole in link.free]
        if len(own) != 1 or not is_op(own[0], *COMPARISONS):
            return None
        if not own[0].free <= (numbers := {v for v in self.claim.variables if v.sort == REAL}):
            return None
        classes = {
            v
            for link in links
            if not link.free <= numbers and link.name in _CLASSES
            for v in link.free
        }
        order = [v for v in self.claim.variables[::-1] if v in own[0].free and v is not self.hole]
        for v in sorted(order, key=lambda v: (v not in set(own[0].args), v in classes)):
            other = [side for side in own[0].args if side is not v]
            if len(other) == 1 and v not in other[0].free:
                return v, other[0]
            if (parts := affine(_slack(own[0]), v)) and parts[1] is not None:
                return v, -parts[1] / parts[0]
        return None

    @cached_property
    def at_the_edge(self) -> Claim:
        """The claim with that number on its bound, which is where a better value first fails."""
        if self.edge is None:
            return self.claim
        claim, values = self.claim, dict([self.edge])
        links = (conjuncts(a) if self.hole in a.free else [a] for a in claim.assumptions)
        others = (link for part in links for link in part if self.hole not in link.free)
        return Claim(
            tuple(v for v in claim.variables if v not in values),
            tuple(substitute(link, values) for link in others),
            substitute(claim.conclusion, values),
            tuple((name, substitute(term, values)) for name, term in claim.lets),
        )

    def beyond(self, value: Term) -> Claim | None:
        """A witness against this claim is one against every better value.

        There, each bound with the hole is met with equality at most, and gets worse with a better
        value. Each assumption with the hole holds with equality at least, and gains room.
        """
        if self.slides:
            return self._along_the_edge(value)
        assumed = subterms(*self.claim.assumptions, skip=lambda part: self.hole not in part.free)
        if self.hole in self.claim.conclusion.free or any(is_op(p, "lt", "gt") for p in assumed):
            return self._restated(partial(self._at_the_limit, value), value)
        return None  # such a witness would be one against the value itself

    def quarry(self, value: Term) -> Claim | None:
        """A claim that the refuter can read, whose witnesses are likely to be `beyond` too."""
        if self.slides:
            return filled(self.at_the_edge, value - Num(Fraction(self.direction, NUDGE)))
        return self.beyond(value)

    def _at_the_limit(self, value: Term, link: Term, is_asserted: bool) -> Term:
        slack, left, right = _slack(link), *link.args
        if parts := affine(slack, self.hole):
            gain = parts[0] * self.direction
        else:
            step = abs(value) / NUDGE if value is not Num(0) else Num(1) / NUDGE
            gain = slack - substitute(slack, {self.hole: value - self.direction * step})
        if is_asserted:
            return Op(f"{link.name[0]}t", left, right) | (gain <= 0)
        return Op(f"{link.name[0]}e", left, right) & (gain < 0)

    @cached_property
    def slides(self) -> bool:
        """Whether the hole only bounds a number, for a conclusion that is made of bounds."""
        links = conjuncts(self.claim.conclusion)
        are_plain = all(is_op(link, *COMPARISONS) and self.hole not in link.free for link in links)
        return are_plain and self.edge is not None and not program_of(self.claim)

    def _along_the_edge(self, value: Term) -> Claim | None:
        """Each better value needs an instance of its own, with the bounded number on its bound.

        So this denies that, for every small t > 0, the assumptions hold with a value better by t
        and the conclusion fails. It has to fail by a margin, whose sign the evaluator can tell.
        """
        t = fresh("t", REAL, self.claim.variables)
        moved, links = value - self.direction * t, conjuncts(self.claim.conclusion)
        wider = replace(self, claim=replace(self.claim, variables=(*self.claim.variables, t)))
        if not (
            self.edge and (claim := wider._restated(partial(self._at_the_limit, moved), moved))
        ):
            return None
        values = {self.edge[0]: substitute(self.edge[1], {self.hole: moved})}
        assumed = [substitute(formula, values) for formula in claim.assumptions]
        slacks = [substitute(_slack(link), values) for link in links]
        fails = any_of(*(slack + t**n / NUDGE <= 0 for slack in slacks for n in (1, 2)))
        family = all_of(*(formula for formula in assumed if t in formula.free), fails)
        if any(is_op(part, *CHOICES) and t in part.free for part in subterms(family)):
            return None
        return Claim(
            tuple(v for v in claim.variables if v is not t and v not in values),
            tuple(formula for formula in assumed if t not in formula.free),
            ~forall([t], family, where=(t > 0) & (t <= Num(1) / NUDGE)),
            tuple((name, term) for name, term in claim.lets if term.free.isdisjoint({t, *values})),
        )

    def hopeless(self) -> Claim | None:
        """A witness against this claim is one against every value, since none plays a part."""

        def whatever(link: Term, is_asserted: bool) -> Term:
            if (parts := affine(_slack(link), self.hole)) is None:
                raise Shapeless
            return link | (parts[0] != 0) if is_asserted else link & (parts[0] == 0)

        return self._restated(whatever, Num(0))

    def _restated(self, change: Callable[[Term, bool], Term], value: Term) -> Claim | None:
        def walk(part: Term, is_asserted: bool) -> Term:
            if self.hole not in part.free:
                return part
            if is_op(part, *COMPARISONS):
                return change(part, is_asserted)
            if not (isinstance(part, Lam) or is_op(part, "and", "or", "implies", "forall", *LOOPS)):
                raise Shapeless
            turned = [is_op(part, "implies"), *[False] * len(part.args)]
            inner = (walk(a, is_asserted != t) for a, t in zip(part.args, turned, strict=False))
            return rebuild(part, tuple(inner))

        try:
            assumptions = tuple(walk(assumption, False) for assumption in self.claim.assumptions)
            conclusion = walk(self.claim.conclusion, True)
        except Shapeless:
            return None
        return filled(replace(self.claim, assumptions=assumptions, conclusion=conclusion), value)


def _slack(link: Term) -> Term:
    left, right = link.args
    return -(left - right) if link.name in ("le", "lt") else left - right


def opening(claim: Claim, hole: Var, deadline: Deadline) -> Opening | None:
    """None if neither a greater nor a smaller value always makes the claim stronger."""
    trend = _Trend(claim, hole)
    ways = {*trend(claim.conclusion), *(-way for a in claim.assumptions for way in trend(a))}
    if len(ways) > 1 or trend.is_guessed:
        slopes = [*_slopes(claim, hole)]
        for way in sorted({1, -1}, key=lambda way: way not in ways) if slopes else ():
            signs = (replace(claim, conclusion=slope * way >= 0) for slope in slopes)
            if not any(probe(filled(sign, Num(0)), deadline, rounds=0, seed=0) for sign in signs):
                return Opening(claim, hole, way)
        ways = set() if slopes else ways
    return Opening(claim, hole, *ways) if len(ways) == 1 else None


def _slopes(claim: Claim, hole: Var) -> Iterator[Term]:
    """Of the bounds in the hole, if it stands only in bounds of the conclusion, and linearly."""
    links = [link for link in conjuncts(claim.conclusion) if hole in link.free]
    parts = [is_op(link, *COMPARISONS) and affine(_slack(link), hole) for link in links]
    if all(parts) and not any(hole in assumption.free for assumption in claim.assumptions):
        yield from (part[0] for part in parts if part)


class _Trend:
    """The ways in which a term moves when the hole grows. A formula rises as it gets truer.

    A factor whose sign is not evident is taken to be positive, and then the answer `is_guessed`.
    """

    def __init__(self, claim: Claim, hole: Var) -> None:
        self.hole, self.is_guessed = hole, False
        self.positive: set[Term] = {hole}
        self._ways: dict[Term, set[int]] = {}
        for link in (link for whole in claim.assumptions for link in conjuncts(whole)):
            match link:
                case Op("le" | "lt", (low, high)) | Op("ge" | "gt", (high, low)):
                    if self._sign(low) == 1:
                        self.positive.add(high)

    def __call__(self, term: Term) -> set[int]:
        for part in subterms(term, skip=lambda part: self.hole not in part.free):
            if part not in self._ways:
                self._ways[part] = self._find_ways(part)
        return self._of(term)

    def _of(self, term: Term, sign: int = 1) -> set[int]:
        return {sign * way for way in self._ways.get(term, ())}

    def _times(self, term: Term, factor: Term) -> set[int]:
        if self.hole not in term.free:
            return set()
        sign = self._sign(factor)
        self.is_guessed |= not sign
        return self._of(term, sign or 1)

    def _find_ways(self, term: Term) -> set[int]:
        if term is self.hole:
            return {1}
        match term:
            case _ if term.sort == VEC:
                pass
            case Op("sub" | "ge" | "gt", (a, b)) | Op("le" | "lt" | "implies", (b, a)):
                return self._of(a) | self._of(b, -1)
            case Op("neg" | "not", (a,)):
                return self._of(a, -1)
            case Op("mul", (a, b)):
                return self._times(a, b) | self._times(b, a)
            case Op("div", (a, b)):
                return self._times(a, b) | {-way for way in self._times(b, a)}
            case Op("pow", (a, b)) if self.hole not in b.free:
                return self._times(a, b)
            case Op(name, (subject, constant)) if (
                name in _CLASSES and self.hole not in subject.free
            ):
                return self._of(constant, _CLASSES[name])
            case Op(name, args) if name in _RISING:
                return set[int]().union(*map(self._of, args))
            case Op(name, (*ends, body)) if name in (*LOOPS, *FOLDS, "expect"):
                if not any(self.hole in end.free for end in ends):
                    return self._of(body)
            case Op("ite", (test, a, b)) if self.hole not in test.free:
                return self._of(a) | self._of(b)
            case Lam(_, body):
                return self._of(body)
        return {1, -1}

    def _sign(self, term: Term) -> int:
        """1 if the term is evidently not negative, -1 if it is not positive, and otherwise 0."""
        signs: dict[Term, int] = {}
        for part in subterms(
            term, into=lambda part: is_op(part, "add", "neg", "mul", "div", "pow")
        ):
            signs[part] = self._sign_from(part, signs)
        return signs[term]

    def _sign_from(self, term: Term, signs: dict[Term, int]) -> int:
        match term:
            case Num(value):
                return 1 if value >= 0 else -1
            case _ if term in self.positive or is_op(term, "norm", "abs", "sqrt", "exp"):
                return 1
            case Op("pow", (base, power)):
                is_even = isinstance(power, Num) and power.value % 2 == 0
                return int(is_even or signs[base] == 1)
            case Op("neg", (a,)):
                return -signs[a]
            case Op("mul" | "div", (a, b)) if term.sort == REAL:
                return signs[a] * signs[b]
            case Op("add", (a, b)) if (sign := signs[a]) == signs[b]:
                return sign
        return 0
