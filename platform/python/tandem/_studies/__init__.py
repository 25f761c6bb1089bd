"""Published figures beside ours.

To add a study, add a module here: `parallel_ecdsa.py` is the study `parallel-ecdsa`. Its docstring
cites the source, and its `figures()` runs platforms and yields each `Figure` and `Plot`. One
that has a longer form takes `full: bool`. Then run ./dev docs.
"""

import difflib
import importlib
import inspect
import pkgutil
from collections.abc import Sequence
from typing import NamedTuple

from tandem import Error
from tandem._studies._figure import Figure
from tandem._studies._plot import Plot


class Study(NamedTuple):
    name: str
    source: str
    figures: list[Figure]
    plots: list[Plot]


def names() -> list[str]:
    modules = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(name.replace("_", "-") for name in modules if not name.startswith("_"))


def reproduce(wanted: Sequence[str] = (), *, full: bool = False) -> list[Study]:
    """Runs the studies named, or else all. Every name is checked before any runs."""
    known = names()
    for name in wanted:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            fix = f'did you mean "{close[0]}"?' if close else f"choose from {', '.join(known)}"
            raise Error(f'there is no study "{name}"; {fix}')
    return [_run(name, full) for name in dict.fromkeys(wanted or known)]


def _run(name: str, full: bool) -> Study:
    module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
    found = list(
        module.figures(full) if inspect.signature(module.figures).parameters else module.figures()
    )
    return Study(
        name,
        " ".join((inspect.getdoc(module) or "").split()),
        [each for each in found if isinstance(each, Figure)],
        [each for each in found if isinstance(each, Plot)],
    )
