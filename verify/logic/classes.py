"""One record for each class of functions that a declaration can name. None of this is trusted.

What a class means is its symbol's definition. The record says how the reader, the printers and
the searches treat it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.logic.symbols import Symbol
from verify.logic.terms import Op, Term
from verify.logic.vocabulary import functions
from verify.logic.vocabulary.arithmetic import norm
from verify.logic.vocabulary.logic import TRUE, all_of

Constant: TypeAlias = Literal["convexity", "smoothness", "lipschitz"]


@dataclass(frozen=True)
class Lemma:
    """One of `theory/convexity.py`, whose first variable is the function.

    The prover states it if the function is in the classes that it assumes, at the points of the
    claim: with subgradients or gradients there, or first a minimiser, if it assumes those.
    """

    name: str
    replaces: tuple[str, ...] = ()  # lemmas that say less
    # One that says less only if this holds of the constants. Otherwise it alone bounds the values.
    with_room: tuple[str, Callable[..., Term]] | None = None
    unless_convex: bool = False  # whether the lemmas about subgradients serve better
    is_symmetric: bool = False  # in its points


@dataclass(frozen=True)
class FunctionClass:
    """`constant` is the usual name of its constant, if it takes one, and #1 in the `adjective`.

    `outright` names the lemmas of `theory/convexity.py` that follow from membership alone, and
    `lemmas` those that need points or a second class. `one_slope` is the lemma by which the
    gradient is the only subgradient. `under_noise` are of `theory/second_order.py`, and bound the
    mean at a random point. The search for theorems has further lemmas, each named for its module
    of `theory/`: `closure` is the stem of those about sums and multiples, and the one that gives
    membership outright; `integrability` is about a value at a random point; and of `operators`,
    `on_a_set` is about a minimiser over a set, and `between` about two points.
    A class that is `like` another gets its instances from that one, with the same constant, and
    the prover applies its definition at the points of the claim.

    `bounds` is the one of three constants that membership limits. Those of all a function's classes
    decide the shapes that are tried for it, and the conditions on its data. `quadratic` takes a, b
    and the constant, and says when a/2·‖w‖² + ⟨b, w⟩ is a member.
    """

    symbol: Symbol
    constant: str
    adjective: str
    is_convex: bool = False
    has_gradient: bool = False
    outright: tuple[str, ...] = ()
    lemmas: tuple[Lemma, ...] = ()
    one_slope: str = ""
    under_noise: tuple[str, ...] = ()
    closure: tuple[str, str] = ("", "")
    integrability: str = ""
    on_a_set: str = ""
    between: str = ""
    like: Symbol | None = None
    bounds: Constant | None = None
    quadratic: Callable[..., Term] = lambda *_: TRUE


CLASSES = {
    record.symbol.name: record
    for record in (
        FunctionClass(
            functions.convex,
            "",
            r"\text{convex}",
            is_convex=True,
            bounds="convexity",
            quadratic=lambda a, _: a >= 0,
        ),
        FunctionClass(
            functions.strongly_convex,
            "mu",
            r"#1\text{-strongly convex}",
            is_convex=True,
            outright=("strongly_convex_is_convex",),
            lemmas=(
                Lemma("curvatures_are_ordered"),
                Lemma("lipschitz_is_not_strongly_convex"),
                Lemma(
                    "strongly_cocoercive",
                    replaces=("cocoercive",),
                    with_room=("above_parabola", lambda mu, L: mu < L),
                ),
                Lemma("above_parabola", replaces=("above_plane",)),
            ),
            closure=("convex", "of_chords"),
            on_a_set="growth_on",
            bounds="convexity",
            quadratic=lambda a, _, mu: (mu >= 0) & (mu <= a),
        ),
        FunctionClass(
            functions.smooth,
            "L",
            r"#1\text{-smooth}",
            has_gradient=True,
            outright=("smooth_is_differentiable",),
            lemmas=(
                Lemma("cocoercive", with_room=("above_plane", lambda L: L > 0)),
                Lemma("step_stays_above_minimum", unless_convex=True),
                Lemma("gradient_is_bounded", unless_convex=True),
                Lemma(
                    "smooth_interpolation",
                    with_room=("between_parabolas", lambda L: L > 0),
                    unless_convex=True,
                ),
                Lemma("between_parabolas", unless_convex=True),
            ),
            one_slope="subgradient_is_gradient",
            under_noise=("of_smooth", "of_convex"),
            closure=("smooth", "of_gradients"),
            integrability="of_smooth",
            on_a_set="no_way_down",
            bounds="smoothness",
            quadratic=lambda a, _, L: all_of(L >= 0, -L <= a, a <= L),
        ),
        FunctionClass(functions.differentiable, "", r"\text{differentiable}", has_gradient=True),
        FunctionClass(
            functions.weakly_convex,
            "rho",
            r"#1\text{-weakly convex}",
            between="above_a_dome",
            like=functions.smooth,
            quadratic=lambda a, _, rho: (rho >= 0) & (-rho <= a),
        ),
        FunctionClass(
            functions.lipschitz,
            "G",
            r"#1\text{-Lipschitz}",
            outright=("lipschitz_constant",),
            lemmas=(
                Lemma("subgradient_is_bounded"),
                Lemma("lipschitz_bound", unless_convex=True, is_symmetric=True),
            ),
            integrability="of_lipschitz",
            bounds="lipschitz",
            quadratic=lambda a, b, G: (a == 0) & (norm(b) <= G),
        ),
    )
}


def for_instances(formula: Term) -> Term:
    """The membership that a builder of instances should aim at."""
    record = CLASSES.get(formula.name) if isinstance(formula, Op) else None
    return record.like(*formula.args) if record and record.like else formula
