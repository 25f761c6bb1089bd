"""Runs the configs on sw/crypto/modular, in software and on each unit."""

import functools

import tandem
from support import numbers

# Those that multiply modulo any odd number.
UNITS = {
    "savas": {"pk.type": "pk.savas"},
    "goodman": {"pk.type": "pk.goodman"},
    "grossschaedl": {"pk.type": "pk.grossschaedl"},
    "kato": {"pk.type": "pk.kato"},
    "montgomery": {"pk.type": "pk.knezevic"},
    "barrett": {"pk.type": "pk.knezevic", "pk.method": "barrett"},
    "bipartite": {"pk.type": "pk.knezevic", "pk.method": "bipartite"},
    "tripartite": {"pk.type": "pk.knezevic", "pk.method": "tripartite", "pk.datapath": "single"},
}
ENGINES = ["software", *UNITS]
SPECIAL = {"pk.type": "pk.knezevic", "pk.datapath": "special"}


@functools.lru_cache(maxsize=2)
def chip(app, engine):
    if engine == "software":
        return tandem.Platform(f"{app}-software")
    return tandem.Platform("joye-arm" if app == "joye" else app, set=UNITS[engine])


def run(chip, **inputs):
    """The outputs as integers, of a run that must end well and leave no warning."""
    result = chip.run(inputs)
    assert (result.stop, result.exit_code) == ("exit", 0), result.console
    assert "warnings" not in result
    return numbers(result)


def complaint(chip, **inputs):
    result = chip.run(inputs)
    assert (result.stop, result.exit_code) == ("exit", 1)
    return result.console
