"""Induction on a whole number that occurs in an exponent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.facts import logic
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.substitution import substitute
from verify.logic.terms import Lam, Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.arithmetic import integer, natural
from verify.logic.vocabulary.logic import all_of, implies
from verify.prove import rules
from verify.prove.ground import Effort, prove_from


@dataclass(frozen=True, eq=False)
class Counter:
    """A variable that is known to be an integer, and at least `start`."""

    variable: Var
    start: Term


def counters(known: Sequence[Theorem], goal: Term) -> list[Counter]:
    facts = {theorem.conclusion: None for theorem in known}
    exponents = [term.args[1] for term in subterms(goal) if is_op(term, "pow")]
    found: dict[Var, Counter] = {}
    for fact in facts:
        match fact:
            case Op("le" | "lt", (Num(bound), Var() as n)) if integer(n) in facts:
                start = bound // 1 + 1 if fact.name == "lt" else -(-bound // 1)
                if any(n in exponent.free for exponent in exponents):
                    found[n] = Counter(n, Num(start))
    return list(found.values())


def prove(
    known: Sequence[Theorem], goal: Term, counter: Counter, deadline: Deadline, effort: Effort
) -> Theorem | None:
    """The goal at `start`, then from each value to the next, under what is assumed of the value."""
    n = counter.variable
    fixed = [theorem for theorem in known if n not in theorem.conclusion.free]
    about = all_of(*(theorem.conclusion for theorem in known if n in theorem.conclusion.free))
    k = rules.unused("k", n.sort, goal, known)
    statement = normal(Lam(k, substitute(implies(about, goal), {n: k + counter.start})))
    base = prove_from(fixed, statement(0), deadline, effort=effort)
    onward = implies(natural(k) & statement(k), statement(k + 1))
    if base is None or (step := prove_from(fixed, onward, deadline, effort=effort)) is None:
        return None
    rule = rules.instance(logic.induction, statement)
    always = rules.detach(rule, base, kernel.generalise(k, step))
    return prove_from([*known, kernel.specialise(always, n - counter.start)], goal, deadline)
