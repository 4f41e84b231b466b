"""The learning problems of the experiments, each with constants that are valid for it."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from .chains import Array, Chains, Loss

LAMBDA = 0.1
CREDIT = (
    "Data: Breast Cancer Wisconsin (Diagnostic), by W. H. Wolberg, W. N. Street and "
    "O. L. Mangasarian, from the UCI Machine Learning Repository."
)
LINEAR = Loss(lambda z: z, np.ones_like, curvature=0)


@dataclass(frozen=True)
class Problem:
    """`G` bounds the gradient of every loss wherever descent from the origin can go."""

    name: str
    chains: Chains
    G: float

    def at(self, eta: float) -> Chains:
        return replace(self.chains, rate=eta)

    @cached_property
    def w_star(self) -> Array:
        return self.chains.minimiser()

    def excess(self, states: Array) -> Array:
        """c(w) − c(w*) at each state."""
        return self.chains.cost(states) - self.chains.cost(self.w_star)

    @cached_property
    def constants(self) -> dict[str, float]:
        """By their names in the theorems. The Hessian of c is at most λ + c*·XᵀX/m."""
        rows, lam = self.chains.features, self.chains.regularisation
        spread = float(np.linalg.eigvalsh(rows.T @ rows / len(rows))[-1])
        return {"lam": lam, "G": self.G, "H_c": lam + self.chains.loss.curvature * spread}


@cache
def breast_cancer() -> Problem:
    """Section J's squared hinge. G is that of `gradient-bound`, on the ball that is invariant."""
    data = np.loadtxt(Path(__file__).with_name("breast_cancer.csv"), delimiter=",")
    table, benign = np.ascontiguousarray(data[:, :-1]), data[:, -1]
    standard = (table - table.mean(axis=0)) / table.std(axis=0)
    rows = standard / np.linalg.norm(standard, axis=1, keepdims=True)
    rho = min(1 / LAMBDA, (2 * LAMBDA) ** -0.5)
    chains = Chains(rows, 2.0 * benign - 1, LAMBDA, rate=1 / (1 + LAMBDA))
    return Problem("Breast cancer", chains, G=1 + rho)


def linear(name: str, *slopes: float) -> Problem:
    """Losses s·w on the line, with λ = 1. They are the worst cases of the bounds."""
    chains = Chains(np.array(slopes)[:, None], np.ones(len(slopes)), 1, rate=1, loss=LINEAR)
    return Problem(name, chains, G=max(map(abs, slopes)))
