"""tandem run"""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from tandem._chrome_trace import chrome_trace
from tandem._cli import replay
from tandem._cli.baseline import percentage, read_baseline
from tandem._cli.command import (
    Commands,
    Outcome,
    add_command,
    add_config_options,
    open_simulation,
    output_files,
)
from tandem._cli.energy import energy_and_power, print_energy
from tandem._cli.profile import callgrind, print_profile
from tandem._cli.tables import duration, print_table
from tandem._error import Error
from tandem._files import Output
from tandem._simulation import Option, Override, Simulation, energy_on
from tandem._verdict import failures_in, output_text, positions, warnings_in


def declare(commands: Commands) -> None:
    parser = add_command(commands, "run", "run firmware on a chip", _run)
    add_config_options(parser)
    parser.add_argument(
        "--region",
        metavar="FUNCTION",
        action="append",
        default=[],
        help="measure a function, or a span that the firmware marks",
    )
    parser.add_argument(
        "--profile", action="store_true", help="count each function's calls, cycles and stack"
    )
    parser.add_argument(
        "--callgrind", metavar="F", help="write that profile for KCachegrind or speedscope"
    )
    parser.add_argument(
        "--energy",
        action="store_true",
        help="add up each component's, region's and function's energy",
    )
    parser.add_argument(
        "--power",
        metavar="F.npz",
        help="write the currents and the core voltage; with --region, of its calls",
    )
    parser.add_argument(
        "--timeline", metavar="F.json", help="write who works and waits when, for Perfetto"
    )
    replay.add_options(parser)
    parser.add_argument(
        "--report",
        metavar="F.html",
        help="write a page with the chip, its timeline, power and profile",
    )
    parser.add_argument(
        "--gdb", metavar="PORT", type=int, help="wait at reset for GDB; 0 picks a free port"
    )
    parser.add_argument(
        "--baseline", metavar="OLD.json", help="fail on more cycles than in this earlier result"
    )
    parser.add_argument(
        "--tolerance",
        metavar="PERCENT",
        type=percentage,
        help="how far cycles may exceed the baseline's, such as 2%%; 0%% by default",
    )


def _run(options: argparse.Namespace) -> Outcome:
    if options.baseline is None and options.tolerance is not None:
        raise Error("--tolerance has nothing to compare with; add --baseline OLD.json")
    baseline = None if options.baseline is None else read_baseline(options.baseline)
    simulation = _open(options)
    replay.check(options, simulation)
    files = output_files(options, ["callgrind", "power", "timeline", "report", *replay.OUTPUTS])
    for file in files.values():
        file.refuse_to_replace([options.baseline])  # Only --json may.
    warnings: list[str] = []
    if options.gdb is not None:
        from tandem._gdb import offer

        offer(simulation, options.gdb)
    if "power" in files:
        result = _trace(simulation, options.region, files["power"], warnings)
    else:
        result = simulation.run()
    failures = failures_in(result)
    warnings += warnings_in(result)
    warnings += replay.write(options, simulation, result, files)
    if baseline is not None:
        failures += baseline.regressions(result, options.tolerance or Fraction(0))
    timeline = simulation.timeline() if _needs_timeline(options) else {}
    if "callgrind" in files:
        files["callgrind"].write([callgrind(result)])
    if "report" in files:
        from tandem._report import run_page  # Matplotlib takes longer than most runs.

        page = run_page(simulation, result, timeline, failures, warnings)
        files["report"].write([page])
    if "timeline" in files:
        files["timeline"].write(chrome_trace(timeline))
        if timeline["truncated"]:
            warnings.append(
                f"warning: the timeline is full, so {options.timeline} lacks the run's end; "
                "give the firmware less to do, or measure fewer regions"
            )
    spare_baseline = bool(failures) and _would_replace_baseline(options)
    if spare_baseline:
        failures.append(f"{options.json} is the baseline, so it is left as it was")
    return Outcome(
        result,
        lambda: _show(result, simulation.supply),
        failures,
        warnings,
        save=not spare_baseline,
    )


def _trace(
    simulation: Simulation, regions: list[str], file: Output, warnings: list[str]
) -> dict[str, Any]:
    from tandem._power.recording import Run  # NumPy takes longer than most runs.

    run = Run(simulation, regions=[Option(region, "--region") for region in regions])
    trace = run.in_file(file)
    if len(trace) == 0:
        warnings.append(
            f"warning: {file.path} has no samples; check the region and probe.sample_rate"
        )
    return trace.result.to_dict()


def _needs_timeline(options: argparse.Namespace) -> bool:
    return options.timeline is not None or options.report is not None


def _open(options: argparse.Namespace) -> Simulation:
    def open_with(overrides: list[Override]) -> Simulation:
        if options.energy or options.power is not None:
            overrides = [*overrides, energy_on("--energy" if options.energy else "--power")]
        changed = argparse.Namespace(**{**vars(options), "set": overrides})
        timeline = _needs_timeline(options) or replay.needs_timeline(options)
        return open_simulation(changed, options.region, timeline=timeline)

    if options.profile or options.callgrind is not None:
        return open_with([*options.set, Override("profile", "true", "--profile")])
    if options.report is not None:
        # Firmware without symbols has no profile. Any other refusal comes again below.
        with suppress(Error):
            return open_with([Override("profile", "true", "--report"), *options.set])
    return open_with(options.set)


def _would_replace_baseline(options: argparse.Namespace) -> bool:
    if options.baseline is None or options.json in (None, "-"):
        return False
    # As an Output finds its target.
    return Path(options.json).resolve() == Path(options.baseline).resolve()


def _show(result: dict[str, Any], supply: str) -> None:
    if result["console"]:
        print(result["console"].removesuffix("\n"), end="\n\n")
    if result.get("console_truncated"):
        print("(the console was cut off at its limit)\n")
    ending = f"exit {result['exit_code']}" if result["stop"] == "exit" else result["stop"]
    clock = result["config"]["components"]["cpu"].get("clock", result["config"]["clock"])
    print(
        f"{ending} after {duration(result['time_s'])} at {clock}, "
        f"simulated in {duration(result['host']['seconds'])}"
    )
    has_energy = "energy_j" in result
    if has_energy and result["time_s"]:
        print("energy {}, mean power {}".format(*energy_and_power(result, result["time_s"])))
    if result["stop"] == "halt":
        print(f"idle for ever {positions(result)}")

    print_table(
        ["output", "value"],
        [(name, output_text(value)) for name, value in result["outputs"].items()],
    )
    headers = ["region", "time", "cycles", "calls", "min cycles", "max cycles", "stack bytes"]
    headers += ["energy", "mean power"] if has_energy else []
    counts = ["cycles", "count", "min_cycles", "max_cycles", "stack_bytes"]
    print_table(
        headers,
        [
            (
                f"{name} (unfinished)" if region.get("unfinished") else name,
                duration(region["time_s"]),
                *(f"{region[count]:,}" for count in counts),
                *(energy_and_power(region, region["time_s"]) if has_energy else ()),
            )
            for name, region in result["regions"].items()
        ],
        numbers=headers[1:],
    )
    print_profile(result)
    print_table(["component", "work", "count"], _work(result, supply), numbers=["count"])
    if has_energy:
        print_energy(result, supply)


def _work(result: dict[str, Any], supply: str) -> Iterator[tuple[str, str, str]]:
    for name, counts in result["components"].items():
        work = [each for each in counts.items() if name != supply and each[0] != "energy_j"]
        for index, (counter, count) in enumerate(work):
            yield name if index == 0 else "", counter.replace("_", " "), f"{count:,}"
