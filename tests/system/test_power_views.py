"""Energy in sweeps and reports."""

import csv
from itertools import pairwise

import numpy as np
import pytest

import tandem
from pages import Page, plots_drawn
from support import bare_chip
from sweep_support import InThisProcess, assert_equal_to_single_runs
from tandem._power.overview import Overview
from tandem._report.text import quantity
from tandem._sweep.axes import read_axes


@pytest.fixture(scope="module")
def image(build):
    return build("power_load.c")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("50nF:0.15uF:50nF", ["50 nF", "100 nF", "150 nF"]),
        ("4.5V:5V:500mV", ["4500 mV", "5000 mV"]),
        ("1mohm:2mohm:1mohm,1Mohm:2Mohm:1Mohm", ["1 mohm", "2 mohm", "1 Mohm", "2 Mohm"]),
        ("0uA:1uA:1uA,1pJ:1pJ:1pJ,1mW:1mW:1mW", ["0 uA", "1 uA", "1 pJ", "1 mW"]),
        ("1a:2f", ["1a:2f"]),
    ],
)
def test_ranges_with_electrical_units(values, expected):
    assert [value.text for value in read_axes([f"x={values}"])[0].values] == expected


def test_naming_energy_turns_it_on(image):
    joules = bare_chip(image, energy=True).run({"rounds": 200}).energy_j
    options = {"firmware": image, "executor": InThisProcess(), "jobs": 1}
    vary = {"inputs.rounds": [300, 200, 100]}
    table = tandem.sweep("arm7tdmi", vary, where=f"energy_j<{joules * 1.01e3}mJ", **options)
    assert list(table["inputs.rounds"]) == [100, 200]
    assert tandem.sweep("arm7tdmi", vary, energy=True, **options)["energy_j"][1] == joules
    assert "energy_j" not in tandem.sweep("arm7tdmi", vary, **options)
    with pytest.raises(tandem.Error, match=r"2mV will not do.*mJ"):
        tandem.sweep("arm7tdmi", vary, where="energy_j<2mV", **options)


def test_supplies_are_compared_in_the_table_the_csv_and_the_report(cli, image, tmp_path):
    vary = "--vary=supply.type=supply.direct,supply.detached"
    outputs = ["--csv=s.csv", "--report=s.html"]
    ended = cli("sweep", "arm7tdmi", "--firmware", image, "--jobs=1", vary, *outputs)
    assert ended.status == 0, ended.err
    with (tmp_path / "s.csv").open() as file:
        direct, detached = (float(row["energy_j"]) for row in csv.DictReader(file))
    assert direct == bare_chip(image, energy=True).run().energy_j
    assert detached > 0
    assert f"{direct * 1e6:#.4g} uJ" in ended.out
    assert "energy_j (µJ)" in Page((tmp_path / "s.html").read_text("utf-8")).texts("text")


def test_a_row_that_browns_out_is_sized_as_a_single_run_is(cli, image):
    fixed = {"cpu.firmware": str(image), "supply.type": "supply.detached"}
    settings = (f"--set={path}={value}" for path, value in fixed.items())
    vary = "--vary=supply.capacitance=10nF:210nF:200nF"
    rows = cli("sweep", "arm7tdmi", *settings, vary, "--jobs=1", "--json=-").json["rows"]
    assert rows[0]["result"]["fault"]["message"].endswith("the whole run")
    assert_equal_to_single_runs(rows, "arm7tdmi", **fixed)


@pytest.mark.parametrize("count", [1, 1024, 1025, 300_001])
def test_an_overview_does_not_depend_on_how_the_samples_come(count):
    draw = np.random.default_rng(count)
    values, pcs = draw.random(count, np.float32), np.arange(count, dtype=np.uint32)
    overview = Overview(["cpu"])
    cuts = sorted({0, count, *draw.integers(count, size=30).tolist()})
    for first, end in pairwise(cuts):
        view = values[first:end].data
        arrays = {"pin_a": view, "vdd_v": view, "pc": pcs[first:end].data}
        overview.add(first, {**arrays, "components": {"cpu": view}})
    columns = np.split(values, overview.edges[1:-1])
    assert min(count, 512) <= len(columns) <= 1024
    assert overview.mean("components.cpu") == pytest.approx([x.mean() for x in columns], rel=1e-5)
    assert np.array_equal(
        np.transpose(overview.range("pin_a")), [(min(x), max(x)) for x in columns]
    )
    kept, places = overview.pcs()
    assert np.array_equal(kept // overview.width, places)


def test_the_report_plots_the_trace_under_its_functions(cli, image, monkeypatch, tmp_path):
    plots = plots_drawn(monkeypatch)
    settings = ["--set=inputs.rounds=3000", "--set=inputs.stores=3000"]
    ended = cli("run", "arm7tdmi", "--firmware", image, *settings, "--report=r.html", "--json=-")
    assert "energy_j" not in ended.json
    trace = bare_chip(image).power({"rounds": 3000, "stores": 3000})
    lanes, chip, _, core = plots["Currents from reset"].axes
    tops, edges, _ = chip.patches[0].get_data()
    assert np.average(tops, weights=np.diff(edges)) == pytest.approx(
        trace.chip_a.mean() * 1e3, 1e-4
    )
    assert set(core.patches[-1].get_data()[0]) == {5}

    row = [label.get_text() for label in lanes.get_yticklabels()].index("mix")
    heights, _, floor = lanes.patches[row].get_data()
    share = ended.json["profile"]["mix"]["own_cycles"] / len(trace)
    assert np.mean(heights - floor) / 0.8 == pytest.approx(share, abs=0.01)

    samples = plots["Sample by sample"].axes[2].patches[-1].get_data()[0]
    assert (samples / 1e3).astype(np.float32).tobytes() in trace.pin_a.tobytes()
    rows = Page((tmp_path / "r.html").read_text("utf-8")).rows
    assert ["whole chip", "100.0%", quantity(trace.result.energy_j, "J")] in [r[:3] for r in rows]


def test_a_long_run_is_traced_only_if_asked(cli, image, monkeypatch, tmp_path):
    monkeypatch.setattr("tandem._report.power.MOST_CYCLES_UNASKED", 100)
    plots = plots_drawn(monkeypatch)
    cli("run", "arm7tdmi", "--firmware", image, "--report=r.html")
    assert "add --energy" in (tmp_path / "r.html").read_text("utf-8")
    assert "Currents from reset" not in plots
    cli("run", "arm7tdmi", "--firmware", image, "--report=r.html", "--energy")
    assert "Currents from reset" in plots
