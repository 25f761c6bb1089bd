"""tandem reproduce, its first study, and the page made from it."""

import functools
import sys
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tandem
from support import ROOT
from tandem import _studies
from tandem._cli.study_page import study_page
from tandem._studies import _page, parallel_ecdsa
from tandem._studies._figure import Figure
from tandem._studies._measure import run_each

TOY = '''"""A source."""
from tandem._studies._figure import Figure
def figures():
    yield Figure("quick", "ms", 2, 1, "firmware")
    yield Figure("[b]slow", "ms", 2, 2.01, "firmware", note="Why it differs.")
'''
run_once = functools.cache(_studies._run)


@pytest.fixture(autouse=True)
def each_study_runs_once(monkeypatch):
    monkeypatch.setattr(_studies, "_run", run_once)


@pytest.fixture
def toy_study(write, monkeypatch):
    folder = write("studies/toy_study.py", TOY).parent
    monkeypatch.setattr(_studies, "__path__", [*_studies.__path__, str(folder)])
    yield
    sys.modules.pop("tandem._studies.toy_study", None)


@pytest.fixture
def rows(cli):
    ended = cli("reproduce", "parallel-ecdsa", "--json", "-")
    return {row["figure"]: row for row in ended.json["rows"]}


def test_every_figure_of_every_study_is_ok(cli):
    ended = cli("reproduce", "--json", "-")
    assert (ended.status, ended.err) == (0, "")
    assert {row["study"] for row in ended.json["rows"]} == set(_studies.names())
    fields = {"study", "figure", "unit", "published", "measured", "basis", "tolerance", "note"}
    for row in ended.json["rows"]:
        assert row.pop("ok") is True
        assert set(row) == fields | {"above", "below", "exact"}


def test_the_page_of_results_is_current():
    assert (ROOT / "docs/results.md").read_text("utf-8") == _page.markdown(_studies.reproduce()), (
        "./dev docs"
    )


def test_both_of_the_papers_tables_are_there(rows):
    published = {row["published"] for row in rows.values()}
    assert published >= {1.82, 11.3, 72.75, 89, 3.2, 94.02, 23, 120, 111.9, 189, 324, 2}


@pytest.mark.parametrize(
    ("figure", "config", "m1"),
    [
        ("ARM: signature, m1 = 34", "parallel-ecdsa", 34),
        ("8051: signature", "parallel-ecdsa-8051", 0),
    ],
)
def test_a_figure_is_what_a_plain_run_gives(rows, figure, config, m1):
    plain = tandem.Platform(config).run({"m1": m1}).regions.sign.time_s
    assert rows[figure]["measured"] == pytest.approx(1000 * plain, rel=0.01)


def test_a_slower_chip_puts_the_study_off(monkeypatch):
    def slower(config, set=None):
        return tandem.Platform(config, set={**(set or {}), "clock": "9 MHz"})

    monkeypatch.setattr(parallel_ecdsa, "Platform", slower)
    figures = parallel_ecdsa.figures()
    assert not next(each for each in figures if each.figure == "ARM: signature, m1 = 34").ok


def test_equation_3_gives_the_papers_split():
    assert parallel_ecdsa.equation_3(3.1, 324, 11.3, 1.82) == pytest.approx(34.07, abs=0.005)


def test_a_new_file_is_a_study_and_a_figure_that_is_off_fails(cli, toy_study):
    ended = cli("reproduce", "toy-study", "toy-study")
    assert ended.status == 1
    assert "toy-study: [b]slow is off: 2.01 ms against 2" in ended.err
    assert "quick" not in ended.err
    for text in ("toy-study: A source.", "[b]slow", "OFF", "1. Why it differs.", "1 of 2 figures"):
        assert text in ended.out
    as_json = cli("reproduce", "toy-study", "--json", "-")
    assert (as_json.status, [row["ok"] for row in as_json.json["rows"]]) == (1, [True, False])


def test_a_report_sets_backticks_as_code():
    figure = Figure("`m1` = 3", "ms", 2, 1, "firmware", note="See `a<b>` & a lone `.")
    study = mock.Mock(source="On `joye`.", figures=[figure], plots=[])
    study.name = "toy"
    html = study_page([study], "ok")
    assert "On <code>joye</code>." in html
    assert "<td><code>m1</code> = 3</td>" in html
    assert "1. See <code>a&lt;b&gt;</code> &amp; a lone `." in html


@pytest.mark.parametrize(
    ("name", "fix"),
    [("parallel_ecdsa", 'did you mean "parallel-ecdsa"'), ("_page", "choose from"), ("", "choose")],
)
def test_an_unknown_study_is_refused(cli, name, fix):
    cli("reproduce", "parallel-ecdsa", name).assert_refused(f'no study "{name}"', fix)


@given(st.floats(0.01, 1e6), st.floats(0.01, 0.5))
def test_a_tolerance_holds_both_ways_and_firmware_may_be_any_faster(published, tolerance):
    def ok(share, *rule):
        return Figure("", "", published, published * (1 + share * tolerance), *rule).ok

    shares = (-1.01, -0.99, 0, 0.99, 1.01)
    assert [ok(each, "derived", tolerance) for each in shares] == [False, True, True, True, False]
    assert [ok(each, "firmware") for each in shares] == [True, True, True, False, False]


def test_only_firmware_may_go_without_a_tolerance():
    with pytest.raises(ValueError, match="needs a tolerance"):
        Figure("x", "ms", 2, 1, "calibrated")


def test_a_figure_that_nobody_published_needs_a_bound_of_its_own():
    def gain(measured, **bound):
        return Figure("gain", "times", None, measured, "firmware", **bound)

    assert [gain(each, above=1).ok for each in (0.5, 1, 1.5)] == [False, False, True]
    assert _page.complaint(gain(0.5, above=1)) == "gain is off: 0.5 times is not above 1"
    with pytest.raises(ValueError, match="either a published figure or `above`"):
        gain(2)


def test_a_failed_run_is_never_measured():
    with pytest.raises(tandem.Error, match="m1 must be from 0 to 163"):
        run_each(tandem.Platform("parallel-ecdsa"), [{"m1": 164}])
