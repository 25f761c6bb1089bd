"""Results, whose fields can be read as keys or as attributes."""

import copy
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any


class Record(Mapping[str, Any]):
    """A read-only JSON object. It compares equal to a dict with the same contents."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getitem__(self, key: str) -> Any:
        value = self._fields[key]
        return Record(value) if isinstance(value, dict) else value

    def __getattr__(self, name: str) -> Any:
        if name == "_fields":
            raise AttributeError(name)
        if name not in self._fields:
            raise AttributeError(f"there is no field {name!r}, only {', '.join(self._fields)}")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def to_dict(self) -> dict[str, Any]:
        """A copy made of plain dicts and lists, as ``json.dump`` takes them."""
        return copy.deepcopy(self._fields)

    def __repr__(self) -> str:
        return repr(self._fields)


class Result(Record):
    """One run, with the fields of the JSON result: ``result.regions["sign"].time_s``."""

    def __getitem__(self, key: str) -> Any:
        return self._own_config if key == "config" else super().__getitem__(key)

    @cached_property
    def _own_config(self) -> Record:
        """A copy, since a platform's results share theirs and its lists could be changed."""
        return Record(copy.deepcopy(self._fields["config"]))

    def _repr_html_(self) -> str:
        """Tables, for a notebook."""
        from tandem._notebook import result_html

        return result_html(self._fields)
