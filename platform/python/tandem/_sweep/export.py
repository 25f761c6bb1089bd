"""Rows as columns: for CSV and for pandas."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from tandem._sweep.rows import Row, flaw, leaves

if TYPE_CHECKING:
    import pandas


def _record(row: Row) -> dict[str, Any]:
    result = {name: value for name, value in row.get("result", {}).items() if name != "config"}
    if regions := result.get("regions"):
        # One that never ran has no time, and must not pass for the fastest.
        result["regions"] = {
            name: each if each["count"] else {"count": 0} for name, each in regions.items()
        }
    refused = "error" in row
    notes = {"error": row.get("error"), "failure": None if refused else flaw(row)}
    return {**row["set"], **dict(leaves(result)), **notes}


def _columns(rows: Iterable[Row]) -> list[str]:
    names: dict[str, Any] = {}
    for row in rows:
        names |= _record(row)
    notes = ["error", "failure"]
    return [*(name for name in names if name not in notes), *notes]


def csv_lines(rows: Sequence[Row], chosen: Iterable[int]) -> Iterator[str]:
    """The columns are those of all rows, so that they do not depend on which are chosen."""
    columns = _columns(rows)
    yield csv_line(columns)
    for index in chosen:
        yield csv_line(map(_record(rows[index]).get, columns))


def csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, values))
    return line.getvalue().encode("utf-8", "backslashreplace").decode()


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run it as a formula.
        is_formula = value.startswith(("\t", "\r")) or value.lstrip().startswith(tuple("=+-@"))
        return f"'{value}" if is_formula else value
    return json.dumps(value) if isinstance(value, bool | list | dict) else value


def data_frame(rows: Sequence[Row], chosen: Sequence[int]) -> "pandas.DataFrame":
    import pandas

    records = [_record(rows[index]) for index in chosen]
    columns = {}
    for name in _columns(rows):
        values = [record.get(name) for record in records]
        # Beside a gap or a float, pandas would round a large integer.
        large = any(isinstance(value, int) and abs(value) > 2**53 for value in values)
        columns[name] = pandas.Series(values, dtype=object if large else None)
    return pandas.DataFrame(columns).set_axis(list(chosen))
