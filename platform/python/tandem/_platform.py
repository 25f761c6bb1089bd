"""A chip to run from Python."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex

from tandem import _core, _debugging
from tandem._call import Call
from tandem._capture.capture import Capture
from tandem._chip_options import chip_options
from tandem._error import Error
from tandem._files import Outputs
from tandem._listening import Access, Listener
from tandem._power.trace import PowerTrace
from tandem._result import Result
from tandem._simulation import Option, Simulation, energy_on
from tandem._state import Registers, Variables
from tandem._values import as_bytes, inputs_to_json, name_for, texts, to_json, whole_number

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from tandem._calling import Caller
    from tandem._capture.request import GivenInputs

LARGEST_READ = 1 << 30


@dataclass(frozen=True, repr=False, eq=False)
class Snapshot:
    """All of a platform's state at one moment. Only that platform can restore it."""

    _of: Simulation
    _state: _core.Snapshot


class Platform:
    """A chip with its firmware, at reset. Any number can live in one process.

    Args:
        config: The path of a config, or the name of a bundled one.
        firmware: An image to run in place of the config's.
        set: Values by path, as for ``--set``: ``{"ecc.w1": 82}``.
        regions: Functions to measure, besides the config's.
        energy: Whether results have ``energy_j``, as with ``--energy``.

    Raises:
        Error: The config or the firmware is refused. Every method raises it for an argument that it
            refuses. Firmware that fails in a run raises nothing: see ``result.stop``.
    """

    def __init__(
        self,
        config: str | os.PathLike[str],
        *,
        firmware: str | os.PathLike[str] | None = None,
        set: Mapping[str, object] | None = None,
        regions: str | Iterable[str] = (),
        energy: bool = False,
    ) -> None:
        overrides, image, measured = chip_options(config, firmware, set, regions)
        if energy:
            overrides.append(energy_on("energy"))
        self._simulation = Simulation(config, overrides, image, measured)
        self._native = self._simulation.native
        # The native side only borrows them.
        self._callbacks: list[Callable[..., object]] = []
        self._points: list[Listener] = []  # Breakpoints and watchpoints.
        # The inputs of the last `run`, until something else moves the platform.
        self._whole_run: bytes | None = None

    def run(self, inputs: Mapping[str, object] | None = None) -> Result:
        """Runs from reset until the firmware stops, or up to the config's limit.

        Args:
            inputs: Values for the firmware's variables, which replace the config's for this run.
                They are written as in a config; ``bytes`` give exact bytes.
        """
        written = inputs_to_json(inputs)
        result = Result(self._simulation.run(written, size_supply=not self._callbacks))
        self._whole_run = os.fsencode(written)
        return result

    def power(
        self,
        inputs: Mapping[str, object] | None = None,
        *,
        region: str | Iterable[str] | None = None,
        detail: bool = False,
        file: str | os.PathLike[str] | None = None,
    ) -> PowerTrace:
        """Runs from reset as :meth:`run` does, and gives the currents and the core voltage.

        If the platform lacks energy or the region, a copy that has them runs in its place, and the
        platform stays where it is. That is refused while it has callbacks, breakpoints or
        watchpoints.

        Args:
            inputs: As for :meth:`run`.
            region: Keeps only the samples within the calls of this function, or of these.
            detail: Adds each component's current, and the program counter.
            file: An ``.npz`` file to stream the samples to. The arrays are then mapped from it,
                so a trace may be larger than memory.
        """
        from tandem._power import recording

        if not isinstance(file, str | os.PathLike | None):
            raise Error(f"file: a {type(file).__name__} names no file; give a path")
        written = inputs_to_json(inputs)
        names = [] if region is None else texts(region, "region")
        within = [Option(name, "region") for name in names]
        simulation = self._tracing(within, may_pause=bool(self._points))
        run = recording.Run(simulation, written, within, bool(detail), not self._callbacks)
        if file is None:
            trace = run.in_memory()
        else:
            with Outputs() as outputs:
                outputs.spare(self._simulation.files_read)
                trace = run.in_file(outputs.add(os.fsdecode(file)))
        if simulation is self._simulation:
            self._whole_run = os.fsencode(written)
        return trace

    def capture(
        self,
        traces: int,
        *,
        region: str | None = None,
        trigger: str | None = None,
        start: str | None = None,
        calls: int | None = None,
        random: str | Iterable[str] = (),
        secret: str | Iterable[str] = (),
        inputs: "GivenInputs" = None,
        send: str | None = None,
        encode: Callable[[bytes], bytes] | None = None,
        reply: str | None = None,
        signal: str = "chip_a",
        random_phase: bool = False,
        jobs: int | None = None,
        executor: "Executor | None" = None,
    ) -> Capture:
        """Makes power traces on a copy of the platform: an iterator of :class:`Traces`.

        The copy runs from reset to ``start`` once, and each trace goes on from there.

        Args:
            traces: How many.
            region: A trace holds the calls of this function or marked span. By default it is the
                first of the platform's regions, or else the whole run.
            trigger: In its place, the times in which this pin is high: ``"gpio.3"``.
            start: The function at whose first call each trace's own inputs are written; by
                default ``main``, where those that all traces share are written in any case.
            calls: Ends each run after so many spans.
            random: Variables that are drawn for each trace. ``"k:163"`` draws only 163 bits.
            secret: Variables that are drawn in the odd traces, as :func:`leak` does it.
            inputs: Values as for :meth:`run`, or a function that gives them for a trace's number.
            send: Text for the serial input. ``{name:16}`` or ``{name=2b7e}`` is a field in hex,
                which the last three arguments name as they do a variable.
            encode: Turns that text into the bytes to send, for a protocol with frames.
            reply: Text with such fields to look for in the console. They become outputs.
            signal: ``"chip_a"``, or ``"pin_a"`` outside the supply.
            random_phase: Draws where in a detached supply's window the span begins.
            jobs: How many processes make the traces; by default, one for each core if that pays.
            executor: Makes them instead, as for :func:`sweep`.

        Raises:
            Error: Also if the firmware fails in some trace.
        """
        from tandem._capture.batches import Batches
        from tandem._capture.campaign import Campaign
        from tandem._capture.request import Request
        from tandem._sweep.crew import staffing_for

        request = Request(
            traces=traces,
            region=region,
            trigger=trigger,
            start=start,
            calls=calls,
            secret=texts(secret, "secret"),
            random=texts(random, "random"),
            inputs=inputs,
            send=send,
            encode=encode,
            reply=reply,
            signal=signal,
            random_phase=bool(random_phase),
        )
        staffing = staffing_for(jobs, executor)
        return Capture(Batches(Campaign(self._to_copy("capture"), request), staffing))

    def _to_copy(self, what: str) -> Simulation:
        if self._callbacks:
            raise Error(f"{what}: the callbacks would not be called; remove them")
        return self._simulation

    @property
    def power_coefficients(self) -> dict[str, float]:
        """Each one's value by its path for ``set``, in joules, or watts for ``static``."""
        return dict(self._tracing([]).description["power"]["coefficients"])

    def _tracing(self, regions: list[Option], *, may_pause: bool = False) -> Simulation:
        measured = self._simulation.description["config"]["regions"]
        missing = [region for region in regions if region.text not in measured]
        needs = [] if self._simulation.has_energy else ["energy=True"]
        needs += [f"regions={[region.text for region in missing]}"] if missing else []
        if not needs:
            return self._simulation
        fix = f"make the Platform with {' and '.join(needs)}"
        if self._callbacks:
            raise Error(f"power: the callbacks would not be called; {fix}")
        if may_pause:
            raise Error(f"power: the breakpoints and watchpoints would not pause it; {fix}")
        return self._simulation.varied(energy_on("power"), regions=missing)

    def reset(self, inputs: Mapping[str, object] | None = None) -> None:
        """Returns to reset, with ``inputs`` as for :meth:`run`. Callbacks stay."""
        with self._simulation.in_charge():
            self._native.reset(os.fsencode(inputs_to_json(inputs)))
            self._whole_run = None

    def run_until(self, target: str | int | float) -> Result:
        """Runs on from where the platform is. Right after :meth:`run`, it begins that run again.

        Args:
            target: A function's name or an ``int`` address, to pause before the main core next runs
                that. Or a time since reset, as ``"5 ms"`` or a ``float`` of seconds, to pause at
                the first instruction that begins then or later.

        Returns:
            The result so far. Its ``stop`` is ``"paused"``, unless the run ended first.
        """
        with self._simulation.in_charge():
            self._pause_at(target)
            inputs, self._whole_run = self._whole_run, None
            if inputs is not None and self._native.has_ended():
                self._native.reset(inputs)
            return Result(self._simulation.resume())

    def _pause_at(self, target: object) -> None:
        if isinstance(target, float) and 0 <= target < math.inf:
            self._native.pause_at_time(name_for(f"{max(target * 1e12, 1):.0f} ps", "run_until"))
        elif isinstance(target, str) and not target.lower().startswith("0x"):
            is_time = target.lstrip()[:1] in "+-.0123456789"
            pause = self._native.pause_at_time if is_time else self._native.pause_at_function
            pause(name_for(target, "run_until"))
        elif isinstance(target, SupportsIndex) and not isinstance(target, bool):
            self._native.pause_at_address(whole_number(target, "run_until"))
        else:
            raise Error(
                f"run_until: {target!r} will not do; give a function's name, an address as an int, "
                'or a time such as "5 ms"'
            )

    def resume(self) -> Result:
        """Runs on from where the platform is until the firmware stops, or up to the limit."""
        with self._simulation.in_charge():
            self._native.pause_nowhere()
            return Result(self._simulation.resume())

    def step(self, *, core: str = "cpu") -> Result:
        """Runs on until that core has run one instruction, or has entered an interrupt."""
        return Result(_debugging.step(self._simulation, core))

    def break_at(self, place: str | int, *, core: str = "cpu") -> Listener:
        """Pauses every run before a function, a line such as ``"main.c:12"``, or an address."""
        return self._noted(_debugging.break_at(self._simulation, place, core))

    def watch(self, target: str | range, on: str = "write", *, core: str = "cpu") -> Listener:
        """Pauses every run after an instruction that writes a variable, a component or a range.

        ``on`` may also be ``"read"``, or ``"access"`` for both.
        """
        return self._noted(_debugging.watch(self._simulation, target, on, core))

    def _noted(self, point: Listener) -> Listener:
        self._points.append(point)

        def remove() -> None:
            point.remove()
            self._points = [each for each in self._points if each is not point]

        return Listener(remove)

    def call(self, function: str, *arguments: object, returns: type | None = None) -> Call:
        """Calls one function of the main core's firmware, by its C calling convention.

        At reset, or once the run has ended, it first runs the start-up code as far as ``main``.
        Otherwise it calls from where the platform is paused, and leaves the registers as they were.
        Memory lasts from call to call, and each call has the config's whole limit.

        Args:
            function: Its name.
            arguments: Numbers. For a pointer: ``bytes``, text, which gets a NUL, an address, None,
                or a writable buffer such as a ``bytearray``, which is written back.
            returns: The result's type where none is recorded, such as ``ctypes.c_uint64``.

        Raises:
            Error: Also if the function faults, exits, halts or reaches the limit. That ends the
                run, so the next call starts from reset.
        """
        with self._simulation.in_charge():
            return self._caller.call(function, arguments, returns)

    @cached_property
    def _caller(self) -> "Caller":
        from tandem._calling import Caller

        return Caller(self._simulation)

    def snapshot(self) -> Snapshot:
        """Saves the state. With several cores, it may first run on for a few instructions."""
        with self._simulation.in_charge():
            return Snapshot(self._simulation, self._native.snapshot())

    def restore(self, snapshot: Snapshot) -> None:
        """Returns to a snapshot of this platform, as often as wanted and in any order."""
        if not isinstance(snapshot, Snapshot) or snapshot._of is not self._simulation:
            raise Error("restore: this is no snapshot of this platform; take one with snapshot()")
        with self._simulation.in_charge():
            self._native.restore(snapshot._state)
            self._whole_run = None

    def inject(
        self,
        *,
        cycle: int | None = None,
        target: str | int | None = None,
        kind: str = "flip",
        bits: int | Iterable[int] | None = None,
    ) -> None:
        """Adds a fault to the run that is under way. Snapshots keep it, and a reset removes it.

        Go on with :meth:`resume`, since :meth:`run` begins with a reset.

        Args:
            cycle: Of the main core, since reset. By default the present one.
            target: A register, a variable, a function, an address such as ``"0x2000@4"``, or a
                part of a datapath such as ``"pk.sum"``. A skip has none.
            kind: ``"flip"``, ``"stuck_at_0"``, ``"stuck_at_1"`` or ``"skip"``.
            bits: One of the target's, or several. The lowest is 0.
        """
        if isinstance(bits, Iterable) and not isinstance(bits, str | bytes):
            bits = list(bits)
        given = {"cycle": cycle, "target": target, "kind": kind, "bits": bits}
        fault = to_json({key: each for key, each in given.items() if each is not None}, "inject")
        with self._simulation.in_charge():
            _core.inject(self._native, os.fsencode(fault))
            self._whole_run = None

    @property
    def variables(self) -> Variables:
        """The firmware's global variables by name, to read and write.

        They take what inputs do. They read as ``int``, ``bool``, ``float`` or ``list``, and as
        ``bytes`` for an array of bytes or a struct.
        """
        return Variables(self._simulation)

    @property
    def registers(self) -> Registers:
        """The main core's registers by name, to read and write."""
        return Registers(self._simulation)

    def address_of(self, name: str) -> int:
        """The address of a variable, or of a function's first instruction."""
        return self._native.address_of(name_for(name, "address_of"))

    def read(self, address: int | str, size: int, *, core: str = "cpu") -> bytes:
        """Reads memory or a peripheral's registers, in no time and with no side effect.

        Args:
            address: On the bus, or the name of a component or variable that begins there.
            size: In bytes.
            core: Whose view it is, where cores own memories.
        """
        first, size = self._on_bus(address, "read"), whole_number(size, "read", LARGEST_READ + 1)
        return self._native.read(name_for(core, "read"), first, size)

    def write(self, address: int | str, content: bytes, *, core: str = "cpu") -> None:
        """Writes to RAM or ROM in no time. The arguments are as for :meth:`read`."""
        first, content = self._on_bus(address, "write"), as_bytes(content, "write")
        if isinstance(address, str):
            room = self._native.extent_of(name_for(address, "write"))[1] - first + 1
            if len(content) > room:
                raise Error(f'write: "{address}" has {room} bytes, not {len(content)}; give fewer')
        self._native.write(name_for(core, "write"), first, content)

    def send(self, content: bytes | str, *, to: str | None = None) -> None:
        """Queues bytes for the firmware to receive. A core that has halted can then go on.

        Args:
            content: Text is sent as UTF-8.
            to: A UART or a core. By default the first UART, or else the main core.
        """
        receiver = None if to is None else name_for(to, "send")
        self._native.send(receiver, as_bytes(content, "send"))

    @property
    def console(self) -> bytes:
        """The exact bytes that the firmware has sent since reset, by any UART or console."""
        return self._native.console()

    def on_call(self, function: str, callback: Callable[["Platform"], object]) -> Listener:
        """Calls ``callback(platform)`` before the first instruction of each call of a function.

        A callback may read and change the platform, but not run, save or restore any. If it raises,
        the run pauses there and passes the exception on.
        """
        _require_callable(callback)

        def tell() -> None:
            callback(self)

        return self._listen(tell, self._native.listen_to_calls, name_for(function, "on_call"))

    def on_access(
        self, target: str | range | None, callback: Callable[[Access], object]
    ) -> Listener:
        """Calls ``callback(access)`` after each load or store, as :meth:`on_call` does.

        Args:
            target: A component's or a variable's name, a ``range`` of addresses, or None for all.
            callback: It hears of DMA too, but not of fetches.
        """
        _require_callable(callback)
        addresses = range(1 << 32) if target is None else target
        if not isinstance(addresses, range):
            first, last = self._native.extent_of(name_for(addresses, "on_access"))
        elif addresses and addresses.step == 1:
            first, last = (whole_number(addresses[end], "on_access") for end in (0, -1))
        else:
            raise Error(f"on_access: {target} will not do; give one like range(0x100, 0x200)")

        def tell(*fields: Any) -> None:
            callback(Access(*fields))

        return self._listen(tell, self._native.listen_to_accesses, first, last)

    def _listen(
        self, callback: Callable[..., object], listen: Callable[..., int], *where: object
    ) -> Listener:
        self._callbacks.append(callback)
        number = listen(*where, callback)

        def remove() -> None:
            self._native.stop_listening(number)
            self._callbacks = [each for each in self._callbacks if each is not callback]

        return Listener(remove)

    def _on_bus(self, address: int | str, what: str) -> int:
        if isinstance(address, str):
            return self._native.extent_of(name_for(address, what))[0]
        return whole_number(address, what)


def _require_callable(callback: object) -> None:
    if not callable(callback):
        raise Error(f"{callback!r} cannot be called back; give a function")
