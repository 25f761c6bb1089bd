"""tandem.sweep"""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from tandem._chip_options import chip_options
from tandem._error import Error, say
from tandem._simulation import energy_on
from tandem._values import members, texts, to_json

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import pandas


def sweep(
    config: str | os.PathLike[str],
    vary: Mapping[str, Iterable[object]],
    *,
    firmware: str | os.PathLike[str] | None = None,
    set: Mapping[str, object] | None = None,
    regions: str | Iterable[str] = (),
    energy: bool = False,
    where: str | Iterable[str] = (),
    minimize: str | Iterable[str] = (),
    jobs: int | None = None,
    executor: "Executor | None" = None,
) -> "pandas.DataFrame":
    """Runs every combination of the varied values. One that was stopped resumes when called again.

    Args:
        config: The path of a config, or the name of a bundled one.
        vary: The values for each path: ``{"ecc.w1": [28, 55], "inputs.m1": range(80)}``.
        firmware: An image to run in place of the config's.
        set: Values by path that hold for all rows.
        regions: Functions to measure, besides the config's.
        energy: Adds ``energy_j``. It is on anyway if ``where`` or ``minimize`` names such a field.
        where: Conditions that a row must meet: ``"regions.sign.time_s<50ms"``.
        minimize: One field for the best row, or several for the Pareto front.
        jobs: How many worker processes to start; by default, one for each core.
            With an executor, how many workers it has.
        executor: Runs the rows instead. Its workers need Tandem, but none of the files.

    Returns:
        A row for each combination, or just the selected ones, best first. The columns are the
        varied paths, the paths into the result, ``error`` (why the row was refused) and
        ``failure`` (why its figures do not count).

    Raises:
        Error: The config, a path or a field is refused whatever the values, or the workers failed.
    """
    # Not at the top, where `import tandem` would pay for them.
    from tandem._sweep import workers
    from tandem._sweep.axes import make_axis
    from tandem._sweep.engine import Sweep
    from tandem._sweep.export import data_frame
    from tandem._sweep.grid import Grid
    from tandem._sweep.selection import Selection

    overrides, image, measured = chip_options(config, firmware, set, regions)
    workers.check_executor(executor)
    workers.check_jobs(jobs, "jobs")
    axes = [
        make_axis(path, _values(values, f"vary {path}"), f"vary {path}")
        for path, values in members(vary, "vary")
    ]
    selection = Selection(texts(where, "where"), texts(minimize, "minimize"))
    if energy or selection.needs_energy([axis.path for axis in axes]):
        overrides.append(energy_on("energy"))
    grid = Grid(config, axes, overrides, image, measured)
    running = Sweep(grid, selection, say)
    rows = running.run(
        workers.local(jobs) if executor is None else workers.borrowed(executor, jobs)
    )
    try:
        table = data_frame(rows, selection.choose(rows))
    except BaseException:
        running.abandon()
        raise
    running.finish()
    return table


def _values(values: object, place: str) -> Iterable[str]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise Error(f"{place}: a {type(values).__name__} will not do; give a list of values")
    return (to_json(value, place) for value in values)
