"""What the experiments of a run say of the bounds, in the words that all views share."""

from __future__ import annotations

from math import isfinite, isnan

from verify.outcomes.plots import Agreement, Comparison

DIGITS = 3  # significant; the rest is noise, and might differ from one machine to the next

AGREEMENT: dict[Agreement, str] = {
    "below": "holds",
    "attained": "holds within the interval",
    "exceeded": "EXCEEDED",
}
COLUMNS = ("Measured", "Bound", "Check", "Bound ÷ measured")
LEGEND = (
    "These are simulations, not proofs. A bound fails if a whole confidence interval lies above "
    "it. The last column says how loose the bound is, from its tightest point to its loosest."
)


def number(value: float, digits: int = DIGITS) -> str:
    if not isfinite(value):
        return "none" if isnan(value) else "∞" if value > 0 else "-∞"
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.0f}" if 1e3 <= abs(rounded) < 1e9 else f"{rounded:g}"


def slack(comparison: Comparison) -> str:
    ends = map(number, (comparison.least_slack, comparison.greatest_slack))
    return " to ".join(dict.fromkeys(ends))


def cells(comparison: Comparison) -> list[str]:
    """One for each of `COLUMNS`."""
    return [comparison.plot, comparison.bound, AGREEMENT[comparison.agreement], slack(comparison)]
