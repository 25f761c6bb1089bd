"""Each trace's inputs. They follow from the seed and its number alone."""

import hashlib
import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tandem._capture.maker import PILOTS, Stimuli
from tandem._capture.message import Message
from tandem._capture.request import Request
from tandem._error import Error
from tandem._simulation import Option, Override, Simulation, encoded
from tandem._values import CType, as_bytes, members, to_json

Rows = NDArray[np.uint8]

MOST_BYTES = 1 << 20  # Of the inputs of one trace that are not constant.
_DRAWN_AT_ONCE = 4096  # Bytes. Stored sets depend on it.


class Draw(NamedTuple):
    key: str  # "secret" or "random"
    bits: int | None


class Inputs:
    """A variable's row has its bytes as they lie in memory."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._message = (
            None if request.send is None else Message(request.send, request.name("send"))
        )
        self._fields = dict(self._message.fields) if self._message else {}
        self._draws = _draws(request)
        self.drawn = [request.option(draw.key, name) for name, draw in self._draws.items()]
        self._function = request.inputs if callable(request.inputs) else None
        self._given = dict(members(self._function(0), "inputs(0)")) if self._function else {}
        for name in self._given:
            if name in self._draws:
                raise request.refusal(self._draws[name].key, f'inputs gives "{name}"; drop one')

        self.constants: list[Override] = []
        for name, value in [] if self._function else members(request.inputs, "inputs"):
            if name in self._fields:
                self._fields[name] = self._field_value(name, value)
            else:
                place = f"inputs: {name}"
                self.constants.append(Override(f"inputs.{name}", to_json(value, place), place))
        self.written = [
            request.option(self._draws[name].key if name in self._draws else "inputs", name)
            for name in (*self._draws, *self._given)
            if name not in self._fields
        ]

    def bind(self, simulation: Simulation) -> None:
        """Takes types and values from a simulation at the traces' start, and writes to it."""
        self._native = simulation.native
        config = simulation.description["config"]
        self._seed = config["seed"]
        self._types: dict[str, CType] = {}
        self._values: dict[str, bytes] = {}
        for variable in self.written:
            name = variable.text
            self._types[name], self._values[name] = read_variable(simulation, variable)
            if name in config["inputs"]:
                self._values[name] = self._encode(name, json.dumps(config["inputs"][name]))
        for name, value in self._fields.items():
            self._types[name] = ("array", len(value), ("unsigned", 1, None))
            self._values[name] = value
        self.size = sum(map(len, self._values.values()))
        if self.size > MOST_BYTES:
            raise Error(f"a trace's inputs have {self.size:,} bytes; keep them to {MOST_BYTES:,}")
        self._masks = {name: self._mask(name, draw) for name, draw in self._draws.items()}
        # They are made more than once, and must be the same each time.
        self._pilots = {0: {name: self._bytes_of(name, each) for name, each in self._given.items()}}

    def stimuli(self, first: int, count: int) -> Stimuli:
        """The secrets have their configured value in the even traces."""
        return self._stimuli(first, self._rows(first, count), fixed_parity=0)

    def with_twins(self, first: int, count: int) -> tuple[Stimuli, Stimuli]:
        """A twin differs from its trace only in the secrets, which are of the other class."""
        rows = self._rows(first, count)
        return self._stimuli(first, rows, fixed_parity=0), self._stimuli(
            first, rows, fixed_parity=1
        )

    def of(self, stimuli: Stimuli) -> dict[str, NDArray[Any]]:
        return typed_columns(np.hstack([stimuli.variables, stimuli.fields]), self._types)

    def _rows(self, first: int, count: int) -> dict[str, Rows]:
        rows = {name: _repeated(value, count) for name, value in self._values.items()}
        rows |= {name: self._drawn(name, first, count) for name in self._draws}
        answers = [self._answer(first + row) for row in range(count if self._given else 0)]
        for name in self._given:
            content = b"".join(answer[name] for answer in answers)
            rows[name] = np.frombuffer(content, np.uint8).reshape(count, -1)
        return rows | {"": np.empty((count, 0), np.uint8)}

    def _stimuli(self, first: int, rows: dict[str, Rows], fixed_parity: int) -> Stimuli:
        indices = np.arange(first, first + len(rows[""]), dtype=np.uint64)
        is_fixed = (indices % 2 == fixed_parity)[:, np.newaxis]
        rows = rows | {
            name: np.where(is_fixed, np.frombuffer(self._values[name], np.uint8), rows[name])
            for name, draw in self._draws.items()
            if draw.key == "secret"
        }
        sent = self._message.write(rows, len(indices)) if self._message else []
        if encode := self._request.encode:
            sent = [as_bytes(encode(each), "encode") for each in sent]
        variables = np.hstack([rows[""], *(rows[each.text] for each in self.written)])
        return Stimuli(
            indices, variables, np.hstack([rows[""], *(rows[name] for name in self._fields)]), sent
        )

    def _drawn(self, name: str, first: int, count: int) -> Rows:
        size = len(self._values[name])
        in_block = max(1, _DRAWN_AT_ONCE // size)
        blocks = range(first // in_block, (first + count - 1) // in_block + 1)
        content = b"".join(
            hashlib.shake_128(json.dumps([self._seed, name, block]).encode()).digest(
                in_block * size
            )
            for block in blocks
        )
        rows = np.frombuffer(content, np.uint8).reshape(-1, size)
        mask, rest = self._masks[name], np.frombuffer(self._values[name], np.uint8)
        return rows[first % in_block :][:count] & mask | rest & ~mask

    def _mask(self, name: str, draw: Draw) -> Rows:
        kind, size, element = self._types[name]
        if draw.bits is None:
            is_boolean = _innermost(self._types[name])[0] == "boolean"
            return np.full(size, 1 if is_boolean else 0xFF, np.uint8)
        if not 1 <= draw.bits <= 8 * size:
            raise self._request.refusal(
                draw.key, f'"{name}" has 1 to {8 * size} bits; give so many'
            )
        as_printed = kind == "opaque" or (element is not None and element[1] == 1)
        ones = ((1 << draw.bits) - 1).to_bytes(size, "big" if as_printed else "little")
        return np.frombuffer(ones, np.uint8)

    def _answer(self, index: int) -> dict[str, bytes]:
        if index in self._pilots or self._function is None:
            return self._pilots[index]
        values = dict(members(self._function(index), f"inputs({index})"))
        if values.keys() != self._given.keys():
            raise Error(f"inputs({index}) has other names than inputs(0); always give the same")
        answer = {name: self._bytes_of(name, value) for name, value in values.items()}
        if index < PILOTS:
            self._pilots[index] = answer
        return answer

    def _bytes_of(self, name: str, value: object) -> bytes:
        if isinstance(value, bytes) and len(value) == len(self._values[name]):
            return value
        if name in self._fields:
            return self._field_value(name, value)
        return self._encode(name, to_json(value, f"inputs: {name}"))

    def _encode(self, name: str, text: str) -> bytes:
        variable = _as_name(Option(name, f"inputs: {name}"))
        self._native.write_variable(variable, os.fsencode(text))
        return self._native.read_variable(variable)[1]

    def _field_value(self, name: str, value: object) -> bytes:
        size = len(self._fields[name])
        if isinstance(value, int) and 0 <= value < 1 << 8 * size:
            return value.to_bytes(size)
        if isinstance(value, str | int) or len(as_bytes(value, f"inputs: {name}")) != size:
            raise Error(f"inputs: {name}: give {size} bytes, or a number that fits in them")
        return as_bytes(value, name)


def read_variable(simulation: Simulation, variable: Option) -> tuple[CType, bytes]:
    return simulation.native.read_variable(_as_name(variable))


def typed_columns(rows: Rows, types: Mapping[str, CType]) -> dict[str, NDArray[Any]]:
    """Cuts rows of variables apart."""
    columns, at = {}, 0
    for name, c_type in types.items():
        content = np.ascontiguousarray(rows[:, at : at + c_type[1]])
        at += c_type[1]
        kind, size, _ = _innermost(c_type)
        if kind == "opaque" or size not in (1, 2, 4, 8):
            columns[name] = content
            continue
        letter = {"signed": "i", "real": "f"}.get(kind, "u")
        numbers = content.view(f"<{letter}{size}").reshape(len(rows), *_shape(c_type))
        columns[name] = numbers != 0 if kind == "boolean" else numbers
    return columns


def _innermost(c_type: CType) -> CType:
    return c_type if c_type[2] is None else _innermost(c_type[2])


def _shape(c_type: CType) -> tuple[int, ...]:
    _, size, element = c_type
    return () if element is None else (size // element[1], *_shape(element))


def _as_name(variable: Option) -> tuple[bytes, bytes]:
    name, source = encoded(variable)
    return name, source


def _repeated(value: bytes, count: int) -> Rows:
    return np.broadcast_to(np.frombuffer(value, np.uint8), (count, len(value)))


def _draws(request: Request) -> dict[str, Draw]:
    draws: dict[str, Draw] = {}
    for key, texts in (("secret", request.secret), ("random", request.random)):
        for text in texts:
            name, colon, bits = text.rpartition(":")
            has_bits = colon and bits.isascii() and bits.isdigit() and len(bits) < 10
            name = name if has_bits else text
            if name in draws:
                other = request.name(draws[name].key)
                raise request.refusal(key, f'{other} has "{name}" already; name it once')
            draws[name] = Draw(key, int(bits) if has_bits else None)
    return draws
