"""A plot as inline SVG, on one line, in the page's colours and fonts."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from io import StringIO
from math import log10
from typing import TYPE_CHECKING

from markupsafe import Markup

from verify.outcomes.plots import Plot, Series
from verify.outcomes.wording import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = (4.6, 3.0)  # inches
AREA = (0.135, 0.155, 0.84, 0.82)  # left, bottom, width and height of the axes, as shares
MOST_MARKERS = 12  # a longer series is a plain line
# Matplotlib writes these colours, and the style sheet's variables take their places.
INK, GRID = "#000001", "#000002"
_COLOURS = {"ink": INK, "rule": GRID, "fair": "#000003", "bad": "#000004", "good": "#000005"}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SETTINGS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "verify",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": GRID,
    **dict.fromkeys(("axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}


@dataclass(frozen=True)
class Pen:
    """The dashes tell series apart where colour does not."""

    tone: str
    dashes: tuple[int, ...] = ()


_MEASURED, _OTHER = Pen("fair"), Pen("ink", (1, 2))
_BOUNDS = (Pen("bad", (5, 2)), Pen("good", (5, 2, 1, 2)))


def pens(plot: Plot) -> list[tuple[Series, Pen]]:
    bounds = ((bound, _BOUNDS[index % len(_BOUNDS)]) for index, bound in enumerate(plot.bounds))
    return [(plot.measured, _MEASURED), *bounds, *((other, _OTHER) for other in plot.others)]


def svg(plot: Plot, lettered: Callable[[str], str]) -> Markup:
    from matplotlib import figure, style

    with style.context(["default", _SETTINGS]):  # a user's matplotlibrc must not change the bytes
        canvas = figure.Figure(SIZE, frameon=False)
        axes = canvas.add_axes(AREA, facecolor="none")
        _draw(axes, plot)
        axes.set_xlabel(printable(lettered(plot.x_label)))
        axes.set_ylabel(printable(lettered(plot.y_label or plot.measured.label)))
        canvas.savefig(written := StringIO(), format="svg")
    return _inline(written.getvalue(), f"Plot. {plot.title}")


def _draw(axes: Axes, plot: Plot) -> None:
    from matplotlib.ticker import MaxNLocator, NullLocator

    for series, pen in pens(plot):
        colour = _COLOURS[pen.tone]
        marker = "o" if series is plot.measured and len(plot.xs) <= MOST_MARKERS else ""
        dashes = (0, pen.dashes) if pen.dashes else "-"
        axes.plot(plot.xs, series.values, color=colour, ls=dashes, marker=marker, markersize=3.5)
        if series.margins:
            axes.errorbar(plot.xs, series.values, series.margins, fmt="none", ecolor=colour)
    if plot.witness is not None:
        x, ys = plot.xs[plot.witness], [series.values[plot.witness] for series in plot.series]
        axes.axvline(x, color=INK, linewidth=0.6)
        axes.plot([x] * len(ys), ys, "o", color=INK, markersize=6, clip_on=False)
    axes.set(xscale="log" if plot.log_x else "linear", yscale="log" if plot.log_y else "linear")
    for axis, logarithmic in ((axes.xaxis, plot.log_x), (axes.yaxis, plot.log_y)):
        axis.set_major_formatter(lambda value, _: _tick(value))
        axis.set_minor_locator(NullLocator())
        if not logarithmic:
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if plot.log_x and len(plot.xs) <= MOST_MARKERS:
        axes.set_xticks(plot.xs, [f"{x:g}" if x >= 1 else f"{x:.2g}" for x in plot.xs])
    axes.grid(axis="y")


def _tick(value: float) -> str:
    exponent = log10(value) if value > 0 else 0
    if abs(exponent) > 2 and exponent == round(exponent):
        return "10" + str(round(exponent)).translate(_SUPERSCRIPTS)
    return f"{value:.6g}".replace("-", "−")


def _inline(document: str, label: str) -> Markup:
    """Without its date, its style sheet, which would apply to the whole page, and its ids.

    Markers are the only things referred to, and are written out where they are used.
    """
    from xml.etree.ElementTree import Element, fromstring, tostring

    root = fromstring(re.sub(r' xmlns(:\w+)?="[^"]*"|xlink:', "", _without_metadata(document)))
    markers = {f"#{path.get('id')}": path.get("d", "") for path in root.iter("path")}
    drawn = []
    for holder in root.iter("g"):
        for part in holder:
            if part.tag == "use":
                place = f"translate({part.get('x')} {part.get('y')})"
                shape = {"d": markers[part.get("href", "")], "transform": place}
                part = Element("path", shape, style=part.get("style", ""))
            if part.tag in ("path", "text"):
                part.attrib = {k: _tidy(v) for k, v in part.items() if k != "clip-path"}
                part.tail = None
                drawn.append(tostring(part, encoding="unicode").replace("\n", " "))
    opening = Markup('<svg class="plot" role="img" aria-label="{}" viewBox="{}">')
    label = " ".join(printable(label).split())
    return opening.format(label, root.get("viewBox")) + Markup("".join(drawn) + "</svg>")


def _without_metadata(document: str) -> str:
    return re.sub("<metadata>.*?</metadata>", "", document[document.index("<svg") :], flags=re.S)


def _tidy(attribute: str) -> str:
    attribute = re.sub(r"font[^;]*; ?|rotate\(-0 .*\)|; stroke-linecap: \w+", "", attribute)
    attribute = re.sub(r"\d+\.\d+", lambda number: f"{round(float(number[0]), 1):g}", attribute)
    for tone, colour in _COLOURS.items():
        attribute = attribute.replace(colour, f"var(--{tone})")
    return " ".join(attribute.split()).replace(": ", ":").replace("; ", ";")
