"""What format 1 stored opens whole. The files in stored/ are never changed or made again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import tandem
from support import without
from tandem._sweep.journal import Journal

STORED = Path(__file__).parent / "stored/format-1"
MADE_IN = "/home/user/chip"
# The power model's estimates, a message, and what tells one run or release from another.
MAY_DIFFER = ("_j", "_v", "_f", "max_t", "traces_needed", ".t", ".seconds", ".version", ".error")


@pytest.fixture(autouse=True)
def _moved_here(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for name in ("result.json", "sweep.json", "leak.json"):
        Path(name).write_text(
            Path(name).read_text("utf-8").replace(MADE_IN, str(tmp_path)), "utf-8"
        )


def stored(name):
    return json.loads(Path(name).read_bytes())


def assert_has_all(new, old, path=""):
    """It may have further fields."""
    if isinstance(old, dict):
        for key in old:
            assert key in new, f"{path}.{key} is gone"
            assert_has_all(new[key], old[key], f"{path}.{key}")
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_has_all(*pair, path)
    elif path.endswith(MAY_DIFFER):
        assert type(new) is type(old), path
    else:
        assert new == old, path


def test_the_config_gives_its_result(cli):
    ended = cli("run", "chip.json", "--json", "-")
    assert (ended.status, ended.err) == (0, "")
    assert_has_all(ended.json, stored("result.json"))
    assert_has_all(tandem.Platform("chip.json").run().to_dict(), stored("result.json"))


def test_the_firmwares_source_builds(cli):
    assert cli("build", "chip.json", "firmware.c", "-o", "new.elf", "--", "-Werror").status == 0
    result = tandem.Platform("chip.json", firmware="new.elf").run()
    assert result.outputs == stored("result.json")["outputs"]


def test_the_result_is_a_baseline(cli):
    assert cli("run", "chip.json", "--baseline", "result.json").status == 0
    slower = cli("run", "chip.json", "--baseline", "result.json", "--set", "rom.wait_states=2")
    old = stored("result.json")
    assert slower.status == 1
    for part in (old["components"]["cpu"], *old["regions"].values()):
        assert f"against {part['cycles']:,} in result.json" in slower.err


def test_the_result_runs_again(cli):
    ended = cli("run", "result.json", "--json", "-")
    assert (ended.status, ended.err) == (0, "")
    assert_has_all(ended.json, stored("result.json"))
    assert_has_all(tandem.Platform("result.json").run().to_dict(), stored("result.json"))


def test_each_results_config_runs_again(cli, write):
    rows = stored("sweep.json")["rows"]
    for result in (stored("result.json"), rows[0]["result"], rows[1]["result"]):
        assert_has_all(
            cli("run", write("again.json", result["config"]), "--json", "-").json, result
        )


def test_a_sweep_gives_its_rows_whatever_an_earlier_release_has_left(cli, monkeypatch):
    def sweep():
        return cli("sweep", "chip.json", "--vary=ecc.w2=1,2,100", "--jobs=1", "--json=-").json

    monkeypatch.setenv("XDG_CACHE_HOME", "cache")
    monkeypatch.setattr(Journal, "discard", Journal.close)
    assert_has_all(sweep(), stored("sweep.json"))
    (journal,) = Path("cache").rglob("*.rows")
    shutil.copy("sweep.rows", journal)
    assert_has_all(sweep(), stored("sweep.json"))


def test_an_assessments_config_gives_its_verdict(write):
    old = stored("leak.json")
    again = write("again.json", old["config"])
    found = tandem.leak(again, secret=old["secret"], traces=old["traces"], calls=1, jobs=1)
    assert_has_all(found.to_dict(), old)


def test_a_power_archive_has_the_same_arrays(cli):
    assert cli("run", "chip.json", "--region", "rooting", "--power", "new.npz").status == 0
    with np.load("power.npz") as old, np.load("new.npz") as new:
        for name in old:
            assert (new[name].dtype, new[name].shape) == (old[name].dtype, old[name].shape)
        assert np.array_equal(new["time_s"], old["time_s"])


@pytest.mark.parametrize("name", ["capture.zarr", "capture.npz"])
def test_a_capture_opens_whole(cli, name):
    shutil.unpack_archive("capture.zarr.zip", "capture.zarr")
    found = tandem.open_traces(name)
    keys = found.inputs["key"]
    assert np.array_equal(found.outputs["mixed"], keys[:, 0] ^ keys[:, 1])
    assert cli("export", name, "-o", "new.npz").status == 0
    with np.load("capture.npz") as old, np.load("new.npz") as new:
        assert np.array_equal(found.traces, old["traces"])
        for array in without(old, "format"):
            assert np.array_equal(new[array], old[array]), array


def test_a_newer_result_is_refused(cli, write):
    newer = write("newer.json", stored("result.json") | {"format": 1000})
    cli("run", "chip.json", "--baseline", newer).assert_refused("format 1000", "newer Tandem")
