"""The configs `rsa` and `rsa-software`."""

import functools
import math
import random
import re
import subprocess

import pytest

import tandem
from modular_support import ENGINES, SPECIAL, chip, complaint, run
from support import numbers

E = 65537
COMMAND = 0x4002_0000
PLACES = ("p_on_unit", "q_on_unit", "n_on_unit")


def openssl(*arguments, given=b""):
    return subprocess.run(
        ["openssl", *map(str, arguments)], input=given, capture_output=True, check=True
    ).stdout


def key_of(p, q):
    return {"p": p, "q": q, "d": pow(E, -1, math.lcm(p - 1, q - 1))}


@functools.cache
def prime(bits, which=0):
    """The same in every run."""
    source = random.Random(2 * bits + which)
    while True:
        number = source.getrandbits(bits) | 1 << (bits - 1) | 1
        small = math.gcd(number, 3 * 5 * 7 * 11 * 13 * 17 * 19 * 23)
        if small in (1, number) and pow(2, number - 1, number) == 1:
            return number


@pytest.fixture(scope="module")
def by_openssl(tmp_path_factory):
    """A key of 2,048 bits, a message and its signature."""
    path = tmp_path_factory.mktemp("rsa") / "key.pem"
    openssl("genrsa", "-out", path, 2048)
    text = openssl("rsa", "-in", path, "-text", "-noout").decode()
    fields = dict(re.findall(r"^(\w+):\n((?: {4}.*\n)+)", text, re.MULTILINE))
    names = {"p": "prime1", "q": "prime2", "d": "privateExponent"}
    key = {name: int(re.sub(r"\W", "", fields[field]), 16) for name, field in names.items()}
    message = random.Random(0).getrandbits(2040)
    options = "-decrypt", "-inkey", path, "-pkeyopt", "rsa_padding_mode:none"
    signature = openssl("pkeyutl", *options, given=message.to_bytes(256))
    return {**key, "message": message}, int.from_bytes(signature)


@pytest.mark.parametrize("engine", ENGINES)
def test_2048_bits_equal_openssl_and_only_the_check_is_left_to_the_core(by_openssl, engine):
    inputs, signature = by_openssl
    made = run(chip("rsa", engine), **inputs, verify=1)
    assert made["signature"] == signature, inputs
    assert [made[name] for name in PLACES] == [engine != "software"] * 2 + [0]


@pytest.mark.parametrize("unit", ["pk.savas", "pk.kato"])
def test_2048_bits_without_crt(by_openssl, unit):
    inputs, signature = by_openssl
    wide = tandem.Platform("rsa", set={"pk.type": unit, "pk.max_length": 2048})
    made = run(wide, **inputs, crt=0)
    assert made["signature"] == signature, inputs
    assert [made[name] for name in PLACES] == [0, 0, 1]


@pytest.mark.parametrize("engine", ENGINES)
def test_odd_sizes_and_boundary_messages(engine):
    for lengths in (64, 64), (33, 95), (97, 31):
        p, q = prime(lengths[0]), prime(lengths[1], 1)
        key, n = key_of(p, q), p * q
        for index, message in enumerate([0, 1, n - 1, p, q, n // 3, n // 5]):
            made = run(chip("rsa", engine), **key, message=message, crt=index < 6, verify=1)
            assert made["signature"] == pow(message, key["d"], n)


def test_the_least_key_and_the_most_lopsided():
    for p, q in (3, 5), (2**1279 - 1, 3), (2**607 - 1, 2**1279 - 1):
        made = run(chip("rsa", "software"), **key_of(p, q), message=p * q - 2)
        assert pow(made["signature"], E, p * q) == p * q - 2


@pytest.mark.parametrize(
    ("unit", "powers", "pairs"),
    [("knezevic", 0, 0), ("goodman", 2, 0), ("grossschaedl", 0, 1), ("kato", 0, 1)],
)
def test_the_best_command_is_used(unit, powers, pairs):
    platform = tandem.Platform("rsa", set={"pk.type": f"pk.{unit}"})
    accesses = []
    platform.on_access("pk", accesses.append)
    run(platform, **key_of(prime(64), prime(64, 1)), message=2)
    operations = [access.value >> 24 for access in accesses if access.address == COMMAND]
    assert (operations.count(3), operations.count(4)) == (powers, pairs)


def test_the_residue_check_and_energy_change_no_result():
    key = key_of(prime(64), prime(64, 1))
    chips = (tandem.Platform("rsa", set={"pk.check": 65521}, energy=on) for on in (False, True))
    plain, traced = (each.run({**key, "message": 7}) for each in chips)
    assert (traced.outputs, traced.time_s) == (plain.outputs, plain.time_s)
    assert numbers(plain)["signature"] == pow(7, key["d"], key["p"] * key["q"])


def test_one_factor_may_be_left_to_the_core():
    platform = tandem.Platform("rsa", set={"pk.type": "pk.mersenne"})
    key = key_of(prime(100), 2**127 - 1)
    made = numbers(platform.run({**key, "message": 12345}))
    assert made["signature"] == pow(12345, key["d"], key["p"] * key["q"])
    assert [made[name] for name in PLACES] == [0, 1, 0]


@pytest.mark.parametrize(
    "settings", [SPECIAL, {"pk.max_length": 511}, {"pk.type": "pk.x25519"}, {"pk.type": "pk.wu"}]
)
def test_a_unit_that_does_not_fit_is_named(settings):
    platform = tandem.Platform("rsa", set=settings)
    assert "cannot multiply modulo p or q" in complaint(platform)
    assert "cannot multiply modulo n" in complaint(platform, crt=0)


def faulted_run(key, **inputs):
    """Flips a bit of the message modulo p, which is the first call's base."""
    platform = tandem.Platform("rsa-software")
    platform.reset({**key, **inputs})
    platform.run_until("modular_power")
    base = int.from_bytes(platform.read(platform.registers["r0"] + 8, 4), "little")
    platform.write(base, bytes([platform.read(base, 1)[0] ^ 1]))
    return platform.resume()


def test_a_fault_in_one_half_gives_away_a_factor_unless_the_signature_is_verified():
    key, message = key_of(prime(128), prime(128, 1)), 3**150
    signature = numbers(faulted_run(key, message=message))["signature"]
    n = key["p"] * key["q"]
    assert math.gcd(pow(signature, E, n) - message, n) == key["q"]

    checked = faulted_run(key, message=message, verify=1)
    assert (checked.exit_code, numbers(checked)["signature"]) == (1, 0)
    assert "withheld" in checked.console


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({"p": 0}, "odd primes"),
        ({"p": 1}, "odd primes"),
        ({"q": 1010}, "odd primes"),
        ({"q": 1009}, "different primes"),
        ({"p": 2**1024 + 1, "q": 2**1024 + 3}, "at most 2048 bits"),
        ({"d": 0}, "e * d must be 1"),
        ({"e": 3}, "e * d must be 1"),
        ({"d": key_of(1009, 1013)["d"] + 2 * 1008 * 1012}, "d must be below n"),
        ({"message": 1009 * 1013}, "message must be below n"),
        ({"message": 2**2047}, "message must be below n"),
        ({**key_of(1009, 35), "verify": 1}, "withheld"),
    ],
)
def test_bad_inputs(changes, rule):
    inputs = {**key_of(1009, 1013), "message": 2, **changes}
    assert rule in complaint(chip("rsa", "software"), **inputs)
