"""Proofs without quantifier reasoning: case splits, arithmetic and facts about the atoms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal as OneOf
from typing import TypeAlias

from verify.kernel import theorem as kernel
from verify.kernel.branch import Literal
from verify.kernel.certificate import Cases, Certificate, Clash, Contradiction, Given, Product, Square
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.language.sorts import REAL
from verify.language.terms import Term, Var, is_op
from verify.search.arithmetic import elimination, rows
from verify.search.arithmetic.laurent import Algebra
from verify.search.arithmetic.linear import Linear
from verify.search.arithmetic.products import Products
from verify.search.case import Case, is_comparison, parts_of
from verify.search.deadline import Deadline

Effort: TypeAlias = OneOf["quick", "normal", "full"]


@cache
def _antisymmetry() -> Theorem:
    a, b = Var("a", REAL), Var("b", REAL)
    absurd = Product((Given(a <= b), Given(b <= a), Square(1 / (b - a))))
    theorem = kernel.certify([], (a == b) | (a < b) | (b < a), Contradiction((a, b), (Given(a == b),), absurd))
    return kernel.generalise(a, kernel.generalise(b, theorem))


def prove_from(premises: Sequence[Theorem], goal: Term, deadline: Deadline, *, effort: Effort = "full") -> Theorem | None:
    goal = normal(goal)
    for premise in premises:
        if premise.conclusion is goal:
            return premise
    makers = [None] + [(lambda p=p: p) for p in premises]
    learned = []
    algebra = Algebra()

    def split(case, linear, formula, truth, done):
        makers.append(None)
        bit = 1 << (len(makers) - 1)
        first = solve(Case([((formula, truth), bit)], case), linear, done)
        if first is None or not first[1] & bit:
            return first
        second = solve(Case([((formula, not truth), bit)], case), linear, done)
        if second is None or not second[1] & bit:
            return second
        a, b = (first, second) if truth else (second, first)
        return Cases(formula, a[0], b[0]), (a[1] | b[1]) & ~bit

    def solve(case, linear, done):
        if case.clash is not None:
            return Clash(), case.clash
        if deadline.passed:
            return None
        for conflict in learned:
            known = [case.holds(*l) for l in conflict.literals]
            if all(k and k[0] for k in known):
                why = 0
                for k in known:
                    why |= k[1]
                return conflict.certificate, why
        news = [l for l in case.news if is_comparison(l[0])]
        zero = frozenset(a for d in algebra.divisors.values() for a in d if case.is_true(rows.vanishes(algebra, a)))
        if zero != linear.vanishing:
            linear, news = Linear(algebra, zero), [l for l in case.literals() if is_comparison(l[0])]
        linear = linear.extended(news)
        absurd = linear.absurd
        for row in linear.unequal:
            absurd = absurd or elimination.identity(linear, row, using_equations=True)
        while absurd is None and linear.find_signs():
            absurd = linear.absurd
        if absurd is None:
            for row in linear.unequal:
                f = row.literal[0]
                if f not in done:
                    t = kernel.specialise(_antisymmetry(), *f.args)
                    makers.append(lambda t=t: t)
                    return solve(Case([((t.conclusion, True), 1 << (len(makers) - 1))], case), linear, done | {f})
            if case.clauses:
                return split(case, linear, *next(case.open_atoms(case.clauses[0][0][0])), done)
            focus = {r: 0 for f, r in linear.stated.items() if case.truth[f][1] & 1 and r not in linear.unequal}
            more = {c: focus.get(r, 9) for r in linear.rows if (c := elimination.cleared(linear, r)) is not r and (c.poly or c.sign)}
            linear = linear.extended(more=more)
            absurd = linear.absurd
            products = Products(linear, focus | more, 3)
            for size in (40, 200) if effort == "quick" else (40, 200, 1500):
                absurd = absurd or products.refute(size)
        if absurd is None:
            return None
        conflict = rows.conclude(algebra, absurd, linear.nonzero)
        learned.append(conflict)
        for literal in conflict.literals:
            known = case.holds(*literal)
            if known is None:
                return split(case, linear, *literal, done)
            if not known[0] and linear.vanishing == zero and zero == frozenset(a for d in algebra.divisors.values() for a in d if case.is_true(rows.vanishes(algebra, a))):
                return None
        return solve(Case([], case), linear, done)

    start = Case([*(((p.conclusion, True), 2 << i) for i, p in enumerate(premises)), ((goal, False), 1)])
    found = solve(start, Linear(algebra), frozenset())
    if found is None:
        return None
    return kernel.certify([make() for i, make in enumerate(makers) if make and found[1] >> i & 1], goal, found[0])
