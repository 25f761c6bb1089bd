"""A simulated 163-bit k*G beside OpenSSL's own, and the time of the binary-field studies."""

import random
import subprocess
import sys
import time

from rich.table import Table

import tandem

SCALARS = [{"k": random.Random(seed).getrandbits(162)} for seed in range(2000)]
B_163 = {"inputs.curve": "B-163", "ecc.polynomial": "x^163 + x^7 + x^6 + x^3 + 1"}
CASES = {
    "okada-fpga, B-163": ("okada-fpga", {}),
    "okada-asic, B-163": ("okada-asic", {}),
    "okada-asic, K-163": ("okada-asic", {"inputs.curve": "K-163"}),
    "orlando-paar, B-163": ("orlando-paar", B_163),
    "orlando-paar, B-163, double-and-add": (
        "orlando-paar",
        B_163 | {"inputs.method": "double-and-add"},
    ),
}


def openssl_seconds(algorithm):
    """An ECDH is one multiplication, and OpenSSL treats G like any point on these curves."""
    command = ["openssl", "speed", "-mr", "-seconds", "1", algorithm]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    (figures,) = (line for line in lines if line.startswith("+F5:"))
    return 1 / float(figures.split(":")[3])


def simulated_seconds(chip):
    start = time.process_time()
    for inputs in SCALARS:
        result = chip.run(inputs)
    seconds = time.process_time() - start
    if result.exit_code != 0:
        raise SystemExit(f"the firmware failed: {result.stop}, {result.console}")
    return seconds / len(SCALARS)


def studies_seconds():
    command = [sys.executable, "-m", "tandem", "reproduce", "okada", "orlando-paar", "hankerson"]
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start


def measure(repeats):
    """The table, and the checks."""
    table = Table("k*G", box=None)
    for header in ("Tandem us", "OpenSSL us", "of OpenSSL's time"):
        table.add_column(header, justify="right")
    checks = []
    for label, (config, changes) in CASES.items():
        chip = tandem.Platform(config, set=changes)
        algorithm = "ecdhk163" if "K-163" in label else "ecdhb163"
        # In turns, so that a busy spell of the host falls on both alike.
        turns = [(simulated_seconds(chip), openssl_seconds(algorithm)) for _ in range(repeats)]
        ours, theirs = map(min, zip(*turns, strict=True))
        table.add_row(label, f"{ours * 1e6:.0f}", f"{theirs * 1e6:.0f}", f"{ours / theirs:.2f}")
        checks.append((f"{label}, over OpenSSL's time", ours / theirs, "<=", 1))
    return table, [
        *checks,
        ("seconds for the three binary-field studies", studies_seconds(), "<", 30),
    ]
