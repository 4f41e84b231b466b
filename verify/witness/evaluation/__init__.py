"""Exact and interval evaluation of terms at a witness. Start reading at `checking`."""

from verify.kernel.errors import Imprecise, Tie, Undecided
from verify.kernel.numbers import Surd
from verify.witness.evaluation.checking import Finding, check, examine
from verify.witness.evaluation.evaluator import Evaluator
from verify.witness.evaluation.values import (
    FiniteSpace,
    Formula,
    Hull,
    Interpolant,
    Law,
    Pair,
    Point,
    Sample,
    Table,
    Value,
    Witness,
)

__all__ = [
    "Evaluator",
    "Finding",
    "FiniteSpace",
    "Formula",
    "Hull",
    "Imprecise",
    "Interpolant",
    "Law",
    "Pair",
    "Point",
    "Sample",
    "Surd",
    "Table",
    "Tie",
    "Undecided",
    "Value",
    "Witness",
    "check",
    "examine",
]
