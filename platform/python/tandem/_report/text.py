"""Names and quantities, as a page writes them."""

import json
import math
import re
from pathlib import PurePath
from typing import Any

from tandem._units import unit_of

_PREFIXES = {-4: "p", -3: "n", -2: "µ", -1: "m", 0: "", 1: "k", 2: "M", 3: "G"}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Replaces what neither HTML nor SVG may hold, such as a path's bytes that are no UTF-8."""
    return _UNPRINTABLE.sub("\ufffd", text)


def shortened(text: str, longest: int) -> str:
    """Cuts out the middle, since paths and long numbers often differ only at one end."""
    if len(text) <= longest:
        return text
    return f"{text[: longest // 2]}…{text[-((longest - 1) // 2) :]}"


def written(value: object, longest: int = 80) -> str:
    """A config's value."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return shortened(text, longest)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def scale_for(value: float, unit: str) -> tuple[float, str]:
    """The multiple of a unit that suits a value: (0.001, "ms") for 0.05 s."""
    power = min(max(math.floor(math.log10(abs(value)) / 3), -4), 3) if value else 0
    power = min(power, 0) if unit == "s" else power
    return 1000.0**power, _PREFIXES[power] + unit


def quantity(value: float, unit: str) -> str:
    scale, name = scale_for(value, unit)
    return f"{value / scale:g} {name}" if unit == "Hz" else f"{value / scale:,.2f} {name}"


def measure(field: str, value: float | None) -> str:
    if value is None:
        return ""
    if unit := unit_of(field):
        return quantity(value, unit)
    number = f"{value:,.0f}" if value == int(value) and abs(value) < 1e18 else f"{value:,.6g}"
    return f"{number} GE" if field.endswith("_ge") else number


def firmware_name(config: dict[str, Any], core: str = "cpu") -> str:
    return PurePath(config["components"][core].get("firmware", "")).name
