"""Calls one function of the firmware, by its C calling convention."""

from collections.abc import Sequence

from tandem._call import Call
from tandem._calling.arguments import convert, decode, given_type
from tandem._calling.failure import explain
from tandem._calling.frame import Convention, Function
from tandem._calling.sdcc import Sdcc
from tandem._calling.words import Aapcs, Ilp32
from tandem._error import Error
from tandem._simulation import Simulation
from tandem._values import name_for

_QUIET_TYPES = ("bus.", "cpu.", "memory.", "peripheral.", "supply.")


class Caller:
    def __init__(self, simulation: Simulation) -> None:
        self._native = simulation.native
        # Only they warn, and asking makes a short call a quarter slower.
        components = simulation.description["config"]["components"].values()
        self._has_units = any(not each["type"].startswith(_QUIET_TYPES) for each in components)
        self._functions: dict[str, Function] = {}
        free = self._native.free_memory()
        architecture = self._native.architecture()
        self._convention: Convention
        if architecture == "8051":
            self._convention = Sdcc(free)
        else:
            convention = {"ARMv4T": Aapcs, "32-bit RISC-V": Ilp32}[architecture]
            self._convention = convention(free, bytes(self._native.loaded_files()["cpu"]))

    def call(self, name: str, values: Sequence[object], returns: object) -> Call:
        native, convention = self._native, self._convention
        function = self._find(name)
        result = function.result if returns is None else given_type(returns, function)
        if result.kind == "unsupported":
            raise function.refusal(f"it returns {result.detail}, which is not supported; wrap it")
        arguments = convert(function, values, convention.sizes)
        stack = native.prepare_call()
        frame = convention.frame(function, arguments, self._start(name) if stack is None else stack)
        native.begin_call(frame.registers, frame.loans)
        try:
            native.resume()
        except BaseException:
            native.reset(b"{}")  # Half a function has run, and nothing can go on from there.
            raise
        returned = native.end_call(convention.result_registers)
        if returned is None:
            raise function.refusal(explain(native, function.return_address & ~1))
        registers, contents, cycles, seconds, console = returned
        for index, target in frame.written_back:
            target[:] = contents[index][: len(target)]
        value = decode(convention.result_bits(result, registers), result, convention.sizes)
        warnings = native.result().get("warnings", {}) if self._has_units else {}
        return Call(value, cycles, seconds, console, warnings)

    def _find(self, name: str) -> Function:
        if not isinstance(name, str) or name not in self._functions:
            described = self._native.describe_function(name_for(name, "call"))
            self._functions[name] = Function.from_native(name, described)
        return self._functions[name]

    def _start(self, name: str) -> int:
        """Runs the start-up code, and gives the stack pointer at main."""
        native = self._native
        try:
            native.pause_at_function(name_for("main", "call"))
        except Error:
            raise Error(
                f'call {name}: the firmware has no "main" to start up to; first run_until a place '
                "where it has a stack"
            ) from None
        if native.has_ended():
            native.reset(b"{}")
        native.resume()
        stack = native.prepare_call()
        if stack is None:
            raise Error(f"call {name}: before main, {explain(native)}")
        return stack
