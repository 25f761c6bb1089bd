"""Every combination of the varied values, by row number."""

import math
import os
import random
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from tandem._error import Error
from tandem._models.blame import model_errors
from tandem._simulation import Option, Override, Simulation, resolve
from tandem._sweep.axes import Axis, Value, check_rows
from tandem._sweep.quantities import as_number

SAMPLES = 32


class Grid:
    """The last axis changes fastest."""

    def __init__(
        self,
        config: str | os.PathLike[str],
        axes: Sequence[Axis],
        overrides: Sequence[Override] = (),
        firmware: Option | None = None,
        regions: Sequence[Option] = (),
    ) -> None:
        self.axes = axes
        self.paths = [axis.path for axis in axes]
        self.size = math.prod(len(axis.values) for axis in axes)
        self._config = os.fspath(config)
        self._overrides, self._firmware, self._regions = overrides, firmware, regions
        self._refuse_conflicts()
        self._strides = [
            math.prod(len(later.values) for later in axes[index + 1 :])
            for index in range(len(axes))
        ]
        inputs = [n for n, path in enumerate(self.paths) if path.split(".")[0] == "inputs"]
        # All or none, since the order in which inputs are set shows in the result.
        self._inputs = inputs if all(_needs_no_new_platform(axes[n]) for n in inputs) else []

    def _refuse_conflicts(self) -> None:
        if not self.axes:
            raise Error("nothing is varied; give a path and its values")
        check_rows(self.size)
        paths = [path.removeprefix("components.") for path in self.paths]
        for index, (path, axis) in enumerate(zip(paths, self.axes, strict=True)):
            if path in paths[:index]:
                raise Error(f"{axis.source}: this is varied twice; join the values in one list")
            if path == "cpu.firmware" and self._firmware:
                raise Error(f"{axis.source}: {self._firmware.source} would replace it; drop one")

    @property
    def request(self) -> str:
        """What was asked for, whatever the files hold."""
        axes = [(axis.path, [value.text for value in axis.values]) for axis in self.axes]
        config = os.path.realpath(self._config) if os.access(self._config, 0) else self._config
        return ascii((config, axes, self._overrides, self._firmware, self._regions))

    def _value(self, row: int, axis: int) -> Value:
        values = self.axes[axis].values
        return values[row // self._strides[axis] % len(values)]

    def settings(self, row: int) -> dict[str, Any]:
        return {path: self._value(row, n).data for n, path in enumerate(self.paths)}

    def inputs(self, row: int) -> dict[str, str]:
        """The JSON of each input in which the rows of one platform differ."""
        return {self.paths[n].partition(".")[2]: self._value(row, n).json for n in self._inputs}

    def platforms(self) -> Iterator[list[int]]:
        """The rows, in groups that can share a platform."""
        others = [n for n in range(len(self.axes)) if n not in self._inputs]
        within = list(self._offsets(self._inputs))
        return ([first + offset for offset in within] for first in self._offsets(others))

    def _offsets(self, axes: list[int]) -> Iterator[int]:
        steps = ([i * self._strides[n] for i in range(len(self.axes[n].values))] for n in axes)
        return map(sum, product(*steps))

    def samples(self) -> list[int]:
        """The first rows, the last, and some from all over."""
        few = min(SAMPLES, self.size)
        spread = random.Random(0).sample(range(self.size), few)
        return list(dict.fromkeys([*range(few), self.size - 1, *spread]))

    def neighbours(self, row: int) -> Iterator[int]:
        """Rows that differ from this one in one value."""
        for axis, stride in zip(self.axes, self._strides, strict=True):
            own = row // stride % len(axis.values)
            for other in range(min(SAMPLES, len(axis.values))):
                if other != own:
                    yield row + (other - own) * stride

    def with_other_files(self, row: int) -> Iterator[int]:
        """This row with each value that may name a file, in place of its own."""
        for n, (axis, stride) in enumerate(zip(self.axes, self._strides, strict=True)):
            own = row // stride % len(axis.values)
            for other, value in enumerate(() if n in self._inputs else axis.values):
                if as_number(value.data) is None:
                    yield row + (other - own) * stride

    @model_errors()
    def open(self, row: int | None, *more: Override, load_firmware: bool = True) -> Simulation:
        """As `tandem run` would, with this row's values as further --set options."""
        overrides = [*self._overrides_for(row), *more]
        return Simulation(
            self._config, overrides, self._firmware, self._regions, load_firmware=load_firmware
        )

    @model_errors()
    def resolve(self, row: int) -> tuple[dict[str, Any], list[str]]:
        """The config that `open` would build a chip from, and the files read for it."""
        return resolve(self._config, self._overrides_for(row), self._firmware, self._regions)

    def _overrides_for(self, row: int | None) -> list[Override]:
        varied = [
            Override(axis.path, self._value(row, n).text, axis.source)
            for n, axis in enumerate(self.axes)
            if row is not None
        ]
        return [*self._overrides, *varied]


def _needs_no_new_platform(axis: Axis) -> bool:
    """Whether the axis just gives one input a value: it removes none, and names no file."""
    return axis.path.count(".") == 1 and not any(
        value.data is None or _names_a_file(value.data) for value in axis.values
    )


def _names_a_file(data: object) -> bool:
    if isinstance(data, list):
        return any(map(_names_a_file, data))
    return isinstance(data, dict) and "file" in data
