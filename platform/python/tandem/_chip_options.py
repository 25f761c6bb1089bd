"""The arguments with which a Platform and a sweep say what chip they mean."""

import os
from collections.abc import Iterable, Mapping

from tandem._error import Error
from tandem._simulation import Option, Override
from tandem._values import members, texts, to_json


def chip_options(
    config: str | os.PathLike[str],
    firmware: str | os.PathLike[str] | None,
    settings: Mapping[str, object] | None,
    regions: str | Iterable[str],
) -> tuple[list[Override], Option | None, list[Option]]:
    """The last three, as a Simulation takes them."""
    for path in (config, "" if firmware is None else firmware):
        if not isinstance(path, str | os.PathLike):
            raise Error(f"a {type(path).__name__} names no file; give a path or a name")
    overrides = [
        Override(path, to_json(value, f"set {path}"), f"set {path}")
        for path, value in members(settings, "set")
    ]
    image = None if firmware is None else Option(os.fspath(firmware), "firmware")
    return overrides, image, [Option(name, "regions") for name in texts(regions, "regions")]
