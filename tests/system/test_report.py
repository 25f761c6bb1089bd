"""tandem run --report"""

import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pages import Page, flawless, in_browser, plots_drawn
from tandem._report import run_page
from tandem._report.diagram import block_diagram
from tandem._report.spans import Spans
from tandem._simulation import Simulation

BUSY_CHIP = [
    'apb={"type": "bus.bridge", "base": "0x4000_4000", "size": "8 KiB", "data_width": 8}',
    'dma={"type": "peripheral.dma", "base": "0x4000_8000", "irq": 4}',
    'hash={"type": "accelerator.function", "replaces": "sha1", "cycles": 80, "area_ge": 5500}',
    *(
        f'a_timer_with_a_long_name_{n}={{"type": "peripheral.timer", "base": "0x5000_{n}000"}}'
        for n in range(6)
    ),
]


@pytest.fixture
def report(cli, tmp_path):
    def run(*arguments, status=0):
        ended = cli("run", *arguments, "--report=out.html", "--json=-")
        assert ended.status == status, ended.err
        return Page((tmp_path / "out.html").read_text("utf-8")), ended.json

    return run


def test_the_page_has_the_results_figures(report):
    page, result = report("parallel-ecdsa")
    assert page.answer == f"sign takes {result['regions']['sign']['time_s'] * 1e3:.2f} ms"
    assert f"{result['area_ge']:,} GE" in page.texts("dd")
    assert ["r", result["outputs"]["r"]] in page.rows
    assert ["0x40010000", "0x40010fff", "4 KiB", "ecc", "ecc.okada", "10 MHz", "3"] in page.rows
    cpu = result["components"]["cpu"]
    name, costliest = next(iter(result["profile"].items()))
    own = costliest["own_cycles"]
    assert [name, f"{own / cpu['cycles']:.1%}", f"{own:,}"] in [row[:3] for row in page.rows]
    busy = result["components"]["ecc"]["busy_cycles"] / cpu["cycles"]
    assert f"{busy:.1%} busy" in page.texts("span")
    # From the timeline, and so a check on it.
    (asleep,) = (row for row in page.rows if row[:2] == ["cpu", "asleep"])
    assert asleep[2] in (
        f"{cpu['sleep_cycles'] / 10:.2f} µs",
        f"{cpu['sleep_cycles'] / 1e4:.2f} ms",
    )
    assert asleep[3].startswith("ecc, for ")


def test_the_same_run_gives_the_same_page_with_no_folder_in_it(report, tmp_path):
    _, result = report("parallel-ecdsa")
    first = (tmp_path / "out.html").read_text("utf-8")
    report("parallel-ecdsa")
    assert (tmp_path / "out.html").read_text("utf-8") == first
    assert result["config"]["components"]["cpu"]["firmware"].rpartition("/")[2] in first
    assert "configs/" not in first


def test_a_busy_chip_looks_right_in_a_browser(report, tmp_path):
    page, result = report("parallel-ecdsa-dual", *(f"--set={each}" for each in BUSY_CHIP))
    tooltips = [text.splitlines() for text in page.texts("title")[1:]]
    drawn = set(result["config"]["components"]) - {"bus", "supply"}
    assert {lines[0] for lines in tooltips} == drawn
    assert ["intc2", "peripheral.intc", "irq 0,1,2,4 → cpu2"] in tooltips
    assert ["hash", "accelerator.function", "for sha1"] in tooltips
    assert in_browser(tmp_path / "out.html") == flawless(plots=3)


def test_names_stay_text(report, build, tmp_path):
    image = build(
        """#include <stdio.h>
        __attribute__((noipa)) void first(void) { puts("<img src=x>\\x01\\xff"); }
        __attribute__((noipa)) void second(void) { puts("{{ 1 + 1 }}"); }
        int main(void) { first(); second(); }"""
    )
    renames = ["--redefine-sym=first=<b>", "--redefine-sym=second=$x$"]
    subprocess.run(["arm-none-eabi-objcopy", *renames, image, "<b>.elf"], check=True)
    page, _ = report("arm7tdmi", "--firmware=<b>.elf", "--region=<b>", "--region=$x$")
    assert page.answer.startswith("<b> takes")
    assert {"<b>", "$x$"} <= set(page.texts("text")) & set(page.texts("td"))
    assert page.texts("p", "console") == ["<img src=x>\ufffd\ufffd\n{{ 1 + 1 }}"]
    assert in_browser(tmp_path / "out.html") == flawless(plots=len(page.texts("svg", "plot")))


def test_a_failed_run_says_so_first(report, echo):
    page, _ = report("arm7tdmi", "--firmware", echo, "--set=inputs.code=3", status=1)
    assert page.answer.startswith("The run failed")
    assert "exited with code 3" in page.texts("p", "problem")[0]


def test_firmware_without_symbols_has_all_but_the_profile(report, echo):
    subprocess.run(["arm-none-eabi-objcopy", "-O", "ihex", echo, "echo.hex"], check=True)
    page, result = report("arm7tdmi", "--firmware=echo.hex")
    assert "profile" not in result
    assert "Timeline" in page.texts("h2")
    assert any("no symbols" in note for note in page.texts("p", "note"))


def test_a_long_run_gives_a_small_page():
    simulation = Simulation("parallel-ecdsa")
    result, draw = simulation.run(), random.Random(1)
    edges = sorted(draw.sample(range(1_000_000), 200_001))
    states = draw.choices(["working", "stalled", "asleep", "polling"], k=200_000)
    spans = list(zip(states, edges, edges[1:], strict=False))
    tracks = [
        {"component": "cpu", "kind": "core", "clock_hz": 10**7, "spans": spans},
        {"component": "ecc", "kind": "unit", "clock_hz": 10**7, "spans": spans[::2]},
    ]
    result["console"] = "a line\n" * 1_000_000
    source = run_page(simulation, result, {"truncated": True, "tracks": tracks})
    assert len(source) < 200_000
    assert "full after 100.00 ms" in Page(source).texts("p", "problem")[0]


def test_a_timeline_that_calls_have_filled_is_drawn_as_far_as_it_goes():
    simulation = Simulation("parallel-ecdsa")
    tracks = [
        {"component": "cpu", "kind": "core", "clock_hz": 1000, "spans": []},
        {"component": "cpu", "kind": "regions", "clock_hz": 1000, "spans": [("f", 1, 20)]},
    ]
    timeline = {"truncated": True, "tracks": tracks}
    page = Page(run_page(simulation, simulation.run(), timeline))
    assert "full after 20.00 ms" in page.texts("p", "problem")[0]
    assert "f" in page.texts("text")


def test_the_timeline_puts_each_span_at_its_time(monkeypatch):
    simulation = Simulation("parallel-ecdsa")
    result = simulation.run() | {"time_s": 0.009}
    tracks = [
        {"component": "cpu", "kind": "core", "clock_hz": 1000, "spans": [("working", 0, 9)]},
        {"component": "ecc", "kind": "unit", "clock_hz": 2000, "spans": [("ADD", 4, 10)]},
    ]
    plots = plots_drawn(monkeypatch)
    run_page(simulation, result, {"truncated": False, "tracks": tracks})
    (axes,) = plots["Timeline: From reset"].axes
    heights, edges, floor = axes.patches[-1].get_data()
    assert list(edges) == pytest.approx([0, 2, 5, 9])
    assert list(heights > floor) == [False, True, False]
    assert axes.get_xlabel() == "time (ms)"


SPANS = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 20)), max_size=8)


@given(SPANS, SPANS)
def test_shares_and_overlaps_equal_those_of_sets_of_cycles(first, second):
    def both_ways(pairs):
        track = {"clock_hz": 1, "spans": [("f", start, start + count) for start, count in pairs]}
        return Spans(track), {c for _, start, end in track["spans"] for c in range(start, end)}

    (spans, cycles), (other, other_cycles) = both_ways(first), both_ways(second)
    assert spans.seconds == len(cycles)
    assert spans.shared_with(other) == len(cycles & other_cycles)
    shares = [len(cycles & set(range(start, start + 4))) / 4 for start in range(0, 64, 4)]
    assert list(spans.shares(np.arange(0.0, 65, 4))) == shares


@pytest.mark.parametrize("option", ["--report", "--timeline"])
def test_an_output_replaces_no_input_and_no_other_output(cli, write, tmp_path, option):
    config = write("chip.json", {"extends": "parallel-ecdsa"})
    assert cli("run", config, "--json=old.json").status == 0
    (tmp_path / "link").symlink_to("a")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.json")}
    cli("run", config, option, config).assert_refused("files to read")
    cli("run", config, "--baseline=old.json", option, "old.json").assert_refused("files to read")
    for other in {"--json", "--callgrind", "--report", "--timeline"} - {option}:
        cli("run", config, option, "a", other, "link").assert_refused(option, other, "its own file")
    cli("run", config, option, "-").assert_refused(f"give {option} a file")
    cli("run", config, "--callgrind=a", option, "no/b").assert_refused("cannot write no/b")
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.exists()} == before


def test_a_full_disk_is_blamed_on_the_right_file_and_leaves_no_other(cli, tmp_path):
    options = ["--callgrind=a", "--timeline=/dev/full", "--report=b", "--json=c"]
    cli("run", "parallel-ecdsa", *options).assert_refused("cannot write /dev/full")
    assert list(tmp_path.iterdir()) == []


def test_a_run_without_a_report_imports_no_library_for_it(tmp_path):
    command = [sys.executable, "-Ximporttime", "-mtandem", "run", "parallel-ecdsa", "--timeline=t"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert "tandem._chrome_trace" in log
    assert not [name for name in ("matplotlib", "numpy", "jinja2") if name in log]


def test_the_supply_is_not_drawn_on_the_bus():
    drawing = block_diagram(Simulation("smartcard").description)
    assert "dsp.mac2424" in drawing
    assert "supply" not in drawing
