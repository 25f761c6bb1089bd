"""The chip as GDB sees it: cores of one architecture, with registers, memory and points."""

from contextlib import suppress
from typing import NamedTuple

from tandem import _core
from tandem._debugging import SIDES
from tandem._error import Error
from tandem._gdb.failure import as_errors
from tandem._simulation import Simulation
from tandem._values import name_for

# By a core's type: GDB's names for the architecture and for its set of registers.
ARCHITECTURES = {
    "cpu.arm7tdmi": ("armv4t", "org.gnu.gdb.arm.core"),
    "cpu.rv32": ("riscv:rv32", "org.gnu.gdb.riscv.cpu"),
}
_TYPES = {"pc": "code_ptr", "ra": "code_ptr", "sp": "data_ptr"}


class Point(NamedTuple):
    on: str  # "software" or "hardware" for a breakpoint, or else one of SIDES.
    address: int
    size: int


def named(core: str) -> tuple[bytes, bytes]:
    return name_for(core, "--gdb")


class Target:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.native = simulation.native
        self.debugger = _core.debugger_of(self.native)
        components = simulation.description["config"]["components"]
        self._type = components["cpu"]["type"]
        if self._type not in ARCHITECTURES:
            raise Error(
                f"--gdb: GDB does not know a {self._type}; debug it from Python, with a "
                "Platform's break_at, watch and step (docs/debugging.md)"
            )
        # One connection has one architecture.
        self.cores: list[str] = [
            core
            for core in simulation.description["cores"]
            if components[core]["type"] == self._type
        ]
        self.points: dict[Point, list[int]] = {}
        # Whose memory each watchpoint is in. GDB takes them all out at each stop.
        self._viewers: dict[Point, str] = {}
        self._written_pc: dict[str, int] = {}
        # What a model has raised. The chip can then be looked at, but not run.
        self.failure: Error | None = None

    def description(self) -> str:
        architecture, feature = ARCHITECTURES[self._type]
        registers = "".join(
            f'<reg name="{name}" bitsize="32" type="{_TYPES.get(name, "int")}"/>'
            for name in self.registers("cpu")
        )
        # Else GDB assumes Linux, where it steps by breakpoints of its own.
        return (
            f'<?xml version="1.0"?><target><architecture>{architecture}</architecture>'
            f'<osabi>none</osabi><feature name="{feature}">{registers}</feature></target>'
        )

    def registers(self, core: str) -> dict[str, int]:
        return dict(self.native.registers(named(core)))

    def set_register(self, core: str, name: str, value: int) -> None:
        # GDB writes pc before the Thumb bit, and until then the core drops its bit 1.
        if name == "pc":
            self._written_pc[core] = value
        if self.registers(core)[name] == value:
            return  # A write of pc would end a sleep.
        self.native.set_register(named(core), named(name), value)
        if name == "cpsr" and core in self._written_pc:
            self.set_register(core, "pc", self._written_pc[core])
        if name == "pc":
            self.debugger.revive(named(core))
            if core == "cpu":
                self.simulation.counts_restarts = False

    def before_running(self, *, with_all_points: bool) -> None:
        self._written_pc.clear()
        if with_all_points:
            self._viewers = {p: core for p, core in self._viewers.items() if p in self.points}

    def read(self, core: str, address: int, size: int) -> bytes:
        """GDB asks again for the rest of what is cut short."""
        while size > 1:
            with suppress(Error):
                return self.native.read(named(core), address, size)
            size //= 2
        return self.native.read(named(core), address, size)

    def write(self, core: str, address: int, content: bytes) -> None:
        if content:
            self.native.write(named(core), address, content)

    def insert(self, point: Point, selected: str) -> None:
        """GDB does not say which core it means."""
        if point in self.points:
            return
        if point.on in SIDES:
            core = named(self._viewers.setdefault(point, selected))
            last = point.address + point.size - 1
            numbers = [self.debugger.watch_addresses(core, point.address, last, *SIDES[point.on])]
        elif not (numbers := self.break_on(self.cores, point.address)):
            raise Error("no core has code there")
        self.points[point] = numbers

    def break_on(self, cores: list[str], address: int) -> list[int]:
        """Those of them that have memory there."""
        numbers = []
        for core in cores:
            with suppress(Error):
                numbers.append(self.debugger.break_at_address(named(core), address))
        return numbers

    def remove(self, point: Point) -> None:
        for number in self.points.pop(point, []):
            self.debugger.remove(number)

    def run_to_the_end(self) -> None:
        if self.failure is not None:
            raise self.failure
        for point in list(self.points):
            self.remove(point)
        self.debugger.end_step()
        with as_errors():
            self.native.resume()
