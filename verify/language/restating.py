"""Telling when one formula only restates another. These are comparisons of form, and no proofs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from verify.kernel.branch import Branch
from verify.kernel.normal import normal
from verify.logic.sorts import BOOL, REAL, VEC
from verify.logic.terms import Num, Op, Term, Var, conjuncts, is_op, rebuild, subterms

_RELATIONS = ("le", "lt", "ge", "gt", "eq", "ne")


def is_trivial(formula: Term) -> bool:
    """True by logic or by reordering. A sum of numerals is not: the line may have got it wrong."""
    links = conjuncts(formula)
    if formula.free:
        return all(is_constant(link) or Branch([(normal(link), False)]).closed for link in links)
    return all(is_op(link, *_RELATIONS) and link.args[0] is link.args[1] for link in links)


def is_about(repair: Term, printed: Term) -> bool:
    """Whether it keeps a side of the printed formula, or most of its variables."""
    relations = (part for part in subterms(printed) if is_op(part, *_RELATIONS))
    sides = {side for part in relations for side in part.args if side.args and side.sort != BOOL}
    keeps_most = 2 * len(printed.free & repair.free) > len(printed.free)
    return repair is printed or keeps_most or not sides.isdisjoint(subterms(repair))


def is_constant(relation: Term) -> bool:
    """Whether all but numerals cancel between the sides of a relation."""
    sums = [summands for _, summands in _comparisons(normal(relation))]
    return bool(sums) and all(isinstance(term, Num) for term, _ in sums[0])


def says(facts: Sequence[Term], relation: Term) -> bool:
    """Whether one normal fact, or a bound from each side, is this relation with its terms moved."""
    known = {comparison for fact in facts for comparison in _comparisons(fact)}
    wanted = _comparisons(relation)
    return bool(wanted) and all(
        c in known or (c[0] == "le" and ("lt", c[1]) in known) for c in wanted
    )


def _comparisons(relation: Term) -> list[tuple[str, frozenset[tuple[Term, Fraction]]]]:
    """The relation as comparisons of sums with 0, each scaled so that equal ones look alike."""
    match relation:
        case Op("not", (Op("le" | "lt" as name, (a, b)),)):
            return _comparisons(Op("lt" if name == "le" else "le", b, a))
        case Op("eq", (a, b)) if a.sort in (REAL, VEC):
            return [("le", _difference(a, b)), ("le", _difference(b, a))]
        case Op("not", (Op("eq", (a, b)),)) if a.sort in (REAL, VEC):
            return [("ne", _difference(a, b)), ("ne", _difference(b, a))]
        case Op("le" | "lt" as name, (a, b)):
            return [(name, _difference(a, b))]
    return []


def _difference(left: Term, right: Term) -> frozenset[tuple[Term, Fraction]]:
    weights = summands(left - right)
    scale = sum(map(abs, weights.values()))
    return frozenset((term, weight / scale) for term, weight in weights.items())


def summands(total: Term) -> dict[Term, Fraction]:
    """A normal term as a sum, whose terms have their own sums and products in one order."""
    sums: dict[Term, dict[Term, Fraction]] = {}
    ordered: dict[Term, Term] = {}
    for term in subterms(total):
        weights: defaultdict[Term, Fraction] = defaultdict(Fraction)
        for part, factor in _parts(term):
            for summand, weight in sums.get(part, {part: Fraction(1)}).items():
                weights[summand] += factor * weight
        if not _parts(term) and not is_op(term, "zero"):
            args = [ordered[arg] for arg in term.args]
            if is_op(term, "mul", "dot", "min", "max") and args[0].sort == args[1].sort:
                args.sort(key=lambda arg: arg.digest)
            weights[rebuild(term, tuple(args))] = Fraction(1)
        sums[term] = {summand: weight for summand, weight in weights.items() if weight}
        ordered[term] = next(iter(weights)) if list(weights.values()) == [1] else _name(term, sums)
    return sums[total]


def _name(term: Term, sums: dict[Term, dict[Term, Fraction]]) -> Term:
    """A variable that stands for a sum, and for any other that has the same summands."""
    parts = frozenset((summand.digest, weight) for summand, weight in sums[term].items())
    return Var(f"sum {hash(parts)}", term.sort)


def _parts(term: Term) -> list[tuple[Term, Fraction | int]]:
    match term:
        case Op("add" | "sub" as name, (a, b)):
            return [(a, 1), (b, 1 if name == "add" else -1)]
        case Op("neg", (a,)):
            return [(a, -1)]
        case Op("mul", (Num(factor), a)) | Op("mul", (a, Num(factor))):
            return [(a, factor)]
        case Op("div", (a, Num(divisor))) if divisor:
            return [(a, 1 / divisor)]
        case Num(value) if value != 1:
            return [(Num(1), value)]
    return []
