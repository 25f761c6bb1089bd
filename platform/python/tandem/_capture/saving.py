"""Takes a capture to its file or folder."""

import shutil
from pathlib import Path
from typing import NamedTuple

from tandem._capture.batches import Batches
from tandem._files import Outputs
from tandem._sweep.progress import progress_bar
from tandem._traces import layout
from tandem._traces.export import SUFFIXES, write_traces
from tandem._traces.opening import open_traces
from tandem._traces.store import Store


class Saved(NamedTuple):
    traces: int
    samples: int
    kept: int  # Of the traces, those that were there before.


def save(batches: Batches, path: str, outputs: Outputs, *, overwrite: bool) -> Saved:
    """A file joins `outputs`. Once that has appeared, call `tidy_up`."""
    folder = _unfinished(path)
    if folder is None:
        return _fill(batches, path, overwrite)
    outputs.spare(batches.campaign.simulation.files_read)
    file = outputs.add(path, "--output")
    saved = _fill(batches, folder, overwrite)
    if saved.traces > batches.campaign.count:
        saved = _fill(batches, folder, overwrite=True)
    write_traces(open_traces(folder), file)
    return saved


def tidy_up(path: str) -> None:
    if folder := _unfinished(path):
        shutil.rmtree(folder)


def _unfinished(path: str) -> str | None:
    """A file goes by way of a set, since the longest trace must be known. That lets it resume."""
    target = Path(path)
    is_file = target.suffix.lower() in SUFFIXES
    return str(target.with_name(f"{target.name}.unfinished")) if is_file else None


def _fill(batches: Batches, path: str, overwrite: bool) -> Saved:
    wanted = batches.campaign.count
    with (
        Store(path, batches.recipe(), overwrite=overwrite) as store,
        progress_bar(wanted, "traces") as show,
    ):
        kept = store.finished
        for batch in batches.make(kept) if kept < wanted else ():
            store.add(batch, wanted)
            show(batch.first + len(batch))
    stored = layout.attributes_of(path) or {}
    return Saved(stored["finished"], stored["samples"], kept)
