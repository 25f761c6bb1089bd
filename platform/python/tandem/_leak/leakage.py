"""What tandem.leak gives."""

from typing import TYPE_CHECKING, Any, NamedTuple

from tandem._result import Record

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Position(NamedTuple):
    """Of an instruction in the source, as far as the firmware tells."""

    function: str | None
    file: str | None
    line: int | None


class Curves(NamedTuple):
    """For each sample that was compared."""

    t: "NDArray[np.float64]"
    leaking: "NDArray[np.bool_]"  # Both halves of the traces are over the threshold.
    pc: "NDArray[np.uint32]"  # 0 outside the span.
    positions: dict[int, Position]  # Of each pc but 0.


class Leakage(Record):
    """An assessment, with the fields of its JSON: ``found.leaks``, ``found.sites[0].line``."""

    def __init__(self, fields: dict[str, Any], curves: Curves) -> None:
        super().__init__(fields)
        self._curves = curves

    def __getitem__(self, key: str) -> Any:
        value = super().__getitem__(key)
        return [Record(site) for site in value] if key == "sites" else value

    @property
    def t(self) -> "NDArray[np.float64]":
        """Welch's t over all the traces, fixed less random, for each sample that was compared."""
        return self._curves.t

    @property
    def pc(self) -> "NDArray[np.uint32]":
        """The main core's instruction at each of those samples, or 0 outside the span."""
        return self._curves.pc


def span_of(fields: dict[str, Any]) -> str:
    """In words."""
    return fields["region"] or fields["trigger"] or "the whole run"
