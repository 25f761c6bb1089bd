"""What Platform.power gives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from tandem._result import Result

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class PowerTrace:
    """The samples of one run, as NumPy arrays of one length. Each is a mean over its interval.

    Attributes:
        result: The run's.
        sample_rate_hz: The probe's, or else the main core's clock.
        chip_a: The current that the chip draws from its supply.
        pin_a: The current at the pin, outside the supply.
        vdd_v: The core voltage.
        serial_v: The serial line's level, if ``probe.serial_baud`` is set.
        components: With ``detail``, each component's share of ``chip_a``, without noise.
        pc: With ``detail``, the address of the main core's instruction.
    """

    result: Result
    sample_rate_hz: float
    chip_a: "NDArray[np.float32]"
    pin_a: "NDArray[np.float32]"
    vdd_v: "NDArray[np.float32]"
    serial_v: "NDArray[np.float32] | None" = None
    components: "dict[str, NDArray[np.float32]] | None" = None
    pc: "NDArray[np.uint32] | None" = None
    _times: "Callable[[], NDArray[np.float64]]"

    @cached_property
    def time_s(self) -> "NDArray[np.float64]":
        """When each interval begins, since reset. It jumps between a region's calls."""
        return self._times()  # It is two fifths of a trace, and often not needed.

    def __len__(self) -> int:
        return len(self.chip_a)

    def __repr__(self) -> str:
        return f"<PowerTrace of {len(self):,} samples at {self.sample_rate_hz:,} Hz>"
