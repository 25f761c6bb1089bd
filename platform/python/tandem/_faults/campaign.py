"""One clean run, and then a run for each fault."""

import time
from functools import partial
from typing import Any

from tandem import _core
from tandem._error import FirmwareFailed
from tandem._faults.drawing import Drawing
from tandem._faults.request import Request
from tandem._faults.rows import by_line, by_target, rows_of, totals_of
from tandem._faults.runner import Fault, Plan, Runner, Trial
from tandem._simulation import Override, Simulation
from tandem._sweep.crew import Crew, Staffing
from tandem._sweep.parcel import parcel_of
from tandem._verdict import failures_in

_PILOTS = 16  # The first runs, which show how long the others will take.
_PILOT_SECONDS = 0.5
_CHUNK_SECONDS = 0.2
_FEWEST_CHUNKS = 8


def run_campaign(base: Simulation, request: Request, staffing: Staffing) -> dict[str, Any]:
    """The fields of its JSON."""
    start = time.perf_counter()
    simulation = base.varied(
        Override("energy", "false", "energy"),
        Override("profile", "false", "profile"),
        Override("regions", "[]", "regions"),
        regions=[] if request.region is None else [request.option("region", request.region)],
    )
    drawing = Drawing(simulation, request) if request.is_drawn else None
    runner = Runner(simulation)
    clean = simulation.result()
    _require_success(clean, runner)
    cycles = clean["components"]["cpu"]["cycles"]
    faults = drawing.faults(runner.spans()) if drawing else request.listed(simulation, cycles)
    rows = rows_of(simulation, faults, _trials(simulation, runner, faults, staffing), clean)
    return {
        "region": request.region,
        "clean": {"cycles": cycles, "exit_code": clean["exit_code"], "outputs": clean["outputs"]},
        "totals": totals_of(rows),
        "lines": by_line(rows),
        "targets": by_target(rows),
        "rows": rows,
        **{key: clean[key] for key in ("format", "config", "firmware_sha256")},
        "version": _core.version,
        "host": {"seconds": time.perf_counter() - start},
    }


def _require_success(clean: dict[str, Any], runner: Runner) -> None:
    # Firmware may well return its result from main.
    reasons = failures_in(clean | {"exit_code": 0})
    if reasons:
        reasons = failures_in(clean)  # An early exit may be why a region was never entered.
    elif not runner.spans():
        reasons = ["it takes no cycle in which a fault could come"]
    if reasons:
        raise FirmwareFailed(f"the run without faults has failed: {'; '.join(reasons)}")


def _trials(
    simulation: Simulation, runner: Runner, faults: list[Fault], staffing: Staffing
) -> list[Trial]:
    start = time.perf_counter()
    trials: list[Trial] = []
    for fault in faults[:_PILOTS]:
        trials += runner.run([fault])
        if time.perf_counter() - start > _PILOT_SECONDS:
            break
    seconds_each = (time.perf_counter() - start) / len(trials)
    rest = faults[len(trials) :]
    if not rest:
        return trials
    size = max(1, min(int(_CHUNK_SECONDS / seconds_each), len(rest) // _FEWEST_CHUNKS))
    works = (partial(Runner.run, faults=rest[at : at + size]) for at in range(0, len(rest), size))
    with staffing.hire(seconds_each * len(rest)) as hired:
        for chunk in Crew(hired, runner, parcel_of(simulation), Plan()).each(works):
            trials += chunk
    return trials
