"""tandem sweep and tandem.sweep: rows, outputs and refusals."""

import contextlib
import csv
import json
import os
import pty
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import tandem
from mcs51_support import compile_c
from support import COMMAND
from sweep_support import InThisProcess, assert_equal_to_single_runs, journals


def sweep(cli, options, *more, config="parallel-ecdsa"):
    return cli("sweep", config, *options.split(), *more)


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("config", ["", "-dual", "-rv32", "-8051"])
def test_rows_equal_single_runs(cli, config):
    config = f"parallel-ecdsa{config}"
    ended = sweep(cli, "--vary inputs.m1=0:4:2 --vary clock=8MHz,9MHz --json -", config=config)
    assert (ended.status, ended.err) == (0, "")
    assert [row["set"] for row in ended.json["rows"]] == [
        {"inputs.m1": m1, "clock": clock} for m1 in (0, 2, 4) for clock in ("8MHz", "9MHz")
    ]
    assert_equal_to_single_runs(ended.json["rows"], config)
    assert journals() == []


def test_values_of_every_form_equal_single_runs(cli, write, echo):
    write("a.txt", "from a")
    values = 'plain,"a,b",{"hex": "41"},[66, 67],null,{"file": "a.txt"}'
    for texts, count in ((values, 6), (values.partition(",null")[0], 4)):
        options = ["--firmware", echo, "--vary", f"inputs.text={texts}", "--json", "-"]
        rows = cli("sweep", "arm7tdmi", *options).json["rows"]
        consoles = ["plain\n", "a,b\n", "A\n", "BC\n", "hello\n", "from a\n"]
        assert [row["result"]["console"] for row in rows] == consoles[:count]
        assert_equal_to_single_runs(rows, "arm7tdmi", **{"cpu.firmware": echo})


def test_a_failed_rows_note_carries_its_warnings(cli, tmp_path):
    options = "--vary inputs.curve=binary167,B-163 --report o.html"
    ended = sweep(cli, options, config="orlando-paar")
    good, failed = ended.out.splitlines()[-2:]
    assert (ended.status, "warning" in good) == (1, False)
    assert 'its warning says why; warning: "ecc" refused a field' in failed
    assert failed.endswith('`polynomial` to "x^163 + x^7 + x^6 + x^3 + 1"')
    assert "its warning says why; warning: " in (tmp_path / "o.html").read_text("utf-8")


def test_refused_and_failed_rows_stop_no_others(cli, tmp_path):
    ended = sweep(cli, "--vary ecc.w1=0,55 --vary inputs.m1=-1,5,500 --json o.json --csv o.csv")
    assert ended.status == 1
    assert "rows without a result: 4 of 6" in ended.err
    assert "rows whose firmware failed: 1 of 6" in ended.err
    rows = json.loads((tmp_path / "o.json").read_text())["rows"]
    for row, record in zip(rows, read_csv(tmp_path / "o.csv"), strict=True):
        settings = [f"--set={path}={value}" for path, value in row["set"].items()]
        single = cli("run", "parallel-ecdsa", *settings)
        message = single.err.removeprefix("tandem: ").strip().replace("--set", "--vary")
        assert ("error" in row, "result" in row) == (single.status == 2, single.status != 2)
        assert row.get("error") == (message if single.status == 2 else None)
        assert record["failure"] == (message if single.status == 1 else "")
    assert_equal_to_single_runs(rows[4:], "parallel-ecdsa")


def test_csv_json_and_data_frame_agree(cli, tmp_path):
    options = "--vary inputs.m1=3,9 --set ecc.w1=82 --region main --csv o.csv --json -"
    rows = sweep(cli, options).json["rows"]
    records = read_csv(tmp_path / "o.csv")
    vary = {"inputs.m1": np.array([3, 9])}
    table = tandem.sweep("parallel-ecdsa", vary, set={"ecc.w1": 82}, regions="main")
    assert list(table.columns) == list(records[0])
    assert table.columns[0] == "inputs.m1"
    times = [row["result"]["regions"]["main"]["time_s"] for row in rows]
    assert times[0] != times[1]
    assert list(table["regions.main.time_s"]) == times
    assert [float(record["regions.main.time_s"]) for record in records] == times
    assert table["components.cpu.cycles"].dtype == np.int64


def test_large_integers_stay_exact_beside_gaps():
    table = tandem.sweep("parallel-ecdsa", {"seed": [2**60 + 1, None]}, executor=InThisProcess())
    assert list(table["seed"]) == [2**60 + 1, None]


def test_a_formula_stays_text(cli, tmp_path, echo):
    values = "inputs.text==1+1,@SUM(A1),-x,+x,[b]x"
    options = ["--firmware", echo, "--vary", values, "--csv", "o.csv"]
    ended = cli("sweep", "arm7tdmi", *options, "--vary", "inputs.code=-1")
    records = read_csv(tmp_path / "o.csv")
    expected = ["'=1+1", "'@SUM(A1)", "'-x", "'+x", "[b]x"]
    assert [record["inputs.text"] for record in records] == expected
    assert [record["console"].strip() for record in records] == expected
    assert records[0]["inputs.code"] == "-1"
    assert "[b]x" in ended.out


@pytest.mark.parametrize(
    ("options", "part"),
    [
        ("--vary ecc.ww=1:9000", 'did you mean "w1"'),
        ("--vary inputs.mm=1:9000", 'did you mean "m1"'),
        ("--vary seed=1:9000 --set ecc.w1=0", "--set ecc.w1"),
        ("--vary seed=1:9000 --region sgin", 'did you mean "sign"'),
        ("--vary seed=1:9000 --minimize regions.sing.time_s", '"regions.sign.time_s"'),
        ("--vary seed=1:9000 --where cpu.cycles<5", '"components.cpu.cycles"'),
        ("--vary seed=1:9000 --minimize regions.sign", "group of fields"),
        ("--vary seed=1:9000 --minimize stop", "no number"),
        ("--vary seed=1:9000 --where regions.sign.cycles<5ms", "without a unit"),
        ("--vary seed=1:9000 --where time_s<5MHz", "with s, ps"),
        ("--vary seed=1:9000 --where time_s<5min", "with s, ps"),
        ("--vary seed=1:9000 --where time_s", "no condition"),
        ("--vary seed=1:9000 --csv nowhere/o.csv", "cannot write"),
        ("--vary seed=1:9000 --csv o --json o", "its own file"),
        ("--vary seed=1:9000 --jobs 0", "from 1 to"),
        ("--vary seed=1:9000 --vary ecc.w1=1:100", "at most 200,000"),
        ("--vary seed=0:1e30", "at most 200,000"),
        ("--vary seed=1:5:0", "change the step"),
        ("--vary seed=5:1", "change the step"),
        ("--vary seed=1:x", "no range"),
        ("--vary clock=1MHz:5MHz:1", "like units"),
        ("--vary seed", "a value is missing"),
        ("--vary seed=1,,2", "a value is missing"),
        ("--vary ecc.w1=1 --vary components.ecc.w1=2", "varied twice"),
        ("--vary cpu.firmware=a,b --firmware c", "--firmware would replace it"),
        ("--vary ecc.w1=0,9999", "out of range"),
    ],
)
def test_mistakes_are_refused_before_any_row(cli, options, part):
    sweep(cli, options).assert_refused(part)
    assert journals() == []


@pytest.mark.parametrize(
    ("vary", "options"),
    [
        ({}, {}),
        ({"seed": 5}, {}),
        ({"clock": "10 MHz"}, {}),
        ({"seed": []}, {}),
        ({"seed": range(10**30)}, {}),
        ({"seed": [object()]}, {}),
        (["seed"], {}),
        ({"seed": [1]}, {"executor": 2}),
        ({"seed": [1]}, {"where": [1]}),
    ],
)
def test_python_refuses_with_tandem_errors(vary, options):
    with pytest.raises(tandem.Error):
        tandem.sweep("parallel-ecdsa", vary, **options)


def test_an_output_does_not_replace_a_rows_firmware(cli, write, echo):
    images = [write(name, echo.read_bytes()) for name in ("a.elf", "b.elf")]
    for image in images:
        ended = sweep(cli, "--vary cpu.firmware=a.elf,b.elf --csv", image, config="arm7tdmi")
        ended.assert_refused("one of the files to read")
        assert image.read_bytes() == echo.read_bytes()


def test_a_field_that_only_some_rows_have():
    vary = {"regions": [[], ["main"]]}
    best = tandem.sweep("parallel-ecdsa", vary, minimize="regions.main.cycles")
    assert list(best.index) == [1]


def test_a_field_of_the_profile(cli):
    options = "--set profile=true --vary inputs.m1=2,60 --json - --minimize"
    assert len(sweep(cli, options, "profile.sign.total_cycles").json["rows"]) == 1
    sweep(cli, options, "profile.sgn.total_cycles").assert_refused("profile.sign.")


@pytest.mark.parametrize(
    "make", [ThreadPoolExecutor, lambda: ProcessPoolExecutor(2, get_context("spawn"))]
)
def test_standard_executors(make):
    vary = {"ecc.w1": [28, 55], "inputs.m1": range(6)}
    with make() as executor:
        table = tandem.sweep("parallel-ecdsa", vary, executor=executor)
        assert executor.submit(abs, -1).result() == 1
    own = tandem.sweep("parallel-ecdsa", vary)
    assert table.drop(columns="host.seconds").equals(own.drop(columns="host.seconds"))


def test_an_executor_that_is_shut_down():
    executor = ThreadPoolExecutor()
    executor.shutdown()
    with pytest.raises(tandem.Error, match="the workers failed"):
        tandem.sweep("parallel-ecdsa", {"seed": [1]}, executor=executor)


@pytest.mark.parametrize("flags", [[], ["--debug"]], ids=["listings", "cdb"])
def test_workers_need_none_of_the_files(tmp_path, write, flags):
    folder = tmp_path / "projekt-é"
    (folder / "build").mkdir(parents=True)
    source = """volatile unsigned char key[2], n, sum;
        void main(void) { sum = key[0] + key[1] + n; for (;;); }"""
    (folder / "link.ihx").symlink_to(compile_c(folder / "build", source, *flags))
    write(folder / "key.bin", b"\x01\x02")
    write(folder / "sum.bin", b"\x04")
    write(folder / "base.json", {"extends": "mcs51", "inputs": {"key": {"file": "key.bin"}}})
    own = {
        "components": {"cpu": {"firmware": "../link.ihx"}},
        "expect": {"sum": {"file": "../sum.bin"}},
    }
    config = write(folder / "sub/chip.json", {"extends": str(folder / "base.json"), **own})

    @contextlib.contextmanager
    def elsewhere():
        shutil.move(folder, tmp_path / "hidden")
        yield
        shutil.move(tmp_path / "hidden", folder)

    table = tandem.sweep(config, {"inputs.n": [1, 2]}, executor=InThisProcess(elsewhere))
    assert list(table["outputs.sum"]) == ["0x04", "0x05"]
    assert list(table["failure"].isna()) == [True, False]


def test_a_script_needs_no_main_guard(write):
    sweep = 'tandem.sweep("parallel-ecdsa", {"inputs.m1": range(20)}, jobs=2)'
    script = write("script.py", f'import tandem\nprint("once")\nprint(*{sweep}.columns)')
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout.count("once"), done.stderr) == (1, "")
    assert "regions.sign.time_s" in done.stdout


def test_importing_tandem_does_not_load_what_sweeps_need():
    code = "import sys, tandem._cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"pandas", "distributed", "tandem._sweep.engine"}.isdisjoint(loaded)


def test_a_terminal_shows_progress():
    ours, theirs = pty.openpty()
    command = [*COMMAND, "sweep", "parallel-ecdsa", "--vary", "inputs.m1=1:7", "--json", "-"]
    out = subprocess.check_output(command, stderr=theirs, env={**os.environ, "TERM": "xterm"})
    assert b"7/7" in os.read(ours, 1 << 16)
    assert len(json.loads(out)["rows"]) == 7
    os.close(ours)
    os.close(theirs)
