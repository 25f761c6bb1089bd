"""What lets a saved result run again as a config, later and elsewhere."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tandem import _core
from tandem._config_paths import as_in_config
from tandem._error import say

_PACKAGE = as_in_config(f"{Path(__file__).parent}/")


class FileChanged(UserWarning):
    """A file is no longer the one that a saved result was made with."""


def portable(config: dict[str, Any]) -> dict[str, Any]:
    """A resolved config, which names Tandem's own files wherever Tandem is installed."""

    def parameter(key: str, value: Any) -> Any:
        if key in ("firmware", "program") and str(value).startswith(_PACKAGE):
            return _core.in_package + value.removeprefix(_PACKAGE)
        return value

    components = {
        name: {key: parameter(key, value) for key, value in component.items()}
        for name, component in config["components"].items()
    }
    return {**config, "components": components}


def warn_of_changes(recorded: list[tuple[str, str, str, str]], hashes: dict[str, str]) -> None:
    for key, path, before, result in recorded:
        if (now := hashes.get(key, before)) != before:
            warnings.warn(
                f"{path} has changed since {result} was saved, so the results may differ "
                f"(its SHA-256 began {before[:12]}, and now begins {now[:12]})",
                FileChanged,
                stacklevel=4,  # The caller of Platform.
            )


@contextmanager
def saying_changes() -> Iterator[None]:
    """Each change becomes one message, however often a command opens the config."""
    said: set[str] = set()
    show_another = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *more: Any, **named: Any) -> None:
        if category is not FileChanged:
            show_another(message, category, *more, **named)
        elif str(message) not in said:
            said.add(str(message))
            say(f"warning: {message}")

    with warnings.catch_warnings(action="always", category=FileChanged):
        warnings.showwarning = show
        yield
