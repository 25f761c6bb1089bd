"""--where and --minimize."""

import difflib
import json
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tandem._error import Error
from tandem._sweep.quantities import UNITS, as_number, read_quantity, refuse_slip
from tandem._sweep.rows import MISSING, Row, field, flaw, leaves

_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
# The last relation counts, since a function's name may hold one too.
_CONDITION = re.compile(
    rf'\s*(.*?[^\s<=!])\s*({"|".join(_RELATIONS)})\s*(".*"|[^<>=\s][^<>=]*?)\s*'
)
_KIND_BY_ENDING = {
    "_s": "time",
    ".seconds": "time",
    "_j": "energy",
    "_v": "voltage",
    "_a": "current",
    "_f": "capacitance",
    "_w": "power",
    "_ge": "area",
    "_bytes": "size",
    ".size": "size",
}


class Condition:
    def __init__(self, text: str, option: str) -> None:
        self.text = text
        self.source = f"{option} {text}"
        match = _CONDITION.fullmatch(text)
        if match is None:
            raise Error(
                f"{self.source}: this is no condition; write one like 'regions.sign.time_s<50ms', "
                "in quotes, with <, <=, >, >=, == or !="
            )
        self.field, self._relation, self._bound = match.groups()
        self._quantity = read_quantity(self._bound)
        self._number = None if self._quantity is None else self._quantity.number

    @property
    def limit(self) -> tuple[float, bool] | None:
        """The bound, and whether it is a ceiling, unless this asks for equality."""
        if self._number is None or self._relation[0] not in "<>":
            return None
        return self._number, self._relation[0] == "<"

    def check(self, example: object) -> None:
        """Refuses a bound that does not suit a field with values like `example`."""
        kind = _kind(self.field, example)
        units = f"with {', '.join(UNITS[kind])}" if kind else "without a unit"
        ordered = self._relation[0] in "<>"
        if ordered and as_number(example) is None:
            raise Error(f"{self.source}: {self.field} is no number; compare it with == or !=")
        if self._quantity is None:
            unfit = ordered or kind is not None or type(example) in (int, float)
        else:
            unfit = self._quantity.kind not in (None, kind)
        if unfit:
            refuse_slip(self._bound, self.source)
            raise Error(f"{self.source}: {self._bound} will not do; give a number {units}")

    def holds(self, row: Row) -> bool:
        value = field(row, self.field)
        if value is MISSING:
            return False
        number = as_number(value)
        if number is not None and self._number is not None:
            return _RELATIONS[self._relation](number, self._number)
        if self._relation[0] in "<>":
            return False
        same = self._bound in (value, json.dumps(value, ensure_ascii=False))
        return same != (self._relation == "!=")

    def miss(self, rows: Sequence[Row]) -> str | None:
        """If none of the rows meets the condition, says so, with the value that comes nearest."""
        if any(map(self.holds, rows)):
            return None
        numbered = [row for row in rows if as_number(field(row, self.field)) is not None]
        if self._relation[0] not in "<>" or not numbered:
            return f"none has {self.text}"
        nearest = field(min(numbered, key=self.tightness), self.field)
        return f"none has {self.text}, and the nearest is {nearest}"

    def tightness(self, row: Row) -> float:
        """Less for a row that meets the condition with more to spare."""
        sign = {"<": 1, ">": -1}.get(self._relation[0], 0)
        return sign * (as_number(field(row, self.field)) or 0)


class Selection:
    def __init__(self, where: Sequence[str], minimize: Sequence[str], dashes: str = "") -> None:
        self.conditions = [Condition(text, f"{dashes}where") for text in where]
        self.minimize = list(dict.fromkeys(minimize))
        self._sources = {path: f"{dashes}minimize {path}" for path in minimize} | {
            condition.field: condition.source for condition in self.conditions
        }

    def __bool__(self) -> bool:
        return bool(self._sources)

    @property
    def fields(self) -> list[str]:
        return list(self._sources)

    def needs_energy(self, varied: Sequence[str]) -> bool:
        """Some supplies turn it on by themselves, and the other rows must be comparable."""
        return any(path.removeprefix("components.") == "supply.type" for path in varied) or any(
            path.rpartition(".")[2] in ("energy_j", "total_energy_j")
            or (path.startswith("components.supply.") and path not in varied)
            for path in self.fields
        )

    def check(self, rows: Iterable[Row], skip: tuple[str, ...] = ()) -> None:
        """Refuses a field that none of the rows has. It takes no more rows than it needs."""
        wanted = [path for path in self._sources if not path.startswith(skip)]
        known: dict[str, None] = {}
        for row in rows if wanted else ():
            if "result" not in row:
                continue
            for path in list(wanted):
                if (value := field(row, path)) is not MISSING:
                    self._check_use(path, value, row)
                    wanted.remove(path)
            if not wanted:
                return
            known |= dict.fromkeys([*row["set"], *dict(leaves(row["result"]))])
        if wanted and known:
            hint = _suggest(wanted[0], list(known))
            raise Error(f'{self._sources[wanted[0]]}: no row has a field "{wanted[0]}"; {hint}')

    def _check_use(self, path: str, value: Any, row: Row) -> None:
        if isinstance(value, dict) and path not in row["set"]:
            inner = [name for name, _ in leaves(value, f"{path}.")][:6]
            hint = f"name one, such as {', '.join(inner)}" if inner else "this one is empty"
            raise Error(f"{self._sources[path]}: {path} is a group of fields; {hint}")
        if value is None:
            return
        if path in self.minimize and as_number(value) is None:
            raise Error(f"{self._sources[path]}: {path} is no number; name a field that is")
        for condition in self.conditions:
            if condition.field == path:
                condition.check(value)

    def choose(self, rows: Sequence[Row]) -> list[int]:
        """The selected rows' indices, best first."""
        if not self:
            return list(range(len(rows)))
        points: dict[int, tuple[float, ...]] = {}
        for index, row in enumerate(rows):
            if flaw(row) is None and all(each.holds(row) for each in self.conditions):
                numbers = [as_number(field(row, path)) for path in self.minimize]
                if None not in numbers:
                    points[index] = tuple(number or 0 for number in numbers)

        def rank(index: int) -> tuple[float, ...]:
            return *points[index], *(each.tightness(rows[index]) for each in self.conditions)

        ranked = sorted(points, key=rank)
        if len(self.minimize) < 2:
            return ranked[:1] if self.minimize else ranked
        front = _pareto_front(points.values())
        return [index for index in ranked if points[index] in front]


def _pareto_front(points: Iterable[tuple[float, ...]]) -> set[tuple[float, ...]]:
    front: list[tuple[float, ...]] = []
    for point in sorted(set(points)):
        # Only an earlier point can beat this one, and in a plane the last is the best placed to.
        rivals = front[-1:] if len(point) == 2 else reversed(front)
        if not any(all(map(operator.le, rival, point)) for rival in rivals):
            front.append(point)
    return set(front)


def _kind(path: str, example: object) -> str | None:
    quantity = read_quantity(example) if isinstance(example, str) else None
    if quantity is not None and quantity.kind is not None:
        return quantity.kind
    return next((kind for end, kind in _KIND_BY_ENDING.items() if path.endswith(end)), None)


def _suggest(path: str, known: list[str]) -> str:
    if "," in path:
        return "name one field each time, and repeat the option"
    with_unit = [name for name in known if name.rpartition("_")[0] == path]
    longer = with_unit + [name for name in known if name.endswith(f".{path}")]
    near = longer or difflib.get_close_matches(path, known, 1)
    if near:
        return f'did you mean "{near[0]}"?'
    return "name a varied path, or a path into the result, such as time_s"
