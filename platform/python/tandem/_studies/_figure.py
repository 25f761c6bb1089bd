"""One published figure beside ours, and the rule that says whether they agree."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Figure:
    figure: str
    unit: str
    published: float | None
    measured: float
    basis: Literal["derived", "calibrated", "firmware", "cited"]
    # A fraction of `published`, either way. Firmware's times have none: they may be any faster.
    tolerance: float | None = None
    note: str = ""
    # Where nothing is published, what `measured` must exceed for the study's claim to hold.
    above: float | None = None

    def __post_init__(self) -> None:
        if (self.published is None) == (self.above is None):
            raise ValueError(f"{self.figure}: give either a published figure or `above`")
        if self.published is not None and self.tolerance is None and self.basis != "firmware":
            raise ValueError(f"{self.figure}: a {self.basis} figure needs a tolerance")

    @property
    def ok(self) -> bool:
        if self.published is None:
            return self.above is not None and self.measured > self.above
        if self.tolerance is None:
            return self.measured <= self.published
        return abs(self.measured - self.published) <= self.tolerance * abs(self.published)
