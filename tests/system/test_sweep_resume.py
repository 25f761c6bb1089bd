"""Sweeps that are stopped, and workers that die."""

import contextlib
import itertools
import json
import os
import signal
from concurrent.futures import Future
from unittest import mock

import pytest

import tandem
from sweep_support import (
    SLOW,
    InThisProcess,
    assert_equal_to_single_runs,
    children,
    journal_lines,
    journals,
    started,
    wait_until,
)
from tandem._sweep.pool import WorkerDied

VARY = {"inputs.code": range(8)}


def results(lines):
    return [json.loads(line.split(b" ", 2)[2]) for line in lines]


def test_a_killed_sweep_resumes(cli, tmp_path):
    with started(*SLOW, "--json", tmp_path / "o.json") as process:
        wait_until(lambda: len(journal_lines()) >= 3)
        process.kill()
        assert process.communicate(timeout=30) == ("", "")  # The workers have closed them too.
    *whole, last = journal_lines()
    assert len(whole) < 79
    journals()[0].write_bytes(b"\n".join([*whole, last[: len(last) // 2]]))

    ended = cli("sweep", *SLOW, "--json", "-")
    assert ended.err == f"tandem: resumed with {len(whole)} of 80 rows finished\n"
    rows = ended.json["rows"]
    # A row that ran again would hardly take the same time.
    kept_times = {result["host"]["seconds"] for result in results(whole)}
    assert kept_times <= {row["result"]["host"]["seconds"] for row in rows}
    assert_equal_to_single_runs(rows[:6] + rows[-2:], "parallel-ecdsa", quantum="4us")
    assert journals() == []


def test_ctrl_c_ends_a_sweep_in_the_middle_of_a_row(build, tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    firmware = build("volatile int spin, n; int main(void) { while (spin) ++n; }")
    options = ["--firmware", firmware, "--set", "limit=86400s", "--vary", "inputs.spin=0,1"]
    with started("arm7tdmi", *options, "--csv", tmp_path / "o.csv") as process:
        wait_until(lambda: journal_lines() and list((tmp_path / "tmp").iterdir()))
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert (process.returncode, out) == (130, "")
    unwritten = f"tandem: not written, and left as before: {tmp_path / 'o.csv'}\n"
    assert err.endswith("tandem: interrupted\n" + unwritten)
    assert "Traceback" not in err
    assert len(journal_lines()) == 1
    assert list(tmp_path.rglob("*")) == [tmp_path / "tmp"]


def test_a_killed_worker_costs_no_row():
    with started(*SLOW, "--jobs", 2, "--json", "-") as process:
        wait_until(lambda: len(journal_lines()) >= 3)
        os.kill(children(process)[0], signal.SIGKILL)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (0, "")
    assert ["result" in row for row in json.loads(out)["rows"]] == [True] * 80


@pytest.fixture
def config(write, echo):
    write("fw.elf", echo.read_bytes())
    write("text.txt", "old")
    write("base.json", {"extends": "arm7tdmi", "components": {"cpu": {"firmware": "fw.elf"}}})
    return write("chip.json", {"extends": "base.json", "inputs": {"text": {"file": "text.txt"}}})


def interrupt(config):
    """Gives the numbers of the rows that were finished."""
    count = itertools.count()

    def around():
        if next(count) == 4:
            raise KeyboardInterrupt
        return contextlib.nullcontext()

    # One row to a batch, however fast the host is.
    one_row = mock.patch("tandem._sweep.batch.LONGEST_SECONDS", 0)
    with one_row, pytest.raises(KeyboardInterrupt):
        tandem.sweep(config, VARY, executor=InThisProcess(around), jobs=1)
    kept = {result["exit_code"] for result in results(journal_lines())}
    assert kept
    return kept


@pytest.mark.parametrize("change", [None, "config", "firmware", "input", "version", "damage"])
def test_only_rows_that_still_hold_are_resumed(config, write, echo, monkeypatch, change):
    kept = interrupt(config)
    if change == "config":
        base = json.loads(config.with_name("base.json").read_text())
        write("base.json", {**base, "clock": "1 MHz"})
    elif change == "firmware":
        write("fw.elf", echo.read_bytes().replace(b"hello", b"jello"))
    elif change == "input":
        write("text.txt", "new")
    elif change == "version":
        monkeypatch.setattr(tandem._core, "version", "99")
    elif change == "damage":
        journals()[0].write_bytes(journals()[0].read_bytes().replace(b'"old', b'"odd'))
    executor = InThisProcess()
    table = tandem.sweep(config, VARY, executor=executor)
    assert set(range(8)) - executor.rows == (set() if change else kept)
    assert list(table["exit_code"]) == list(range(8))


def test_a_config_that_changes_under_a_sweep_stops_it(config, write):
    def around():
        write("chip.json", {"extends": "base.json"})
        return contextlib.nullcontext()

    with pytest.raises(tandem.Error, match=r"chip\.json changed during the sweep"):
        tandem.sweep(config, {"seed": range(4)}, executor=InThisProcess(around))


def test_a_row_that_kills_its_worker_is_the_only_one_lost(config):
    class Fragile(InThisProcess):
        def submit(self, function, batch):
            if all(task.row != 6 for task in batch.tasks):
                return super().submit(function, batch)
            future = Future()
            future.set_exception(WorkerDied("Killed"))
            return future

    table = tandem.sweep(config, {"inputs.code": range(40)}, executor=Fragile(), jobs=1)
    assert list(table.index[table["error"].notna()]) == [6]
    executor = InThisProcess()
    again = tandem.sweep(config, {"inputs.code": range(40)}, executor=executor)
    assert executor.rows == {6}
    assert list(again.index[again["host.seconds"] != table["host.seconds"]]) == [6]


def test_a_cache_that_cannot_be_written_stops_no_sweep(cli, write, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(write("file", "")))
    ended = cli("sweep", "parallel-ecdsa", "--vary", "seed=1")
    assert ended.status == 0
    assert "cannot be resumed" in ended.err
