"""Older x86-64 processors give the same results. QEMU traps on what the one it models lacks."""

import json
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import BUNDLED

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or "LD_PRELOAD" in os.environ,
    reason="needs an x86-64 build without a sanitizer",
)

# The first has a coprocessor, which multiplies with PCLMUL where it can.
RUNS = """
import json, tandem
results = [
    tandem.Platform(name, set={"energy": energy}).run().to_dict()
    for name, energy in [("parallel-ecdsa", False), ("parallel-ecdsa", True), ("aes", True)]
]
print(json.dumps([{**result, "host": None} for result in results]))
"""
LEAK = """
import tandem._cli
tandem._cli.main("leak aes --secret key --traces 200 --jobs 1 --json -".split())
"""


def printed(script, cpu=None):
    emulator = ["qemu-x86_64", "-cpu", cpu] if cpu else []
    return json.loads(subprocess.check_output([*emulator, sys.executable, "-c", script]))


# The Opteron of 2003 has only SSE2. A virtual machine may hide POPCNT and show BMI.
@pytest.mark.parametrize("cpu", ["Opteron_G1", "Opteron_G1,+bmi1,+bmi2"])
def test_runs(cpu):
    assert printed(RUNS, cpu) == printed(RUNS)


def test_a_leak_test():
    # NumPy's wheels need x86-64-v2. This has POPCNT, but no PCLMUL, AVX or BMI.
    old, new = printed(LEAK, "Nehalem"), printed(LEAK)
    assert old["sites"]
    assert old | {"host": None} == new | {"host": None}


def test_only_the_file_that_asks_the_host_is_compiled_for_a_newer_one():
    commands = json.loads((BUNDLED.parents[2] / "compile_commands.json").read_text())
    tuned = [each["file"] for each in commands if re.search(r" -m\w", each["command"])]
    assert [Path(file).name for file in tuned] == ["pclmul.cpp"]
