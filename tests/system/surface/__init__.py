"""All that users may rely on, a line for each item. See docs/compatibility.md."""

import re
from decimal import Decimal
from pathlib import Path

from surface import chips, commands, firmware, plug_ins, python, results

LIST = Path(__file__).with_name("promised.txt")
_POWERS = dict(zip("fpnum kMG", range(-15, 10, 3), strict=True))


def present():
    parts = (chips, commands, firmware, plug_ins, python, results)
    return {line for part in parts for line in part.lines()}


def promised(path=LIST):
    return set(path.read_text("utf-8").splitlines())


def add(lines, path=LIST):
    """Gives those that were new. It never takes one out."""
    old = promised(path)
    path.write_text("".join(f"{line}\n" for line in sorted(old | lines)), "utf-8")
    return sorted(lines - old)


def broken(old, now):
    return sorted(line for line in old - now if not any(_grants(new, line) for new in now))


def _grants(new, old):
    """A range may widen, and what was needed may become optional."""
    subject, _, claim = old.partition(": ")
    if not new.startswith(f"{subject}: "):
        return False
    claims = claim, new.removeprefix(f"{subject}: ")
    if all(ranges := [re.fullmatch("from (.+) to (.+)", each) for each in claims]):
        (low, high), (lower, higher) = (map(_magnitude, each.groups()) for each in ranges)
        return lower <= low and high <= higher
    if all(each.startswith("needs ") for each in claims):
        before, after = (set(each.split()) - {"nothing"} for each in claims)
        return after <= before
    return False


def _magnitude(text):
    number, _, unit = text.partition(" ")
    if number.startswith("0x"):
        return int(number, 16)
    return Decimal(number).scaleb(_POWERS.get(unit[0], 0) if unit[1:] else 0)
