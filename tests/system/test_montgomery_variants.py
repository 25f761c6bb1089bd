"""The configs `montgomery-power` and `rsa-timing`, and the search that their study makes."""

import math
import random
from functools import partial

import pytest

import tandem
from modular_support import complaint, run
from tandem._studies import _timed_signer
from tandem._studies._factor_search import MOST_TIMINGS, FactorSearch
from tandem._studies._processes import map_on_all_cores
from tandem._studies._timed_signer import LARGER_RADIX, LEAKY, RADIX, TimedSigner, draw_key

EXTRA_WORDS = {"branch": 0, "padded": 0, "one-word": 1, "two-words": 2}
KEY = draw_key(random.Random(0))
N = KEY.p * KEY.q


@pytest.fixture(scope="module")
def power():
    return tandem.Platform("montgomery-power")


@pytest.fixture(scope="module")
def rsa():
    return tandem.Platform("rsa-timing")


def key_inputs(p, q, e=3):
    return {"p": p, "q": q, "e": e, "d": pow(e, -1, math.lcm(p - 1, q - 1))}


@pytest.mark.parametrize("variant", EXTRA_WORDS)
@pytest.mark.parametrize("bits", [2, 31, 32, 33, 64, 96, 127, 160, 512, 2047, 2048])
def test_powers_equal_pythons(power, variant, bits):
    source = random.Random(bits)
    for modulus in 2**bits - 1, 2 ** (bits - 1) + 1, source.getrandbits(bits) | 3:
        for base in 0, 1, modulus - 1, source.randrange(modulus):
            for exponent in 0, 1, source.getrandbits(40):
                made = run(power, variant=variant, modulus=modulus, base=base, exponent=exponent)
                assert made["power"] == pow(base, exponent, modulus), (modulus, base, exponent)


@pytest.mark.parametrize("variant", EXTRA_WORDS)
def test_a_multiple_of_the_modulus_comes_out_as_zero(power, variant):
    assert run(power, variant=variant, modulus=9, base=3, exponent=2)["power"] == 0


def test_the_longest_power_ends_within_the_limit(power):
    most = 2**2048 - 1
    inputs = {"modulus": most, "base": 3**1200, "exponent": most}
    assert run(power, variant="two-words", **inputs)["power"] == pow(3**1200, most, most)


@pytest.mark.parametrize("variant", EXTRA_WORDS)
def test_every_intermediate_is_within_its_bound(power, variant):
    modulus, size = 2**128 - 159, 4 * (4 + EXTRA_WORDS[variant])
    operands = []

    def note(chip):
        for name in "r2", "r3":
            operands.append(int.from_bytes(chip.read(chip.registers[name], size), "little"))

    with power.on_call("word_serial_multiply", note):
        # The residue of this base is small, so it may enter as itself plus the modulus.
        base = 5 * pow(2, -8 * size, modulus) % modulus
        run(power, variant=variant, modulus=modulus, base=base, exponent=3**100)
    assert len(operands) > 400
    assert max(operands) < (2 if EXTRA_WORDS[variant] else 1) * modulus


@pytest.mark.parametrize("words", [1, 2, 16])
def test_waiting_takes_as_long_as_copying(power, words):
    kept, copied, ones = bytearray(4 * words), bytearray(4 * words), b"\xff" * 4 * words
    waiting = power.call("word_serial_copy_or_wait", kept, ones, 0, words)
    copying = power.call("word_serial_copy_or_wait", copied, ones, 1, words)
    assert (waiting.cycles, kept, copied) == (copying.cycles, bytes(4 * words), ones)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"variant": "none"}, "variant must be"),
        ({"modulus": 10, "base": 1}, "odd and at least 3"),
        ({"modulus": 1, "base": 0}, "odd and at least 3"),
        ({"modulus": 11, "base": 11}, "base must be below"),
    ],
)
def test_a_bad_power_is_refused(power, inputs, words):
    assert words in complaint(power, **inputs)


@pytest.mark.parametrize("blind", [0, 1])
@pytest.mark.parametrize("variant", EXTRA_WORDS)
@pytest.mark.parametrize(
    "key",
    [key_inputs(*KEY), key_inputs(5, 3), key_inputs(2**61 - 1, 2**521 - 1, 65537)],
    ids=["1024 bits", "4 bits", "unequal"],
)
def test_signatures_equal_pythons(rsa, key, variant, blind):
    n = key["p"] * key["q"]
    for message in 0, key["p"], n - 1, random.Random(0).randrange(n):
        made = run(rsa, **key, variant=variant, blind=blind, message=message)
        assert made["signature"] == pow(message, key["d"], n)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"variant": ""}, "variant must be"),
        ({"e": 5}, "must be an RSA key"),
        ({**key_inputs(*KEY), "message": N}, "message must be below"),
    ],
)
def test_a_bad_signature_is_refused(rsa, inputs, words):
    assert words in complaint(rsa, **inputs)


@pytest.mark.parametrize(("build", "times"), [(LEAKY, 1), (_timed_signer.BLINDED, 4)])
def test_only_blinding_changes_the_time_of_one_message(build, times):
    signer = TimedSigner(KEY, build)
    assert len({signer.cycles(3**300) for _ in range(4)}) == times


@pytest.mark.parametrize("build", [LEAKY, LARGER_RADIX])
def test_the_signer_makes_the_firmware_multiply_by_the_chosen_residue(build):
    signer, factors = TimedSigner(KEY, build), set()

    def note(chip):
        factors.add(int.from_bytes(chip.read(chip.registers["r2"], 64), "little"))

    with _timed_signer._platform().on_call("word_serial_multiply", note):
        signer.cycles(3**320)
    assert 3**320 in factors


def sawtooth(noise, residue):
    """In subtractions: each prime has 256 products by the residue."""
    mean = sum(128 * (residue % prime) / RADIX for prime in KEY)
    return round(random.Random(residue).gauss(mean, noise))


def test_the_search_takes_a_timing_for_a_bit_and_recovers_from_wrong_decisions():
    clean, noisy = (FactorSearch(N, 1, partial(sawtooth, noise)) for noise in (0, 15))
    assert {clean.run(), noisy.run()} <= set(KEY)
    assert 496 < len(clean.timings) < 550 < len(noisy.timings)


@pytest.mark.parametrize("noise", [0, 1000])
def test_the_search_gives_up_on_times_that_say_nothing(noise):
    search = FactorSearch(N, 1, lambda residue: round(random.Random(residue).gauss(0, noise)))
    assert search.run() is None
    assert len(search.timings) < MOST_TIMINGS + 400


def test_workers_answer_in_order_and_pass_on_a_refusal():
    assert map_on_all_cores(math.factorial, range(5)) == [1, 1, 2, 6, 24]
    with pytest.raises(tandem.Error, match="no-such-config"):
        map_on_all_cores(tandem.Platform, ["no-such-config"])
