"""How a field lies along a plot's axis, with its limits and the chosen rows."""

from collections.abc import Collection, Sequence
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from tandem._report import plot
from tandem._report.rows import Limit
from tandem._report.text import scale_for
from tandem._units import unit_of

WIDEST_LINEAR = 30  # The largest value over the smallest.
MOST_SHAPES = 600  # More points than these are drawn as pixels.


class Scale:
    def __init__(self, field: str, values: Collection[float], limits: Sequence[Limit]) -> None:
        self._limits = [limit for limit in limits if limit.field == field]
        low, high = min(values), max(values)
        self._is_log = low > 0 and high > WIDEST_LINEAR * low
        self._decades = high / low if self._is_log else 0
        unit = unit_of(field)
        self._factor, unit = scale_for(high, unit) if unit else (1.0, "")
        self.label = plot.label(field, 28) + (f" ({unit})" if unit else "")

    def __call__(self, value: float) -> float:
        return value / self._factor

    def apply(self, axes: Axes, along: Literal["x", "y"]) -> None:
        axis = axes.xaxis if along == "x" else axes.yaxis
        if self._is_log:
            (axes.set_xscale if along == "x" else axes.set_yscale)("log")
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if self._decades < 1e3 else (1,)))
            axis.set_minor_formatter(NullFormatter())
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        for limit in self._limits:
            line = axes.axvline if along == "x" else axes.axhline
            line(self(limit.bound), color=plot.INK, linestyle=(0, (4, 3)), linewidth=1)

    @property
    def caption(self) -> str:
        return "".join(f" The dashed line is the limit {limit.text}." for limit in self._limits)


def mark_chosen(axes: Axes, points: Sequence[tuple[float, float]]) -> None:
    if points:
        axes.plot(
            *zip(*points, strict=True),
            "o",
            color=plot.RED,
            markeredgecolor="white",
            markersize=9 if len(points) < 20 else 5,
            zorder=5,
            rasterized=len(points) > MOST_SHAPES,
        )
