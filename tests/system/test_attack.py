"""tandem.snr and tandem.attack, against plain NumPy and on the bundled AES."""

import dataclasses
import itertools
import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tandem
from support import ROOT
from tandem._studies import shamir

KEY = shamir.KEY
SBOX_SOURCE = (ROOT / "sw/crypto/aes_sbox.c").read_text("utf-8")
SBOX = np.array([int(each, 16) for each in re.findall(r"0x\w\w\b", SBOX_SOURCE)])
WEIGHT = np.array([value.bit_count() for value in range(256)])
DISTANCE = WEIGHT[SBOX ^ np.arange(256)]


def batch(samples, plaintext, **changes):
    count, width = samples.shape
    fields = {
        "traces": samples.astype(np.int16),
        "scale_a": 1e-6,
        "sample_rate_hz": 1e6,
        "signal": "chip_a",
        "lengths": np.full(count, width, np.int32),
        "same_path": np.ones(count, bool),
        "inputs": {"plaintext": plaintext},
        "outputs": {},
        "fixed": None,
        "pc": np.zeros(width, np.uint32),
        "component": np.zeros(width, np.uint16),
        "components": ("cpu",),
    }
    return tandem.Traces(**fields | changes)


def leaky(count, *, width=4, noise=100, seed=0, table=DISTANCE):
    """Samples and texts for two bytes of the key. Sample 0 is constant, and the last two leak."""
    random = np.random.default_rng(seed)
    text = random.integers(0, 256, (count, 2), np.uint8)
    samples = random.normal(20_000, noise, (count, width)).round()
    samples[:, 0] = 32_767
    samples[:, -2:] += [30, -30] * table[text ^ np.frombuffer(KEY[:2], np.uint8)]
    return samples, text


def pearson(samples, text, table):
    """[byte, guess, sample]"""
    guessed = table[text.T[:, np.newaxis] ^ np.arange(256)[:, np.newaxis]]
    with np.errstate(invalid="ignore"):
        return np.nan_to_num([np.corrcoef(each, samples.T)[:256, 256:] for each in guessed])


@settings(max_examples=15)
@given(st.integers(3, 300), st.integers(3, 70), st.integers(1, 5), st.integers(0, 99))
def test_the_correlation_is_pearsons_however_the_traces_are_cut(count, width, parts, seed):
    table = np.random.default_rng(seed).normal(1000, 3, 256)
    samples, text = leaky(count, width=width, seed=seed)
    batches = map(batch, np.array_split(samples, parts), np.array_split(text, parts))
    found = tandem.attack(batches, key=KEY[:2], model=table)
    expected = abs(pearson(samples, text, table))
    assert found.traces == count
    np.testing.assert_allclose(found.correlation, expected.max(axis=2), atol=1e-6)
    at_peaks = expected[[0, 1], list(KEY[:2]), found.peak_samples]
    np.testing.assert_allclose(at_peaks, found.correlation[[0, 1], list(KEY[:2])], atol=1e-6)


@pytest.mark.parametrize(("model", "table"), [("distance", DISTANCE), ("weight", WEIGHT[SBOX])])
def test_a_named_model_in_a_window(model, table):
    samples, text = leaky(300, width=40, table=table)
    found = tandem.attack(batch(samples, text), key=KEY[:2], model=model, samples=slice(-35, 40, 2))
    expected = abs(pearson(samples[:, 5::2], text, table)).max(axis=2)
    np.testing.assert_allclose(found.correlation, expected, atol=1e-9)
    assert (found.guess[1], found.byte_ranks[1], found.peak_samples[1]) == (KEY[1], 1, 39)
    assert found.byte_ranks[0] > 1  # It leaks in sample 38.


def test_the_ranks_are_those_of_trying_every_key():
    samples, text = leaky(1100, noise=200, seed=3)
    found = tandem.attack(batch(samples, text), key=KEY[:2])
    assert list(found.rank_by_traces)[-5:] == [500, 630, 800, 1000, 1100]
    exact = {}
    for count, rank in found.rank_by_traces.items():
        peaks = abs(pearson(samples[:count], text[:count], DISTANCE)).max(axis=2)
        unexplained = np.multiply.outer(*(1 - peaks**2))
        exact[count] = np.count_nonzero(unexplained <= unexplained[KEY[0], KEY[1]])
        assert exact[count] / 1.5 <= rank <= exact[count] * 1.5
    *_, needed = itertools.takewhile(lambda count: exact[count] == 1, reversed(exact))
    assert 100 < found.traces_needed == needed
    assert (found.guess, found.byte_ranks, found.rank) == (KEY[:2], (1, 1), 1)


def test_a_key_that_leads_for_a_while_is_not_recovered():
    samples, text = leaky(1000, noise=1)
    text[100:] ^= 1
    found = tandem.attack(batch(samples, text), key=KEY[:2])
    assert (found.rank_by_traces[100], found.traces_needed) == (1, None)


def test_a_tie_is_no_recovery():
    samples, text = leaky(200, noise=1, table=WEIGHT)
    mirrored = tandem.attack(batch(samples, text), key=KEY[:2], model=0.1 * WEIGHT + 0.7)
    assert (mirrored.byte_ranks, mirrored.traces_needed) == ((2, 2), None)
    for blind in (batch(0 * samples, text), batch(samples, 0 * text), batch(samples[:1], text[:1])):
        found = tandem.attack(blind, key=bytes(2))
        assert (found.rank, found.traces_needed, found.correlation.max()) == (65_536, None, 0)


@settings(max_examples=15)
@given(st.integers(2, 256), st.integers(1, 5), st.integers(0, 99))
def test_the_snr_is_the_variance_between_classes_over_that_within(classes, parts, seed):
    samples, text = leaky(2000, seed=seed)
    labels = text % np.uint16(classes)
    batches = list(map(batch, np.array_split(samples, parts), np.array_split(labels, parts)))
    found = tandem.snr(batches, "plaintext")
    for ratios, column in zip(found, labels.T, strict=True):
        means = np.empty_like(samples)
        for label in set(column):
            means[column == label] = samples[column == label].mean(axis=0)
        expected = means[:, 1:].var(axis=0) / (samples - means)[:, 1:].var(axis=0)
        np.testing.assert_allclose(ratios, [0, *expected], rtol=1e-4, atol=1e-6)
    one = tandem.snr(batches, lambda each: each.inputs["plaintext"][:, 1], samples=slice(2, None))
    np.testing.assert_array_equal(one, found[1, 2:])


def test_a_sample_that_the_label_decides_has_an_infinite_snr():
    assert tandem.snr(batch(*leaky(2000, noise=0)), "plaintext")[0, 2] == np.inf


def test_batches_are_not_kept():
    samples, text = leaky(5000, width=100)
    tandem.attack(batch(samples[:5], text[:5]), key=KEY[:2])
    tracemalloc.start()
    tandem.attack((batch(samples, text) for _ in range(40)), key=KEY[:2])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10 * samples.size * 2


def test_traces_that_do_not_line_up_are_never_taken_silently():
    samples, text = leaky(50)
    other = np.arange(50) == 7
    for changes in ({"same_path": ~other}, {"lengths": 3 + other}):
        with pytest.warns(UserWarning, match="attack: 1 of 50 traces differ") as caught:
            tandem.attack(batch(samples, text, **changes), key=KEY[:2])
        assert caught[0].filename == __file__
    short = batch(samples, text, lengths=4 - other)
    with pytest.raises(tandem.Error, match=r"trace 7 has only 3 samples.*slice\(0, 3\)"):
        tandem.snr(short, "plaintext")
    assert tandem.snr(short, "plaintext", samples=slice(0, 3)).shape == (2, 3)


GOOD = batch(*leaky(20))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"traces": []}, "no traces"),
        ({"traces": "aes.zarr"}, "a str will not do as traces"),
        ({"traces": GOOD.traces}, "a ndarray will not do as traces"),
        ({"traces": [GOOD, dataclasses.replace(GOOD, scale_a=1)]}, "those of one capture"),
        ({"traces": [GOOD, batch(GOOD.traces, np.ones((20, 3), int))]}, "rows differ"),
        ({"traces": batch(np.ones((1, 40_000)), np.ones((1, 16), int))}, "at most 32,768"),
        ({"key": "2b7e"}, "key: a str will not do"),
        ({"key": KEY}, "the key has 16 bytes and the text 2"),
        ({"text": "block"}, "no 'block'.*'plaintext' or a function"),
        ({"text": lambda each: [1, 2]}, r"the shape is \(2,\)"),
        ({"text": lambda each: [[1]] * 19 + [[1, 2]]}, "whole numbers"),
        ({"text": lambda each: np.full((20, 2), 256)}, "from 0 to 255"),
        ({"text": lambda each: np.full((20, 2), -1)}, "from 0 to 255"),
        ({"text": lambda each: np.full((20, 2), 0.5)}, "whole numbers"),
        *(({"model": each}, "model: give") for each in ("hw", [1] * 256, [np.nan] * 256, len)),
        *(
            ({"samples": each}, "rising slice")
            for each in (3, slice(9, 12), slice(3, 0, -1), slice(0.5), slice(0, 3, 0))
        ),
    ],
)
def test_bad_arguments_are_refused(changes, message):
    with pytest.raises(tandem.Error, match=message):
        tandem.attack(**{"traces": GOOD, "key": KEY[:2]} | changes)


def test_importing_tandem_loads_no_scalib():
    script = "import sys, tandem._studies.shamir; sys.exit('scalib' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_without_scalib_the_extra_is_named(monkeypatch, cli):
    monkeypatch.setitem(sys.modules, "scalib", None)
    for call in (lambda: tandem.snr(GOOD, "plaintext"), lambda: tandem.attack(GOOD, key=KEY)):
        with pytest.raises(tandem.Error, match=r"pip install 'tandem-vp\[attack\]'"):
            call()
    ended = cli("reproduce", "shamir")
    assert ended.status == 0
    assert "pip install 'tandem-vp[attack]'" in ended.out


def test_a_stored_set_gives_the_same_correlation(tmp_path):
    chip = tandem.Platform("aes")
    found = tandem.attack(chip.capture(100, random="plaintext"), key=KEY, samples=slice(400, 600))
    assert (found.guess, found.rank) == (KEY, 1)
    chip.capture(100, random="plaintext").save(tmp_path / "aes.zarr")
    stored = tandem.open_traces(tmp_path / "aes.zarr")
    last = found.peak_samples[-1]
    again = tandem.attack(stored, key=KEY, samples=slice(last, last + 1))
    assert again.correlation[15, KEY[15]] == pytest.approx(found.correlation[15, KEY[15]])


@pytest.mark.parametrize(("volts", "holds"), [("4.5 V", True), ("5.9 V", False)])
def test_the_discharge_step_holds_unless_resets_are_missed(volts, holds):
    supply = shamir.DETACHED | {"supply.reset_voltage": volts}
    result = tandem.Platform("aes", set={"clock": "5 MHz"} | supply).run()
    assert (result.components.supply.missed_resets == 0) == holds
    found = shamir.recover(supply, 2500, slice(510, 800, 100))
    assert found.byte_ranks == (256 if holds else 1,) * 16
