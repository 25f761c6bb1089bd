"""Commands for the config `pk`."""

from collections.abc import Mapping
from typing import Any

from tandem import Error, Platform, Result
from tandem._studies._measure import run_each

MULTIPLY, GF_MULTIPLY, POWER, POWER_PAIR, GF_SQUARE, MULTIPLY_MANY = range(1, 7)
X25519 = 40

_NOTHING: dict[str, object] = {"moduli": [], "operands": []}


def command(operation: int, to: int = 0, a: int = 0, b: int = 0, c: int = 0) -> int:
    return operation << 24 | c << 12 | b << 8 | a << 4 | to


def unit(
    kind: str,
    settings: Mapping[str, object] | None = None,
    *,
    clock: str = "10 MHz",
    energy: bool = False,
    inputs: Mapping[str, object] | None = None,
) -> Platform:
    changes = {f"pk.{name}": value for name, value in (settings or {}).items()}
    changes |= {f"inputs.{name}": value for name, value in {**_NOTHING, **(inputs or {})}.items()}
    return Platform("pk", set={"pk.type": f"pk.{kind}", **changes, "clock": clock}, energy=energy)


def run(chip: Platform, **inputs: object) -> Result:
    return run_each(chip, [inputs])[0]


def require_result(result: Result, expected: int) -> None:
    """A unit that is wrong must not pass for fast."""
    if (given := int(result.outputs["result"], 16)) != expected:
        raise Error(f"a study's unit gave {given:#x} in place of {expected:#x}")


def counters(chip: Platform, expected: int | None = None, /, **inputs: object) -> Any:
    result = run(chip, **inputs)
    if expected is not None:
        require_result(result, expected)
    return result.components["pk"]
