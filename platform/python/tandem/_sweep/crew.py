"""Has makers do work, here or on the sweeps' workers, and gives the answers in order."""

import tempfile
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from tandem import _core
from tandem._simulation import Simulation
from tandem._sweep import workers
from tandem._sweep.parcel import Parcel, Unpacker
from tandem._sweep.pool import local_cores

T = TypeVar("T")
Maker = TypeVar("Maker")
Maker_co = TypeVar("Maker_co", covariant=True)

# Less work than this, going by the first runs, is not worth starting processes for.
_WORTH_WORKERS_SECONDS = 3

_kept = threading.local()


class Plan(Protocol[Maker_co]):
    """It can be pickled, and equal ones give makers that are alike."""

    def maker_for(self, simulation: Simulation) -> Maker_co: ...


class Staffing(NamedTuple):
    """Where the user wants the work done."""

    jobs: int | None = None
    executor: Executor | None = None
    cluster: Callable[[], AbstractContextManager[workers.Workers]] | None = None

    @contextmanager
    def hire(self, seconds: float) -> Iterator[workers.Workers | None]:
        """None stands for this process."""
        is_short = self.jobs is None and seconds < _WORTH_WORKERS_SECONDS
        if self.cluster is not None:
            hired = self.cluster()
        elif self.executor is not None:
            hired = workers.borrowed(self.executor, self.jobs)
        elif is_short or (self.jobs or local_cores()) == 1:
            yield None
            return
        else:
            hired = workers.local(self.jobs)
        with hired as started:
            yield started


def staffing_for(jobs: int | None, executor: Executor | None) -> Staffing:
    workers.check_executor(executor)
    workers.check_jobs(jobs, "jobs")
    return Staffing(jobs, executor)


class Crew(NamedTuple, Generic[Maker]):
    hired: workers.Workers | None
    maker: Maker
    parcel: Parcel
    plan: Plan[Maker]

    def each(self, works: Iterable[Callable[[Maker], T]]) -> Generator[T, None, None]:
        if self.hired is None:
            yield from (work(self.maker) for work in works)
            return
        running: deque[Future[T]] = deque()
        try:
            for work in works:
                with workers.executor_errors():
                    running.append(self.hired.submit(_Errand(self.parcel, self.plan, work)))
                    # Each worker has a second piece waiting.
                    is_full = len(running) >= 2 * self.hired.size()
                if is_full:
                    yield _next_answer(running)
            while running:
                yield _next_answer(running)
        finally:
            for future in running:
                future.cancel()


def _next_answer(running: deque[Future[T]]) -> T:
    with workers.executor_errors():
        answer = running[0].result()
    running.popleft()
    return answer


class _Errand:
    """It brings all it needs, so it can run anywhere and twice."""

    def __init__(self, parcel: Parcel, plan: Plan[Maker], work: Callable[[Maker], Any]) -> None:
        self._parcel, self._plan, self._work = parcel, plan, work
        self._version = _core.version

    def __call__(self) -> Any:
        workers.check_version(self._version)
        # A worker keeps its last maker, with the snapshot and the translated code.
        key = self._parcel.digest, type(self._plan), self._plan
        if getattr(_kept, "key", None) != key:
            _kept.key = _kept.maker = None
            with tempfile.TemporaryDirectory(prefix="tandem-crew-") as folder:
                _kept.unpacker = Unpacker(folder)
                config = _kept.unpacker.unpack(self._parcel)
                with _kept.unpacker.model_errors():
                    _kept.maker = self._plan.maker_for(Simulation(config))
            _kept.key = key
        with _kept.unpacker.model_errors():
            return self._work(_kept.maker)
