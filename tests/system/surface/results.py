"""The fields of what the commands give to programs."""

from pathlib import Path
from tempfile import TemporaryDirectory

import tandem
from surface.common import CHIP, fields, json_of
from tandem import _core

# Their contents are listed with the keys and the types, or are the user's own.
OPAQUE = ("config", "components", "outputs", "set", "result", "default", "minimum", "maximum")
NAMED = (
    "regions",
    "profile",
    "callees",
    "unmet",
    "warnings",
    "stopped_at",
    "firmware_sha256",
    "cores",
    "coefficients",
)
BRIDGE = '--set=apb={"type": "bus.bridge", "base": "0x4000_0000", "size": "1 MiB"}'
GPIO = '--set=gpio={"type": "peripheral.gpio", "base": "0x4002_0000"}'
TALKER = """#include "drivers/console.h"
int main(void) { for (int n = 0; n <= 16 << 20; n++) console_put(CONSOLE_BASE, 'x'); }
"""
BRANCHER = """#include "drivers/device.h"
#define PINS *device_register(GPIO_BASE, 0)
volatile unsigned char secret, other;
int main(void) { PINS = 1; if (secret & 1) other++; PINS = 0; }
"""
SPAN = ("--region=mix", "--jobs=1", "--calls=1", "--traces=1000")


def lines():
    for command, output in _outputs():
        found = fields(
            output, opaque=(*OPAQUE, "registers") if command == "run" else OPAQUE, named=NAMED
        )
        yield from (f"json {command} {path}: {kind}" for path, kind in found)
        if command == "run":
            yield f"json run stop: can be {output['stop']}"
    yield from (f"json faults rows[].outcome: can be {each}" for each in _core.fault_outcomes)
    for core in ("arm7tdmi", "rv32", "8051"):
        chip = tandem.Platform(f"parallel-ecdsa-{core}".removesuffix("-arm7tdmi"))
        yield from (f"python registers of {core} {name}" for name in chip.registers)


def _outputs():
    chip = tandem.Platform(CHIP, regions="main")
    for ending in range(5):
        yield "run", chip.run({"ending": ending, "element": 1}).to_dict()
    chip.reset()
    with chip.watch("mixed"):
        yield "run", chip.resume().to_dict()
    yield "run", json_of("run", CHIP, "--set=supply.capacitance=1nF")
    yield "run", json_of("run", CHIP, "--set=inputs.ending=3", "--set=limit=20us")
    pair = tandem.Platform("parallel-ecdsa-dual")
    pair.registers["cpu2:pc"] = 0x7000_0000
    yield "run", pair.resume().to_dict()
    yield (
        "sweep",
        json_of("sweep", CHIP, "--vary=ecc.w2=1,100", "--vary=inputs.element=1", "--jobs=1"),
    )
    yield "leak", json_of("leak", CHIP, "--secret=key", "--set=probe=null", *SPAN)
    yield "faults", json_of("faults", CHIP, "--faults=20", "--region=mix", "--jobs=1")
    with TemporaryDirectory() as folder:
        yield "capture", json_of("capture", CHIP, "--random=key", *SPAN, "-o", f"{folder}/a.npz")
        yield "export", json_of("export", f"{folder}/a.npz", "-o", f"{folder}/b.npz")
        yield "build", json_of("build", CHIP, CHIP.with_name("firmware.c"), "-o", f"{folder}/a.elf")
        yield "run", json_of("run", *_built(folder, TALKER))
        asked = ("--secret=secret", "--random=other", "--trigger=gpio.0", "--jobs=1", "--traces=40")
        yield "leak", json_of("leak", *_built(folder, BRANCHER), *asked)
    yield "reproduce", json_of("reproduce", "orlando-paar")
    yield "list", json_of("list")
    yield "check", json_of("check", "parallel-ecdsa-dual")
    yield "check", json_of("check", CHIP, BRIDGE)
    yield "describe", json_of("describe", "dsp.mac2424")
    yield "describe", json_of("describe", "ecc.okada")


def _built(folder, text):
    """The arguments for a chip with this firmware."""
    source, image = Path(folder, "main.c"), Path(folder, "main.elf")
    source.write_text(text)
    json_of("build", "rv32", GPIO, source, "-o", image)
    return "rv32", GPIO, "--firmware", image
