"""The registers that a component's type declares, and the fields in their values."""

from collections.abc import Iterator
from typing import Any

from tandem import _core
from tandem._simulation import Simulation

Register = dict[str, Any]
Field = dict[str, Any]


def registers_of(simulation: Simulation, component: str) -> list[Register]:
    return list(_core.describe_type_of(simulation.native, component)["registers"])


def fields_in(
    fields: list[Field], value: int, size: int, first_byte: int = 0
) -> Iterator[tuple[Field, int]]:
    """Each that lies whole within these bytes of its register, with its number."""
    for field in fields:
        low, width = field["low_bit"] - 8 * first_byte, field["width"]
        if low >= 0 and low + width <= 8 * size:
            yield field, value >> low & ((1 << width) - 1)
