"""Making traces: their samples, inputs and spans. test_trace_store.py has how they are kept."""

import subprocess

import numpy as np
import pytest
import trsfile
import zarr

import tandem
from leak_support import CORES, DETACHED, joined, planted
from support import COMMAND
from sweep_support import wait_until
from tandem._capture import batches as batching

TYPES = """
#include <stdbool.h>
#include <stdint.h>
uint8_t bytes[3]; int16_t number; uint32_t limbs[2]; bool flag; uint8_t table[2][3];
volatile int32_t echo, ready;
__attribute__((noinline)) void work(void) { echo = number + ready; }
__attribute__((noinline)) void set_up(void) { ready = 100000; number = 7; }
int main(void) {
  volatile const void* kept[] = {bytes, limbs, &flag, table};
  __asm__ volatile("" ::"r"(kept) : "memory");
  set_up();
  work();
  work();
  return 0;
}"""
ENDINGS = """
#include <stdlib.h>
volatile int how, sink;
__attribute__((noinline)) void work(void) {
  if (how == 1) *(volatile int*)0x70000000 = 0;
  if (how == 2) exit(3);
  sink++;
}
int main(void) {
  if (how != 3) work();
  while (how == 4) work();
  return how == 5;
}"""
SERIAL_8051 = """
#include <8051.h>
volatile unsigned char sink;
void main(void) {
  SCON = 0x50, TMOD = 0x20, TH1 = 0xFF, TR1 = 1;
  P1_2 = 0;
  for (;;) {
    while (!RI);
    RI = 0;
    sink = SBUF;
    P1_2 = 1;
    sink = ~sink;
    P1_2 = 0;
  }
}"""


@pytest.fixture
def types(build):
    return tandem.Platform("rv32", firmware=build(TYPES, config="rv32"), set={"outputs": ["echo"]})


@pytest.mark.parametrize("core", CORES)
def test_a_trace_is_the_current_of_a_whole_run_within_the_region(build, core):
    chip = planted(build, "stores", core)
    (batch,) = chip.capture(20, random=["secret", "mask"])
    for row in (0, 19):
        inputs = {name: values[row] for name, values in batch.inputs.items()}
        whole = chip.power(inputs, region="stores", detail=True)
        error = batch.traces[row] * batch.scale_a - whole.chip_a
        assert abs(error).max() <= batch.scale_a / 2
        assert np.ptp(error) < batch.scale_a / 100  # Rounding adds the same to each sample.
        assert np.array_equal(batch.pc, whole.pc)
    assert {"cpu", "bus"} <= {batch.components[place] for place in batch.component}
    assert batch.traces.max() > 10_000


def test_several_clocks_and_a_coprocessor():
    settings = {"ecc.clock": "20 MHz", "ecc.w1": 82, "ecc.w2": 4, "inputs.m1": 0}
    chip = tandem.Platform("parallel-ecdsa", set=settings)
    (batch,) = chip.capture(2, inputs={"k": 12345})
    whole = chip.power({"k": 12345}, region="sign").chip_a
    np.testing.assert_allclose(batch.traces[1] * batch.scale_a, whole, atol=batch.scale_a)


@pytest.mark.parametrize("signal", ["chip_a", "pin_a"])
def test_the_first_trace_equals_the_hundredth_in_every_format(cli, tmp_path, signal):
    options = ["aes", "--traces", 400, "--signal", signal, "--set", "supply.type=supply.detached"]
    for name in ("set.zarr", "set.npz", "set.trs"):
        assert cli("capture", *options, "-o", name).status == 0
    stored = zarr.open(tmp_path / "set.zarr")["traces"][:]
    assert stored.dtype == np.int16
    assert np.ptp(stored[0]) > 1000
    assert (stored == stored[0]).all()  # The later ones are from translated code, too.
    assert np.array_equal(np.load(tmp_path / "set.npz")["traces"], stored)
    with trsfile.open(str(tmp_path / "set.trs")) as file:
        assert np.array_equal([trace.samples for trace in file], stored)
    assert sorted(path.name for path in tmp_path.glob("set*")) == ["set.npz", "set.trs", "set.zarr"]


def test_a_trace_depends_on_its_number_and_the_seed_alone(monkeypatch):
    def traces(count, seed=0, **options):
        chip = tandem.Platform("aes-masked", set={"seed": seed, "probe.noise": "10 uA"})
        return joined(chip.capture(count, random="plaintext", **options))

    usual = traces(100)
    assert len(np.unique(usual, axis=0)) == 100
    assert not np.array_equal(usual, traces(100, seed=1))
    monkeypatch.setattr(batching, "_MOST_ROWS", 12)
    assert np.array_equal(traces(300, jobs=2)[:100], usual)


def test_the_random_source_is_fresh_in_each_trace():
    (batch,) = tandem.Platform("aes-masked").capture(50)
    assert len(np.unique(batch.traces, axis=0)) == 50
    assert len(np.unique(batch.outputs["ciphertext"], axis=0)) == 1


def test_inputs_have_their_types_and_reach_the_firmware(types):
    names = ["bytes:9", "number", "limbs:33", "flag", "table"]
    (batch,) = types.capture(500, start="work", random=names)
    inputs = batch.inputs
    assert {name: (each.dtype.name, each.shape[1:]) for name, each in inputs.items()} == {
        "bytes": ("uint8", (3,)),
        "number": ("int16", ()),
        "limbs": ("uint32", (2,)),
        "flag": ("bool", ()),
        "table": ("uint8", (2, 3)),
    }
    assert list(np.bitwise_or.reduce(inputs["bytes"])) == [0, 1, 255]
    assert list(np.bitwise_or.reduce(inputs["limbs"])) == [2**32 - 1, 1]
    assert 200 < inputs["flag"].sum() < 300
    assert np.array_equal(batch.outputs["echo"], inputs["number"].astype(int) + 100_000)


def test_the_bits_that_are_not_drawn_stay(types):
    (batch,) = types.capture(200, secret="number:4", inputs={"number": 0x1230})
    assert set(batch.inputs["number"]) == set(range(0x1230, 0x1240))


def test_a_function_may_reuse_its_buffer(types):
    buffer = bytearray(3)

    def inputs(index):
        buffer[0] = index
        return {"bytes": buffer}

    assert list(next(types.capture(24, inputs=inputs)).inputs["bytes"][:, 0]) == list(range(24))


def test_inputs_are_written_at_main_unless_told(types):
    (batch,) = types.capture(5, random="number")
    assert set(batch.outputs["echo"]) == {100_007}


def test_a_secret_has_its_configured_value_in_the_even_traces(types):
    (batch,) = types.capture(6, start="work", secret="number", inputs={"number": -5})
    assert list(batch.fixed) == [True, False] * 3
    assert list(batch.inputs["number"] == -5) == list(batch.fixed)


def test_inputs_from_a_function(types):
    def inputs(index):
        return {"number": -index, "bytes": bytes([index, 1, 2]), "limbs": [index, 9]}

    (batch,) = types.capture(30, start="work", inputs=inputs)
    assert list(batch.outputs["echo"]) == [100_000 - index for index in range(30)]
    assert batch.inputs["bytes"][29].tolist() == [29, 1, 2]
    assert batch.inputs["limbs"][29].tolist() == [29, 9]
    with pytest.raises(tandem.Error, match="inputs: number"):
        list(types.capture(30, inputs=lambda index: {"number": index << 11}))
    with pytest.raises(tandem.Error, match=r"inputs\(1\) has other names"):
        types.capture(30, inputs=lambda index: {"flag" if index else "number": 0})


def test_a_trace_has_all_calls_or_the_first(types):
    total = len(types.power(region="work"))
    with pytest.warns(UserWarning, match="calls is 3, but a run ends after 2"):
        widths = [joined(types.capture(1, region="work", calls=n)).size for n in (None, 1, 2, 3)]
    assert widths == [total, total // 2, total, total]
    assert next(types.capture(1)).lengths[0] > total


def test_unequal_traces_are_padded_and_told(build):
    with pytest.warns(UserWarning, match="do not line up"):
        (batch,) = planted(build, "dawdles").capture(100)
    assert len(set(batch.lengths)) == 8
    assert np.array_equal(np.count_nonzero(batch.traces, axis=1), batch.lengths)
    assert np.array_equal(batch.same_path, batch.lengths == batch.lengths[0])


def test_a_probe_with_bits_gives_the_codes_of_its_converter():
    chip = tandem.Platform("aes", set={"probe.bits": 8, "probe.full_scale": "25.5 mA"})
    (batch,) = chip.capture(3)
    assert batch.scale_a == pytest.approx(1e-4)
    whole = chip.power(region="aes128_encrypt").chip_a
    assert np.array_equal(batch.traces[2], np.round(whole / 1e-4))


def test_clipping_is_told(build):
    settings = dict.fromkeys(planted(build, "stores").power_coefficients, "0")
    chip = planted(build, "stores", **settings | {"ram.power.cells.energy": "4 pJ"})
    with pytest.warns(UserWarning, match="1 traces are clipped"):
        (batch,) = chip.capture(21, inputs=lambda index: {"secret": 255 if index == 20 else 1})
    assert batch.traces[20].max() == 32_767


@pytest.mark.parametrize("capacitors", [1, 2])
def test_the_pin_shows_all_the_charge_at_any_phase(capacitors):
    chip = tandem.Platform("aes", set=DETACHED | {"supply.capacitors": capacitors})
    (inside,) = chip.capture(1)
    (outside,) = chip.capture(40, signal="pin_a", random_phase=True)
    assert len(np.unique(outside.traces, axis=0)) > 25
    charges = outside.traces.sum(axis=1) * outside.scale_a
    assert np.ptp(charges) < 1e-4 * charges[0]
    assert 1 < charges[0] / (inside.traces.sum() * inside.scale_a) < 1.06  # With the rest.
    peaks = outside.traces[:, :6000].reshape(40, -1, 100 * (3 - capacitors)).argmax(axis=2)
    assert len(np.unique(peaks)) == 1
    assert outside.pc[-1] == 0
    assert outside.components[outside.component[-1]] == "supply"


def test_a_pin_and_the_serial_port_of_the_8051(build):
    chip = tandem.Platform("mcs51", firmware=build(SERIAL_8051, config="mcs51"))
    (once,) = chip.capture(2, trigger="P1.2", send="x")
    (batch,) = chip.capture(
        9, trigger="P1.2", send="{a:1}", random="a", encode=lambda text: text * 2
    )
    assert set(batch.lengths) == {4 * once.lengths[0]}
    assert batch.inputs["a"].shape == (9, 1)
    assert tandem.leak(chip, trigger="P1.2", send="{a=00}", secret="a", traces=400).leaks


@pytest.mark.parametrize(
    ("how", "options", "message"),
    [
        (1, [], "trace 0: fault: store to 0x70000000"),
        (2, [], "exited with code 3"),
        (3, [], 'the region "work" was never entered'),
        (3, ["--from", "work"], '"work" was never reached'),
        (4, ["--set", "limit=10ms"], "give --calls"),
    ],
)
def test_firmware_that_fails(cli, build, tmp_path, how, options, message):
    firmware = ["--firmware", build(ENDINGS), "--set", f"inputs.how={how}", "--region", "work"]
    ended = cli("capture", "arm7tdmi", *firmware, *options, "--traces", 5, "-o", "set.zarr")
    assert (ended.status, ended.out) == (1, "")
    assert message in ended.err
    assert not (tmp_path / "set.zarr").exists()


def test_firmware_that_goes_on_for_ever_or_returns_a_result(build):
    chip = tandem.Platform("arm7tdmi", firmware=build(ENDINGS), regions="work")
    assert len(next(chip.capture(5, inputs={"how": 4}, calls=2))) == 5
    with pytest.raises(tandem.Error, match="over 16777216 samples"):
        chip.capture(5, inputs={"how": 4}, region="main")
    with pytest.warns(UserWarning, match="exited with code 1 after the span"):
        list(chip.capture(5, inputs={"how": 5}))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--trigger", "gpio.3"], "add a peripheral.gpio"),
        (["--trigger", "gpio.3", "--region", "main"], "drop one"),
        (["--send", "p{text}"], "write {NAME:BYTES} or {NAME=HEX}"),
        (["--send", "p{text=abc}"], "whole bytes"),
        (["--send", "p{text:1"], "braces do not pair"),
        (["--send", "{a:1}{a:2}"], "twice"),
        (["--send", "p\\x"], "begins no escape"),
        (["--reply", "r{text:1}"], "give --send too"),
        (["--send", "p", "--reply", "r{text:1}"], "trace 0 printed ''"),
        (["--json", "set.zarr/more.json"], "set.zarr"),
    ],
)
def test_refusals(cli, options, message):
    cli("capture", "aes", "--traces", 3, "-o", "set.zarr", *options).assert_refused(message)


@pytest.mark.parametrize("pin", ["P1", "P1.8", "P1.-1", "P1.", "P2.0"])
def test_a_pin_that_is_not_there(build, pin):
    with pytest.raises(tandem.Error, match=r'trigger: .*"P1\.[03]"'):
        planted(build, "stores", "mcs51").capture(1, trigger=pin)


def test_a_killed_capture_resumes_and_another_is_refused(cli, tmp_path):
    options = ["capture", "aes", "--random", "plaintext", "-o", "set.zarr", "--traces"]
    metadata = tmp_path / "set.zarr" / "zarr.json"
    with subprocess.Popen([*COMMAND, *options, "1000000", "--jobs", "1"], cwd=tmp_path) as process:
        try:
            wait_until(lambda: metadata.exists() and zarr.open(metadata.parent).attrs["finished"])
        finally:
            process.kill()
    count = zarr.open(metadata.parent).attrs["finished"] + 1001
    assert "were there already" in cli(*options, count).out
    stored = tandem.open_traces(metadata.parent)
    batches = list(tandem.Platform("aes").capture(count, random="plaintext"))
    assert np.array_equal(stored.traces[:], joined(batches))
    assert np.array_equal(
        stored.outputs["ciphertext"], joined(batches, lambda batch: batch.outputs["ciphertext"])
    )
    cli(*options, 5, "--set", "seed=1").assert_refused("differ in config.seed", "--overwrite")
    assert cli(*options, 5, "--set", "seed=1", "--overwrite", "--json", "-").json["traces"] == 5


def test_only_a_trace_that_fails_without_its_span_ends_the_capture(build):
    source = """
        #include <stdio.h>
        volatile int how, sink;
        __attribute__((noinline)) void work(void) { sink++; }
        int main(void) {
          if (how == 1) return 0;
          if (how == 2) return puts("first\\nrefused"), 4;
          work();
          return 3;
        }"""
    chip = tandem.Platform("arm7tdmi", firmware=build(source), regions="work")
    with pytest.warns(UserWarning, match="code 3 after the span|another path"):
        (batch,) = chip.capture(40, inputs=lambda index: {"how": int(index == 20)})
    assert np.flatnonzero(batch.lengths == 0).tolist() == [20]
    with pytest.raises(tandem.Error, match=r"trace 30: .* code 4: refused\n.*Check its inputs"):
        list(chip.capture(40, inputs=lambda index: {"how": {20: 1, 30: 2}.get(index, 0)}))
