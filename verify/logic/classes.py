"""One record for each class of functions that a declaration can name. None of this is trusted.

What a class means is its symbol's definition. The record says how the reader, the printers and
the searches treat it.
"""

from __future__ import annotations

from dataclasses import dataclass

from verify.logic.symbols import Symbol
from verify.logic.terms import Op, Term
from verify.logic.vocabulary import functions


@dataclass(frozen=True)
class FunctionClass:
    """`constant` is the usual name of its constant, if it takes one, and #1 in the `adjective`.

    `outright` names the lemmas of `theory/convexity.py` that follow from membership alone.
    A class that is `like` another gets its instances from that one, with the same constant, and
    the prover applies its definition at the points of the claim.
    """

    symbol: Symbol
    constant: str
    adjective: str
    is_convex: bool = False
    has_gradient: bool = False
    outright: tuple[str, ...] = ()
    like: Symbol | None = None


CLASSES = {
    record.symbol.name: record
    for record in (
        FunctionClass(functions.convex, "", r"\text{convex}", is_convex=True),
        FunctionClass(
            functions.strongly_convex,
            "mu",
            r"#1\text{-strongly convex}",
            is_convex=True,
            outright=("strongly_convex_is_convex",),
        ),
        FunctionClass(
            functions.smooth,
            "L",
            r"#1\text{-smooth}",
            has_gradient=True,
            outright=("smooth_is_differentiable",),
        ),
        FunctionClass(functions.differentiable, "", r"\text{differentiable}", has_gradient=True),
        FunctionClass(
            functions.weakly_convex, "rho", r"#1\text{-weakly convex}", like=functions.smooth
        ),
        FunctionClass(
            functions.lipschitz, "G", r"#1\text{-Lipschitz}", outright=("lipschitz_constant",)
        ),
    )
}


def for_instances(formula: Term) -> Term:
    """The membership that a builder of instances should aim at."""
    record = CLASSES.get(formula.name) if isinstance(formula, Op) else None
    return record.like(*formula.args) if record and record.like else formula
