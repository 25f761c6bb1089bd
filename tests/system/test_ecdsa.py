"""The split signature's values, held to OpenSSL's and NIST's."""

import itertools
import os
import random
import re
from pathlib import Path

import pytest

import openssl
import tandem
from openssl import N
from support import BUNDLED, numbers, signature

D = 0x1F3A_0123_4567_89AB_CDEF_0123_4567_89AB_CDEF_0123
K = 0x3_89AB_CDEF_FEDC_BA98_7654_3210_0F1E_2D3C_4B5A_6978
WORD_EDGES = [0, 1, 31, 32, 33, 64, 65, 128, 160, 162, 163]
OTHER_IMAGES = ["portable", "rv32", "rv32_portable", "dual", "field_ops", "card", "card_no_dsp"]


@pytest.fixture(scope="module")
def assembly():
    return tandem.Platform("parallel-ecdsa")


@pytest.fixture(scope="module")
def portable():
    return tandem.Platform("parallel-ecdsa", firmware=BUNDLED / "ecdsa-parallel-portable.elf")


@pytest.fixture(scope="module")
def rv32():
    return tandem.Platform("parallel-ecdsa-rv32")


@pytest.fixture(scope="module")
def rv32_portable():
    image = BUNDLED / "ecdsa-parallel-rv32-portable.elf"
    return tandem.Platform("parallel-ecdsa-rv32", firmware=image, set={"cpu.isa": "rv32imac"})


@pytest.fixture(scope="module")
def dual():
    return tandem.Platform("parallel-ecdsa-dual")


@pytest.fixture(scope="module")
def field_ops():
    return tandem.Platform("ecdsa-field-ops")


@pytest.fixture(scope="module")
def card():
    return tandem.Platform("smartcard", set={"inputs.dsp_modn": 1})


@pytest.fixture(scope="module")
def card_no_dsp():
    return tandem.Platform("smartcard", set={"inputs.dsp_modn": 0, "dsp": None})


@pytest.fixture(params=["assembly", *OTHER_IMAGES])
def chip(request):
    return request.getfixturevalue(request.param)


def assert_signs_as_openssl(chip, d, k, message, m1):
    signed = signature(chip, d=d, k=k, message=message, message_length=len(message), m1=m1)
    assert signed == openssl.sign(d, k, message), f"d = {d:#x}, k = {k:#x}"


@pytest.mark.parametrize(
    ("chip", "m1"),
    [*(("assembly", m1) for m1 in range(164)), *itertools.product(OTHER_IMAGES, WORD_EDGES)],
    indirect=["chip"],
)
def test_random_keys(chip, m1):
    draw = random.Random(m1)
    assert_signs_as_openssl(
        chip, draw.randrange(1, N), draw.randrange(1, N), draw.randbytes(20), m1
    )


@pytest.mark.parametrize(
    ("chip", "m1"),
    [*(("assembly", m1) for m1 in WORD_EDGES), *((image, 65) for image in OTHER_IMAGES)],
    indirect=["chip"],
)
def test_nonces_at_the_edges(chip, m1):
    split = 1 << m1
    low_half_zero = {split, K - K % split, (N - 1) - (N - 1) % split}
    high_half_zero = {split - 1, K % split}
    for k in sorted({1, 2, N - 2, N - 1, split + 1} | low_half_zero | high_half_zero):
        if 0 < k < N:
            assert_signs_as_openssl(chip, D, k, b"sample", m1)


@pytest.mark.parametrize("d", [1, 2, N - 1], ids=["1", "2", "n-1"])
def test_keys_at_the_edges(chip, d):
    assert_signs_as_openssl(chip, d, K, b"sample", 65)


@pytest.mark.parametrize("length", [0, 1, 55, 56, 63, 64, 119, 120, 255])
def test_text_is_read_up_to_its_nul(assembly, length):
    text = "".join(random.Random(length).choices("abcdefgh ", k=length))
    assert signature(assembly, d=D, k=K, message=text) == openssl.sign(D, K, text.encode())


@pytest.mark.parametrize(
    "message", [b"\0", b"a\0b", b"\0tail", b"head\0", bytes(range(255))], ids=len
)
def test_a_message_of_stated_length_may_hold_nuls(assembly, message):
    assert_signs_as_openssl(assembly, D, K, message, 65)


@pytest.mark.parametrize(("length", "signed"), [(0, b"one"), (2, b"on"), (5, b"one\0t")])
def test_the_length_cuts_the_message(assembly, length, signed):
    made = signature(assembly, d=D, k=K, message=b"one\0two", message_length=length)
    assert made == openssl.sign(D, K, signed)


def drawn_signature(seed):
    return signature(tandem.Platform("parallel-ecdsa", set={"seed": seed}), d=D, k=0, message="hi")


@pytest.mark.parametrize("seed", [0, 1, 2**64 - 1])
def test_a_drawn_nonce_verifies(seed):
    r, s = drawn_signature(seed)
    assert openssl.verifies(D, b"hi", r, s)
    assert not openssl.verifies(D, b"ho", r, s)


def test_the_seed_decides_the_drawn_nonce():
    assert drawn_signature(7) == drawn_signature(7)
    assert len({drawn_signature(seed)[0] for seed in (7, 8, 7 + 2**32)}) == 3


@pytest.mark.skipif(not os.environ.get("TANDEM_VECTORS"), reason="TANDEM_VECTORS is not set")
def test_nist_vectors(chip):
    text = Path(os.environ["TANDEM_VECTORS"], "nist-cavp-ecdsa", "SigGen.txt").read_text()
    section = text.partition("[B-163,SHA-1]")[2].partition("[")[0]
    cases = [dict(re.findall(r"(\w+) = (\w+)", case)) for case in section.strip().split("\n\n")]
    assert len(cases) == 15
    for index, case in enumerate(cases):
        d, k, r, s = (int(case[name], 16) for name in "dkRS")
        message = bytes.fromhex(case["Msg"])
        made = signature(
            chip, d=d, k=k, message=message, message_length=len(message), m1=11 * index
        )
        assert made == (r, s)


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("d", 0, "1 to n - 1"),
        ("d", hex(N), "1 to n - 1"),
        ("d", hex(2**168 - 1), "1 to n - 1"),
        ("k", hex(N), "1 to n - 1"),
        ("k", hex(N + 1), "1 to n - 1"),
        ("k", hex(2**167 + 1), "1 to n - 1"),
        ("m1", 164, "0 to 163"),
        ("m1", 2**32 - 1, "0 to 163"),
        ("message_length", 256, "1 to 255"),
        ("message_length", 2**31, "1 to 255"),
        pytest.param("message", '{"text": "' + "x" * 256 + '"}', "0 to 255", id="no-nul"),
    ],
)
def test_an_input_out_of_range_fails_with_its_range(cli, name, value, allowed):
    ended = cli("run", "parallel-ecdsa", "--set", f"inputs.{name}={value}", "--json", "-")
    assert ended.status == 1
    assert f"{name} must be from {allowed}" in ended.err
    assert ended.json["stop"] == "exit"
    assert ended.json["exit_code"] != 0
    assert numbers(ended.json) == {"r": 0, "s": 0}


def test_a_nonce_that_gives_s_zero_fails(assembly):
    r, s = openssl.sign(1, K, b"sample")
    digest = (s * K - r) % N
    result = assembly.run({"d": -digest * pow(r, -1, N) % N, "k": K, "message": "sample"})
    assert (result.stop, result.exit_code) == ("exit", 1)
    assert "s = 0" in result.console
