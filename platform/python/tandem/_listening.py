"""What callbacks get, and how they are taken off."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self


# No tuple, which could never gain a field once scripts had unpacked it.
@dataclass(frozen=True, slots=True)
class Access:
    """A load or store by a core or a DMA controller."""

    initiator: str
    is_write: bool
    address: int
    size: int  # In bytes.
    value: int
    time_s: float  # When it ended.


class Listener:
    """A callback, a breakpoint or a watchpoint. As a context manager, it is removed on leaving."""

    def __init__(self, remove: Callable[[], None]) -> None:
        self._remove = remove

    def remove(self) -> None:
        """Takes it off the platform. Removing it again does nothing."""
        self._remove()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()
