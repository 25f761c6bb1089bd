"""GDB's `monitor` commands."""

from collections.abc import Iterator

from tandem._error import Error
from tandem._gdb.target import named
from tandem._registers import fields_in, registers_of
from tandem._simulation import Simulation
from tandem._units import with_unit

HELP = """\
monitor cycles          the time, and each core's cycles and instructions
monitor energy          the energy so far, and each component's
monitor registers NAME  a component's registers"""


def answer(command: str, simulation: Simulation) -> str:
    match command.split():
        case ["cycles"]:
            return "\n".join(_cycles(simulation))
        case ["energy"]:
            return "\n".join(_energy(simulation))
        case ["registers", name]:
            return "\n".join(_registers(simulation, name))
    return HELP


def _cycles(simulation: Simulation) -> Iterator[str]:
    result = simulation.result()
    yield f"time: {with_unit(result['time_s'], 's')}"
    for core in simulation.description["cores"]:
        counts = result["components"][core]
        yield f"{core}: {counts['cycles']} cycles, {counts['instructions']} instructions"


def _energy(simulation: Simulation) -> Iterator[str]:
    if not simulation.has_energy:
        yield "energy is off; run with --energy"
        return
    result = simulation.result()
    yield f"energy: {with_unit(result['energy_j'], 'J')}"
    for name, counts in result["components"].items():
        if name != simulation.supply:
            yield f"{name}: {with_unit(counts['energy_j'], 'J')}"


def _registers(simulation: Simulation, name: str) -> Iterator[str]:
    mapped = simulation.description["memory_map"]
    peripherals = {each["name"]: each for each in mapped if each["kind"] == "registers"}
    if name not in peripherals:
        yield f'"{name}" has no registers on the bus; these have: {", ".join(peripherals)}'
        return
    entry = peripherals[name]
    core = named(entry["owner"] or "cpu")
    declared = registers_of(simulation, name)
    readable = [register for register in declared if register["access"] != "write"]
    if not readable:
        yield f'"{name}" declares no register that can be read'
    for register in readable:
        address = int(entry["base"], 16) + register["offset"]
        try:
            content = simulation.native.read(core, address, 4 * register["words"])
        except Error:
            yield f"{register['name']}: cannot be read"
            continue
        value = int.from_bytes(content, "little")
        fields = " ".join(
            f"{field['name']}={number}"
            for field, number in fields_in(register["fields"], value, len(content))
        )
        words = (content[at : at + 4][::-1].hex() for at in range(0, len(content), 4))
        yield f"{register['name']}: {' '.join('0x' + word for word in words)} {fields}".rstrip()
