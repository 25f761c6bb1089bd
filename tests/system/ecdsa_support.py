"""Runs the configs `ecdsa` and `ecdsa-software`."""

import functools

import tandem
from ec2m_support import wired_for
from support import numbers

COPROCESSORS = ["ecc.okada", "ecc.orlando-paar"]
ENGINES = ["software", *COPROCESSORS]


@functools.lru_cache(maxsize=3)
def chip(engine, curve, seed=0):
    settings = {"inputs.curve": curve, "seed": seed}
    if engine == "software":
        return tandem.Platform("ecdsa-software", set=settings)
    settings["ecc.type"] = engine
    if engine == "ecc.orlando-paar":
        settings |= wired_for(curve)
    return tandem.Platform("ecdsa", set=settings)


def run(chip, **inputs):
    """The outputs as integers, and the `console`, of a run that must end well."""
    result = chip.run(inputs=inputs)
    assert (result.stop, result.exit_code) == ("exit", 0), result.console
    return {**numbers(result), "console": result.console}
