"""Value iteration on a small decision process, against the contraction of Theorem 57."""

from fractions import Fraction
from random import Random

from verify import Bench, Figure, Plot, Series, figure
from verify.models.mdp import Process, Row

STATES, ACTIONS, STEPS = 6, 3, 20
DISCOUNTS = (Fraction(1, 2), Fraction(9, 10))


def drawn_process(seed: int) -> Process:
    """Rewards have both signs: otherwise the error is nearly constant, and falls by exactly γ."""
    random = Random(seed)

    def row() -> Row:
        weights = [random.randint(1, 4) ** 4 for _ in range(STATES)]
        return tuple(Fraction(weight, sum(weights)) for weight in weights)

    rewards = tuple(Fraction((-1) ** state * random.randint(1, 9), 9) for state in range(STATES))
    return Process(rewards, tuple(tuple(row() for _ in range(ACTIONS)) for _ in range(STATES)))


def iteration(process: Process, gamma: Fraction) -> Plot:
    best, values, errors = process.optimal_value(gamma), (Fraction(0),) * STATES, []
    for _ in range(STEPS + 1):
        errors.append(max(abs(a - b) for a, b in zip(values, best, strict=True)))
        values = process.bellman(gamma, values)
    times = range(1, STEPS + 1)
    return Plot(
        f"γ = {float(gamma)}",
        "steps t",
        tuple(times),
        Series("exact", tuple(float(errors[t] / errors[0]) for t in times)),
        (Series("Theorem 57, γᵗ", tuple(float(gamma**t) for t in times)),),
        log_y=True,
        y_label="‖Vₜ − V*‖ / ‖V₀ − V*‖",
    )


@figure("theorem-57")
def value_iteration(bench: Bench) -> Figure:
    process = drawn_process(bench.seed)
    return Figure(
        "Value iteration",
        f"The supremum Bellman operator, applied again and again to V₀ = 0, on a random process "
        f"with {STATES} states and {ACTIONS} actions in each. V* comes from policy iteration. "
        "The arithmetic is exact, and the norm is the largest difference at a state.",
        tuple(iteration(process, gamma) for gamma in DISCOUNTS),
    )
