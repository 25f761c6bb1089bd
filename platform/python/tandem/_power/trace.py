"""What Platform.power gives."""

from dataclasses import dataclass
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
        time_s: When each interval begins, since reset. It jumps between a region's calls.
        chip_a: The current that the chip draws from its supply.
        pin_a: The current at the pin, outside the supply.
        vdd_v: The core voltage.
        serial_v: The serial line's level, if ``probe.serial_baud`` is set.
        components: With ``detail``, each component's share of ``chip_a``, without noise.
        pc: With ``detail``, the address of the main core's instruction.
    """

    __module__ = "tandem"

    result: Result
    sample_rate_hz: float
    time_s: "NDArray[np.float64]"
    chip_a: "NDArray[np.float32]"
    pin_a: "NDArray[np.float32]"
    vdd_v: "NDArray[np.float32]"
    serial_v: "NDArray[np.float32] | None" = None
    components: "dict[str, NDArray[np.float32]] | None" = None
    pc: "NDArray[np.uint32] | None" = None

    def __len__(self) -> int:
        return len(self.time_s)

    def __repr__(self) -> str:
        return f"<PowerTrace of {len(self):,} samples at {self.sample_rate_hz:,} Hz>"
