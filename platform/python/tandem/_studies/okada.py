"""Okada, Torii, Itoh and Takenaka, "Implementation of Elliptic Curve Cryptographic Coprocessor over
GF(2^m) on an FPGA", Tables 2 and 3. Ours is the coprocessor's busy time, as a mean over 64 seeded
scalars.
"""

from collections.abc import Iterator

from tandem._studies._figure import Figure
from tandem._studies._point_multiply import mean_busy_cycles

FPGA_MS = {"B-163": 80.3, "K-163": 45.6}
ASIC_MS = {
    "B-163": 1.1,
    "K-163": 0.65,
    "B-233": 1.9,
    "K-233": 1.1,
    "B-283": 3,
    "K-283": 1.7,
    "B-409": 11,
    "K-409": 6.6,
    "B-571": 22,
    "K-571": 13,
}
CALIBRATED = (
    "The paper publishes neither its β nor its programs. One set of constants serves all twelve "
    "figures: multiply_overhead = 4, add_cycles = 2, the formulas of IEEE P1363, and Fermat's "
    "inversion. It fits 233 bits less well than the others."
)


def figures() -> Iterator[Figure]:
    yield from times("FPGA", "okada-fpga", 3e6, FPGA_MS)
    yield from times("ASIC", "okada-asic", 66e6, ASIC_MS)


def times(device: str, config: str, hertz: float, published: dict[str, float]) -> Iterator[Figure]:
    cycles = mean_busy_cycles(config, {}, [{"curve": curve} for curve in published])
    for (curve, theirs), ours in zip(published.items(), cycles, strict=True):
        tolerance = 0.15 if curve.endswith("233") else 0.07
        milliseconds = 1000 * ours / hertz
        yield Figure(
            f"{device}, {curve}", "ms", theirs, milliseconds, "calibrated", tolerance, CALIBRATED
        )
