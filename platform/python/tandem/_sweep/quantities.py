"""Numbers with units, as ranges and conditions write them."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tandem._error import Error


def _prefixed(base: str, **powers: int) -> dict[str, Fraction]:
    return {base: Fraction(1)} | {p + base: Fraction(10) ** n for p, n in powers.items()}


_SMALL = {"p": -12, "n": -9, "u": -6, "µ": -6, "m": -3}
UNITS = {
    "time": _prefixed("s", **_SMALL),
    "energy": _prefixed("J", f=-15, **_SMALL),
    "power": _prefixed("W", **_SMALL),
    "voltage": _prefixed("V", **_SMALL),
    "current": _prefixed("A", **_SMALL),
    "capacitance": _prefixed("F", **_SMALL),
    "resistance": {
        unit: scale
        for ohm in ("ohm", "ohms", "Ω")
        for unit, scale in _prefixed(ohm, m=-3, k=3, M=6).items()
    },
    "frequency": _prefixed("Hz", k=3, M=6, G=9),
    "area": _prefixed("GE", k=3, M=6),
    "size": {unit: Fraction(1024**n) for n, unit in enumerate(["B", "KiB", "MiB", "GiB"])},
}
_BY_SPELLING = {
    spell(unit): (unit, kind, scale)
    for spell in (str.casefold, str)  # The exact one wins, which tells mohm from Mohm.
    for kind, units in UNITS.items()
    for unit, scale in units.items()
}
_HEX_DIGITS = ("a", "f")  # 1a and 2f are no quantities.
_MILLI_OR_MEGA = re.compile(r"Ms|M[JWVAFjwvaf]|MOHMS?|mHz|mGE")
_HEX = re.compile(r"0x[0-9a-f]+(_[0-9a-f]+)*", re.IGNORECASE)
_DECIMAL = re.compile(
    r"([-+]?(?:\d[\d_]{0,200}\.?\d{0,200}|\.\d{1,200})(?:[eE][-+]?\d\d?)?)\s*(\w*)"
)


class Quantity(NamedTuple):
    amount: Fraction  # In an SI unit, gate equivalents or bytes.
    kind: str | None = None
    unit: str = ""
    scale: Fraction = Fraction(1)

    @property
    def number(self) -> int | float:
        """Rounded as a result's field is, so that a time equals itself."""
        return int(self.amount) if self.amount.denominator == 1 else float(self.amount)


def read_quantity(text: str) -> Quantity | None:
    text = text.strip()
    if _HEX.fullmatch(text):
        return Quantity(Fraction(int(text, 16)))
    match = _DECIMAL.fullmatch(text)
    if match is None:
        return None
    amount, spelling = Fraction(Decimal(match[1])), match[2]
    if not spelling:
        return Quantity(amount)
    if spelling.casefold() not in _BY_SPELLING:
        return None
    unit, kind, scale = _BY_SPELLING.get(spelling) or _BY_SPELLING[spelling.casefold()]
    is_bits = spelling.endswith("b") and spelling not in ("kib", "mib", "gib")
    other_meaning = is_bits or spelling in _HEX_DIGITS or _MILLI_OR_MEGA.fullmatch(spelling)
    return None if other_meaning else Quantity(amount * scale, kind, unit, scale)


def refuse_slip(text: str, source: str) -> None:
    """Names the cause, if one of two usual slips keeps `text` from being a quantity."""
    if re.match(r"\s*[-+]?\d+,\d", text):
        raise Error(
            f"{source}: the comma in {text} could be read in two ways; use a point for decimals, "
            "and nothing between thousands"
        )
    match = _DECIMAL.fullmatch(text.strip())
    if match and _MILLI_OR_MEGA.fullmatch(match[2]):
        raise Error(f"{source}: {text} could be a slip, since m is milli and M is mega; mend it")


def as_number(value: object) -> int | float | None:
    """A field's value as a number, also from "0x1f" or "10 MHz"."""
    if isinstance(value, str):
        quantity = read_quantity(value)
        return None if quantity is None else quantity.number
    return value if isinstance(value, int | float) else None
