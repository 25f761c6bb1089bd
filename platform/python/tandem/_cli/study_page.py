"""Studies as a page, with their plots. Slow to import."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from tandem._report import page, plot
from tandem._studies import Study, _page
from tandem._studies._plot import Plot

HEIGHT = 3.6
_COLOURS = (plot.BLUE, plot.ORANGE, plot.GREEN, plot.PINK, plot.SKY, plot.RED)


def draw(plots: Sequence[Plot], figure: Figure) -> None:
    for axes, each in zip(figure.subplots(1, len(plots), squeeze=False)[0], plots, strict=True):
        _draw_series(axes, each)
        axes.set(title=each.title, xlabel=each.x_label, ylabel=each.y_label)
        if each.log_x:
            axes.set_xscale("log")
            _label_plainly(axes.xaxis)
        if each.log_y:
            axes.set_yscale("log")
            _label_plainly(axes.yaxis)
        if len(each.series) > 1:
            axes.legend(
                loc="upper center",
                bbox_to_anchor=(0.5, -0.22),
                ncols=2,
                frameon=False,
                fontsize="small",
            )


def _label_plainly(axis: Axis) -> None:
    """Matplotlib labels a logarithmic axis in TeX, which the pages leave unparsed."""
    axis.set_major_formatter("{x:,g}")
    axis.set_minor_formatter(NullFormatter())


def _draw_series(axes: Axes, shown: Plot) -> None:
    bars = [id(each) for each in shown.series if each.style == "bars"]
    colours = cycle(_COLOURS)
    for each in shown.series:
        x, y = np.asarray(each.x), np.asarray(each.y)
        if each.style == "guide":
            axes.plot(x, y, "--", color=plot.INK, linewidth=0.8, label=each.label)
        elif each.style == "bars":
            width = 0.8 / len(bars)
            places = np.arange(len(x)) - 0.4 + width * (bars.index(id(each)) + 0.5)
            axes.bar(places, y, width, color=next(colours), label=each.label)
            names = [str(name) for name in x]
            axes.set_xticks(range(len(x)), names, rotation=45 if len("".join(names)) > 28 else 0)
        else:
            form = "." if each.style == "points" else "-"
            many = len(x) > 2000
            axes.plot(x, y, form, color=next(colours), lw=1, label=each.label, rasterized=many)


def study_page(studies: Sequence[Study], answer: str) -> str:
    return page.page("Published figures", answer, [], map(_section, studies))


def _section(study: Study) -> page.Section:
    rows, notes = _page.table(study)
    off = [index for index, each in enumerate(study.figures) if not each.ok]
    parts = [page.paragraph(page.with_code(study.source))]
    if study.plots:
        parts.append(page.figure(plot.plot(study.name, HEIGHT, partial(draw, study.plots))))
    cells = [[page.with_code(cell) for cell in row] for row in rows]
    parts.append(page.table(_page.HEADERS, cells, numbers=_page.NUMBERS, marked=off))
    parts += [page.paragraph(page.with_code(each), "note") for each in notes]
    return page.Section(study.name, parts)
