"""The chip's current by component, under its functions and over the pin current and the voltage."""

from collections.abc import Mapping, Sequence

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from tandem._power.arrays import COMPONENT
from tandem._power.overview import Overview
from tandem._report import plot
from tandem._report.page import figure
from tandem._report.text import quantity, scale_for

Columns = NDArray[np.float64]

COLOURS = (plot.BLUE, plot.ORANGE, plot.GREEN, plot.PINK, plot.SKY, plot.RED)
MOST_FUNCTIONS = 6
LEAST_SHARE = 0.005  # Of a component that gets a colour of its own.
LANE_INCHES = 0.19


def currents_figure(
    title: str,
    overview: Overview,
    first: int,
    rate: float,
    components: Sequence[str],
    functions: Mapping[int, str],
) -> Markup:
    """`first` is the index of the overview's first sample. `components` has the greatest first."""
    scale, unit = scale_for(overview.count / rate, "s")
    edges = overview.edges / rate / scale
    layers, lanes = _layers(overview, components), _lanes(overview, functions)
    heights = [*([LANE_INCHES * len(lanes)] if lanes else []), 2.1, 1.0, 1.0]

    def draw(canvas: Figure) -> None:
        *above, chip, pin, core = canvas.subplots(len(heights), sharex=True, height_ratios=heights)
        if lanes:
            _draw_lanes(above[0], edges, lanes)
        tops = np.cumsum([means for means, _ in layers.values()], axis=0)
        amperes, name = scale_for(tops.max(), "A")
        # The tallest first, so that each layer needs only its upper edge.
        for top, (_, colour) in reversed(list(zip(tops, layers.values(), strict=True))):
            _fill(chip, edges, 0, top / amperes, colour)
        chip.set(ylabel=f"chip current ({name})", ylim=(0, None))
        _draw_range(pin, edges, overview, "pin_a", "pin current", "A")
        _draw_range(core, edges, overview, "vdd_v", "core voltage", "V")
        since = f" since {quantity(first / rate, 's')}" if first else ""
        core.set(xlim=(0, edges[-1]), xlabel=f"time{since} ({unit})")
        canvas.align_ylabels([chip, pin, core])

    caption = "The bars on top show which function the main core is in. " if lanes else ""
    if overview.width > 1:
        caption += (
            f"Each step is the mean of {overview.width:,} samples, "
            "and the pale bands reach from the least to the greatest."
        )
    legend = {plot.label(name, 24): colour for name, (_, colour) in layers.items()}
    return figure(plot.plot(title, sum(heights) + 0.8, draw), caption.strip(), legend, title)


def _layers(overview: Overview, components: Sequence[str]) -> dict[str, tuple[Columns, str]]:
    means = {name: overview.mean(COMPONENT + name) for name in components}
    least = LEAST_SHARE * sum(each.sum() for each in means.values())
    layers = {
        name: (means.pop(name), colour)
        for name, colour in zip(components, COLOURS, strict=False)
        if means[name].sum() >= least
    }
    if means:
        layers["all others"] = np.sum(list(means.values()), axis=0), plot.GREY
    return layers


def _lanes(overview: Overview, functions: Mapping[int, str]) -> dict[str, Columns]:
    """The share of each column that the busiest functions take, in the order of their first use."""
    pcs, columns = overview.pcs()
    starts = sorted(functions)
    places = np.searchsorted(starts, pcs, side="right") - 1
    found, firsts, counts = np.unique(places[places >= 0], return_index=True, return_counts=True)
    busiest = sorted(np.argsort(-counts, kind="stable")[:MOST_FUNCTIONS], key=firsts.__getitem__)
    sizes = np.bincount(columns, minlength=len(overview.edges) - 1)
    return {
        functions[starts[place]]: np.bincount(columns, places == place, len(sizes))
        / np.maximum(sizes, 1)
        for place in found[busiest]
    }


def _draw_lanes(axes: Axes, edges: Columns, lanes: Mapping[str, Columns]) -> None:
    for row, shares in enumerate(lanes.values()):
        _fill(axes, edges, -row - 0.4, -row - 0.4 + 0.8 * shares, "#5b6775")
    axes.set_yticks(-np.arange(len(lanes)), [plot.label(name, 24) for name in lanes])
    axes.set_ylim(0.5 - len(lanes), 0.5)
    axes.tick_params(length=0)
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.grid(False, axis="y")


def _draw_range(
    axes: Axes, edges: Columns, overview: Overview, name: str, label: str, unit: str
) -> None:
    lows, highs = overview.range(name)
    scale, unit = scale_for(abs(highs).max(), unit)
    _fill(axes, edges, lows / scale, highs / scale, plot.PALE)
    means = np.clip(overview.mean(name), lows, highs) / scale  # Rounding must not ripple a level.
    axes.stairs(means, edges, baseline=None, color=plot.INK, linewidth=0.8, rasterized=True)
    axes.set_ylabel(f"{label}\n({unit})")
    axes.use_sticky_edges = False


def _fill(axes: Axes, edges: Columns, low: Columns | float, high: Columns, colour: str) -> None:
    axes.stairs(
        high,
        edges,
        baseline=low,
        fill=True,
        color=colour,
        linewidth=0,
        antialiased=False,
        rasterized=True,
    )
