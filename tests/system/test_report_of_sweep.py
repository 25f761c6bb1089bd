"""tandem sweep --report"""

import itertools
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pages import Page, flawless, in_browser, plots_drawn
from tandem._report import sweep_page
from tandem._report.front import front
from tandem._report.rows import Rows, limits_in
from tandem._simulation import Simulation

TIME = "regions.sign.time_s"


@pytest.fixture(scope="module")
def simulation():
    return Simulation("parallel-ecdsa")


@pytest.fixture(scope="module")
def made_up(simulation):
    """Rows for every combination, with the time and area that `figures` gives."""
    result = simulation.run()

    def rows(vary, figures):
        for values in itertools.product(*vary.values()):
            time, area = figures(*values)
            regions = {"sign": {**result["regions"]["sign"], "time_s": time}}
            changed = {**result, "regions": regions, "area_ge": area}
            yield {"set": dict(zip(vary, values, strict=True)), "result": changed}

    return lambda *arguments: list(rows(*arguments))


@pytest.fixture
def report(cli, tmp_path):
    def run(*arguments, config="parallel-ecdsa"):
        cli("sweep", config, *arguments, "--jobs=1", "--report=out.html")
        vary = [argument for argument in arguments if argument.startswith("--vary")]
        rows = cli("sweep", config, *vary, "--jobs=1", "--json=-").json["rows"]
        return Page((tmp_path / "out.html").read_text("utf-8")), rows

    return run


def test_the_page_names_the_smallest_coprocessor_that_is_fast_enough(report, tmp_path):
    vary = ["--vary=ecc.w1=28,55,82,163", "--vary=ecc.w2=1,2,4", "--vary=inputs.m1=0:80:20"]
    page, rows = report(*vary, f"--where={TIME}<50ms", "--minimize=area_ge")
    area, time, best = min(
        (row["result"]["area_ge"], time, list(row["set"].values()))
        for row in rows
        if (time := row["result"]["regions"]["sign"]["time_s"]) < 0.05
    )
    assert page.answer == "ecc.w1={}, ecc.w2={}, inputs.m1={}".format(*best)
    figures = [f"{area:,} GE", f"{time * 1e3:.2f} ms"]
    assert page.texts("dd", "value") == [*figures, "60"]
    assert page.texts("tr", "marked") == ["".join([*map(str, best), *figures])]
    # The timeline and the profile are that design's.
    assert ["sign", figures[1]] in [row[:2] for row in page.rows]
    assert {"Block diagram", "Memory map", "Timeline", "Profile"} <= set(page.texts("h2"))
    assert in_browser(tmp_path / "out.html") == flawless(plots=len(page.texts("svg", "plot")))


def test_with_no_design_fast_enough_the_page_names_the_nearest(report):
    page, _ = report("--vary=ecc.w1=28,82", f"--where={TIME}<1ms", "--minimize=area_ge")
    assert page.answer == f"No design meets {TIME}<1ms"
    assert page.texts("p", "problem")[0].endswith("with ecc.w1=82.")


def test_rows_that_failed_are_listed_and_not_drawn(report):
    page, _ = report("--vary=ecc.w1=0,55,82", "--vary=limit=1ms,1s")
    assert page.answer == "ecc.w1=82, limit=1s"
    assert "4 failed" in page.texts("dd")
    assert ["2", "ecc.w1=55, limit=1ms"] in [row[:2] for row in page.rows]


def test_a_sweep_whose_rows_were_all_refused(simulation):
    rows = [{"set": {"ecc.w1": 0}, "error": "<b> is too small"}]
    page = Page(sweep_page(simulation.description, rows, [], ["ecc.w1"], [], ["area_ge"]))
    assert page.answer == "No design ran without failing"
    assert ["1", "ecc.w1=0", "<b> is too small"] in page.rows


def test_firmware_that_has_changed_since_is_not_shown_as_the_rows(echo, build, tmp_path):
    (tmp_path / "chip.json").write_text(
        '{"extends": "arm7tdmi", "components": {"cpu": {"firmware": "a.elf"}}}'
    )
    shutil.copy(echo, tmp_path / "a.elf")
    simulation = Simulation(tmp_path / "chip.json")
    arguments = simulation.description, [{"set": {"seed": 0}, "result": simulation.run()}]
    assert "Timeline" in Page(sweep_page(*arguments, [0], ["seed"], [], [])).texts("h2")
    shutil.copy(build("int main(void) {}"), tmp_path / "a.elf")
    assert "Timeline" not in Page(sweep_page(*arguments, [0], ["seed"], [], [])).texts("h2")


def test_thousands_of_rows_over_many_paths_give_a_small_page(simulation, made_up, tmp_path):
    texts = ["<b>", "$x$", "_y", "漢字", "a very long value " * 9, {"hex": "00"}]
    vary = {"$a$": range(1, 41), "b": range(1, 13), "c": [0.5, 1, 2, 4, 8], "<b>": texts}
    rows = made_up(vary, lambda a, b, c, d: ((1 + texts.index(d)) / (a * b * c), 90 * a + b**3))
    source = sweep_page(simulation.description, rows, [7], list(vary), [], ["area_ge"])
    assert len(rows) == 14_400
    assert len(source) < 650_000
    page = Page(source)
    assert {"<b>", "$x$", "_y", "漢字", "$a$"} <= set(page.texts("text"))
    assert "<b> is held at $x$. 8 of the 12 values of b are shown." in " ".join(
        page.texts("figcaption")
    )
    (tmp_path / "out.html").write_text(source, "utf-8")
    assert in_browser(tmp_path / "out.html") == flawless(plots=7)


def test_each_row_lies_on_its_curve_and_the_limit_at_its_value(simulation, made_up, monkeypatch):
    vary = {"width": [2, 1], "split": [30, 10, 20]}
    rows = made_up(vary, lambda width, split: (split / width / 1000, 100 * width))
    rows[2] = {"set": rows[2]["set"], "error": "refused"}
    plots = plots_drawn(monkeypatch)
    sweep_page(simulation.description, rows, [4], list(vary), [f"{TIME}<12ms"], ["area_ge"])
    (axes,) = plots[f"{TIME} by split"].axes
    narrow, chosen, wide, limit = (line.get_xydata().ravel().tolist() for line in axes.lines)
    assert narrow == pytest.approx([10, 10, 20, 20, 30, 30])
    assert wide == pytest.approx([10, 5, 20, float("nan"), 30, 15], nan_ok=True)
    assert (chosen, limit[1]) == (pytest.approx([10, 10]), pytest.approx(12))
    assert axes.get_ylabel() == f"{TIME} (ms)"
    assert "area_ge by width" in plots


def test_several_fields_put_the_front_first(report):
    page, _ = report("--vary=ecc.w1=28,29,55", "--minimize=area_ge", f"--minimize={TIME}")
    # With 29 bits, a multiplication takes as many steps as with 28.
    assert page.answer == "The Pareto front has 2 of 3 designs"
    assert [row[0] for row in page.rows[:3]] == ["ecc.w1", "28", "55"]


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), min_size=1), st.booleans())
def test_the_front_is_what_no_row_beats(made_up, points, has_floor):
    rows = Rows(made_up({"n": range(len(points))}, points.__getitem__), [], ["n"])
    limits = limits_in(["area_ge>2"] if has_floor else [])
    costs = [(time, -area if has_floor else area) for time, area in points]
    unbeaten = {
        a for a in costs if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in costs)
    }
    assert [costs[index] for index in front(rows, TIME, "area_ge", limits)] == sorted(unbeaten)
