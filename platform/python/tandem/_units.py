"""Quantities as text, and the units that a result's fields end in."""

from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Context

_BY_ENDING = {"_s": "s", "_hz": "Hz", "_j": "J", "_v": "V", "_a": "A", "_f": "F", "_w": "W"}
_PREFIXES = {-15: "f", -12: "p", -9: "n", -6: "u", -3: "m", 0: "", 3: "k", 6: "M", 9: "G"}


def unit_of(field: str) -> str:
    """Nothing for a count, and for what the firmware has named."""
    if field.startswith(("inputs.", "outputs.")):
        return ""
    return next((unit for ending, unit in _BY_ENDING.items() if field.endswith(ending)), "")


def without_unit(field: str) -> str:
    return field.rpartition("_")[0] if unit_of(field) else field


def with_unit(value: float, unit: str, digits: int = 4, *, up: bool = False) -> str:
    """As a config takes it, such as "4.150 nJ". With `up`, it is never less than the value."""
    if not value:
        return f"0 {unit}"
    context = Context(digits, ROUND_CEILING if up else ROUND_HALF_EVEN)
    number = context.create_decimal(repr(float(value)))
    power = min(max(number.adjusted() // 3 * 3, -15), 9)
    places = max(digits - 1 - number.adjusted() + power, 0)
    return f"{number.scaleb(-power):.{places}f} {_PREFIXES[power]}{unit}"


def size(count: int) -> str:
    for unit, scale in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if count % scale == 0:
            return f"{count // scale} {unit}"
    return f"{count} B"
