"""A sweep from its first check to its last row."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, suppress
from typing import Any

from tandem._config_paths import paths_in
from tandem._error import Error
from tandem._sweep.batch import Task, completed
from tandem._sweep.dispatch import Dispatcher, Finished, Lost
from tandem._sweep.grid import Grid
from tandem._sweep.journal import Journal
from tandem._sweep.parcel import Packer
from tandem._sweep.probe import probe
from tandem._sweep.progress import progress_bar
from tandem._sweep.rows import Row
from tandem._sweep.selection import Selection
from tandem._sweep.workers import Workers
from tandem._verdict import warnings_in

MOST_WARNINGS = 5


class Sweep:
    """Making one refuses what can be seen to be wrong without running it."""

    def __init__(self, grid: Grid, selection: Selection, say: Callable[[str], None]) -> None:
        self._grid, self.selection, self._say = grid, selection, say
        self._example, self._example_files = probe(grid, selection)
        self._packer = Packer(grid)
        self._rows: dict[int, Row] = {}
        self._lost = False
        self._show_progress: Callable[[int], None] = lambda _: None
        self._resumed = 0

    @property
    def files_read(self) -> list[str]:
        """As far as they are known yet."""
        return [*self._example_files, *self._packer.files_read]

    def files_to_read(self) -> list[str]:
        """With those that the varied values name, also in rows that will be refused."""
        named: set[str] = set()
        for row in self._grid.with_other_files(self._example):
            with suppress(Error):
                named.update(paths_in(self._grid.resolve(row)[0]))
                self._packer.pack(row)
        return [*named, *self.files_read]

    @property
    def chip(self) -> dict[str, Any]:
        """The description of the chip before any value is varied, or else of some row's."""
        with suppress(Error):
            return self._grid.open(None, load_firmware=False).description
        row = next((index for index, row in self._rows.items() if "result" in row), 0)
        return self._grid.open(row, load_firmware=False).description

    def run(self, workers: AbstractContextManager[Workers]) -> list[Row]:
        self._journal = Journal(self._grid.request, self._say)
        try:
            with workers as started, progress_bar(self._grid.size) as self._show_progress:
                dispatcher = Dispatcher(started, self._tasks(), self._left)
                with closing(dispatcher.run()) as batches:
                    for finished in batches:
                        self._record(finished)
            if self._resumed:
                self._say(f"resumed with {self._resumed:,} of {self._grid.size:,} rows finished")
            rows = [self._rows[index] for index in range(self._grid.size)]
            if not self._lost and all("error" in row for row in rows):
                raise Error(rows[0]["error"])
            self.selection.check(rows)
            self._warn(rows)
        except BaseException:
            self.abandon()
            raise
        return rows

    def _warn(self, rows: list[Row]) -> None:
        results = (row["result"] for row in rows if "result" in row)
        warnings = Counter(warning for result in results for warning in warnings_in(result))
        for warning, count in warnings.most_common(MOST_WARNINGS):
            self._say(f"{warning} (in {count:,} of {len(rows):,} rows)")

    def finish(self) -> None:
        """Call this once the rows are safe elsewhere."""
        if self._lost:
            self.abandon()
        else:
            self._journal.discard()

    def abandon(self) -> None:
        if any("result" in row for row in self._rows.values()) and self._journal.is_open:
            self._say("the finished rows are kept; run the same sweep again to resume")
        self._journal.close()

    def _left(self) -> int:
        return self._grid.size - len(self._rows)

    def _tasks(self) -> Iterator[Task]:
        """The rows that need a worker. The others are finished on the way."""
        for rows in self._grid.platforms():
            parcel = None
            for row in rows:
                if parcel is None:
                    try:
                        parcel = self._packer.pack(row)
                    except Error as error:
                        self._finish_row(row, error=str(error))
                        continue
                    finally:
                        self._require_same_config()
                task = Task(row, parcel, self._grid.inputs(row))
                earlier = self._journal.find(task)
                if earlier is None:
                    yield task
                else:
                    self._resumed += 1
                    self._finish_row(row, result=completed(task, earlier))

    def _require_same_config(self) -> None:
        if path := self._packer.changed_config():
            raise Error(f"{path} changed during the sweep; undo that to resume, or start again")

    def _record(self, finished: Finished) -> None:
        self._journal.add((task, each) for task, each in finished if isinstance(each, dict))
        for task, outcome in finished:
            if isinstance(outcome, dict):
                self._finish_row(task.row, result=completed(task, outcome))
            elif isinstance(outcome, Lost):
                self._lost = True
                error = f"its worker died each time ({outcome.cause}); it may need more memory"
                self._finish_row(task.row, error=error)
            else:
                self._finish_row(task.row, error=self._refusal(task.row) or outcome)

    def _refusal(self, row: int) -> str | None:
        """A worker's message names its copies of the files, so get the one a single run gives."""
        try:
            self._grid.open(row)
        except Error as error:
            return str(error)
        return None

    def _finish_row(self, row: int, **outcome: Any) -> None:
        self._rows[row] = {"set": self._grid.settings(row), **outcome}
        self._show_progress(len(self._rows))
