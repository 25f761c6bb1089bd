"""examples/simpleserial, against OpenSSL."""

import random
import re
import subprocess
import sys

import pytest

import tandem
from aes_support import openssl_aes
from support import ROOT

FOLDER = ROOT / "examples/simpleserial"
SOURCES = [FOLDER / "target.c", ROOT / "sw/crypto/aes.c", ROOT / "sw/crypto/aes_sbox.c"]
KEY, BLOCK = bytes(range(16)), bytes(range(0xA0, 0xB0))


@pytest.fixture(scope="module")
def firmware(gcc):
    flags = f"-mcpu=arm7tdmi -g -Wall -Wextra -Werror --specs=nosys.specs -I{ROOT / 'sw'}"
    return gcc(*map(str, SOURCES), flags=flags)


def converse(firmware, lines):
    """What the target answers, and how often its trigger pin moves."""
    chip = tandem.Platform(FOLDER / "chip.json", firmware=firmware)
    chip.send(lines)
    result = chip.run_until("50 ms")
    assert result.stop == "paused"
    return chip.console.decode(), result.components.gpio.edges


def answer(key, block):
    return f"r{openssl_aes(key, block).hex().upper()}\nz00\n"


def test_each_block_is_encrypted_with_the_latest_key(firmware):
    draw = random.Random(1).randbytes
    lines = expected = ""
    for end in ("\n", "\r\n", "\r"):
        key, first, second = draw(16), draw(16), draw(16)
        lines += f"k{key.hex()}{end}p{first.hex()}{end}p{second.hex().upper()}{end}"
        expected += "z00\n" + answer(key, first) + answer(key, second)
    assert converse(firmware, lines) == (expected, 12)


@pytest.mark.parametrize(
    "line",
    ["", "p", "x" + "0" * 32, "k" + "0" * 31, "k" + "0" * 33, "p" + "0" * 99, "k" + "g" * 32],
)
def test_a_bad_line_changes_nothing(firmware, line):
    said = converse(firmware, f"k{KEY.hex()}\n{line}\np{BLOCK.hex()}\n")
    assert said == ("z00\n" + answer(KEY, BLOCK), 2)


def test_the_script_captures_traces(tmp_path):
    printed = subprocess.check_output([sys.executable, FOLDER / "capture.py"], cwd=tmp_path)
    assert re.match(rb"100 traces of \d{4} samples, .* each with the right ciphertext", printed)
