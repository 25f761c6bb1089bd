"""DES against OpenSSL."""

import random
import subprocess

import pytest

import tandem
from support import ROOT

SOURCES = ["apps/des/main.c", "crypto/des.c", "crypto/des_sboxes.c"]


def openssl_des(key, block):
    """Single DES needs OpenSSL's legacy provider, and EDE with equal keys is the same."""
    command = ["openssl", "enc", "-des-ede3", "-nopad", "-K", 3 * key.hex()]
    return subprocess.check_output(command, input=block)


def test_the_bundled_config_encrypts_its_block():
    result = tandem.Platform("des").run()
    assert (result.exit_code, result.outputs.ciphertext) == (0, "0x85e813540f0ab405")


# 40 blocks look up each entry of each S-box ten times on average.
@pytest.mark.parametrize(("core", "blocks"), [("arm7tdmi", 40), ("rv32", 3), ("mcs51", 3)])
def test_random_blocks_are_as_openssl_has_them(build, core, blocks):
    image = build(*(str(ROOT / "sw" / source) for source in SOURCES), config=core)
    chip = tandem.Platform(core, firmware=image, set={"outputs": ["ciphertext"]})
    draw = random.Random(core).randbytes
    for lead_in in range(blocks):
        key, block = draw(8), draw(8)
        result = chip.run({"key": key, "plaintext": block, "lead_in": lead_in})
        assert result.outputs.ciphertext == "0x" + openssl_des(key, block).hex()


def test_its_time_depends_on_neither_key_nor_block():
    (batch,) = tandem.Platform("des").capture(20, random=["key", "plaintext"])
    assert batch.same_path.all()
