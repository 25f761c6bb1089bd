"""What a call of a firmware function gives."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Call:
    """A function's result, and what it took.

    Attributes:
        value: An ``int``, ``bool`` or ``float`` by the declared type, or None for ``void``.
        cycles: From its first instruction to the end of its return, as its region counts them.
        time_s: The same in simulated seconds.
        console: What the firmware printed meanwhile.
        warnings: By component, as a result would have them now.
    """

    value: Any
    cycles: int
    time_s: float
    console: str
    warnings: dict[str, str]
