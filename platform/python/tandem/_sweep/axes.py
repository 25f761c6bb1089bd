"""The paths that a sweep varies, and their values."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import islice, pairwise
from typing import Any, NamedTuple

from tandem import _core
from tandem._error import Error
from tandem._simulation import encoded
from tandem._sweep.quantities import Quantity, read_quantity, refuse_slip

MOST_ROWS = 200_000


class Value(NamedTuple):
    text: str  # As --set takes it.
    data: Any  # What that means.
    json: str


class Axis(NamedTuple):
    path: str
    values: list[Value]
    source: str  # What a message calls it.


def make_axis(path: str, texts: Iterable[str], source: str) -> Axis:
    values = [_value(text, source) for text in islice(texts, MOST_ROWS + 1)]
    if not values:
        raise Error(f"{source}: there are no values; give at least one")
    if len(values) > MOST_ROWS:
        raise Error(f"{source}: a sweep has at most {MOST_ROWS:,} rows; give fewer values")
    return Axis(path, values, source)


def read_axes(options: Iterable[str]) -> list[Axis]:
    """Reads each PATH=A,B,C, where a value may be a range. Rows are counted before all else."""
    read = [_read(option) for option in options]
    check_rows(math.prod(sum(run.length for run in runs) for _, runs, _ in read))
    return [
        make_axis(path, (text for run in runs for text in run.texts), source)
        for path, runs, source in read
    ]


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise Error(
            f"these values make {count:,} rows, and a sweep has at most {MOST_ROWS:,}; "
            "take larger steps, or split it"
        )


class _Run(NamedTuple):
    length: int
    texts: Iterable[str]


def _read(option: str) -> tuple[str, list[_Run], str]:
    path, equals, values = option.partition("=")
    source = f"--vary {path.strip()}"
    items = [item.strip() for item in _split(values)]
    if not equals or not all(items):
        raise Error(f"{source}: a value is missing; write PATH=A,B,C or PATH=FROM:TO:STEP")
    if path.strip().partition(".")[0] not in ("inputs", "expect"):
        _refuse_decimal_comma(items, source)
    return path.strip(), [_expand(item, source) for item in items], source


def _value(text: str, source: str) -> Value:
    data = _core.option_value(encoded([text, source]))
    if isinstance(data, int | float):
        return Value(text, data, text)  # With all its digits.
    if isinstance(data, str) and not text.lstrip().startswith('"'):
        data = text  # It may be a path that is no UTF-8.
    return Value(text, data, json.dumps(data, ensure_ascii=False))


def _refuse_decimal_comma(items: list[str], source: str) -> None:
    """12,5MHz would be two values, of which the first lacks its unit."""
    for first, second in pairwise(items):
        quantity = read_quantity(second)
        needs_unit = quantity is not None and quantity.kind not in (None, "size")
        if needs_unit and re.fullmatch("[1-9][0-9]*", first):
            raise Error(
                f"{source}: the comma in {first},{second} could be read in two ways; use a point "
                "for decimals, and give each value its unit"
            )


def _split(text: str) -> Iterator[str]:
    """At the commas outside JSON's quotes and brackets."""
    start = depth = 0
    quoted = escaped = False
    for index, letter in enumerate(text):
        if quoted:
            quoted, escaped = escaped or letter != '"', not escaped and letter == "\\"
        elif letter == '"':
            quoted = True
        elif letter == "," and depth <= 0:
            yield text[start:index]
            start = index + 1
        else:
            depth += (letter in "[{") - (letter in "]}")
    yield text[start:]


def _expand(item: str, source: str) -> _Run:
    parts = item.split(":")
    read = [read_quantity(part) for part in parts]
    if len(parts) == 1 or not any(read[:2]) or item[0] in '"[{':
        return _Run(1, [item])
    bounds = [each for each in read if each is not None]
    if len(parts) > 3 or len(bounds) < len(parts):
        for part in parts:
            refuse_slip(part, source)
        raise Error(f'{source}: {item} is no range; write FROM:TO:STEP, or put text in "quotes"')
    if len(bounds) == 2 and bounds[0].kind is None:
        bounds.append(Quantity(Fraction(1)))
    if len(bounds) == 2 or len({each.kind for each in bounds}) > 1:
        raise Error(f"{source}: FROM, TO and STEP need like units, as in 10MHz:50MHz:10MHz")
    first, last, step = (each.amount for each in bounds)
    if step == 0 or (last - first) / step < 0:
        raise Error(f"{source}: {item} never gets to {parts[1]}; change the step")
    count = (last - first) // step + 1
    if count > MOST_ROWS:
        raise Error(f"{source}: a sweep has at most {MOST_ROWS:,} rows; take a larger step")
    amounts = (first + index * step for index in range(count))
    if parts[0].lower().startswith("0x") and step.denominator == 1 and last >= 0:
        # The width matters to an array of char.
        digits = len(parts[0].strip().replace("_", "")) - 2
        return _Run(count, (f"0x{int(amount):0{digits}x}" for amount in amounts))
    finest = min(bounds, key=lambda each: each.scale)
    texts = (f"{_decimal(amount / finest.scale)} {finest.unit}".rstrip() for amount in amounts)
    return _Run(count, texts)


def _decimal(amount: Fraction) -> str:
    with localcontext(prec=1000):  # More digits than a quantity can be written with.
        return f"{Decimal(amount.numerator) / amount.denominator:f}"
