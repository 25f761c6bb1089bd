"""Scripts for firmware/dsp_replay.c, each step with the answer that the reference expects."""

import json
import struct
from enum import IntEnum

import pytest

import tandem
from dsp_reference import UNSIGNED, Place, Unit

Action = IntEnum(
    "Action",
    "ISSUE PUT GET LOAD READ WRITE WAIT ACKNOWLEDGE ABORT DELAY SLEEP DMA_PUT DMA_GET "
    "PORT_ISSUE PORT_PUT PORT_GET",
)
STEP = struct.Struct("<HHI")

# As `tandem describe dsp.mac2424` has them.
STATUS, CONTROL, INSTRUCTION, PROGRAM_ADDRESS, PROGRAM_DATA = 0x00, 0x04, 0x08, 0x0C, 0x10
FAILED_INSTRUCTION, FAILED_ADDRESS = 0x14, 0x18
BUSY, DONE, ERROR, CAUSE_SHIFT = 1, 2, 4, 8
FROM_THE_HOST = 0xFFFF_FFFF

# Small, so that pointers often meet the ends, and no powers of two.
SIZES = {"data_words": 100, "program_words": 120}
BASES = {"arm7tdmi": 0x4002_0000, "rv32": 0x4002_0000, "mcs51": 0xE000}


def config(core, **more):
    dsp = {"type": "dsp.mac2424", "base": BASES[core], "irq": 4, **SIZES}
    if core != "mcs51":
        dsp["owner"] = "cpu"
    return {"extends": core, "components": {"dsp": dsp} | more}


def platform(build, folder, core, settings=None, source="dsp_replay.c", flags="", **components):
    path = folder / f"{'-'.join(['dsp', core, *components])}.json"
    path.write_text(json.dumps(config(core, **components)))
    return tandem.Platform(path, firmware=build(source, flags=flags, config=path), set=settings)


class Script:
    def __init__(self, port=False, **sizes):
        self.port = port
        self.unit = Unit(**SIZES | sizes)
        self.steps = []
        self.expected = {}

    def add(self, action, where=0, value=0, expect=None):
        """A step that the reference knows nothing of. Gives its index."""
        if expect is not None:
            self.expected[len(self.steps)] = expect % 2**32
        self.steps.append((action, where, value % 2**32))
        return len(self.steps) - 1

    def issue(self, word):
        self.unit.issue(word)
        self.add(Action.PORT_ISSUE if self.port else Action.ISSUE, value=word)

    def put(self, place, value):
        self.unit.put(place, value)
        self.add(Action.PORT_PUT if self.port else Action.PUT, place, value)

    def get(self, place):
        value = self.unit.get(place)
        self.add(Action.PORT_GET if self.port else Action.GET, place, expect=value)
        return value

    def load(self, address, words):
        for at, word in enumerate(words, address):
            self.unit.program[at] = word
            self.add(Action.LOAD, at, word)

    def wait(self):
        if self.unit.pc is not None:
            assert self.unit.finish(100_000)
            if not self.port:  # The port waits by itself.
                self.add(Action.WAIT)

    def status(self):
        unit = self.unit
        error = ERROR | unit.failure.cause << CAUSE_SHIFT if unit.failure else 0
        return BUSY * (unit.pc is not None) | DONE * unit.done | error

    def check_status(self, acknowledge=True):
        unit = self.unit
        self.add(Action.READ, STATUS, expect=self.status())
        if unit.failure:
            address = FROM_THE_HOST if unit.failure.address is None else unit.failure.address
            self.add(Action.READ, FAILED_INSTRUCTION, expect=unit.failure.instruction)
            self.add(Action.READ, FAILED_ADDRESS, expect=address)
        if acknowledge and (unit.failure or unit.done):
            self.add(Action.ACKNOWLEDGE)
            unit.failure, unit.done = None, False

    def check_state(self, memories=True):
        """Reads every register and word. With `memories` it changes the mode, X0 and Y0."""
        self.get(Place.DATA)
        self.check_status()
        for place in Place:
            if Place.AL <= place < Place.X0_AT:
                self.get(place)
        if memories:
            self.put(Place.MODE, 0)  # To see all 24 bits.
            for place in range(Place.R0, Place.R7 + 1):
                self.get(place)
            for memory, pointer in enumerate((0, 2)):
                self.put(Place.X0_MODULO + pointer, 0)
                self.put(Place.X0 + pointer, 0)
                for _ in self.unit.memories[memory]:
                    self.get(Place.X0_INC + 4 * pointer)

    def start(self, chip):
        """Leaves the platform paused at main."""
        chip.reset()
        chip.run_until("main")
        chip.write(chip.variables["script"], b"".join(STEP.pack(*step) for step in self.steps))
        return chip

    def answers(self, chip):
        read = chip.read(chip.variables["script"], STEP.size * len(self.steps))
        return [value for _, _, value in STEP.iter_unpack(read)]

    def verify(self, chip, result, cycles=True):
        assert (result.stop, result.exit_code) == ("exit", 0), result.to_dict().get("fault")
        answers = self.answers(chip)
        for index, expected in self.expected.items():
            if answers[index] != expected:
                before = "\n".join(map(_shown, self.steps[max(0, index - 24) : index + 1]))
                pytest.fail(f"step {index} gave {answers[index]:#x}, not {expected:#x}:\n{before}")
        if cycles:
            assert result.components.dsp.busy_cycles == self.unit.cycles
        return result

    def run(self, chip, cycles=True):
        return self.verify(chip, self.start(chip).resume(), cycles)


def _shown(step):
    action, where, value = step
    if action.name.endswith(("PUT", "GET")) and where % UNSIGNED in set(Place):
        where = Place(where % UNSIGNED).name + " unsigned" * (where >= UNSIGNED)
    return f"{action.name} {where} {value:#x}"
