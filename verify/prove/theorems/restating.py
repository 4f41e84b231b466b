"""Goals that imply the given one, and have the shape that an induction needs."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE
from verify.logic.sorts import REAL
from verify.logic.substitution import apply, replaced, substitute
from verify.logic.terms import Num, Op, Term, Var, is_op, subterms
from verify.prove.theorems.algebra import (
    factored,
    is_geometric,
    is_heavy,
    linear,
    linear_in,
    shifted,
    simplified,
    written,
)
from verify.prove.theorems.elements import elements_in, is_plain
from verify.prove.theorems.scope import Scope
from verify.prove.theorems.summing import gap_of
from verify.prove.walks import flattened, has


def tightened(scope: Scope, goal: Term) -> Term:
    """With the start in the place of a number that is only assumed to bound it.

    So R gives way to the distance from the start, and ε to the accuracy that T steps reach.
    """
    if not is_op(goal, "le", "lt"):
        return goal
    small, large = goal.args
    for name in sorted(large.free - small.free - scope.integers, key=hash):
        about = [fact for fact in scope.facts if name in fact.free and not is_plain(fact)]
        is_read = any(name in rule.conclusion.free for rule in scope.rules)
        if is_plain(name) and len(about) == 1 and is_op(about[0], "le", "lt") and not is_read:
            large = replaced(large, dict(_solved(about[0], name)))
    return goal if large is goal.args[1] else normal(Op(goal.name, small, large))


def _solved(bound: Term, name: Var) -> Iterator[tuple[Term, Term]]:
    """The value of a number, or of its square, at which a bound is met exactly."""
    small, large = bound.args
    if large is name or large is name**2:
        yield large, small
        return
    atoms = (atom for atom in linear(large - small, is_heavy) if atom is not ONE)
    names = {atom: Var(f"atom {n}", REAL) for n, atom in enumerate(atoms)}
    for factor, power in factored(replaced(large - small, names))[1].items():
        form = linear_in(name, factor, expand=True)
        if power > 0 and form.keys() == {name, ONE}:
            value = simplified(-form[ONE] / form[name])
            yield name, substitute(value, {own: atom for atom, own in names.items()})


def cleared(scope: Scope, goal: Term) -> Term:
    """`norm(v/c) <= b` as `norm(v) <= c*b`."""
    match goal:
        case Op("le", (Op("norm", (Op("div", (v, c)),)), bound)) if scope.side(c > 0):
            return normal(Op("norm", v) <= c * bound)
    return goal


def squared(goal: Term) -> Term:
    """With both sides squared, if the bound is a multiple of a length or of a root of such terms.

    Steps are mostly known in squares. A linear rate is as good without, unless it has a root.
    """
    factors = flattened(goal.args[1], "mul", "div") if is_op(goal, "le") else []
    roots = [factor.args[0] for factor in factors if is_op(factor, "sqrt")]
    has_length = any(is_op(factor, "norm") for factor in factors) or any(map(is_heavy, roots))
    if not has_length or (not roots and any(map(is_geometric, factors))):
        return goal
    squares = {f: f.args[0] if is_op(f, "sqrt") else f**2 for f in factors}
    return normal(goal.args[0] ** 2 <= replaced(goal.args[1], squares))


def signs(scope: Scope, goal: Term) -> list[Theorem]:
    """Of the numbers that multiply a bound."""
    factors = (factor for factor in flattened(goal.args[1], "mul", "div") if type(factor) is Var)
    return [sign for factor in factors if (sign := scope.side(factor >= 0))]


def stronger(scope: Scope, goal: Term, relaxed: Term) -> list[Term]:
    """The likeliest first. `relaxed` is the goal after Jensen's inequality."""
    shapes = (tightened(scope, relaxed), relaxed)
    plain, squares = [cleared(scope, s) for s in shapes], [squared(shape) for shape in shapes]
    # A length, or the least of some terms, has no potential of its own. A sum has.
    if is_op(relaxed, "le") and (is_op(relaxed.args[0], "norm") or has(relaxed.args[0], "least")):
        plain = [cleared(scope, square) for square in squares]
    return [
        *dict.fromkeys(
            [*_by_parts(scope, goal), *_with_a_power(scope, goal), *plain, relaxed, *squares]
        )
    ]


def _with_a_power(scope: Scope, goal: Term) -> list[Term]:
    """A stronger goal, with the rate (1 + a)ⁿ that the steps have in the place of exp(a·n)."""
    for upper in subterms(goal.args[1]) if is_op(goal, "le") else ():
        for n in sorted(upper.free & scope.integers, key=hash) if is_op(upper, "exp") else ():
            rate = simplified(1 + upper.args[0] / n)
            if n not in rate.free and scope.side(rate >= 0):
                return [normal(replaced(goal, {upper: rate**n}))]
    return []


def _by_parts(scope: Scope, goal: Term) -> list[Term]:
    """A stronger goal, which keeps what the last term of a weighted telescoping sum takes away."""
    if not is_op(goal, "le") or not has(goal, "sum"):
        return []
    gap = gap_of(goal)
    for total in [atom for atom in gap if is_op(atom, "sum")]:
        j = scope.fresh("j", REAL, goal)
        form = gap_of(Num(0) <= shifted(apply(total.args[2], j), j, 0))
        for atom, weight in form.items():
            if (
                atom is not ONE
                and j in atom.free
                and elements_in(atom)
                and shifted(atom, j, -1) in form
            ):
                at_the_end = {j: total.args[1]}
                last = substitute(simplified(weight * gap[total]) * atom, at_the_end)
                return [normal(last <= written(gap))]
    return []
