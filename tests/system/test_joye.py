"""The configs `joye`, `joye-arm` and `joye-software`."""

import itertools
import math
import random
import subprocess

import pytest

import tandem
from modular_support import ENGINES, SPECIAL, chip, complaint, run
from tandem._studies.joye import ETA, PI, is_good


def by_the_paper(start):
    """Its Figures 4 and 6."""
    c = next(c for c in itertools.count(start) if math.gcd(c, PI) == 1)
    unit_tries = c - start + 1
    tests = 0
    while True:
        tests += 1
        q = c + 4180 * ETA
        q += ETA * (q % 2 == 0)
        if pow(2, q - 1, q) == 1:
            return {"unit_tries": unit_tries, "tests": tests, "prime": q}
        c = 2 * c % PI


@pytest.fixture(scope="module")
def card():
    return tandem.Platform("joye")


@pytest.fixture(scope="module")
def short_search():
    starts = (random.Random(seed).randrange(PI) for seed in itertools.count())
    return next(start for start in starts if by_the_paper(start)["tests"] == 3)


# The last carries through many words on its way to a unit.
@pytest.mark.parametrize("start", [1, 3, PI - 1, PI // 3, PI // 7, 2**480 - 1], ids=range(6))
def test_the_card_follows_the_paper(card, start):
    assert run(card, start=start) == by_the_paper(start)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_arm_follows_the_paper(engine, short_search):
    assert run(chip("joye", engine), start=short_search) == by_the_paper(short_search)


def test_drawn_primes_differ_and_pass_openssls_test():
    primes = {run(tandem.Platform("joye", set={"seed": seed}))["prime"] for seed in range(3)}
    assert len(primes) == 3
    for prime in primes:
        assert subprocess.check_output(["openssl", "prime", str(prime)]).endswith(b" is prime\n")
        assert is_good(prime)


def test_the_studys_check_refuses_composites_and_primes_outside_the_window():
    assert not is_good(2**512 - 1)
    assert not is_good(2**521 - 1)


def test_start_must_be_below_pi(card):
    assert "start must be below" in complaint(card, start=PI)


@pytest.mark.parametrize(
    ("config", "settings", "reason"),
    [
        ("joye", {"pk.type": "pk.savas"}, "cannot exponentiate"),
        ("joye", {"pk.max_length": 511}, "cannot exponentiate"),
        ("joye", {"pk.type": "pk.grossschaedl"}, "must need no constants"),
        ("joye-arm", SPECIAL, "cannot exponentiate"),
        ("joye-arm", {"pk.max_length": 511}, "cannot exponentiate"),
    ],
)
def test_a_unit_that_does_not_fit_is_named(config, settings, reason):
    assert reason in complaint(tandem.Platform(config, set=settings))
