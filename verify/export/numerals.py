"""Arithmetic on numerals. The kernel's normal form does it unasked, and Coq wants a proof."""

from __future__ import annotations

from fractions import Fraction
from math import floor

from verify.export.limits import Uncovered
from verify.export.script import Code, Script, ratio
from verify.kernel.normal import normal
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, replaced
from verify.logic.terms import App, Lam, Num, Op, Term, Var, rebuild, subterms

_HOLE = Var("a numeral", REAL)
# How often to halve the argument of exp, and to how many bits to round, from the cheapest on.
_PRECISIONS = sorted(
    ((k, 2 * k + more) for k in (24, 32, 48, 96, 128) for more in (0, 100, 400, 1100)),
    key=lambda precision: precision[0] * precision[1] ** 2,
)


def converted(term: Term) -> Term:
    """The part of the normal form that is conversion to Coq, as far as it can bare numerals."""
    for part in subterms(term, skip=lambda part: "converted" in part.memo):
        match result := rebuild(part, tuple(arg.memo["converted"] for arg in part.args)):
            case App(Lam() as function, argument):
                result = converted(apply(function, argument))
            case Op("dist", (x, y)) if x.sort in (REAL, VEC):
                result = Op("norm", x - y)
            case Op("dot", (x, y)) if x.sort == REAL:
                result = x * y
            case Op("fst", (Op("pair", (chosen, _)),)) | Op("snd", (Op("pair", (_, chosen)),)):
                result = chosen
        part.memo["converted"] = result
    known: Term = term.memo["converted"]
    return known


def _is_constant(term: Term) -> bool:
    return term.sort == REAL and not term.free and isinstance(normal(term), Num)


def _is_as_coq_writes_it(constant: Term) -> bool:
    value = normal(constant)
    assert isinstance(value, Num)
    above, below = map(Num, value.value.as_integer_ratio())
    return constant is value or (below is not Num(1) and constant is above / below)


def settled(script: Script, formula: Term, proof: Code, *, backwards: bool = False) -> Code:
    """From a proof of the formula to one of its normal form, or backwards."""
    formula = converted(formula)
    above = (formula, *subterms(formula, skip=_is_constant))
    constants = {part: part for term in above for part in term.args if _is_constant(part)}
    values = {c: normal(c) for c in constants} if backwards else dict(constants)
    for constant in constants:
        if not _is_as_coq_writes_it(constant):
            motive = Lam(_HOLE, replaced(formula, {**values, constant: _HOLE}))
            old, new = (normal(constant), constant) if backwards else (constant, normal(constant))
            proof = ("@eq_ind R", old, motive, proof, new, script.about_numerals(old == new))
            values[constant] = new
    return proof


def enclosure(script: Script, formula: Term) -> Code:
    """What the mpmath oracle confirmed: rational bounds on exp or log of a rational number."""
    match formula:
        case Op("and", (first, second)):
            return ("conj", enclosure(script, first), enclosure(script, second))
        case Op("le", (Num(left), Op("exp" | "log" as name, (Num(right),)))):
            lemma = f"{name}_from"
        case Op("le", (Op("exp" | "log" as name, (Num(left),)), Num(right))):
            lemma = f"{name}_to"
        case _:
            raise Uncovered("it needs mpmath for more than exp or log of a rational number")
    for halvings, bits in _PRECISIONS:
        if lemma in ("exp_from", "log_to"):
            is_enough = left <= _under(halvings, bits, right)
        else:
            is_enough = right * _under(halvings, bits, -left) >= 1
        if is_enough:
            numbers = " ".join(f"(QArith_base.Qmake {ratio(n)})" for n in (left, right))
            tactics = f"apply ({lemma} {halvings} (2 ^ {bits}) {numbers})."
            return script.about_numerals(
                formula, f"{tactics} unfold Q2R. simpl. lra. now vm_compute."
            )
    raise Uncovered(f"it needs {name} to more digits than the Coq library computes")


def _under(halvings: int, bits: int, x: Fraction) -> Fraction:
    """The lower bound on exp(x) that `under` in Rules.v computes."""
    scaled = max(0, floor((1 + x / 2**halvings) * 2**bits))
    for _ in range(halvings):
        scaled = scaled**2 >> bits
    return Fraction(scaled, 2**bits)
