"""Which faults the user wants."""

import operator
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, SupportsIndex

from tandem import _core
from tandem._error import Error
from tandem._faults.runner import Fault
from tandem._simulation import Option, Simulation, encoded
from tandem._values import to_json

USUAL_FAULTS = 1000
MOST_FAULTS = 1_000_000
RANDOM = "random"

_FLAGS = {"targets": "--target", "kinds": "--kind"}


@dataclass(frozen=True)
class Request:
    """What is None or empty was not given."""

    faults: object  # How many to draw, a list of them, or the Option that names a file of them.
    region: str | None
    targets: list[str]
    kinds: list[str]
    bit_count: object
    bit_range: object
    from_command_line: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.region, str | None):
            raise Error(f"region: a {type(self.region).__name__} will not do; give one name")
        if self.is_drawn:
            self._check_draw()
            return
        for key in ("region", "targets", "kinds", "bit_count", "bit_range"):
            if getattr(self, key) not in (None, []):
                raise Error(f"{self.name(key)} is for faults that are drawn, not listed; drop it")

    def _check_draw(self) -> None:
        if not _is_within(self.faults, MOST_FAULTS):
            raise Error(
                f"{self.name('faults')}: {self.faults!r} will not do; "
                f"give a number from 1 to {MOST_FAULTS:,}"
            )
        for kind in self.kinds:
            _core.check_fault_kind(encoded(self.option("kinds", kind)))
        if self.bit_count not in (None, RANDOM) and not _is_within(self.bit_count, 1 << 32):
            raise Error(
                f"{self.name('bit_count')}: {self.bit_count!r} will not do; "
                f'give a number from 1 on, or "{RANDOM}"'
            )
        bits = self.bit_range
        if bits is not None and not (isinstance(bits, range) and bits and 0 <= bits[0] <= bits[-1]):
            raise Error(f"bit_range: {bits!r} will not do; give one like range(0, 8)")
        if set(self.kinds) == {"skip"}:
            for key in ("targets", "bit_count", "bit_range"):
                if getattr(self, key) not in (None, []):
                    raise Error(f"{self.name(key)} means nothing to a skip; drop it, or add a kind")

    @property
    def is_drawn(self) -> bool:
        return not isinstance(self.faults, Iterable)

    def name(self, key: str) -> str:
        """What the user calls that argument."""
        return _FLAGS.get(key, f"--{key.replace('_', '-')}") if self.from_command_line else key

    def option(self, key: str, text: str) -> Option:
        return Option(text, self.name(key))

    def listed(self, simulation: Simulation, cycles: int) -> list[Fault]:
        """`cycles` are those of the clean run."""
        given: Any = self.faults
        if isinstance(given, Option):
            source, found = given.text, _core.faults_in_file(simulation.native, encoded(given))
        else:
            whole = given if isinstance(given, str | bytes | Mapping) else list(given)
            text = os.fsencode(to_json(whole, "faults"))
            source, found = "faults", _core.checked_faults(simulation.native, text)
        if not 1 <= len(found) <= MOST_FAULTS:
            raise Error(f"{source}: there are {len(found):,} faults; give 1 to {MOST_FAULTS:,}")
        for place, each in enumerate(found):
            if each["cycle"] >= cycles:
                raise Error(
                    f"{source}: [{place}].cycle: the run is over by {each['cycle']}; "
                    f"give one below {cycles}"
                )
        return [
            Fault(each["cycle"], each.get("target"), each["kind"], each.get("bits", []))
            for each in found
        ]


def _is_within(number: object, most: int) -> bool:
    is_whole = isinstance(number, SupportsIndex) and not isinstance(number, bool)
    return is_whole and 1 <= operator.index(number) <= most  # type: ignore[arg-type]
