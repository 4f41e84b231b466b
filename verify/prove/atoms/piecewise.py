"""Terms that are defined by cases, and those that round."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import theorem as kernel
from verify.kernel.facts import logic, reals
from verify.logic.terms import is_op
from verify.prove.atoms import integers
from verify.prove.atoms.hints import Hint, at, cases
from verify.prove.atoms.inventory import Inventory


def _definitions(inventory: Inventory) -> Iterator[Hint]:
    for head, source in (
        ("abs", "reals.absolute"),
        ("min", "reals.smaller"),
        ("max", "reals.larger"),
        ("ite", logic.conditional),
        ("ceil", reals.archimedes),
    ):
        for atom in inventory.named(head):
            yield from cases(source, *atom.args)
    for head in ("huber", "squared_hinge", "logistic"):
        yield from (Hint.of(kernel.unfold(atom)) for atom in inventory.named(head))
    for atom in inventory.named("integer"):
        yield from integers.closure(atom, inventory)


def _laws(inventory: Inventory) -> Iterator[Hint]:
    for atom in inventory.named("abs"):
        (inner,) = atom.args
        if is_op(inner, "mul"):
            yield from at("reals.absolute_product", *inner.args)
        elif is_op(inner, "div"):
            yield from at("reals.absolute_quotient", *inner.args)


SYMBOLS = ("abs", "min", "max", "ite", "ceil", "integer", "huber", "squared_hinge", "logistic")
RULES = (_definitions, _laws)
