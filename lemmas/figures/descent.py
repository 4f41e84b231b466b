"""Stochastic gradient descent, measured against Theorems 8, 9, 10 and 72."""

from collections.abc import Iterable, Sequence
from itertools import islice
from math import ceil

import numpy as np

from verify import REAL, Bench, Figure, Plot, Series, Var, figure, value_of

from ..appendix_k.parallel_descent import steps_needed
from .chains import Array, estimate
from .problems import CREDIT, Problem, breast_cancer, linear

CONFIDENCE = 0.999  # of each interval; a bound that is attained lies outside one in a thousand
RUNS = 1000
BATCHES = 40  # of the runs, for a quantity that depends on a mean
REPEATS = 200  # of the average of k machines
MACHINES = (1, 2, 5, 10, 20, 50, 100)
SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)  # of the largest rate η*
ETA = 0.25  # where the rate does not vary
FEW_MACHINES = 10  # where their number does not vary
LEFT_OF_THE_START = 1e-4  # the share of its distance from D* at which a run counts as stationary
AVERAGED_STEPS = 200

INTERVALS = f"Bars are {CONFIDENCE:.1%} confidence intervals, each by the normal approximation."


def setting() -> str:
    data = breast_cancer()
    rows, columns = data.chains.features.shape
    return (
        f"The breast cancer table has {rows} examples; its {columns} columns are standardised, "
        "and its rows then scaled to unit length. The loss is the squared hinge, with "
        f"λ = {data.constants['lam']}. Descent from 0 stays in a ball, on which G = {data.G:.3f} "
        "bounds the gradients."
    )


def measured(label: str, draws: Iterable[Array]) -> Series:
    found = [estimate(sample, CONFIDENCE) for sample in draws]
    return Series(label, tuple(e.mean for e in found), tuple(e.margin for e in found))


def bounds(
    bench: Bench, number: int, problem: Problem, points: Sequence[dict[str, float]]
) -> tuple[Series, ...]:
    """The printed bound of a theorem and our sharper one, at each point."""
    labels = {
        f"theorem-{number}": f"Theorem {number}",
        f"theorem-{number}.sharper": f"Theorem {number}, sharper",
    }
    return tuple(
        Series(label, tuple(bench.bound(id, **problem.constants, **point) for point in points))
        for id, label in labels.items()
    )


def rates(problem: Problem) -> tuple[float, ...]:
    return tuple(share * problem.chains.largest_rate for share in SHARES)


def convergence(bench: Bench, problem: Problem, times: range) -> Plot:
    chains = problem.at(ETA)
    settled = chains.stationary(RUNS, bench.seed)
    runs = (chains.states(RUNS, bench.seed + 1, start) for start in (None, settled))
    pairs = islice(zip(*runs, strict=True), times.start, times.stop, times.step)
    gaps = [state - other for state, other in pairs]
    limits = (bench.bound("theorem-8.rate", **problem.constants, eta=ETA, T=t) for t in times)
    between_means = (float(np.linalg.norm(gap.mean(axis=0))) for gap in gaps)
    return Plot(
        problem.name,
        "steps t",
        tuple(times),
        measured("W₁ from above", (np.linalg.norm(gap, axis=1) for gap in gaps)),
        (Series("Theorem 8, (G/λ)(1 − ηλ)ᵗ", tuple(limits)),),
        (Series("W₁ from below", tuple(between_means)),),
        log_y=True,
        y_label="W₁(Dᵗ, D*)",
    )


@figure("theorem-8", "theorem-8.rate")
def wasserstein_distance(bench: Bench) -> Figure:
    return Figure(
        "The Wasserstein distance of descent from its stationary law",
        f"{RUNS} runs from 0 with η = {ETA}, each paired with a run from D* on the same examples. "
        "The mean distance within a pair bounds W₁ from above, and the distance between the two "
        f"means bounds it from below. {setting()} The linear losses, with λ = G = 1, have no "
        f"curvature to help, and show that the rate cannot be improved. {INTERVALS}",
        (
            convergence(bench, breast_cancer(), range(0, 101, 10)),
            convergence(bench, linear("Losses w and w/2", 1, 0.5), range(0, 21, 2)),
        ),
        CREDIT,
    )


def stationary_draws(bench: Bench, problem: Problem) -> dict[float, Array]:
    return {
        eta: problem.at(eta).stationary(RUNS, bench.seed, LEFT_OF_THE_START)
        for eta in rates(problem)
    }


def squared_distance(bench: Bench, problem: Problem, draws: dict[float, Array]) -> Plot:
    squares = (np.sum((states - problem.w_star) ** 2, axis=1) for states in draws.values())
    return Plot(
        problem.name,
        "learning rate η",
        tuple(draws),
        measured("measured", squares),
        bounds(bench, 10, problem, [{"eta": eta} for eta in draws]),
        log_x=True,
        log_y=True,
        y_label="E‖w − w*‖²",
    )


def cost_of_the_mean(bench: Bench, problem: Problem, draws: dict[float, Array]) -> Plot:
    def batch_means(eta: float) -> Array:
        later = islice(problem.at(eta).states(RUNS, bench.seed + 1, draws[eta]), AVERAGED_STEPS)
        by_run = np.reshape(sum(later) / AVERAGED_STEPS, (BATCHES, RUNS // BATCHES, -1))
        means: Array = by_run.mean(axis=1)
        return means

    return Plot(
        problem.name,
        "learning rate η",
        tuple(draws),
        measured("measured, from above", (problem.excess(batch_means(eta)) for eta in draws)),
        bounds(bench, 9, problem, [{"eta": eta} for eta in draws]),
        log_x=True,
        log_y=True,
        y_label="c(E w) − c(w*)",
    )


@figure("theorem-9", "theorem-10", "theorem-9.sharper", "theorem-10.sharper")
def stationary_error(bench: Bench) -> Figure:
    data, coin = breast_cancer(), linear("Losses w and −w", 1, -1)
    draws = stationary_draws(bench, data)
    return Figure(
        "The error of the stationary law, as the learning rate varies",
        f"{RUNS} stationary runs for each η up to η*. The stationary mean is estimated in "
        f"{BATCHES} batches, over {AVERAGED_STEPS} further steps; as c is convex, that can only "
        f"overstate its cost on average, so Theorem 9 is looser still than it looks. "
        f"{setting()} The linear losses, with λ = G = 1, attain the "
        f"sharper form of Theorem 10. {INTERVALS}",
        (
            cost_of_the_mean(bench, data, draws),
            squared_distance(bench, data, draws),
            squared_distance(bench, coin, stationary_draws(bench, coin)),
        ),
        CREDIT,
    )


def machines(bench: Bench, title: str, x_label: str, cases: dict[float, tuple[float, int]]) -> Plot:
    """`cases` gives the rate and the number of machines at each position of the axis."""
    data = breast_cancer()

    def excess(eta: float, k: int) -> Array:
        steps = ceil(value_of(steps_needed(Var("k", REAL)), **data.constants, eta=eta, k=k))
        return data.excess(data.at(eta).averaged(k, steps, REPEATS, bench.seed))

    return Plot(
        f"{data.name}, {title}",
        x_label,
        tuple(cases),
        measured("measured", (excess(eta, k) for eta, k in cases.values())),
        bounds(bench, 72, data, [{"eta": eta, "k": k} for eta, k in cases.values()]),
        log_x=True,
        log_y=True,
        y_label="E c(w̄) − c(w*)",
    )


@figure("theorem-72", "theorem-72.sharper")
def parallel_error(bench: Bench) -> Figure:
    data = breast_cancer()
    by_rate = {eta: (eta, FEW_MACHINES) for eta in rates(data)}
    return Figure(
        "The error of the average of k machines",
        f"Each point repeats the whole algorithm {REPEATS} times: k machines start from 0, take "
        f"the theorem's number of steps, rounded up, and are averaged to w̄. {setting()} The "
        f"gradient of c is Lipschitz with constant {data.constants['H_c']:.3f}. {INTERVALS}",
        (
            machines(bench, f"η = {ETA}", "machines k", {k: (ETA, k) for k in MACHINES}),
            machines(bench, f"k = {FEW_MACHINES}", "learning rate η", by_rate),
        ),
        CREDIT,
    )
