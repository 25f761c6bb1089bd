"""Ranges, --where and --minimize."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tandem
from sweep_support import InThisProcess
from tandem._sweep.axes import read_axes
from tandem._sweep.selection import Selection

GRID = {"ecc.w1": [28, 82, 163], "ecc.w2": [1, 4], "inputs.m1": [0, 20, 60, 500]}
TIME = "regions.sign.time_s"


def values(text):
    return [value.data for value in read_axes([f"x={text}"])[0].values]


def row(**fields):
    return {"set": {}, "result": {"stop": "exit", "exit_code": 0, "regions": {}, **fields}}


@given(st.integers(-50, 50), st.integers(0, 50), st.integers(-9, 9).filter(bool))
def test_a_range_is_pythons_with_its_end(first, length, step):
    sign = 1 if step > 0 else -1
    last = first + sign * length
    assert values(f"{first}:{last}:{step}") == list(range(first, last + sign, step))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1:0.3:0.1", [0.1, 0.2, 0.3]),
        ("1, 5:7", [1, 5, 6, 7]),
        ("0x00fe:0x100", ["0x00fe", "0x00ff", "0x0100"]),
        ("1MHz:2MHz:500kHz", ["1000 kHz", "1500 kHz", "2000 kHz"]),
        (r'"1:2","a\",b",a:b,NaN', ["1:2", 'a",b', "a:b", "NaN"]),
        ('{"a": [1, 2], "b": 3},true', [{"a": [1, 2], "b": 3}, True]),
    ],
)
def test_values(text, expected):
    assert values(text) == expected


@given(st.lists(st.tuples(*[st.integers(0, 5)] * 3), max_size=40), st.sampled_from([2, 3]))
def test_the_front_is_what_nothing_beats(triples, count):
    points = [triple[:count] for triple in triples]

    def is_beaten(point):
        return any(p != point and all(map(int.__le__, p, point)) for p in points)

    rows = [row(a=a, b=b, c=c) for a, b, c in triples]
    unbeaten = [index for index, point in enumerate(points) if not is_beaten(point)]
    assert Selection([], list("abc"[:count])).choose(rows) == sorted(
        unbeaten, key=points.__getitem__
    )


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("time_s<=76.8734ms", True),
        ("time_s<76.8734ms", False),
        ("time_s >= 76873.4 us", True),
        ("time_s>0.08", False),
        ("clock==0.01GHz", True),
        ("area_ge<6.2kGE", False),
        ("area_ge!=6201", True),
        ("outputs.r=255", True),
        ("stop==exit", True),
        ('stop!="exit"', False),
        ("names.<b>.cycles<2", True),
        ("names.f.part.0.cycles>1", True),
        ("absent!=1", False),
    ],
)
def test_conditions(condition, holds):
    names = {"<b>": {"cycles": 1}, "f": {}, "f.part.0": {"cycles": 2}}
    only = row(time_s=0.0768734, clock="10 MHz", area_ge=6200, outputs={"r": "0xff"}, names=names)
    assert Selection([condition], []).choose([only]) == ([0] if holds else [])


def test_the_best_row_is_the_one_pandas_finds(cli):
    table = tandem.sweep("parallel-ecdsa", GRID)
    fast = table[(table.exit_code == 0) & (table[TIME] < 0.05)]
    assert 1 < len(fast) < (table.exit_code == 0).sum() < len(table)
    best = fast.sort_values(["area_ge", TIME]).iloc[0]
    vary = [f"--vary={path}={','.join(map(str, each))}" for path, each in GRID.items()]
    options = ["--where", f"{TIME}<50ms", "--minimize", "area_ge", "--json", "-"]
    [chosen] = cli("sweep", "parallel-ecdsa", *vary, *options).json["rows"]
    assert chosen["set"] == dict(best[list(GRID)])
    kept = tandem.sweep("parallel-ecdsa", GRID, where=f"{TIME}<50ms")
    assert list(kept.index) == list(fast.sort_values(TIME, kind="stable").index)


def test_no_row_qualifies(cli, tmp_path):
    options = ["--vary", "inputs.m1=0,64", "--where", f"{TIME}<1ms", "--csv", "o.csv"]
    ended = cli("sweep", "parallel-ecdsa", *options, "--report", "o.html")
    assert (ended.status, ended.out) == (1, "none of 2 rows qualifies\n")
    assert f"none has {TIME}<1ms, and the nearest is 0.07" in ended.err
    [header] = (tmp_path / "o.csv").read_text().splitlines()
    assert header.startswith("inputs.m1,")


def test_a_row_that_stops_early_is_not_the_fastest(build):
    firmware = build("""volatile int mode, done;
        __attribute__((noipa)) void work(void) {
          if (mode == 1) for (;;);
          if (mode == 2) *(volatile int*)0xe0000000 = 0;
          for (int i = 0; i < (mode ? 1 : 500); ++i) done = mode != 3;
        }
        int main(void) { if (mode != 4) work(); else done = 1; return mode == 5; }""")
    options = {"firmware": firmware, "regions": "work", "executor": InThisProcess()}
    vary = {"inputs.mode": [1, 2, 3, 4, 5, 0]}
    table = tandem.sweep("arm7tdmi", vary, set={"expect.done": 1}, **options)
    assert table["regions.work.cycles"].idxmax() == 5
    assert list(table["failure"].isna()) == [False] * 5 + [True]
    best = tandem.sweep("arm7tdmi", {"inputs.mode": [1, 2, 4, 5, 0]}, minimize="time_s", **options)
    assert list(best["inputs.mode"]) == [0]
