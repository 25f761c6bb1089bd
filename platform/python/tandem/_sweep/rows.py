"""A row, as the JSON has it: `set`, and `result` or `error`."""

from collections.abc import Iterator, Mapping
from typing import Any

from tandem._verdict import failures_in, warnings_in

Row = dict[str, Any]
MISSING: Any = object()


def field(row: Row, path: str) -> Any:
    """The value of a varied path or of a path into the result, or MISSING."""
    return row["set"][path] if path in row["set"] else _find(row.get("result"), path)


def _find(value: Any, path: str) -> Any:
    if not isinstance(value, dict):
        return MISSING
    if path in value:
        return value[path]
    # A name may hold dots, as in regions.f.part.0.cycles.
    dot = -1
    while (dot := path.find(".", dot + 1)) >= 0:
        if (found := _find(value.get(path[:dot]), path[dot + 1 :])) is not MISSING:
            return found
    return MISSING


def leaves(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def failure(row: Row) -> str | None:
    """Why `tandem run` would exit 1."""
    reasons = failures_in(row["result"]) if "result" in row else []
    return reasons[0].partition("\n")[0] if reasons else None


def warnings_of_failure(row: Row) -> list[str]:
    """They often hold the cause, since firmware knows only that a component refused."""
    return list(warnings_in(row["result"])) if failure(row) else []


def flaw(row: Row) -> str | None:
    """Why the row's figures cannot be compared with others."""
    if "error" in row:
        return str(row["error"])
    regions = row["result"]["regions"].items()
    cut = (f'the region "{name}" is unfinished' for name, each in regions if "unfinished" in each)
    return failure(row) or next(cut, None)
