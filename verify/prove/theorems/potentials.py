"""Guesses at the quantity that falls with each step. The proof of the step decides."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product as every

from verify.kernel.normal import normal
from verify.logic.affine import ONE, constant, tidy
from verify.logic.substitution import apply, replaced, substitute
from verify.logic.terms import Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.arithmetic import exp, norm
from verify.prove.theorems import momentum
from verify.prove.theorems.algebra import (
    Linear,
    added,
    factored,
    is_heavy,
    is_zero,
    shifted,
    simplified,
    times,
    written,
)
from verify.prove.theorems.elements import elements_in, is_plain, offset_of, split
from verify.prove.theorems.forms import form_of, mean_of, without_mean
from verify.prove.theorems.scope import Scope
from verify.prove.theorems.target import Target, powers_in


@dataclass(frozen=True, eq=False)
class Potential:
    """`value - bound` shrinks by the `rate` with each step. All three are terms in k.

    Without a `rate`, it does not grow, and it is compared with its value at the first step.
    """

    value: Term
    bound: Term
    rate: Term | None = None
    delay: int = 0  # the steps that are best taken before it is first read

    def step(self, k: Var) -> Term:
        return one_step(self.value, self.bound, ONE if self.rate is None else self.rate, k)


def one_step(value: Term, bound: Term, rate: Term, k: Var) -> Term:
    """As a paper has it: without the part of the bound that shrinks by the rate itself."""
    powers = powers_in(bound, k)
    if powers and rate is not ONE:
        form = form_of(bound).items()
        above = ((a, c) for a, c in form if factored(c)[1].get(powers[0], 0) >= 0)
        bound = written({atom: replaced(weight, {powers[0]: Num(0)}) for atom, weight in above})
    rest = written(form_of(shifted(bound, k, 1) - rate * bound))
    before = times(rate, normal(value))
    return shifted(value, k, 1) <= (before if rest is Num(0) else before + rest)


def guesses(target: Target) -> Iterator[Potential]:
    """The likeliest first."""
    yield from _geometric(target)
    yield from _from_lemmas(target)
    if not target.powers:
        yield from _from_the_bound(target)
        yield from _from_the_step_size(target)


def itself(target: Target) -> Potential:
    """The goal at step k, with no more in its potential than its own left side."""
    if target.powers:
        return next(_geometric(target))
    form = target.scaled
    for atom in target.initial[:1]:
        weight = target.unit(-form[atom])
        if not target.is_tuned and target.scope.side(weight > 0):
            form = {a: simplified(c / weight) for a, c in form.items()}
    owed = target.owed(form) if target.is_tuned else {}
    form = target.moving(form) | {a: form[a] for a in target.initial}
    form |= {a: form[a] + c for a, c in owed.items()}
    value = {a: c for a, c in form.items() if a is not ONE and target.k in (a * c).free}
    rest = {a: -c for a, c in form.items() if a not in value}
    return Potential(written(value), written(rest), ONE)


def _potential(k: Var, moving: Linear, state: Linear) -> Potential:
    value = {a: c for a, c in added(moving.items(), state.items()).items() if k in (a * c).free}
    rest = -value.pop(ONE, Num(0))
    return Potential(written(value), written(form_of(rest)))


def _geometric(target: Target) -> Iterator[Potential]:
    """The claim with its rate. Then with what decays in the bound in the place of its left side."""
    for power in target.powers[:1]:
        small, large = map(target.at, target.goal.args)
        own = target.at(power)
        divides = any(factored(weight)[1].get(own, 0) < 0 for weight in form_of(large).values())
        rate = 1 / _ratio(target, power) if divides else _ratio(target, power)
        yield Potential(small, large, rate)
        form = form_of(target.goal.args[1]).items()
        weights = {a: simplified(c * power if divides else c / power) for a, c in form}
        weights = {a: c for a, c in weights.items() if power not in set(subterms(c))}
        if any(map(target.is_initial, weights)):
            value = written({target.read_at(atom): c for atom, c in weights.items()})
            if target.k in value.free and not is_zero(value - small):
                yield Potential(value, large, rate)


def _ratio(target: Target, power: Term) -> Term:
    """The factor that one more step brings."""
    if power.name == "prod":
        last = target.at(normal(tidy(power.args[1] + 1)), everywhere=True)
        return normal(apply(power.args[2], last))
    exponent = power.args[-1]
    gain = substitute(exponent, {target.size: target.size + 1}) - exponent
    if power.name == "exp":
        return exp(simplified(gain))
    return power.args[0] if (n := constant(gain)) == 1 else power.args[0] ** Num(n or 1)


def _from_the_bound(target: Target) -> Iterator[Potential]:
    """With the state in the place of the start, or the point that momentum leaves still."""
    k, initial = target.k, target.initial
    rest = {atom: weight for atom, weight in target.scaled.items() if atom not in set(initial)}
    if not initial:
        return
    first = min(index for atom in initial for _, index in target.starts(atom).values())
    moving = {shift: target.moving(rest, shift) for shift in (0, -1)}
    states = [{target.read_at(a, n): -target.at(target.scaled[a]) for a in initial} for n in (0, 1)]
    for x, ahead in momentum.steady_points(target.updates, k):
        moved = {normal(replaced(atom, {x: ahead})): c for atom, c in states[0].items()}
        for form in moving.values() if moved.keys() != states[0].keys() else ():
            yield replace(_potential(k, form, moved), delay=int(not _vanishes(form, k, first)))
    options = every(moving.values(), range(len(states)))
    for form, offset in sorted(options, key=lambda o: not _vanishes(o[0], k, first - o[1])):
        yield _potential(k, form, states[offset])


def _vanishes(form: Linear, k: Var, step: int) -> bool:
    """Whether, at this step, each sum is empty and each other varying term has no weight."""

    def is_nothing(term: Term) -> bool:
        there = normal(substitute(term, {k: Num(step)}))
        lengths = (constant(p.args[1] - p.args[0] + 1) for p in subterms(there) if is_op(p, "sum"))
        return any(length == 0 for length in lengths) or is_zero(there)

    varying = ((a, c) for a, c in form.items() if a is not ONE and k in (a * c).free)
    return all(is_nothing(atom) or is_nothing(weight) for atom, weight in varying)


def _increment(form: Linear, k: Var) -> Linear:
    """What the step to k adds to the sums."""
    found: Linear = {}
    for atom, weight in form.items():
        inner = without_mean(atom)
        sums = [p for p in (inner, *inner.args) if is_op(p, "sum") and k in p.args[1].free]
        if sums and (inner is sums[0] or is_op(inner, "dot")):
            last = replaced(inner, {sums[0]: apply(sums[0].args[2], sums[0].args[1])})
            for part, own in form_of(shifted(last, k, 0)).items():
                found[mean_of(part)] = times(weight, own)
        elif is_op(atom, "least") and k in weight.free:
            found[atom] = simplified(weight - substitute(weight, {k: k - 1}))
    return found


def _from_the_step_size(target: Target) -> Iterator[Potential]:
    """The squared distance to a point of the goal, over twice the step size."""
    k, form = target.k, target.moving(target.scaled)
    gains = [weight for atom, weight in _increment(form, k).items() if is_heavy(atom)]
    ends = [p.args[1] for p in subterms(*form) if is_op(p, "sum") and k in p.args[1].free]
    lasts = [int(split(end)[1]) for end in ends[:1]] or [-1, 0]
    for head, offset, eta in momentum.step_sizes(target.updates, k) if gains else ():
        for last, z in every(lasts, target.fixed_points):
            step = normal(substitute(eta, {k: normal(tidy(k + last + 1 - offset))}))
            weight = simplified(gains[0] / (2 * step))
            distance = mean_of(norm(target.state(head, last + 1) - z) ** 2)
            yield _potential(k, form, {distance: weight})
            for bound in _initial_bounds(target.scope) if target.is_tuned else ():
                yield _potential(k, form, {distance: weight, ONE: weight * bound * k / target.size})


def _initial_bounds(scope: Scope) -> Iterator[Term]:
    """What is assumed to bound the squared distance from the start, or within a set."""
    for formula in (*scope.facts, *(rule.conclusion for rule in scope.rules)):
        match formula.args[-1] if is_op(formula, "or") else formula:
            case Op("le", (_, bound)) if not is_plain(bound):
                pass
            case Op("le", (Op("norm", (Op("sub", _),)), bound)):
                yield bound**2
            case Op("le", (Op("pow", (Op("norm", (Op("sub", _),)), Num(2))), bound)):
                yield bound


def _from_lemmas(target: Target) -> Iterator[Potential]:
    """The part of a lemma that comes again one step earlier telescopes."""
    k, form = target.k, target.moving(target.scaled)
    gains = _increment(form, k)

    def newest(terms: Linear) -> int | None:
        return max((offset_of(e) for e in elements_in(*terms) if k in e.free), default=None)

    for rule, shift in every(target.scope.rules, (0, -1)):
        step = target.stated(rule, shift)
        earlier = {a: shifted(a, k, -1) for a in step if k in a.free}
        if not (state := {a: step[a] for a, before in earlier.items() if before in step}):
            continue
        latest = {a: c for a, c in state.items() if a not in set(earlier.values())} or state
        ratios = [gains[a] / step[a] for a in gains if a in step and a is not ONE]
        others = [c for a, c in step.items() if a not in state and is_heavy(a)]
        if others and newest(gains) is not None and newest(gains) == newest(step):
            ratios.append(next(c for a, c in gains.items() if a is not ONE) / others[0])
        for ratio in ratios[:1]:
            yield _potential(k, form, {a: ratio * c for a, c in latest.items()})
        if shift == 0 and not gains and len(rule.holes) == 1:
            small, large = shifted(rule.at_step(k), k, 0).args
            if is_zero(shifted(small, k, -1) - large):
                yield from (Potential(shifted(large, k, back), Num(0)) for back in (-1, 0))
