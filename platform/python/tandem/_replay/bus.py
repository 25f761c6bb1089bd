"""The log of loads and stores."""

import heapq
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, takewhile
from operator import itemgetter

from tandem import _core
from tandem._registers import Field, Register, fields_in, registers_of
from tandem._replay.replay import Log, Replay


def bus_log(replay: Replay, path: str) -> Iterator[str]:
    logs = replay.record(lambda run: run.log_accesses(replay.windows))
    end = replay.complete_until(logs, path)
    yield (
        f"#{'time_ns':>14}  {'initiator':9} {'cycle':>11}  {'kind':5}  {'address':8}  "
        f"{'value':>8}  target\n"
    )
    initiators = [_accesses(replay, name, log) for (_, name), log in logs.items()]
    merged = takewhile(lambda each: each[0] <= end, heapq.merge(*initiators, key=itemgetter(0)))
    for (name, text), alike in groupby(merged, itemgetter(1, 3)):
        rest = iter(alike)
        time, _, cycle, _ = next(rest)
        more = sum(1 for _ in rest)
        repeats = f"  ({more + 1} times)" if more else ""
        yield f"{time // 1000:11}.{time % 1000:03}  {name:9} {cycle:11}  {text}{repeats}\n"


def _accesses(replay: Replay, initiator: str, log: Log) -> Iterator[tuple[int, str, int, str]]:
    find = lru_cache(1 << 16)(_Names(replay, initiator).find)
    time_of = replay.timer(initiator)
    for cycle, address, value, size, is_write in log:
        name, fields = find(address)
        if fields:
            name += _fields_text(fields, value, address % 4, size)
        digits = value.to_bytes(size).hex()
        text = f"{'write' if is_write else 'read '}  {address:08x}  {digits:>8}  {name}"
        yield time_of(cycle), initiator, cycle, text


def _fields_text(fields: list[Field], value: int, first_byte: int, size: int) -> str:
    """A flag is named only if it is set."""
    text = ""
    for field, number in fields_in(fields, value, size, first_byte):
        names = [each["name"] for each in field["values"] if each["value"] == number]
        if names or field["width"] > 1:
            text += f" {field['name']}={names[0] if names else number}"
        elif number:
            text += f" {field['name']}"
    return text


class _Names:
    """What lies at each address, as one initiator sees it."""

    def __init__(self, replay: Replay, initiator: str) -> None:
        reached = replay.simulation.description["memory_map"]
        self._targets = [each for each in reached if each["owner"] in (None, initiator)]
        self._registers = {
            each["name"]: registers_of(replay.simulation, each["name"]) for each in self._targets
        }
        # Its own firmware's names come first, as the cores' images may share a variable.
        self._variables = {
            core: sorted(_core.variables_on_the_bus(replay.simulation.native, core))
            for core in sorted(replay.cores, key=lambda core: core != initiator)
        }

    def find(self, address: int) -> tuple[str, list[Field]]:
        """Its name, and its fields if it is in a register."""
        for target in self._targets:
            offset = address - int(target["base"], 16)
            if not 0 <= offset < target["size"]:
                continue
            if target["kind"] == "registers":
                return _register_at(target["name"], self._registers[target["name"]], offset)
            return target["name"] + self._variable_at(address, target["owner"]), []
        return "", []

    def _variable_at(self, address: int, owner: str | None) -> str:
        for core, variables in self._variables.items():
            index = bisect_right(variables, address, key=itemgetter(0))
            if index and owner in (None, core):
                first, size, name = variables[index - 1]
                if address < first + max(size, 1):
                    return f" {name}{_plus(address - first)}"
        return ""


def _register_at(name: str, registers: list[Register], offset: int) -> tuple[str, list[Field]]:
    for register in registers:
        word, byte = divmod(offset - register["offset"], 4)
        if 0 <= word < register["words"]:
            index = f"[{word}]" if register["words"] > 1 else ""
            return f"{name}.{register['name']}{index}{_plus(byte)}", register["fields"]
    return name + _plus(offset), []


def _plus(offset: int) -> str:
    return f"+{offset}" if offset else ""
