"""The paths in a resolved config."""

import os
from collections.abc import Callable
from typing import Any


def as_in_config(path: str) -> str:
    return os.fsencode(path).decode("utf-8", "surrogateescape")


def paths_in(config: dict[str, Any]) -> tuple[str, ...]:
    paths: list[str] = []

    def note(path: str) -> str:
        paths.append(path)
        return path

    with_paths(config, note)
    return tuple(paths)


def with_paths(config: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """A copy of a resolved config, in which only paths are parameters that begin with a slash."""

    def parameter(value: Any) -> Any:
        return change(value) if isinstance(value, str) and value.startswith("/") else value

    def variable(value: Any) -> Any:
        if isinstance(value, list):
            return [variable(each) for each in value]
        if isinstance(value, dict) and "file" in value:
            return {**value, "file": change(value["file"])}
        return value

    components = {
        name: {key: parameter(value) for key, value in component.items()}
        for name, component in config["components"].items()
    }
    variables = {
        part: {name: variable(value) for name, value in config[part].items()}
        for part in ("inputs", "expect")
    }
    moved = {**config, "components": components, **variables}
    if "plugins" in config:
        moved["plugins"] = [change(each) for each in config["plugins"]]
    return moved
