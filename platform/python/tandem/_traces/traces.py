"""A set of traces, or a batch of one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Traces:
    """N power traces of S samples, with what went into each and what came out.

    Attributes:
        traces: ``int16[N, S]``. Those of a stored set are read as they are indexed.
        scale_a: The amperes of one unit in ``traces``.
        sample_rate_hz: The probe's, or else the main core's clock.
        signal: ``"chip_a"`` or ``"pin_a"``.
        lengths: The samples that each trace has. The rest of its row is zero.
        same_path: Whether each ran the instructions of trace 0, in as many cycles.
        inputs: By name, a row for each trace, with the type of the variable or of its elements.
        outputs: The same for the config's outputs, and for the fields of a reply.
        fixed: With a secret, whether it had its configured value in each trace; else None.
        pc: For each sample of trace 0, the main core's instruction. It is 0 outside the span.
        component: For each of those, the place in ``components`` of the one whose current varies
            most there, or else draws most.
        components: Their names.
        first: The number of the first of these traces in the whole set.
    """

    traces: "NDArray[np.int16]"
    scale_a: float
    sample_rate_hz: float
    signal: str
    lengths: "NDArray[np.int32]"
    same_path: "NDArray[np.bool_]"
    inputs: "Mapping[str, NDArray[Any]]"
    outputs: "Mapping[str, NDArray[Any]]"
    fixed: "NDArray[np.bool_] | None"
    pc: "NDArray[np.uint32]"
    component: "NDArray[np.uint16]"
    components: tuple[str, ...]
    first: int = 0
    _source: str | None = field(default=None, compare=False)  # The real path of a stored set.

    def __len__(self) -> int:
        return len(self.lengths)

    def __repr__(self) -> str:
        return f"<Traces: {len(self):,} of {self.traces.shape[1]:,} samples of {self.signal}>"
