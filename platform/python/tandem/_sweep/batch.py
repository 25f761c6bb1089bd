"""What a worker does. A batch brings all it needs and leaves nothing, so it can run twice."""

import json
import tempfile
import time
from typing import Any, NamedTuple

from tandem import _core
from tandem._error import Error
from tandem._simulation import Override, Simulation
from tandem._sweep.parcel import Parcel, Unpacker
from tandem._sweep.workers import check_version

# Then a batch hands back what it has, so that slow rows are neither hoarded nor lost.
LONGEST_SECONDS = 0.5


class Task(NamedTuple):
    row: int
    parcel: Parcel
    inputs: dict[str, str]  # As JSON.


class Answer(NamedTuple):
    # For the first tasks, in order: a result, or why it was refused.
    outcomes: list[dict[str, Any] | str]
    seconds: float


class Batch:
    def __init__(self, tasks: list[Task]) -> None:
        self.tasks = tasks
        self._version = _core.version

    def __call__(self) -> Answer:
        check_version(self._version)
        start = time.perf_counter()
        outcomes: list[dict[str, Any] | str] = []
        with tempfile.TemporaryDirectory(prefix="tandem-sweep-") as folder:
            unpacker = Unpacker(folder)
            runner = _Runner(unpacker)
            for task in self.tasks:
                try:
                    with unpacker.model_errors():
                        outcomes.append(runner.run(task))
                except Error as error:
                    outcomes.append(str(error))
                if time.perf_counter() - start > LONGEST_SECONDS:
                    break
            # Without the folder's removal, or a slow disk would make the batches ever smaller.
            return Answer(outcomes, time.perf_counter() - start)


class _Runner:
    def __init__(self, unpacker: Unpacker) -> None:
        self._unpacker = unpacker
        self._open: tuple[Parcel, Simulation] | None = None

    def run(self, task: Task) -> dict[str, Any]:
        if self._open is None or self._open[0] is not task.parcel:
            self._open = None  # Its memories go before the next one's come.
            # The parcel's own inputs are another row's, which may be refused.
            inputs = [Override(f"inputs.{name}", text, name) for name, text in task.inputs.items()]
            self._open = task.parcel, Simulation(self._unpacker.unpack(task.parcel), inputs)
        members = (f"{json.dumps(name)}: {text}" for name, text in task.inputs.items())
        result = self._open[1].run("{" + ", ".join(members) + "}")
        # The sender has the rest of the config, with its own paths.
        result["config"] = {name: result["config"]["inputs"][name] for name in task.inputs}
        return result


def completed(task: Task, result: dict[str, Any]) -> dict[str, Any]:
    """Puts back what a worker leaves out. The rows of a platform share it."""
    config = task.parcel.portable_config
    return {**result, "config": {**config, "inputs": {**config["inputs"], **result["config"]}}}
