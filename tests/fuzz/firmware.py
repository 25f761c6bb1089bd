"""Random firmware on a chip with every peripheral. Both engines must do the same with it.

The first line names a core and some OPTIONS. Each other is a piece of an endless loop:
`code BYTES`, `set REGISTER VALUE`, `store SIZE ADDRESS VALUE` or `load SIZE ADDRESS`, all in hex.
"""

import json
import random
import re

import tandem
from dsp_reference import ARGUMENTS, Number, Op, encode
from fuzz import mutation
from fuzz.cores import CORES
from fuzz.target import Target, may_be_refused
from support import figures
from tandem import _core

DATA = 0x8000
DEVICES = {
    "okada": {"type": "ecc.okada", "base": 0xC000, "irq": 3, "w1": 32},
    "paar": {"type": "ecc.orlando-paar", "base": 0xD000, "irq": 4, "polynomial": "x^17+x^3+1"},
    "dsp": {"type": "dsp.mac2424", "base": 0xE000, "irq": 5, "owner": "cpu", "data_words": 100},
    "console": {"type": "peripheral.console", "base": 0xF000},
    "timer": {"type": "peripheral.timer", "base": 0xF100, "irq": 0},
    "intc": {"type": "peripheral.intc", "base": 0xF200},
    "random": {"type": "peripheral.random", "base": 0xF300},
    "dma": {"type": "peripheral.dma", "base": 0xF400, "irq": 1},
    "mailbox": {"type": "peripheral.mailbox", "base": 0xF500, "irq": 2, "depth": 2},
    "uart": {"type": "peripheral.uart", "base": 0xF600, "irq": 6},
    "gpio": {"type": "peripheral.gpio", "base": 0xF700, "toggle_offset": 4},
    "stub": {"type": "peripheral.stub", "base": 0xF800},
}
# Values with which a device gets to work.
USUAL = {"DEGREE": 17, "POLYNOMIAL": 9, "LENGTH": 8, "SOURCE": 0x40, "DESTINATION": DATA + 0xFFC}
OPTIONS = {
    "energy": {"energy": True},
    "detached": {"supply.type": "supply.detached"},
    "profile": {"profile": True},
    "rom": {"code.type": "memory.rom", "code.size": "32 KiB"},
    "slow": {"code.wait_states": 2, "data.wait_states": 1, "quantum": "7.7 us"},
    "narrow": {"bus.data_width": 8},
    "bridge": {"bridge": {"type": "bus.bridge", "base": 0xF000, "size": 4096, "clock": "3 MHz"}},
    "two": {},
}
_HEX = r" ([0-9a-fA-F]{1,8})"
_PIECE = re.compile(
    rf"code ((?:[0-9a-fA-F]{{2}})+)|set{_HEX * 2}|store ([124]){_HEX * 2}|load ([124]){_HEX}"
)
SLICES, SLICE_US = 4, 100


class Firmware(Target):
    longest = 1 << 12

    def good_inputs(self):
        self.registers = {
            name: _core.describe(device["type"].encode())["registers"]
            for name, device in DEVICES.items()
        }
        draw = random.Random(0)
        return [self.program(core, draw) for core in [*CORES] * 8]

    def program(self, core, draw):
        options = [name for name in OPTIONS if draw.random() < 0.25]
        pointers = [f"set {number:x} {DATA + 0xFF8:x}" for number in (6, 7, 9, 10, 12, 28, 29, 31)]
        pieces = [line for _ in range(draw.choice([2, 6, 20])) for line in self.piece(core, draw)]
        return "\n".join([" ".join([core, *options]), *pointers, *pieces]).encode()

    def mutated(self, data, draw):
        kind, lines = draw.random(), data.split(b"\n")
        if kind < 0.1:
            return self.program(draw.choice([*CORES]), draw)
        if kind < 0.4:
            return super().mutated(data, draw)
        at = draw.randint(1, len(lines))
        lines[at : at + draw.randrange(3)] = map(str.encode, self.piece(_core_of(data), draw))
        return b"\n".join(lines)

    def piece(self, core, draw):
        match draw.choice(["noise", "special", "sense", "sense", "set", "device", "device"]):
            case "noise":
                return [f"code {draw.randbytes(4).hex()}" for _ in range(draw.randint(1, 3))]
            case "special":
                return [f"code {CORES[core].special(draw).hex()}"]
            case "sense":
                writer = CORES[core].writer(draw.getrandbits(32))
                draw.choice([writer.compute, writer.access])()
                return [f"code {writer.code.hex()}"]
            case "set":
                return [f"set {draw.randrange(32):x} {_value(draw):x}"]
        return list(self.accesses(draw.choice([*DEVICES, "okada", "paar", "dsp", "dma"]), draw))

    def accesses(self, name, draw):
        """The last declared first, since a command's register comes before its operands'."""
        anywhere = {"name": "", "offset": 0, "words": 4, "fields": []}
        registers = self.registers[name] or [anywhere]
        for register in registers[:: -1 if name != "dma" else 1]:
            for _ in range(draw.choice([0, 1, 1, 1, 1, 1, 4 if name == "dsp" else 2])):
                word = draw.choice([0, draw.randrange(register["words"])])
                size = draw.choice([4] * 10 + [1, 2])
                address = DEVICES[name]["base"] + register["offset"] + 4 * word
                address += draw.randrange(4) * (size < 4)
                yield draw.choices(
                    [
                        f"load {size} {address:x}",
                        f"store {size} {address:x} {_for(register, draw):x}",
                    ],
                    [1, 8],
                )[0]

    def use(self, data):
        core = _core_of(data)
        head, *lines = data.decode("latin-1").split("\n")
        code, starts = _assembled(CORES[core], lines)
        image = self.write("code", CORES[core].image(code, starts[::5]))
        config = self.write("chip.json", json.dumps(_chip(core, "two" in head)).encode())
        settings = {
            path: value for name in OPTIONS if name in head for path, value in OPTIONS[name].items()
        }
        if core == "8051":
            settings.pop("profile", None)  # Its image has no symbols.
        interpreted, translated = (
            _observe(
                tandem.Platform(config, firmware=image, set=settings | {"engine": engine}), starts
            )
            for engine in ("interpreter", "translator")
        )
        assert interpreted == translated, _difference(interpreted, translated)


def _core_of(data):
    return next((name for name in CORES if data.startswith(name.encode())), "arm")


def _value(draw):
    device = draw.choice([*DEVICES.values()])["base"] + 4 * draw.randrange(5)
    choices = [mutation.edge(draw), draw.randrange(0x30), draw.getrandbits(32), -draw.randrange(9)]
    return draw.choice([*choices, device, 4 * draw.randrange(64), DATA + 0xFF0]) % (1 << 32)


def _for(register, draw):
    """Mostly a value that the register takes."""
    if draw.random() < 0.1:
        return _value(draw)
    if register["name"] in USUAL and draw.random() < 0.7:
        return USUAL[register["name"]]
    if register["name"] in ("INSTRUCTION", "PROGRAM_DATA"):
        op, s = draw.choice([*Op]), draw.choice([Number(draw.randint(-2, 5)), draw.randrange(64)])
        fields = {"acc": draw.getrandbits(1), "s": s, "t": draw.randrange(draw.choice([4, 64]))}
        return encode(op, *(fields[name] for name in ARGUMENTS[op]))
    if not register["fields"]:
        return draw.choice([_value(draw), 4 * draw.randrange(5), 163])
    value = 0
    for field in register["fields"]:
        named = [each["value"] for each in field["values"]]
        value |= draw.choice(named or range(min(1 << field["width"], 16))) << field["low_bit"]
    return value


def _assembled(core, lines):
    """The image, and where each piece starts."""
    code, starts = bytearray(core.start), []
    for piece in [*filter(None, map(_PIECE.fullmatch, lines)), None]:
        code += bytes(-len(code) % core.alignment)
        starts.append(len(code))
        if piece is None:
            code += core.jump(len(code), starts[0])
        elif piece[1]:
            code += bytes.fromhex(piece[1])
        else:
            kind, *numbers = piece[0].split()
            code += getattr(core, kind)(*(int(each, 16) for each in numbers))
    return bytes(code), starts


def _chip(core, has_two_cores):
    is_8051 = core == "8051"
    cpu = {"type": CORES[core].type}
    cpu |= {"clocks_per_machine_cycle": 1, "load_address": 0} if is_8051 else {"on_trap": "deliver"}
    components = DEVICES | {
        "cpu": cpu,
        "bus": {"type": "bus.simple"},
        "supply": {"type": "supply.direct"},
        "code": {"type": "memory.ram", "base": is_8051 << 16, "size": DATA << is_8051},
        "data": {"type": "memory.ram", "base": DATA, "size": "16 KiB"},
    }
    if is_8051:
        components["xram"] = {"type": "memory.ram", "base": 0, "size": DATA}
    if has_two_cores:
        components["intc"] = components["intc"] | {"owner": "cpu"}
        components["cpu2"] = cpu | {"firmware": "code", "clock": "7 MHz"}
    return {"components": components, "limit": f"{(SLICES + 1) * SLICE_US} us"}


def _observe(chip, starts):
    """Such code soon goes astray, so it is put back now and then, each time further on."""
    seen = {}
    chip.send(b"input", to="uart")
    for index in range(1, SLICES + 1):
        result = chip.run_until(f"{index * SLICE_US} us")
        seen[f"slice {index}"] = figures(result) | {"registers": dict(chip.registers)}
        if result.stop != "paused":
            break
        snapshot = chip.snapshot()
        with may_be_refused():
            chip.registers["pc"] = starts[len(starts) * index // (SLICES + 1)]
    else:
        chip.restore(snapshot)
        seen["end"] = figures(chip.resume())
    return seen | {"data": chip.read("data", 1 << 14), "code": chip.read("code", 1 << 12)}


def _difference(one, other, path=""):
    if not (isinstance(one, dict) and isinstance(other, dict)):
        return f"the engines differ at {path}: {one!r:.200} and {other!r:.200}"
    key = next(key for key in one | other if one.get(key) != other.get(key))
    return _difference(one.get(key), other.get(key), f"{path}/{key}")
