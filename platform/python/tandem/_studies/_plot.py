"""A study's plot, as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Series:
    label: str
    # Numbers, or names for bars.
    x: "ArrayLike"
    y: "ArrayLike"
    # A guide is a dashed line: a paper's curve, or a threshold.
    style: Literal["line", "points", "bars", "guide"] = "line"


@dataclass(frozen=True)
class Plot:
    """A study's plots stand side by side, so it should have at most three."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    log_y: bool = False
