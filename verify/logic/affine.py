"""Affine forms in whole numbers, for the indices of sequences and the ends of ranges."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from verify.logic.terms import Num, Op, Term, is_op, subterms

# The coefficient of each part that is not affine. That of `ONE` is the constant.
Affine: TypeAlias = dict[Term, Fraction]
ONE = Num(1)
# Elimination can square the number of rows with each unknown. Past this, it gives no answer.
MAX_ROWS = 2_000


def affine(term: Term) -> Affine:
    return dict(_form(term))


def _form(term: Term) -> Affine:
    """The one that the term remembers, which must not be changed."""
    if "affine" not in term.memo:
        for part in subterms(term, skip=lambda part: "affine" in part.memo, into=_is_arithmetic):
            part.memo["affine"] = _from_its_parts(part)
    form: Affine = term.memo["affine"]
    return form


def _is_arithmetic(term: Term) -> bool:
    return is_op(term, "add", "sub", "neg", "mul")


def _from_its_parts(term: Term) -> Affine:
    match term:
        case Num(value):
            return combined((value, {ONE: Fraction(1)}))
        case Op("add" | "sub" as name, (a, b)):
            return combined((1, _form(a)), (1 if name == "add" else -1, _form(b)))
        case Op("neg", (a,)):
            return combined((-1, _form(a)))
        case Op("mul", (a, b)):
            for factor, rest in ((a, b), (b, a)):
                if (number := constant(factor)) is not None:
                    return combined((number, _form(rest)))
    return {term: Fraction(1)}


def combined(*parts: tuple[Fraction | int, Affine]) -> Affine:
    found: Affine = {}
    for weight, form in parts:
        for part, coefficient in form.items():
            found[part] = found.get(part, 0) + weight * coefficient
    return {part: coefficient for part, coefficient in found.items() if coefficient}


def constant(term: Term) -> Fraction | None:
    form = _form(term)
    return form.get(ONE, Fraction(0)) if form.keys() <= {ONE} else None


def tidy(term: Term) -> Term:
    """The one way to write the term's affine form: `k + 1 - 1` becomes `k`."""
    form, result = affine(term), None
    for part in sorted(form, key=lambda part: (part is ONE, form[part] < 0, part.digest)):
        size = abs(form[part])
        summand = Num(size) if part is ONE else part if size == 1 else Num(size) * part
        if result is None:
            result = summand if form[part] > 0 else Num(-size) if part is ONE else -summand
        else:
            result = result + summand if form[part] > 0 else result - summand
    return Num(0) if result is None else result


def contradictory(nonnegative: Iterable[Term]) -> bool:
    """Whether Fourier–Motzkin elimination shows that these cannot all be at least 0."""
    rows = [affine(term) for term in nonnegative]
    while len(rows) <= MAX_ROWS:
        if any(row.keys() == {ONE} and row[ONE] < 0 for row in rows):
            return True
        unknown = next((part for row in rows for part in row if part is not ONE), None)
        if unknown is None:
            break
        rows = [row for row in rows if unknown not in row] + [
            combined((-down[unknown], up), (up[unknown], down))
            for up in rows
            if up.get(unknown, 0) > 0
            for down in rows
            if down.get(unknown, 0) < 0
        ]
    return False
