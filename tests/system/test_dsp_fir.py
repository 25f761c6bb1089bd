"""examples/fir_filter, against NumPy's integers."""

import numpy as np
import pytest

from support import ROOT
from tandem import Platform

FOLDER = ROOT / "examples/fir_filter"
ONE = 2**23


@pytest.fixture(scope="module")
def fir(build):
    config = FOLDER / "chip.json"
    chip = Platform(config, firmware=build(str(FOLDER / "fir.c"), config=config))

    def run(taps, samples):
        inputs = {"taps": taps.tolist(), "samples": samples.tolist()}
        result = chip.run(inputs | {"tap_count": len(taps), "sample_count": len(samples)})
        assert result.exit_code == 0
        return chip.variables["filtered"][: len(samples)], result.regions["filtering"].cycles

    return run


def exact(taps, samples):
    whole, rest = np.divmod(np.convolve(samples, taps)[: len(samples)], ONE)
    upwards = (rest > ONE // 2) | (rest == ONE // 2) & (whole % 2 == 1)
    return np.clip(whole + upwards, -ONE, ONE - 1).tolist()


@pytest.mark.parametrize("count", [1, 2, 31, 32, 33, 256])
def test_random_taps_give_every_bit(fir, count):
    random = np.random.default_rng(count)
    taps, samples = random.integers(-ONE, ONE, count) // count, random.integers(-ONE, ONE, 600)
    assert fir(taps, samples)[0] == exact(taps, samples)


def test_a_half_goes_to_the_even_neighbour(fir):
    assert fir(np.array([ONE // 2]), np.array([1, 3, 5, -1, -3]))[0] == [0, 2, 2, 0, -2]


def test_a_full_scale_square_wave_saturates(fir):
    taps = np.rint(np.sinc(np.arange(-15, 16) / 4) / 4 * ONE).astype(int)
    samples = np.tile(np.repeat([ONE - 1, -ONE], 40), 3)
    filtered, _ = fir(taps, samples)
    assert filtered == exact(taps, samples)
    assert min(filtered.count(ONE - 1), filtered.count(-ONE)) > 10


def test_the_guard_bits_hold_a_sum_on_its_way(fir):
    taps, samples = np.repeat([-ONE, ONE - 1], 15), np.full(40, -ONE)
    filtered, _ = fir(taps, samples)
    assert filtered == exact(taps, samples)
    assert filtered[-1] == 15


def test_a_tap_costs_one_cycle(fir):
    short, long = (fir(np.ones(count, int), np.ones(100, int))[1] for count in (20, 21))
    assert long - short == 100
