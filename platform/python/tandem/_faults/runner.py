"""Runs the faults that it is told to, in this process."""

from typing import Any, NamedTuple

from tandem import _core
from tandem._simulation import Simulation


class Fault(NamedTuple):
    cycle: int
    target: str | None  # A skip has none.
    kind: str
    bits: list[int]


# The pc, the outcome's place in `fault_outcomes`, the exit code, and the outputs if they differ.
Trial = tuple[int, int, int | None, dict[str, Any] | None]


class Runner:
    def __init__(self, simulation: Simulation) -> None:
        """It keeps the simulation for itself, and leaves it at the end of the clean run."""
        self._native = _core.FaultRunner(simulation.native)

    def spans(self) -> list[tuple[int, int]]:
        """The cycles of the region's calls, or else of the whole run."""
        return self._native.spans()

    def run(self, faults: list[Fault]) -> list[Trial]:
        return self._native.run(faults)


class Plan(NamedTuple):
    """For a crew. The simulation says all that a runner needs."""

    def maker_for(self, simulation: Simulation) -> Runner:
        return Runner(simulation)
