"""The variants of the split signature: their values, and what their time and addresses show."""

import random

import pytest

import openssl
import tandem
from openssl import N
from support import ROOT, signature

D = 0x1F3A_0123_4567_89AB_CDEF_0123_4567_89AB_CDEF_0123
K = 0x3_89AB_CDEF_FEDC_BA98_7654_3210_0F1E_2D3C_4B5A_6978
POLYNOMIAL = 2**163 | 0xC9
# Makes the coprocessor's share short, so that it hides none of the core's time.
FAST_COPROCESSOR = {"ecc.w1": 163, "ecc.w2": 8, "ecc.sequencer_overhead": 0}


def platform(variant, **settings):
    return tandem.Platform("parallel-ecdsa", set={"inputs.variant": variant, **settings})


def edge_nonces(m1):
    """Among them, those that make either share infinity, or the negative of its base."""
    split = 1 << m1
    nonces = {1, N - 1, K, split, split - 1, K % split, K - K % split}
    return sorted(k for k in nonces if 0 < k < N)


def call(chip, function, *operands):
    """The result and the cycles of a function on numbers of six words."""
    result = bytearray(24)
    cycles = chip.call(function, result, *(each.to_bytes(24, "little") for each in operands)).cycles
    return int.from_bytes(result, "little"), cycles


@pytest.mark.parametrize("m1", [0, 1, 32, 65, 162, 163])
@pytest.mark.parametrize("variant", ["paper", "thumb", "textbook", "hardened"])
def test_it_signs_as_openssl(variant, m1):
    chip = platform(variant)
    for k in edge_nonces(m1):
        assert signature(chip, d=D, k=k, m1=m1) == openssl.sign(D, k, b"sample"), hex(k)


@pytest.mark.parametrize("name", ["hard", "hardened2", '{"text": "hardenedxxxx"}'])
def test_an_unknown_variant_fails_with_the_choices(cli, name):
    ended = cli("run", "parallel-ecdsa", "--set", f"inputs.variant={name}")
    assert ended.status == 1
    assert "variant must be paper, thumb, textbook or hardened" in ended.err


def test_the_hardened_build_draws_the_same_nonce():
    assert signature(platform("hardened")) == signature(platform("paper"))


def test_paper_is_the_default():
    assert platform("paper").run().regions == tandem.Platform("parallel-ecdsa").run().regions


@pytest.mark.parametrize("settings", [{}, FAST_COPROCESSOR], ids=["slow", "fast"])
@pytest.mark.parametrize("m1", [0, 27, 163])
def test_hardened_cycles_are_the_same_for_every_key_nonce_and_seed(m1, settings):
    draw, cycles = random.Random(m1), set()
    for seed in range(2):
        chip = platform("hardened", seed=seed, **settings)
        for k in [0, *edge_nonces(m1)]:
            d = draw.choice([1, N - 1, draw.randrange(1, N)])
            result = chip.run({"d": d, "k": k, "m1": m1, "message": f"text {k}"})
            assert result.exit_code == 0
            cycles.add(result.regions.sign.cycles)
    assert len(cycles) == 1


def test_the_hardened_product_mod_n_never_ends_the_multiplier_early():
    chip = platform("hardened")
    operands = [0, 1, 0xFF, 2**160 - 1, 2**162, N - 1, K, int("80000000" * 5, 16)]
    pairs = [(a, b) for a in operands for b in operands]
    products, cycles = zip(*(call(chip, "hardened_multiply", *pair) for pair in pairs), strict=True)
    assert list(products) == [a * b % N for a, b in pairs]
    assert len(set(cycles)) == 1
    assert len({call(chip, "modn_multiply", *pair)[1] for pair in pairs}) > 1


def test_the_hardened_field_product():
    chip, draw = platform("hardened"), random.Random(0)
    elements = [0, 1, 2**163 - 1, *(top << 160 | draw.getrandbits(160) for top in range(8))]
    for a in elements:
        for b in elements:
            product = 0
            for bit in reversed(range(163)):
                product = product << 1 ^ POLYNOMIAL * (product >> 162) ^ a * (b >> bit & 1)
            assert call(chip, "hardened_field_multiply", a, b)[0] == product


def test_the_hardened_inversion():
    chip, draw = platform("hardened"), random.Random(0)
    for a in [1, 2, 2**162, N - 1, *(draw.randrange(1, N) for _ in range(30))]:
        assert call(chip, "hardened_invert", a)[0] == pow(a, -1, N)


def test_the_hardened_addresses_do_not_depend_on_secrets():
    def addresses(d, k, seed):
        chip, seen = platform("hardened", seed=seed, **FAST_COPROCESSOR), []
        chip.reset({"d": d, "k": k, "m1": 3})
        chip.run_until("sign")
        with chip.on_access(None, lambda access: seen.append(access.address)):
            chip.run_until("u192_to_bytes")
        return seen

    first = addresses(D, K, 0)  # The core's share is zero.
    assert len(first) > 50_000
    assert first == addresses(1, 5, 1)  # The coprocessor's is.


@pytest.mark.parametrize(
    ("function", "pointer"), [("hardened_field_square", "r1"), ("u192_is_less", "r0")]
)
def test_the_hardened_ladder_and_inversion_work_on_random_values(function, pointer):
    def first_operand(seed):
        chip = platform("hardened", seed=seed)
        chip.reset({"k": K})
        chip.run_until("sign")
        chip.run_until(function)
        return chip.read(chip.registers[pointer], 24)

    assert first_operand(0) == first_operand(0) != first_operand(1)


def timing_lines(variant, region):
    """The source of each timing site. Noise drowns the power sites, which take long to name."""
    settings = {"inputs.k": hex(3**100), "inputs.m1": 4, "probe.noise": "1 A", **FAST_COPROCESSOR}
    chip = platform(variant, **settings)
    secrets = ["k:162", "d:162"]
    found = tandem.leak(chip, secret=secrets, region=region, calls=1, traces=40, jobs=1)
    return [
        (ROOT / "sw" / site.file.rpartition("sw/")[2]).read_text().splitlines()[site.line - 1]
        for site in found.sites
        if site.kind == "timing"
    ]


@pytest.mark.parametrize(
    ("variant", "region", "statements"),
    [
        ("textbook", "textbook_ladder", ["if (u192_bit("]),
        ("thumb", "thumb_ladder", ["if (bit != previous_bit)"]),
        ("textbook", "textbook_invert", ["while ((u[0]", "while ((v[0]", "if (u192_is_less("]),
        ("thumb", "thumb_invert", ["while ((u[0]", "while ((v[0]", "if (u192_is_less("]),
        ("paper", "sign", ["while ((u[0]", "while ((v[0]"]),
    ],
    ids=["3", "3.1", "4", "4.1", "default"],
)
def test_leak_finds_the_timing_sites(variant, region, statements):
    lines = timing_lines(variant, region)
    for statement in statements:
        assert any(statement in line for line in lines), lines


def test_leak_finds_no_timing_site_in_the_hardened_signature():
    assert timing_lines("hardened", "sign") == []
