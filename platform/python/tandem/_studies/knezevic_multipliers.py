"""Knežević, "Efficient Hardware Implementations of Cryptographic Primitives", Tables 2.2 to 2.6,
and section 2.5. The thesis leaves the closing subtractions out of its cycles, and so do these rows.
"""

from collections.abc import Iterator
from random import Random

from tandem._studies import _no_precomputation
from tandem._studies._commands import MULTIPLY, command, require_result, run, unit
from tandem._studies._figure import Figure

LENGTHS = (192, 512, 1024)
DIGIT_SERIAL = {"short-path": (61, 321, 1153), "few-cycles": (55, 305, 1121)}
DIGIT_SERIAL["special"] = DIGIT_SERIAL["few-cycles"]
# By the datapath and the digit.
BIPARTITE = {
    "short-path": {16: (103, 593, 2209), 32: (34, 169, 593), 64: (16, 53, 169)},
    "few-cycles": {16: (97, 577, 2177), 32: (31, 161, 577), 64: (14, 49, 161)},
}
BIPARTITE["special"] = BIPARTITE["few-cycles"]
# Cycles, and then the megahertz and the speed-up on an FPGA and as an ASIC.
SINGLE = {
    "barrett": (78, (77, 1.0), (191, 1.0)),
    "montgomery": (78, (102, 1.325), (229, 1.199)),
    "bipartite": (39, (77, 2.0), (193, 2.022)),
    "tripartite": (30, (74, 2.499), (215, 2.928)),
}
SHIFT = 0x18
CLOCK_ONLY = "The special moduli save no cycle. The thesis's gain is a faster clock."
ONE_EACH = "With one digit multiplier in each lane, and 192 bits."
CITED = "Our cycles at the thesis's clocks, over Barrett's."


def cycles(method: str, datapath: str, digit: int, bits: int) -> int:
    chip = unit("knezevic", {"method": method, "datapath": datapath, "digit": digit})
    draw = Random(bits)
    # It is in every set that a special datapath needs.
    modulus = 2**bits - 1 - (draw.getrandbits(bits - 2 * digit - 4) << digit)
    a, b = draw.randrange(modulus), draw.randrange(modulus)
    result = run(chip, moduli=[modulus], operands=[a, b], commands=[command(MULTIPLY, 2, 0, 1)])
    shift = int.from_bytes(chip.read("pk", SHIFT + 4)[SHIFT:], "little")
    require_result(result, a * b * pow(2, -shift, modulus) % modulus)
    return int(result.components["pk"]["product_cycles"])


def figures() -> Iterator[Figure]:
    tables = [
        (method, datapath, 32, published)
        for method in ("barrett", "montgomery")
        for datapath, published in DIGIT_SERIAL.items()
    ] + [
        ("bipartite", datapath, digit, published)
        for datapath, by_digit in BIPARTITE.items()
        for digit, published in by_digit.items()
    ]
    for method, datapath, digit, published in tables:
        note = CLOCK_ONLY if datapath == "special" else ""
        for bits, theirs in zip(LENGTHS, published, strict=True):
            name = f"{method}, {datapath}, n = {bits}, w = {digit}"
            ours = cycles(method, datapath, digit, bits)
            yield Figure(name, "cycles", theirs, ours, "derived", 0, note)

    single = {method: cycles(method, "single", 32, 192) for method in SINGLE}
    for method, (theirs, *devices) in SINGLE.items():
        yield Figure(f"{method}, single", "cycles", theirs, single[method], "derived", 0, ONE_EACH)
        if method == "barrett":
            continue
        for device, (megahertz, gain), (slowest, _) in zip(
            ("FPGA", "ASIC"), devices, SINGLE["barrett"][1:], strict=True
        ):
            ours_gain = megahertz / single[method] / (slowest / single["barrett"])
            name = f"{method}, speed-up, {device}"
            yield Figure(name, "times", gain, ours_gain, "cited", 0.005, CITED)

    yield from _no_precomputation.figures()
