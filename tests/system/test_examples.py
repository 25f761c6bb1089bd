"""The example scripts."""

import re
import subprocess
import sys

import pytest

from support import ROOT

NONCE = 0x1234_5678_9ABC_DEF0_1234_5678_9ABC_DEF0_1234_5678
PRINTS = {
    "smallest_coprocessor": r"multiplier 55 x 4, 20426 GE\nthe core takes \d+ bits: [34]\d\.\d ms",
    "who_waits": r" 20 .* 6\d% +\d%\n 65 .* \d% +\d%\n110 .* 0% +6\d%",
    "what_if_hardware": r"gf163_multiply takes 12\d\d .*\nin software: 15.*\nin 10 cycles: [34]\d",
    "watch_the_coprocessor": f"m1 = 32: {NONCE >> 32:#x}\nm1 = 96: {NONCE >> 96:#x}",
}


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.stem)
def test_a_script_prints_its_answer(script, tmp_path):
    printed = subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)
    assert re.search(PRINTS[script.stem], printed), printed
