"""The probe's noise against the normal distribution, and the same samples on any x86-64."""

import itertools
import math
import os
import platform
import subprocess
import sys
from statistics import NormalDist

import numpy as np
import pytest

import tandem
from tandem._simulation import Override, Simulation

# A chip that sleeps until its timer expires, and draws next to nothing beside a noise of 100 A.
RMS = 100
SLEEPER = """
.globl _start
_start: li t0, 0x40001000; li t1, 5; sw t1, 0(t0)
        li t0, 0x40002000; li t1, 1; sw t1, 4(t0)
        li t1, 0x800; csrw mie, t1; wfi
"""
# Each statistic may be this many of its standard errors off.
ERRORS = 4.5


@pytest.fixture(scope="module")
def sleeper(tmp_path_factory):
    image = tmp_path_factory.mktemp("noise") / "sleeper.elf"
    flags = ["-march=rv32i_zicsr", "-mabi=ilp32", "-nostdlib", "-Ttext=0x10000000"]
    command = ["riscv64-unknown-elf-gcc", *flags, "-xassembler", "-", "-o", image]
    subprocess.run(command, input=SLEEPER, text=True, check=True)
    return {"cpu.firmware": str(image), "probe.noise": f"{RMS} A"}


def noise(sleeper, seed):
    """Four million numbers on each of the two channels."""
    settings = sleeper | {"limit": "400 ms", "seed": seed}
    trace = tandem.Platform("rv32", set=settings, energy=True).power()
    return [each[:4_000_000].astype(np.float64) / RMS for each in (trace.chip_a, trace.pin_a)]


@pytest.fixture(scope="module")
def channels(sleeper):
    return noise(sleeper, 1)


def test_the_moments_are_normal(channels):
    both = np.concatenate(channels)
    powers = [each.mean() for each in itertools.accumulate([np.ones(1), *[both] * 8], np.multiply)]
    for order in range(1, 9):
        hermite = np.polynomial.HermiteE.basis(order)
        mean = hermite.convert(kind=np.polynomial.Polynomial).coef @ powers[: order + 1]
        assert abs(mean) < ERRORS * math.sqrt(math.factorial(order) / len(both))


def test_a_thousand_equally_likely_bins_fill_alike(channels):
    edges = [NormalDist().inv_cdf(each / 1000) for each in range(1, 1000)]
    counts = np.bincount(np.searchsorted(edges, np.concatenate(channels)))
    assert abs(chi_square(counts)) < ERRORS


def chi_square(counts):
    """Of counts that should be equal, in standard errors from what is expected."""
    freedom = counts.size - 1
    return (counts.var() * counts.size / counts.mean() - freedom) / math.sqrt(2 * freedom)


def test_both_tails_are_normal(sleeper):
    settings = sleeper | {"limit": "25 s", "energy": "true"}
    simulation = Simulation("rv32", [Override(*each, "") for each in settings.items()])
    far, sizes = [], []

    def keep(_, arrays):
        for name in ("chip_a", "pin_a"):
            samples = np.frombuffer(arrays[name], np.float32)
            far.append(samples[np.abs(samples) > 3.5 * RMS] / RMS)
            sizes.append(len(samples))

    simulation.native.listen_to_power(keep, [], False)
    simulation.run()
    assert sum(sizes) >= 500_000_000
    tails = np.concatenate(far)
    for sigmas in (3.5, 4, 4.5, 5, 5.3):
        expected = sum(sizes) * NormalDist().cdf(-sigmas)
        for count in (np.sum(tails > sigmas), np.sum(tails < -sigmas)):
            assert abs(count - expected) < ERRORS * math.sqrt(expected)
    assert 5.6 < np.abs(tails).max() < 7.5


@pytest.mark.parametrize("shape", [lambda x: x, lambda x: (x * x - 1) / math.sqrt(2)])
def test_nothing_correlates_at_any_lag(sleeper, channels, shape):
    """Nor do the squares, which would show numbers that share a radius."""
    size = 1 << 21
    chip, pin, other = (
        np.fft.rfft(shape(each[:size])) for each in (*channels, noise(sleeper, 2)[0])
    )
    for first, second, least_lag in ((chip, chip, 1), (chip, pin, 0), (chip, other, 0)):
        errors = np.fft.irfft(first * second.conj())[least_lag : size // 2] / math.sqrt(size)
        # The largest of a million normal numbers is under 6 in 998 of 1,000 cases.
        assert np.abs(errors).max() < 6
        assert errors.std() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("lag", [1, 2, 8, 256, 512, 2048])
def test_pairs_fill_the_plane_evenly(channels, lag):
    """The lags are those at which the generator's lanes, pairs, rounds and blocks meet."""
    bins = np.searchsorted([NormalDist().inv_cdf(each / 64) for each in range(1, 64)], channels[0])
    pairs = bins[: len(bins) // (2 * lag) * 2 * lag].reshape(-1, 2, lag)
    assert abs(chi_square(np.bincount((64 * pairs[:, 0] + pairs[:, 1]).ravel()))) < ERRORS


DIGESTS = """
import hashlib, json
from tandem._simulation import Override, Simulation
scope = {"probe.noise": "50 uA", "probe.full_scale": "20 mA"}
for settings in (
    {},
    scope | {"probe.bandwidth": "2 MHz", "probe.bits": "12"},
    scope | {"probe.bandwidth": "1 kHz", "probe.bits": "22", "supply.type": "supply.smoothed"},
    scope | {"probe.sample_rate": "2.5 MHz", "supply.type": "supply.detached"},
):
    settings |= {"clock": "5 MHz", "limit": "10 ms", "energy": "true"}
    simulation = Simulation("parallel-ecdsa", [Override(*each, "") for each in settings.items()])
    digest = hashlib.sha256()
    listener = lambda _, arrays: [*map(digest.update, arrays.values())]
    simulation.native.listen_to_power(listener, [], False)
    result = simulation.run()
    print(digest.hexdigest(), result["energy_j"], json.dumps(result["components"]["supply"]))
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only there is a choice")
@pytest.mark.skipif("libasan" in os.environ.get("LD_PRELOAD", ""), reason="QEMU cannot run ASan")
def test_a_host_without_avx_gives_the_same_bits():
    def digests(*emulator):
        command = [*emulator, sys.executable, "-c", DIGESTS]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    here = digests()
    assert len({line.split()[0] for line in here.splitlines()}) == 4
    assert digests("qemu-x86_64", "-cpu", "Westmere") == here
