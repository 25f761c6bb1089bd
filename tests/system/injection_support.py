"""The firmware struck.c on each core, for the tests of faults."""

import json

import tandem
from support import figures

# The bare platform, and flags for the compiler.
CORES = {
    "arm": ("arm7tdmi", "-marm"),
    "thumb": ("arm7tdmi", "-mthumb"),
    "rv32": ("rv32", "-march=rv32imac"),
}
ALL_CORES = [*CORES, "8051"]
KEY = "0x0123456789abcdef"


def struck(build, core, rounds=3):
    """The arguments for a Platform, a sweep or a campaign."""
    config, flags = CORES.get(core, ("mcs51", ""))
    settings = {
        "inputs": {"key": KEY, "rounds": rounds},
        "outputs": ["mixed", "total"],
        "limit": "100 ms" if core == "8051" else "3 ms",
    }
    image = build("struck.c", config=config, flags=flags)
    return {"config": config, "firmware": image, "set": settings}


def platform(arguments, **settings):
    return tandem.Platform(**arguments | {"set": arguments["set"] | settings})


def options(arguments):
    """The same for the command line."""
    settings = (f"--set={path}={json.dumps(value)}" for path, value in arguments["set"].items())
    return [arguments["config"], "--firmware", arguments["firmware"], *settings]


def cycles(result):
    return result["components"]["cpu"]["cycles"]


def outcome(result):
    """All that must not depend on how a run is simulated, nor on whether energy is counted."""
    return _without_energy(figures(result.to_dict()))


def _without_energy(fields):
    if not isinstance(fields, dict):
        return fields
    kept = {key: _without_energy(each) for key, each in fields.items() if not key.endswith("_j")}
    return {key: each for key, each in kept.items() if each != {}}


def run_to_cycle(chip, cycle):
    hertz = chip._simulation.description["cores"]["cpu"]["clock_hz"]
    return chip.run_until(f"{max(cycle * 10**12 // hertz, 1)} ps")
