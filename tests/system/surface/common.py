"""What the parts of the list share."""

import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from tandem._cli import main

CHIP = Path(__file__).parents[1] / "stored/format-1/chip.json"
_KINDS = {bool: "flag", int: "number", float: "number", str: "text", list: "list", dict: "object"}


def needs(subject, names):
    """One line for all, since a further one would break every caller."""
    return f"{subject}: needs {' '.join(names) or 'nothing'}"


def json_of(*arguments):
    with TemporaryDirectory() as folder, TemporaryFile("w+") as shown:
        path = Path(folder, "out.json")
        with redirect_stdout(shown), redirect_stderr(shown):
            main([*map(str, arguments), "--json", str(path)])
        shown.seek(0)
        assert path.exists(), shown.read()
        return json.loads(path.read_text())


def fields(value, path="", *, opaque=(), named=()):
    """The path and the kind of each value. Under those in `named`, users choose the keys."""
    if path and value is not None:
        yield path, _KINDS[type(value)]
    last = path.rpartition(".")[2]
    if last in opaque:
        return
    if isinstance(value, list):
        for each in value:
            yield from fields(each, f"{path}[]", opaque=opaque, named=named)
    elif isinstance(value, dict):
        for key, each in value.items():
            inner = f"{path}.{'*' if last in named else key}".removeprefix(".")
            yield from fields(each, inner, opaque=opaque, named=named)
