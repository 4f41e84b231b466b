"""The constants of a claim's function classes, which its declarations can force to 0 unnoticed.

No function on ℝⁿ is both strongly convex and Lipschitz, and none has a negative constant. A claim
that declares one is only about the edge at which the constant is 0. So it is with the number of
steps, if no step can meet what is assumed of it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.kernel.normal import normal
from verify.language.restating import says
from verify.logic import classes
from verify.logic.affine import tidy
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.sorts import REAL
from verify.logic.substitution import reduced
from verify.logic.terms import Lam, Op, Term, conjuncts, is_op, subterms
from verify.notation.layout import let_names
from verify.notation.text import text

CLASSES = (*(name for name, record in classes.CLASSES.items() if record.constant), "holder")


def moduli(claim: Claim) -> list[Term]:
    """Those with a variable in them, except any that the claim itself concludes to be 0."""
    concluded = conjuncts(normal(claim.conclusion))
    constants = (has.args[-1] for has in _declared(claim.assumptions))
    found = dict.fromkeys([*constants, *_step_counts(claim)])
    return [
        modulus
        for modulus in found
        if modulus.free
        and modulus.free <= set(claim.variables)
        and not says(concluded, normal(modulus <= 0))
    ]


def with_positive(claim: Claim, constants: Sequence[Term]) -> Claim:
    return replace(claim, assumptions=(*claim.assumptions, *(c > 0 for c in constants)))


def said_to_vanish(claim: Claim, modulus: Term) -> Claim:
    """The claim that the assumptions on numbers alone make the modulus 0."""
    plain = tuple(
        link
        for assumption in claim.assumptions
        for link in conjuncts(assumption)
        if all(variable.sort == REAL for variable in link.free)
        and not any(is_op(part, *CLASSES) for part in subterms(link))
    )
    return Claim(claim.variables, plain, modulus == 0)


def complaint(claim: Claim, modulus: Term, *, proved: bool) -> str:
    names = let_names(claim)
    declared = list(_declared(claim.assumptions))
    if modulus in _step_counts(claim):
        finding = "allow no step" if proved else "have no known instance with a step"
        return f"the assumptions {finding}, so it says nothing unless {text(modulus)} <= 0"
    subjects = {has.args[0] for has in declared if has.args[-1] is modulus}
    causes = " and ".join(text(has, names) for has in declared if has.args[0] in subjects)
    shown = text(modulus, names)
    finding = f"force {shown} to be 0" if proved else f"have no known instance with {shown} > 0"
    return (
        f"the declarations {finding}, so it says nothing about other values: {causes}. "
        "A class has no negative constant, and a strongly convex function is not Lipschitz. "
        f"If 0 is meant, assume {shown} == 0"
    )


def _step_counts(claim: Claim) -> dict[Term, None]:
    """Of the ranges that assume something. If no run meets that, only an empty one is left."""
    program = program_of(claim)
    lines = (line for line in program.lines if line.kind in ("assumes", "draws")) if program else ()
    loops = (loop for line in lines for loop in line.loops[:1])
    return dict.fromkeys(tidy(k.high - k.low + 1) for k in loops if k.high is not None)


def _declared(formulas: Sequence[Term]) -> Iterator[Term]:
    for formula in formulas:
        match reduced(formula):
            case Op("and", parts):
                yield from _declared(parts)
            case Op("forall" | "each" | "onward", (*_, Lam(_, inner))) | Op("implies", (_, inner)):
                yield from _declared([inner])
            case Op(name, _) as has if name in CLASSES:
                yield has
