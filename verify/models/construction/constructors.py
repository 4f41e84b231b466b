"""The constructors, in the order in which they are asked. To add one, list it here."""

from __future__ import annotations

from functools import lru_cache

from verify.logic.terms import Term, Var
from verify.models.construction import (
    decisions,
    equilibria,
    functions,
    laws,
    noise,
    numbers,
    points,
    tables,
)
from verify.models.construction.recipes import Constructor, Recipe, Request

CONSTRUCTORS: tuple[Constructor, ...] = (
    decisions.actions,
    decisions.policy,
    decisions.values,
    noise.scattered_law,
    noise.scattering_chain,
    equilibria.minimiser,
    equilibria.subgradient,
    equilibria.stationary_law,
    points.solution,
    numbers.number,
    points.point,
    laws.coupling,
    laws.law,
    laws.weights,
    laws.contraction_of_laws,
    functions.convex_set,
    functions.function,
    tables.table,
)


@lru_cache(maxsize=4096)
def recipe_for(variable: Var, conditions: frozenset[Term], is_exponent: bool = False) -> Recipe:
    """The first answer. The last constructor of each sort answers every request."""
    request = Request(variable, tuple(sorted(conditions, key=hash)), is_exponent, recipe_for)
    return next(recipe for constructor in CONSTRUCTORS if (recipe := constructor(request)))
