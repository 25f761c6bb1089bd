"""Runs that make a power sample for each cycle, beside Unicorn, which records nothing."""

import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from rich.table import Table

import simulators
from sources import ROUNDS, compile_program
from tandem._simulation import Option, Override, Simulation
from targets import TARGETS

NOISE = {"probe.noise": "50 uA"}
SCOPE = NOISE | {"probe.bandwidth": "3 MHz", "probe.bits": "10", "probe.full_scale": "50 mA"}
# The settings of each column, and the least multiple of Unicorn's speed if it has a target.
SETUPS = {
    "direct": ({}, 2),
    "noise": (NOISE, 1),
    "noise, filter, bits": (SCOPE, None),
    "detached": ({"supply.type": "supply.detached"}, 0.334),
}
# The command gives its own peak, as that of a child's usage starts from this process's.
WITH_PEAK = """
import sys
from tandem._cli import main
status = main(sys.argv[1:])
print(open("/proc/self/status").read())
sys.exit(status)
"""


def traced_seconds(target, image, setup):
    """The samples of all three signals reach Python, which counts them."""
    settings = {"energy": "true", "limit": "1000 s"} | setup
    overrides = [Override(path, value, path) for path, value in settings.items()]
    simulation = Simulation(target.config, overrides, Option(str(image), "firmware"))
    sizes = []

    def count(_, arrays):
        sizes.append(len(arrays["pin_a"]) // 4)

    simulation.native.listen_to_power(count, [], False)
    start = time.process_time()
    result = simulation.run()
    seconds = time.process_time() - start
    if result["exit_code"] != 0 or sum(sizes) != result["components"]["cpu"]["cycles"]:
        raise SystemExit(f"{image.name}: {result['stop']}, with {sum(sizes)} samples")
    return seconds


def streamed(folder, rounds):
    """The peak MiB of `tandem run --power`, and the samples that it writes in a second."""
    image, trace = compile_program("aes", rounds, TARGETS["RV32"], folder), folder / "trace.npz"
    arguments = ["run", "rv32", "--firmware", image, "--power", trace]
    start = time.perf_counter()
    output, _ = simulators.measured([sys.executable, "-c", WITH_PEAK, *arguments])
    seconds, sample_bytes = time.perf_counter() - start, 8 + 3 * 4
    peak = int(re.search(rb"VmHWM:\s*(\d+)", output)[1]) / 1024
    return peak, trace.stat().st_size / sample_bytes / seconds


def measure(repeats):
    """The table, and the checks."""
    table = Table("program", "set", box=None)
    for label in SETUPS:
        table.add_column(f"x Unicorn, {label}", justify="right")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (short, _), (long, rate) = (streamed(folder, rounds) for rounds in (500, 5000))
        table.caption = (
            f"--power writes {rate / 1e6:.0f} million samples a second, in {long:.0f} MiB"
        )
        checks = [("memory for a trace ten times as long", long / short, "<=", 1.05)]
        for state, target in TARGETS.items():
            ratios = []
            for program, rounds in ROUNDS.items():
                image = compile_program(program, rounds // 4, target, folder)
                # In turns, so that a busy spell of the host falls on all alike.
                turns = [
                    [simulators.on_unicorn(target, image, rounds // 4).seconds]
                    + [traced_seconds(target, image, setup) for setup, _ in SETUPS.values()]
                    for _ in range(repeats)
                ]
                unicorn, *ours = map(min, zip(*turns, strict=True))
                ratios.append([unicorn / seconds for seconds in ours])
                table.add_row(program, state, *(f"{ratio:.2f}" for ratio in ratios[-1]))
            means = [statistics.geometric_mean(column) for column in zip(*ratios, strict=True)]
            table.add_row("geometric mean", state, *(f"{mean:.2f}" for mean in means))
            checks += [
                (f"{state} with samples, {label}, against Unicorn", mean, ">=", least)
                for (label, (_, least)), mean in zip(SETUPS.items(), means, strict=True)
                if least
            ]
    return table, checks
