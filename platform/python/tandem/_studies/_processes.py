"""Work on all of the host's cores that cannot be a sweep, because each run depends on the last.

Not by multiprocessing, which would fork a process that has threads, or run the user's script again.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import IO, TypeVar

from tandem import Error

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def map_on_all_cores(work: Callable[[Task], Answer], tasks: Sequence[Task]) -> list[Answer]:
    """The workers take the tasks in turn, so these should be about equally long."""
    count = min(len(tasks), len(os.sched_getaffinity(0)))
    answers = []
    with ExitStack() as workers:
        try:
            pipes = [_start(workers, (work, tasks[first::count])) for first in range(count)]
            for number in range(len(tasks)):
                answer = pickle.load(pipes[number % count])
                if isinstance(answer, Error):
                    raise answer
                answers.append(answer)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise Error("a study's worker died; check that the host has memory to spare") from None
    return answers


def _start(workers: ExitStack, share: object) -> IO[bytes]:
    command = [sys.executable, "-P", "-c", _START, *map(str, sys.path)]
    # In its own group, so that Ctrl-C is the parent's to handle.
    worker = workers.enter_context(
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)
    )
    workers.callback(worker.kill)
    assert worker.stdin
    assert worker.stdout
    with worker.stdin as request:
        pickle.dump(share, request)
    return worker.stdout


def serve() -> None:
    """The worker's side. If its parent is gone, its next answer ends it."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    work, tasks = pickle.load(sys.stdin.buffer)
    for task in tasks:
        try:
            answer = work(task)
        except Error as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()
