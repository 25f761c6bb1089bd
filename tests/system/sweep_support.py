"""What the tests of sweeps share."""

import contextlib
import os
import subprocess
import time
from concurrent.futures import Executor, Future
from pathlib import Path

import tandem
from support import COMMAND, without

# Each row takes long enough to be stopped in the middle of a sweep.
SLOW = ["parallel-ecdsa", "--set", "quantum=4us", "--vary", "ecc.w1=55,82"]
SLOW += ["--vary", "inputs.m1=40:79"]


def assert_equal_to_single_runs(rows, config, **fixed):
    for row in rows:
        single = tandem.Platform(config, set={**fixed, **row["set"]}).run().to_dict()
        # As text, so that the order of the fields and the types of numbers count.
        assert repr(without(row["result"], "host")) == repr(without(single, "host"))


class InThisProcess(Executor):
    """Runs each batch at once, inside `around()`, and keeps the numbers of its `rows`."""

    def __init__(self, around=contextlib.nullcontext):
        self._around = around
        self.rows = set()

    def submit(self, function, batch, /):
        future = Future()
        with self._around():
            future.set_result(function(batch))
        self.rows |= {task.row for task in batch.tasks}
        return future


def journals():
    return list(Path(os.environ["XDG_CACHE_HOME"]).glob("tandem/sweeps/*"))


def journal_lines():
    return [line for path in journals() for line in path.read_bytes().split(b"\n")[:-1]]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextlib.contextmanager
def started(*arguments):
    """A sweep in its own process group, as a shell would start it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [*COMMAND, "sweep", *map(str, arguments)]
    with subprocess.Popen(command, text=True, process_group=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def children(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(pid) for path in lists for pid in path.read_text().split()]
