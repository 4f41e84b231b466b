"""Plots as plain data, and what a measurement says of a bound. No verdict rests on them."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf, isfinite
from typing import Literal

# A bound that is attained exactly may be passed by this share of it, through rounding alone.
ROUNDING = 1e-9

Agreement = Literal["below", "attained", "exceeded"]


@dataclass(frozen=True)
class Series:
    """`margins` are the half-widths of confidence intervals. A value that is NaN is left out."""

    label: str
    values: tuple[float, ...]
    margins: tuple[float, ...] = ()


@dataclass(frozen=True)
class Comparison:
    """A measurement against one bound. The slack is the bound divided by the measurement.

    "below" means that every interval lies under the bound, "exceeded" that one lies over it, and
    "attained" that neither is so: some interval contains the bound.
    """

    plot: str
    bound: str
    agreement: Agreement
    least_slack: float
    greatest_slack: float

    @property
    def passed(self) -> bool:
        return self.agreement != "exceeded"


@dataclass(frozen=True)
class Plot:
    """`measured` should lie under each of the `bounds`; `others` are only drawn."""

    title: str
    x_label: str
    xs: tuple[float, ...]
    measured: Series
    bounds: tuple[Series, ...]
    others: tuple[Series, ...] = ()
    log_x: bool = False
    log_y: bool = False
    witness: int | None = None  # the position in `xs` at which a claim is refuted
    y_label: str = ""  # without one, the label of what is measured

    def __post_init__(self) -> None:
        for series in self.series:
            if {len(series.values), len(series.margins or series.values)} != {len(self.xs)}:
                raise ValueError(f"{series.label} needs a value for each of {len(self.xs)} points")

    @property
    def series(self) -> tuple[Series, ...]:
        return (self.measured, *self.bounds, *self.others)

    def against(self, bound: Series) -> Comparison:
        values = self.measured.values
        margins = self.measured.margins or (0.0,) * len(values)
        points = list(zip(values, margins, bound.values, strict=True))
        # Written so that a measurement that is no number, as of a run that diverged, fails.
        within = all(isfinite(v) and v - m <= b + ROUNDING * abs(b) for v, m, b in points)
        clear = all(v + m < b - ROUNDING * abs(b) for v, m, b in points)
        slacks = [b / v if v > 0 else inf for v, _, b in points]
        agreement: Agreement = "exceeded" if not within else "below" if clear else "attained"
        return Comparison(self.title, bound.label, agreement, min(slacks), max(slacks))


@dataclass(frozen=True)
class Figure:
    """An experiment. `about` are the entries whose bounds it measures."""

    title: str
    caption: str
    plots: tuple[Plot, ...]
    credit: str = ""
    about: tuple[str, ...] = ()

    @property
    def comparisons(self) -> list[Comparison]:
        return [plot.against(bound) for plot in self.plots for bound in plot.bounds]

    @property
    def passed(self) -> bool:
        return all(comparison.passed for comparison in self.comparisons)
