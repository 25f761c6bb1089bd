"""tandem leak finds what was planted, at its line, and nothing else."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scalib.metrics import Ttest

import tandem
from leak_support import CORES, DETACHED, WITH_RESET, joined, line_of, planted, with_unit
from support import without
from tandem._leak import tally, welch

MASKED = {"secret": "secret", "random": ["mask", "public_byte"]}


def lines(found, kind="power"):
    return {site.line for site in found.sites if site.kind == kind}


@pytest.mark.parametrize("core", CORES)
def test_a_stored_secret(build, core):
    found = tandem.leak(planted(build, "stores", core), **MASKED)
    assert found.leaks
    (site,) = (s for s in found.sites if (s.line, s.component) == (line_of("stored"), "bus"))
    assert (site.kind, site.source, site.coefficient) == ("power", "bus", "bus.power.data")
    assert site.function == "stores"
    assert site.file.endswith("planted.c")
    assert found.pc[site.sample] == int(site.pc, 16)
    assert abs(found.t[site.sample]) == site.t
    assert [site.t for site in found.sites] == sorted((s.t for s in found.sites), reverse=True)


@pytest.mark.parametrize("core", CORES)
def test_two_shares_through_one_register(build, core):
    found = tandem.leak(planted(build, "reuses_a_register", core), **MASKED)
    assert [(site.line, site.component, site.source) for site in found.sites] == [
        (line_of(f"reused on {core}"), "cpu", "register")
    ]


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("password", [0, 0x01020304], ids=["right", "wrong"])
def test_an_early_exit(build, core, password):
    chip = planted(build, "compares", core, **{"inputs.password": password})
    found = tandem.leak(chip, secret="password")
    first = found.sites[0]
    assert (first.kind, first.source, first.line) == ("timing", "branch", line_of("early exit"))
    assert lines(found, "timing") == {first.line}
    assert len(found.t) == found.samples == first.sample
    assert "the runs part" in found.warnings[0]


def test_the_multiplier_ends_early_on_the_arm_alone(build):
    found = tandem.leak(planted(build, "multiplies", "arm7tdmi"), secret="factor")
    first = found.sites[0]
    assert (first.kind, first.source, first.line) == ("timing", "duration", line_of("early end"))
    assert not lines(tandem.leak(planted(build, "multiplies"), secret="factor"), "timing")


def test_a_branch_outside_the_region_that_calls_it_again(build):
    found = tandem.leak(planted(build, "steps_by_a_bit"), secret="secret", region="step")
    assert lines(found, "timing") == {line_of("called again")}


@pytest.mark.parametrize("secret", [0, 1])
def test_a_region_that_only_some_secrets_enter(build, secret):
    source = """
        volatile int secret, sink;
        __attribute__((noinline)) void only(void) { sink = 1; }
        int main(void) {
          if (secret & 1) only();
        }"""
    chip = tandem.Platform("rv32", firmware=build(source, config="rv32"), regions="only")
    found = tandem.leak(chip, secret="secret", inputs={"secret": secret}, traces=100)
    assert [(site.kind, site.line) for site in found.sites] == [("timing", 5)]


def test_a_secret_of_a_core_that_is_still_starting_up(build, write):
    other = {
        "cpu2": {"type": "cpu.rv32"},
        "own": {"type": "memory.ram", "base": "0x6000_0000", "size": "64 KiB", "owner": "cpu2"},
    }
    config = write("two.json", {"extends": "rv32", "components": other})
    worker = "volatile int key, sink, room[300]; int main(void) { for (;;) sink = key + room[0]; }"
    waiter = "volatile int turn; int main(void) { while (turn < 3000) turn++; }"
    settings = {"cpu2.firmware": build(worker, config=config, core="cpu2")}
    options = {"firmware": build(waiter, config=config), "secret": "cpu2:key", "traces": 40}
    with pytest.raises(tandem.Error, match='give it one under "inputs"'):
        tandem.leak(config, set=settings, **options)
    found = tandem.leak(config, set=settings | {"inputs.cpu2:key": 0}, **options)
    assert "cpu2" in {site.component for site in found.sites}


@pytest.mark.parametrize("core", CORES)
def test_a_secret_in_a_datapath(build, write, core):
    config = with_unit(write, core)
    image = build("planted.c", config=config, flags="-DUNDER_TEST=uses_the_unit")
    options = {"region": "runs_the_unit", "secret": "operand:163", "traces": 200}
    found = tandem.leak(config, firmware=image, **options)
    assert (found.sites[0].component, found.sites[0].source) == ("ecc", "datapath")
    assert "ecc.power.multiplier" in {site.coefficient for site in found.sites}
    assert {site.function for site in found.sites} == {"runs_the_unit"}
    assert not lines(found, "timing")


def test_a_unit_that_takes_its_time_is_blamed_for_the_wait(build, write):
    source = """
        #include "drivers/ecc.h"
        uint32_t k;
        __attribute__((noinline)) void multiply(void) {
          ecc_start(ECC_BASE, ECC_DOUBLE_AND_ADD, 0, 0, 0);
          while (ecc_busy(ECC_BASE)) continue;
        }
        int main(void) {
          static const uint32_t low_terms[6] = {0xC9}, some[6] = {3, 5, 7};
          ecc_set_field(ECC_BASE, 163, low_terms);
          for (int operand = 0; operand < 3; operand++) ecc_write(ECC_BASE, operand, some, 163);
          const uint32_t scalar = k | 8;
          ecc_set_scalar(ECC_BASE, &scalar, 4);
          multiply();
        }"""
    config = with_unit(write, "rv32")
    image = build(source, config=config)
    found = tandem.leak(config, firmware=image, region="multiply", secret="k:3", traces=40)
    first = found.sites[0]
    assert (first.kind, first.component, first.function) == ("timing", "ecc", "multiply")


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("function", ["moves_one_share", "ignores_the_secret"])
def test_clean_code_passes(build, core, function):
    found = tandem.leak(planted(build, function, core), **MASKED)
    assert (found.leaks, found.sites, found.traces_needed) == (False, [], None)
    assert 0 < found.max_t < found.threshold


def test_a_secret_that_is_never_read_passes_with_a_warning(build):
    found = tandem.leak(planted(build, "moves_one_share"), secret="password", random="mask")
    assert not found.leaks
    assert "no effect on the span" in found.warnings[0]
    assert not tandem.leak(planted(build, "moves_one_share"), **MASKED).warnings


@pytest.mark.parametrize("function", ["moves_one_share", "ignores_the_secret"])
def test_clean_code_passes_with_a_million_samples(build, function):
    chip = planted(build, function, **{"inputs.rounds": 130_000, "probe.noise": "20 uA"})
    found = tandem.leak(chip, **MASKED, traces=100, jobs=1)
    assert found.samples > 1e6
    assert found.max_t > 4.5
    assert found.threshold > 5.7
    assert not found.leaks


def test_shares_in_one_word_leak_at_second_order_only(build):
    chip = planted(build, "moves_both_shares")
    assert not tandem.leak(chip, **MASKED, traces=8000).leaks
    assert lines(tandem.leak(chip, **MASKED, traces=8000, order=2)) == {line_of("both shares")}


def test_a_random_delay_is_no_leak_but_is_told(build):
    found = tandem.leak(planted(build, "dawdles"), secret="password")
    assert not found.leaks
    assert "different paths or times" in found.warnings[0]


def test_a_few_short_traces_hide_nothing(build):
    def inputs(index):
        return {"public_byte": 0 if index % 50 in (0, 7) else 9}

    chip = planted(build, "mostly_stores")
    found = tandem.leak(chip, secret="secret", random="mask", inputs=inputs)
    assert line_of("stored late") in lines(found)


def test_what_only_a_few_long_traces_have_is_said_to_be_untested(build):
    def inputs(index):
        return {"rounds": 50 if index == 100 else 0}

    found = tandem.leak(planted(build, "moves_one_share"), **MASKED, inputs=inputs)
    assert "is not tested" in found.warnings[-1]


def test_the_same_instructions_in_another_order(build):
    found = tandem.leak(planted(build, "reorders"), secret="secret")
    assert lines(found, "timing") == {line_of("reordered")}


def test_a_slow_probe_sees_the_end_of_the_span(build):
    chip = planted(build, "mostly_stores", **{"probe.sample_rate": "290 kHz"})
    assert tandem.leak(chip, secret="secret", random="mask", inputs={"public_byte": 9}).leaks


def test_a_saturated_probe_is_no_silent_pass(build):
    chip = planted(build, "stores", **{"probe.bits": 8, "probe.full_scale": "1 uA"})
    with pytest.raises(tandem.Error, match=r"every trace is clipped.*raise probe\.full_scale"):
        tandem.leak(chip, **MASKED)


PORTS = {
    "uart": {"type": "peripheral.uart", "base": "0x5000_0000"},
    "gpio": {"type": "peripheral.gpio", "base": "0x5000_1000"},
}
WITH_PORTS = """
#define UART (*(volatile int*)0x50000004)
#define GPIO (*(volatile int*)0x50001000)
volatile int secret, sink, turn;
__attribute__((noinline)) void work(void) { if (turn == 70) sink = secret; }
int main(void) {
  for (turn = 0; turn < 80; turn++) work(), sink = UART;
  GPIO = 8, sink = 0, GPIO = 0;
  GPIO = secret & 8, sink = 0, GPIO = 0;
}"""


def test_a_look_at_the_uart_does_not_end_a_run(build):
    chip = tandem.Platform("rv32", firmware=build(WITH_PORTS, config="rv32"), set=PORTS)
    assert tandem.leak(chip, region="work", secret="secret", traces=100).leaks


def test_a_secret_that_drives_the_trigger(build):
    chip = tandem.Platform("rv32", firmware=build(WITH_PORTS, config="rv32"), set=PORTS)
    assert tandem.leak(chip, trigger="gpio.3", secret="secret", traces=40).sites[0].kind == "timing"


def test_the_estimate_of_the_traces_needed_holds(build):
    chip = planted(build, "stores", **{"probe.noise": "1 mA"})
    needed = tandem.leak(chip, **MASKED, traces=20_000, jobs=1).traces_needed
    assert 400 < needed < 20_000
    assert tandem.leak(chip, **MASKED, traces=3 * needed).leaks
    assert not tandem.leak(chip, **MASKED, traces=needed // 4).leaks


def test_one_half_is_not_enough(build):
    def inputs(index):
        return {"public_byte": 255 if index % 4 == 0 else index // 4 % 2}

    found = tandem.leak(planted(build, "ignores_the_secret"), secret="password", inputs=inputs)
    assert found.max_t > 20
    assert not found.leaks
    assert "both halves" in found.warnings[0]


@pytest.mark.parametrize(("config", "order"), [("aes", 1), ("aes-masked", 1), ("aes-masked", 2)])
def test_t_is_as_scalib_has_it(config, order):
    chip = tandem.Platform(config)
    batches = list(chip.capture(602, secret="key", random="plaintext"))
    traces = joined(batches)
    theirs = Ttest(d=order)
    theirs.fit_u(traces, (~joined(batches, lambda batch: batch.fixed)).astype(np.uint16))
    ours = tandem.leak(chip, secret="key", random="plaintext", traces=602, order=order).t
    varies = traces.min(axis=0) != traces.max(axis=0)
    assert 0.3 < varies.mean() < 1
    np.testing.assert_allclose(ours[varies], theirs.get_ttest()[order - 1, varies], 1e-6, 1e-6)
    assert not ours[~varies].any()


@given(st.integers(0, 2**32), st.integers(8, 70), st.integers(1, 1100), st.integers(1, 16))
def test_sums_give_the_t_of_the_textbook(seed, count, width, bits):
    traces = np.random.default_rng(seed).integers(-(1 << bits - 1), 1 << bits - 1, (count, width))
    traces = traces.astype(np.int16)
    moments = welch.Moments(traces[0], 2)
    for piece in np.split(traces, [4]):
        moments.add(piece.ravel(), np.full(len(piece), width, np.int32))
    classes = [traces[first::2].astype(float) for first in (0, 1)]
    for order in (1, 2):
        error = np.sqrt(sum(each.var(axis=0) / len(each) for each in classes))
        difference = classes[0].mean(axis=0) - classes[1].mean(axis=0)
        t = moments.contrast(order, width).t
        assert np.isfinite(t).all()
        told = error > 1e-3 * (1 << bits * order - 2 * order + 2) / 4**order
        np.testing.assert_allclose(t[told], difference[told] / error[told], 1e-5, 1e-5)
        classes = [(each - each.mean(axis=0)) ** 2 for each in classes]


@given(st.integers(0, 2**32))
def test_each_sample_is_tested_over_the_traces_that_have_it(seed):
    random = np.random.default_rng(seed)
    traces = np.ma.array(random.integers(-99, 99, (100, 1200)), dtype=np.int16)
    moments = welch.Moments(traces[0].data.copy(), 1)
    lengths = random.integers(0, 1201, 100).astype(np.int32)
    traces.mask = np.arange(1200) >= lengths[:, np.newaxis]
    moments.add(traces.compressed(), lengths)
    samples = moments.covered()
    assert samples == min(np.sort(lengths[group::4])[-10] for group in range(4))
    fixed, drawn = traces[0::2, :samples], traces[1::2, :samples]
    error = np.sqrt(sum(each.var(axis=0) / each.count(axis=0) for each in (fixed, drawn)))
    expected = (fixed.mean(axis=0) - drawn.mean(axis=0)) / error
    np.testing.assert_allclose(moments.contrast(1, samples).t, expected, atol=1e-9)


def test_constants_that_differ_give_a_finite_t():
    traces = np.tile(np.array([[5, 7], [5, 9]], np.int16), (20, 1))
    moments = welch.Moments(traces[0], 1)
    moments.add(traces.ravel(), np.full(40, 2, np.int32))
    assert list(moments.contrast(1, 2).t) == [0, pytest.approx(-2 * math.sqrt(120))]


def test_the_pin_is_judged_and_the_site_is_on_the_chip(build):
    def at_the_pin(supply):
        return tandem.leak(planted(build, "stores", **supply), **MASKED, signal="pin_a")

    direct, detached = at_the_pin({}), at_the_pin(DETACHED)
    assert 5 < detached.max_t < direct.max_t / 2
    where = [
        [(site.pc, site.coefficient, site.t) for site in each.sites] for each in (direct, detached)
    ]
    assert where[0] == where[1]
    assert lines(at_the_pin({"supply.type": "supply.smoothed"})) == lines(direct)
    for hiding in (WITH_RESET, WITH_RESET | {"supply.capacitors": 1}):
        found = at_the_pin(hiding)
        assert (found.leaks, found.max_t, found.warnings) == (False, 0, [])
    assert tandem.leak(planted(build, "stores", **WITH_RESET), **MASKED).leaks


def test_no_supply_hides_the_time(build):
    found = tandem.leak(planted(build, "compares", **WITH_RESET), secret="password", signal="pin_a")
    assert lines(found, "timing") == {line_of("early exit")}


def test_a_probe_leaves_the_sites_where_they_are(build):
    probe = {"probe.sample_rate": "35 MHz", "probe.bandwidth": "4 MHz", "probe.noise": "20 uA"}
    plain, probed = (
        tandem.leak(planted(build, "reuses_a_register", **each), **MASKED) for each in ({}, probe)
    )
    assert 3.5 * plain.samples < probed.samples < 3.5 * (plain.samples + 4)
    assert [site.pc for site in probed.sites] == [site.pc for site in plain.sites]
    assert probed.pc[probed.sites[0].sample] == int(plain.sites[0].pc, 16)


def test_any_workers_give_the_same(build, monkeypatch):
    monkeypatch.setattr(tally, "_MOST_ROWS", 64)
    chip = planted(build, "compares", **{"probe.noise": "30 uA"})
    options = {"secret": "password", "random": "guess:2", "traces": 1000, "order": 2}
    alone = tandem.leak(chip, **options, jobs=1)
    with ThreadPoolExecutor(3) as threads:
        others = (
            tandem.leak(chip, **options, jobs=2),
            tandem.leak(chip, **options, executor=threads),
        )
    for other in others:
        assert without(other.to_dict(), "host") == without(alone.to_dict(), "host")
        assert np.array_equal(other.t, alone.t)


def test_the_command(cli, tmp_path):
    ended = cli("leak", "aes", "--secret", "key", "--traces", 200, "--report", "leak.html")
    assert ended.status == 1
    assert "Leaks: 200 traces of aes128_encrypt" in ended.out
    assert "key leaks, worst in aes128_encrypt at aes.c:" in ended.err
    assert "xtime(" in (tmp_path / "leak.html").read_text()

    ended = cli("leak", "aes-masked", "--secret", "key", "--traces", 200, "--json", "-")
    assert (ended.status, ended.err) == (0, "")
    assert (ended.json["leaks"], ended.json["sites"]) == (False, [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--secret", "kee"], 'did you mean "key"'),
        (["--secret", "key", "--random", "key"], '--secret has "key" already'),
        (["--secret", "key:129"], "1 to 128 bits"),
        (["--secret", "key", "--traces", 39], "--traces: 39 will not do"),
        (["--secret", "key", "--order", 3], "give 1 or 2"),
        (["--secret", "key", "--signal", "vdd_v"], "give chip_a or pin_a"),
        (["--secret", "key", "--region", "main", "--region", "f"], "given twice"),
        (["--secret", "key", "--from", "mian"], "--from"),
        (["--secret", "key", "--calls", 0], "--calls: 0 will not do"),
        (["--secret", "key", "--jobs", 2, "--cluster", "x"], "drop one"),
    ],
)
def test_refusals(cli, options, message):
    cli("leak", "aes", *options).assert_refused(message)


def test_a_refused_secret_is_a_failure_and_no_leak(cli):
    hardened = ["--set", "inputs.variant=hardened", "--set", "inputs.m1=27", "--region", "sign"]
    ended = cli("leak", "parallel-ecdsa", *hardened, "--secret", "k", "--traces", 40)
    assert (ended.status, ended.out) == (1, "")
    assert "the firmware exited with code 1: k must be" in ended.err
    assert "give --secret as k:BITS" in ended.err


def test_a_pass_with_dummy_cycles_advises_a_test_without(build):
    chip = planted(build, "stores", **{"cpu.dummy_percent": 12})
    assert "cpu.dummy_percent set to 0" in tandem.leak(chip, **MASKED, traces=40).warnings[0]


def test_one_of_several_secrets_leaks(cli):
    ended = cli("leak", "aes", "--secret", "key", "--secret", "plaintext", "--traces", 200)
    assert "key or plaintext leaks, worst" in ended.err
