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
    # Or what it must stay under.
    below: float | None = None
    # Where `published` is an approximation or a slip: the exact value, which the tolerance is of.
    exact: float | None = None

    def __post_init__(self) -> None:
        bounded = self.above is not None or self.below is not None
        if self.published is None and not bounded:
            raise ValueError(f"{self.figure}: give either a published figure or `above`")
        if not bounded and self.tolerance is None and self.basis != "firmware":
            raise ValueError(f"{self.figure}: a {self.basis} figure needs a tolerance")

    @property
    def ok(self) -> bool:
        target = self.published if self.exact is None else self.exact
        if target is None or self.above is not None or self.below is not None:
            return (self.above is None or self.measured > self.above) and (
                self.below is None or self.measured < self.below
            )
        if self.tolerance is None:
            return self.measured <= target
        return abs(self.measured - target) <= self.tolerance * abs(target)
