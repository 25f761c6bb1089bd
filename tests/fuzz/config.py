"""A config's text, followed by lines such as `--set clock=1 MHz`."""

import json
import os
import re

from fuzz.target import Target
from support import BUNDLED
from tandem import _core
from tandem._simulation import Override, Simulation, encoded

SET = b"\n--set "
VALUES = rb"""// Each kind of value.
{"$schema": "schema.json", "extends": "arm7tdmi-base.json", /* and a comment */
  "clock": "12.5 MHz",
  "limit": "2 s",
  "quantum": "7.7 \u00b5s",
  "engine": "translator",
  "seed": "0x52",
  "profile": true,
  "regions": ["main"],
  "inputs": {
    "u8": 255,
    "u64": "0x1234_5678_9abc",
    "i16": -300,
    "flag": true,
    "colour": 2,
    "f32": 1.5e3,
    "f64": "nan",
    "four": {"file": "four.bin"},
    "key": "0x0102",
    "text": "caf\u00e9",
    "words": [1, "2", 3.0],
    "grid": [[1, -2], [3, 4]],
    "record": {"hex": "00ff"},
  },
  "outputs": ["u8", "f32", "grid", "record", "seen_key"],
  "expect": {"text": {"text": "no NUL"}, "i64": 0},
}
--set ram.size=64 KiB
--set inputs.letter=65
--set components.timer=null
--set cpu={"on_trap": "deliver"}"""
POWER = b"""{"extends": "arm7tdmi-base.json", "energy": true,
  "probe": {
    "bandwidth": "2 MHz",
    "sample_rate": "25 MHz",
    "jitter": "1 ns",
    "noise": "10 uA",
    "full_scale": "50 mA",
    "bits": 8,
  },
}
--set cpu.power.clock=3 nJ
--set cpu.power.static=1 mW
--set cpu.power.alu.energy=2 pJ
--set supply.type=supply.smoothed"""
FAULTS = b"""{"extends": "arm7tdmi-base.json", "inject": [
  {"cycle": 40, "target": "r3", "bits": [0, 31]},
  {"cycle": "0x80", "target": "key", "kind": "stuck_at_1", "bits": 9},
  {"cycle": 150, "target": "cpu.cpsr", "kind": "stuck_at_0", "bits": 30},
  {"cycle": 200, "target": "0x100@4", "kind": "flip", "bits": [17]},
  {"cycle": 250, "target": "main", "bits": 2},
  {"cycle": 300, "kind": "skip"},
]}
--set inject.0.target=4096
--set inject.0.bits=7"""
# For the parameters whose default will not do, or that have none.
EXAMPLES = {
    "base": "0x5000_0000",
    "size": "4 KiB",
    "irq": 9,
    "owner": "cpu",
    "clock": "5 MHz",
    "replaces": "memset",
    "program": "root.seq",
    "values": {"0x10": 7},
    "set_offset": 8,
    "receive_offset": 8,
    "sequential_wait_states": 1,
    "reset_voltage": "4.5 V",
}
SOURCES = {"arm7tdmi": "variables.c", "rv32": "variables.c", "mcs51": "fuzzed.c"}
REPLACED = {"bus.simple": "bus", "peripheral.intc": "intc"}
CYCLES = 3000


_VALUE = re.compile(rb'[:=] ?"?(\d{1,12})\b')


class Config(Target):
    def good_inputs(self):
        for core, source in SOURCES.items():
            cpu = {"firmware": self.build(source, core).name}
            base = {"extends": core, "components": {"cpu": cpu}}
            self.write(f"{core}-base.json", json.dumps(base).encode())
        self.write("four.bin", b"1234")
        self.write("root.seq", b"command 16\n  TO = A^2\nend\n")
        bundled = [BUNDLED / f"{name}.json" for name in SOURCES]
        types = map(_with_each_parameter, _core.component_types())
        return [VALUES, POWER, FAULTS, *types, *(path.read_bytes() for path in bundled)]

    def mutated(self, data, draw):
        """Most mutants are refused at once, so some only move a value, and go on to a run."""
        values = list(_VALUE.finditer(data))
        if not values or draw.random() < 0.7:
            return super().mutated(data, draw)
        found = draw.choice(values)
        old = int(found[1])
        new = draw.choice([old + 1, max(old - 1, 0), old // 2, 2 * old, draw.randint(0, 2 * old)])
        return data[: found.start(1)] + b"%d" % new + data[found.end(1) :]

    def use(self, data):
        text, *settings = data.split(SET)
        pairs = (os.fsdecode(each).partition("=") for each in settings)
        overrides = [Override(path, value, "--set") for path, _, value in pairs]
        chip = Simulation(self.write("chip.json", text), overrides)
        if chip.firmware_hashes:
            # A value that is accepted must also do in a run.
            hertz = max(_core.clocks(chip.native).values())
            hertz = max(hertz, chip.sample_rate) if chip.has_energy else hertz
            chip.native.pause_at_time(encoded([f"{int(CYCLES * 1e12 / hertz) + 1} ps", "fuzz"]))
            json.dumps(chip.resume(), allow_nan=False)


def _with_each_parameter(declared):
    component = {"type": declared["name"]}
    for parameter in declared["parameters"]:
        value = EXAMPLES.get(parameter["name"], parameter["default"])
        if value is not None and "." not in parameter["name"]:
            component[parameter["name"]] = value
    kind, _, variant = declared["name"].partition(".")
    name = REPLACED.get(declared["name"], kind if kind in ("cpu", "supply") else "part")
    base = f"{variant if kind == 'cpu' else 'arm7tdmi'}-base.json"
    return json.dumps({"extends": base, "components": {name: component}}, indent=1).encode()
