"""Energy and power traces, from Python and on the command line."""

import json
import resource
import shutil
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

import tandem
from support import bare_chip, run_process, without
from tandem._units import with_unit

ARRAYS = ["chip_a", "pin_a", "time_s", "vdd_v"]
DETACHED = {"supply.type": "supply.detached", "supply.capacitance": "10 nF"}


@pytest.fixture(scope="module")
def image(build):
    return build("power_load.c")


@pytest.fixture
def run(cli, image):
    return lambda *arguments: cli("run", "arm7tdmi", "--firmware", image, *arguments)


def names_in(folder):
    return [path.name for path in Path(folder).iterdir()]


def test_a_trace_has_a_sample_for_each_cycle_and_holds_the_energy(image):
    trace = bare_chip(image).power(detail=True)
    assert len(trace) == trace.result.components["cpu"].cycles
    assert np.array_equal(trace.time_s, np.arange(len(trace)) / 1e7)
    joules = (trace.chip_a.astype(float) * trace.vdd_v).sum() / trace.sample_rate_hz
    assert joules == pytest.approx(trace.result.energy_j, rel=1e-5)
    assert np.allclose(sum(trace.components.values()), trace.chip_a, rtol=1e-5, atol=0)
    assert trace.serial_v is None


def test_a_region_keeps_the_samples_of_its_calls(image):
    chip = bare_chip(image)
    whole, part = (
        chip.power({"rounds": 900}),
        chip.power({"rounds": 900}, region="mix", detail=True),
    )
    indices = np.rint(part.time_s * 1e7).astype(int)
    assert len(part) == part.result.regions["mix"].cycles
    assert np.count_nonzero(np.diff(indices) > 1) == part.result.regions["mix"].count - 1 == 2
    assert np.array_equal(part.chip_a, whole.chip_a[indices])
    assert part.pc[0] == chip.address_of("mix")
    assert "energy_j" not in chip.run()


def test_a_platform_with_energy_makes_the_run_itself(image):
    chip = tandem.Platform("arm7tdmi", firmware=image, energy=True, regions="mix")
    calls = []
    chip.on_call("mix", calls.append)
    trace = chip.power(region="mix")
    assert len(calls) == 3
    assert chip.variables["digest"] != 0
    assert without(chip.run(), "host") == without(trace.result, "host")


def test_what_a_copy_cannot_do_is_refused(image, tmp_path, echo):
    chip = bare_chip(shutil.copy(image, tmp_path))
    with pytest.raises(tandem.Error, match=r"region.*mixx"):
        chip.power(region="mixx")
    with pytest.raises(tandem.Error, match="one of the files to read"):
        chip.power(file=tmp_path / image.name)
    needs = r"energy=True and regions=\['mix'\]"
    with chip.on_call("mix", print), pytest.raises(tandem.Error, match=needs):
        chip.power(region="mix")
    shutil.copy(echo, tmp_path / image.name)
    with pytest.raises(tandem.Error, match="firmware has changed"):
        chip.power()


@pytest.mark.parametrize("region", [None, "mix", "never"])
def test_a_file_holds_what_memory_does(image, tmp_path, region):
    chip = bare_chip(image, **{"probe.serial_baud": 9600, "inputs.rounds": 9000})
    kept = chip.power(region=region, detail=True)
    mapped = chip.power(region=region, detail=True, file=tmp_path / "t.npz")
    assert (len(kept) == 0) == (region == "never")
    with zipfile.ZipFile(tmp_path / "t.npz") as archive, np.load(tmp_path / "t.npz") as loaded:
        assert archive.testzip() is None
        for name in [*ARRAYS, "serial_v", "pc"]:
            for other in (loaded[name], getattr(mapped, name)):
                np.testing.assert_array_equal(other, getattr(kept, name), strict=True)
        assert np.array_equal(loaded["components.ram"], kept.components["ram"])
    assert names_in(tmp_path) == ["t.npz"]


def test_only_the_command_lines_regions_restrict_the_file(run):
    result = run("--set", 'regions=["mix"]', "--power=all.npz", "--json=-").json
    assert run("--region=mix", "--power=mix.npz").status == 0
    with np.load("all.npz") as whole, np.load("mix.npz") as part:
        assert sorted(whole) == ARRAYS
        assert len(whole["pin_a"]) == result["components"]["cpu"]["cycles"]
        assert len(part["time_s"]) == result["regions"]["mix"]["cycles"]


def test_memory_does_not_grow_with_the_run(image, tmp_path):
    chip, peaks = bare_chip(image, energy=True), []
    for rounds in (10_000, 100_000):
        tracemalloc.start()
        chip.power({"rounds": rounds}, file=tmp_path / "t.npz")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 100_000 < (tmp_path / "t.npz").stat().st_size / 10


@pytest.mark.parametrize("room", [100_000, 2_000_000], ids=["in the run", "after it"])
def test_a_file_that_cannot_grow_leaves_the_old_one(image, write, tmp_path, room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    old = write("t.npz", "old")
    arguments = ["arm7tdmi", "--firmware", image, "--set=inputs.rounds=5000", "--power", old]
    run_process("run", *arguments, preexec_fn=limit).assert_refused(old, "make room")
    assert (names_in(tmp_path), old.read_text()) == (["t.npz"], "old")


def test_the_tables_show_energy_and_mean_power(run, tmp_path):
    lines = run("--energy", "--profile", "--region=mix", "--json=r.json").out.splitlines()
    result = json.loads((tmp_path / "r.json").read_text())

    def shown(start, joules, seconds):
        wanted = with_unit(joules, "J"), with_unit(joules / seconds, "W")
        return any(line.startswith(start) and all(x in line for x in wanted) for line in lines)

    assert shown("energy", result["energy_j"], result["time_s"])
    assert shown("ram", result["components"]["ram"]["energy_j"], result["time_s"])
    assert shown("mix", result["regions"]["mix"]["energy_j"], result["regions"]["mix"]["time_s"])
    total = with_unit(result["profile"]["main"]["total_energy_j"], "J")
    assert any(line.startswith("main") and line.endswith(total) for line in lines)
    lines = run("--set=supply.type=supply.detached", "--json=r.json").out.splitlines()
    volts = json.loads((tmp_path / "r.json").read_text())["components"]["supply"]["min_vdd_v"]
    assert ["min", "vdd", f"{volts:.3f}", "V"] in [line.split() for line in lines]
    assert "energy" not in run("--profile", "--region=mix").out


def test_energy_alone_does_not_load_numpy(image):
    script = "import sys, tandem._cli as c; c.main(sys.argv[1:]); sys.exit('numpy' in sys.modules)"
    arguments = ["run", "arm7tdmi", "--firmware", image, "--energy"]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0 J"), (4.15e-9, "4.150 nJ"), (0.99996e-3, "1.000 mJ"), (-0.25, "-250.0 mJ")],
)
def test_units(value, text):
    assert with_unit(value, "J") == text


@pytest.mark.parametrize("level", ["4 V", "5.5 V"])
def test_a_brown_out_names_the_capacitance_for_the_whole_run(image, level):
    settings = {**DETACHED, "supply.brown_out": level}
    chip = bare_chip(image, **settings)
    fault = chip.run().fault
    assert (
        f"{with_unit(fault.capacitance_f, 'F', 3)} would have done for the whole" in fault.message
    )
    for factor, stop in ((1, "exit"), (0.97, "fault")):
        settings["supply.capacitance"] = f"{fault.capacitance_f * factor} F"
        assert bare_chip(image, **settings).run().stop == stop
    assert chip.power().result.fault == fault


def test_the_first_figure_stays_without_a_second_run(image):
    fault = bare_chip(image, **DETACHED).resume().fault
    assert fault.message.endswith("up to there")
    assert not fault.for_whole_run
    assert fault.capacitance_f > 10e-9


def test_describe_shows_coefficients_and_the_probe(cli):
    assert "power.registers.energy" in cli("describe", "cpu.rv32").out
    assert "sample_rate" in cli("describe", "probe").out
