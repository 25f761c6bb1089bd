"""Text on the serial line with fields of hex digits, as in "k{key=2b7e}\\np{plaintext:16}\\n"."""

import re
import string
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tandem._error import Error

LARGEST_FIELD = 4096
_DIGITS = np.frombuffer(bytes(range(256)).hex().encode(), np.uint8).reshape(256, 2)


class Message:
    def __init__(self, template: str, source: str) -> None:
        self._template, self._source = template, source
        self._parts: list[bytes | str] = []  # Text, or a field's name.
        self.fields: dict[str, bytes] = {}  # With the value that the template gives, or zeros.
        try:
            for text, field, size, conversion in string.Formatter().parse(template):
                self._parts.append(text.encode("latin-1"))
                if field is not None:
                    self._parts.append(self._declare(field + (conversion or ""), size or ""))
        except UnicodeError:
            raise self._refusal(
                "it has a character that is no byte; write bytes as \\xNN"
            ) from None
        except ValueError:
            raise self._refusal("its braces do not pair; double one that is to be sent") from None
        self._pattern = re.compile(b"".join(map(self._matching, self._parts)))

    def _declare(self, field: str, size: str) -> str:
        if field in self.fields and not size:
            return field
        written = f"{field}:{size}" if size else field
        form = re.fullmatch(r"(\w+)(?::([0-9]{1,9})|=(?:0[xX])?((?:[0-9a-fA-F]{2})+))", written)
        if form is None or not 1 <= int(form[2] or len(form[3]) // 2) <= LARGEST_FIELD:
            raise self._refusal(
                f"{{{written}}} will not do; write {{NAME:BYTES}} or {{NAME=HEX}}, "
                f"of 1 to {LARGEST_FIELD} whole bytes"
            )
        name = form[1]
        if name in self.fields:
            raise self._refusal(f'it declares "{name}" twice; repeat it as {{{name}}}')
        self.fields[name] = bytes(int(form[2])) if form[2] else bytes.fromhex(form[3])
        return name

    def _refusal(self, problem: str) -> Error:
        return Error(f"{self._source}: {problem}")

    def _matching(self, part: bytes | str) -> bytes:
        if isinstance(part, bytes):
            return re.escape(part)
        return b"([0-9a-fA-F]{%d})" % (2 * len(self.fields[part]))

    def write(self, values: Mapping[str, NDArray[np.uint8]], count: int) -> list[bytes]:
        columns = [
            np.broadcast_to(np.frombuffer(part, np.uint8), (count, len(part)))
            if isinstance(part, bytes)
            else _DIGITS[values[part]].reshape(count, -1)
            for part in (b"", *self._parts)
        ]
        return [row.tobytes() for row in np.hstack(columns)]

    def read(self, consoles: Sequence[bytes], first: int) -> dict[str, NDArray[np.uint8]]:
        """The fields, from the last match in each console. `first` numbers the first trace."""
        names = [part for part in self._parts if isinstance(part, str)]
        digits: dict[str, list[bytes]] = {name: [] for name in names}
        for index, console in enumerate(consoles, first):
            matches = list(self._pattern.finditer(console))
            if not matches:
                raise self._refusal(
                    f"trace {index} printed {console[-200:].decode('latin-1')!a}, which has no "
                    f"{self._template!a}; match what the firmware answers"
                )
            for name, found in dict(zip(names, matches[-1].groups(), strict=True)).items():
                digits[name].append(found)
        return {
            name: np.array([list(bytes.fromhex(each.decode())) for each in rows], np.uint8)
            for name, rows in digits.items()
        }
