"""Check the lemmas of a paper by exact proof, exact counterexample or property test.

Everything that a lemma module needs is imported from here. A name is loaded on its first use,
because the pytest plugin imports this package in runs that have nothing to do with it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.api import check, claims
    from verify.derive.derivation import Derivation
    from verify.derive.run import proves
    from verify.language.paper import Scope, Section
    from verify.language.properties import lipschitz, smooth, strongly_convex
    from verify.logic.errors import InputError
    from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Pair, Set, Space
    from verify.logic.symbols import function, variables
    from verify.logic.terms import Term, Var
    from verify.logic.vocabulary.analysis import (
        bounded,
        converges,
        has_sup,
        inf,
        iterate,
        lim,
        lim_left,
        recurse,
        series,
        summation,
        sup,
        tends,
        tends_left,
    )
    from verify.logic.vocabulary.arithmetic import (
        ZERO,
        between,
        ceil,
        dist,
        dot,
        exp,
        integer,
        log,
        maximum,
        minimum,
        natural,
        norm,
        sqrt,
    )
    from verify.logic.vocabulary.decisions import (
        all_discrete,
        bellman,
        best_mean,
        discounted_value,
        discrete_actions,
        expected_reward,
        law_after,
        optimal_value,
        scatters,
        solves_bellman,
        sup_distance,
        within,
    )
    from verify.logic.vocabulary.draws import drawn, expected
    from verify.logic.vocabulary.functions import (
        argmin,
        convex,
        convex_set,
        differentiable,
        grad,
        holder,
        huber,
        integral,
        logistic,
        minimises,
        project,
        prox,
        squared_hinge,
        subgrad,
    )
    from verify.logic.vocabulary.logic import (
        TRUE,
        all_of,
        any_of,
        exists,
        forall,
        fst,
        implies,
        ite,
        pair,
        snd,
    )
    from verify.logic.vocabulary.probability import (
        E,
        W,
        almost_surely,
        average,
        bind,
        coupling,
        deviation,
        dirac,
        discrete,
        finite,
        integrable,
        mean,
        measurable,
        mixture,
        moment,
        product,
        push,
        sigma,
        uniform,
        weights,
    )
    from verify.outcomes.results import Outcome, Run
    from verify.prove.tactics.general import use

__all__ = [
    "BOOL",
    "REAL",
    "TRUE",
    "VEC",
    "ZERO",
    "Derivation",
    "Dist",
    "E",
    "Fun",
    "InputError",
    "Outcome",
    "Pair",
    "Run",
    "Scope",
    "Section",
    "Set",
    "Space",
    "Term",
    "Var",
    "W",
    "all_discrete",
    "all_of",
    "almost_surely",
    "any_of",
    "argmin",
    "average",
    "bellman",
    "best_mean",
    "between",
    "bind",
    "bounded",
    "ceil",
    "check",
    "claims",
    "converges",
    "convex",
    "convex_set",
    "coupling",
    "deviation",
    "differentiable",
    "dirac",
    "discounted_value",
    "discrete",
    "discrete_actions",
    "dist",
    "dot",
    "drawn",
    "exists",
    "exp",
    "expected",
    "expected_reward",
    "finite",
    "forall",
    "fst",
    "function",
    "grad",
    "has_sup",
    "holder",
    "huber",
    "implies",
    "inf",
    "integer",
    "integrable",
    "integral",
    "ite",
    "iterate",
    "law_after",
    "lim",
    "lim_left",
    "lipschitz",
    "log",
    "logistic",
    "maximum",
    "mean",
    "measurable",
    "minimises",
    "minimum",
    "mixture",
    "moment",
    "natural",
    "norm",
    "optimal_value",
    "pair",
    "product",
    "project",
    "proves",
    "prox",
    "push",
    "recurse",
    "scatters",
    "series",
    "sigma",
    "smooth",
    "snd",
    "solves_bellman",
    "sqrt",
    "squared_hinge",
    "strongly_convex",
    "subgrad",
    "summation",
    "sup",
    "sup_distance",
    "tends",
    "tends_left",
    "uniform",
    "use",
    "variables",
    "weights",
    "within",
]

# A public name comes from the first of these modules that has it.
_MODULES = (
    "logic.errors",
    "language.paper",
    "language.properties",
    "logic.sorts",
    "logic.symbols",
    "logic.terms",
    "logic.vocabulary.analysis",
    "logic.vocabulary.arithmetic",
    "logic.vocabulary.functions",
    "logic.vocabulary.logic",
    "logic.vocabulary.probability",
    "logic.vocabulary.draws",
    "logic.vocabulary.decisions",
    "prove.tactics.general",
    "derive.run",
    "outcomes.results",
    "api",
)

if not TYPE_CHECKING:  # a type checker that saw this function would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name in __all__:
            for module in _MODULES:
                members = vars(import_module(f"{__name__}.{module}"))
                if name in members:
                    return members[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
