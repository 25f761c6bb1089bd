"""Sets of traces on disk: storing, resuming, opening and exporting."""

import dataclasses
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tracemalloc
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
import trsfile
import zarr
from hypothesis import given, settings
from hypothesis import strategies as st
from trsfile import Header

import tandem._traces.store
from tandem import Error
from tandem._traces.export import export_traces
from tandem._traces.opening import open_traces
from tandem._traces.store import Store
from tandem._traces.traces import Traces

RECIPE = {"config": {"cpu": {"clock": "10 MHz"}, "regions": ("aes",)}, "seed": 1}
STORED = Path(__file__).parent / "stored"
LENGTHS = [5, 3, 5, 4, 9, 2, 1, 0, 6, 11]
ROWS = 4


def made(lengths, first=0, end=None):
    """Traces `first` to `end` of a set. Stored sets hold these, so they must never change."""
    numbers = np.arange(len(lengths))[first:end]
    sizes = np.array(lengths, np.int32)[first:end]
    columns = np.arange(sizes.max())
    samples = ((numbers[:, None] + 1) * 7919 + columns**2 * 31337).astype(np.int16)
    return Traces(
        traces=np.where(columns < sizes[:, None], samples, np.int16(0)),
        scale_a=1.1e-6,
        sample_rate_hz=1e7,
        signal="chip_a",
        lengths=sizes,
        same_path=sizes == lengths[0],
        inputs={
            "key": (numbers[:, None] * 16 + np.arange(3)).astype(np.uint8),
            "cpu2:text": (-1 - numbers[:, None, None] * [[1, 2], [3, 4]]).astype(np.uint32),
        },
        outputs={"out": numbers / 4},
        fixed=numbers % 3 == 0,
        pc=np.arange(lengths[0], dtype=np.uint32) * 4,
        component=np.arange(lengths[0], dtype=np.uint16) % 2,
        components=("cpu", "ram"),
        first=first,
    )


def capture(path, lengths=LENGTHS, rows=ROWS, recipe=RECIPE, overwrite=False, stop=None):
    """As `tandem capture` does. Gives the traces that were there already."""
    with Store(str(path), recipe, overwrite=overwrite) as store:
        found = store.finished
        if found < len(lengths):
            for first in range(found // rows * rows, stop or len(lengths), rows):
                store.add(made(lengths, first, first + rows), len(lengths))
    return found


def assert_same(found, expected):
    for field in (each for each in dataclasses.fields(Traces) if each.compare):
        ours, theirs = getattr(found, field.name), getattr(expected, field.name)
        if isinstance(theirs, dict):
            assert list(ours) == list(theirs)
            for name in theirs:
                np.testing.assert_array_equal(ours[name], theirs[name], strict=True)
        elif isinstance(theirs, np.ndarray):
            np.testing.assert_array_equal(np.asarray(ours), theirs, strict=True)
        else:
            assert ours == theirs


def files(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def change_attributes(path, **changes):
    zarr.open_group(path).update_attributes(changes)


@contextmanager
def files_of_at_most(size):
    """The kernel then refuses a write as it does on a full disk."""
    old = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, old[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, old)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    path = tmp_path_factory.mktemp("set") / "set.zarr"
    capture(path)
    return path


@pytest.fixture
def stored(undisturbed, tmp_path):
    return Path(shutil.copytree(undisturbed, tmp_path / "set.zarr"))


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr("tandem._traces.zarr_writer._CHUNK_BYTES", 16)
    monkeypatch.setattr("tandem._traces.zarr_writer._LEAST_CHUNK_BYTES", 8)


def test_plain_zarr_reads_a_set(stored):
    group, whole = zarr.open(stored), made(LENGTHS)
    assert group.metadata.zarr_format == 3
    assert np.array_equal(group["traces"], whole.traces)
    assert np.array_equal(group["inputs/cpu2:text"], whole.inputs["cpu2:text"])
    counts = [group.attrs[name] for name in ("format", "finished", "planned", "scale_a")]
    assert counts == [1, 10, 10, 1.1e-6]
    assert group.attrs["recipe"]["config"]["regions"] == ["aes"]


def test_samples_are_indexed_as_an_array_is(stored):
    found, whole = open_traces(stored), made(LENGTHS)
    for index in (3, -1, np.s_[2:7, 3:5], np.s_[::3], np.s_[:, 4], whole.fixed, [8, 1], (9, 10)):
        assert np.array_equal(found.traces[index], whole.traces[index])
    assert np.array_equal(list(found.traces), whole.traces)
    with pytest.raises(IndexError):
        found.traces[10]


@pytest.mark.usefixtures("small_chunks")
def test_a_set_that_grew_is_the_one_made_at_once():
    @settings(max_examples=4)
    @given(st.lists(st.integers(0, 9), min_size=4, max_size=6), st.integers(2, 3), st.data())
    def check(lengths, rows, data):
        count = data.draw(st.integers(1, len(lengths)))
        with TemporaryDirectory() as folder:
            grown, direct = Path(folder, "grown"), Path(folder, "direct")
            capture(grown, lengths[:count], rows)
            assert capture(grown, lengths, rows) == count
            capture(direct, lengths, rows)
            assert files(grown) == files(direct)
            assert_same(open_traces(grown), made(lengths))

    check()


def test_an_unfinished_set_gives_what_it_has(tmp_path):
    capture(tmp_path, stop=4)
    assert zarr.open(tmp_path)["traces"].shape == (4, 5)
    with pytest.warns(UserWarning, match="only 4 of its 10 traces"):
        assert_same(open_traces(tmp_path), made(LENGTHS, 0, 4))


def test_an_interrupted_capture_keeps_every_batch(tmp_path, monkeypatch):
    monkeypatch.setattr("tandem._traces.store.COMMIT_SECONDS", 1e9)
    with suppress(KeyboardInterrupt), Store(str(tmp_path), RECIPE, overwrite=False) as store:
        for first in (0, 3, 6):
            store.add(made(LENGTHS, first, first + 3), 10)
        assert store.finished == 3
        raise KeyboardInterrupt
    with pytest.warns(UserWarning, match="only 9 of"):
        assert_same(open_traces(tmp_path), made(LENGTHS, 0, 9))


@pytest.mark.usefixtures("small_chunks")
def test_only_chunks_beyond_the_ends_of_their_traces_may_be_absent(tmp_path):
    lengths = [4, 4, 4, 4, 1, 3, 1, 1, 9]
    capture(tmp_path, lengths)
    assert sorted(files(tmp_path / "traces/c/1")) == ["0", "1"]
    assert_same(open_traces(tmp_path), made(lengths))
    (tmp_path / "traces/c/1/1").unlink()
    with pytest.raises(Error, match="traces/c/1/1 is missing"):
        open_traces(tmp_path).traces[5]


def test_what_was_never_committed_is_hidden_and_then_dropped(stored):
    change_attributes(stored, finished=4, planned=4, samples=5)
    assert_same(open_traces(stored), made(LENGTHS, 0, 4))
    assert capture(stored, LENGTHS[:4]) == 4
    assert zarr.open(stored)["traces"].shape == (4, 5)


def changes_made(path, allowed=-1):
    """Replaces a set, and is killed in place of any change to a folder beyond those allowed."""
    changes = 0

    def count(event, _):
        nonlocal changes
        if event in ("os.rename", "os.remove", "os.rmdir", "os.link"):
            if changes == allowed:
                os.kill(os.getpid(), signal.SIGKILL)
            changes += 1

    sys.addaudithook(count)
    capture(path, overwrite=True)
    return changes


def kill_captures(old, kills):
    """Leaves copies of `old` beside it, whose captures were killed at evenly spread moments."""
    tandem._traces.store.COMMIT_SECONDS = 0
    changes = changes_made(shutil.copytree(old, f"{old}-whole"))
    for moment in range(changes - 1, -1, -max(1, changes // kills)):
        path = shutil.copytree(old, f"{old}-killed-{moment}")
        if not (child := os.fork()):
            changes_made(path, moment)
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


def test_a_killed_capture_resumes_to_the_same_bytes(tmp_path, undisturbed):
    """TANDEM_KILLS=1000 kills one at every moment."""
    (tmp_path / "empty").mkdir()
    capture(tmp_path / "other", [2, 2], recipe={"seed": 2})
    kills = int(os.environ.get("TANDEM_KILLS", "3"))
    script = f"""import pathlib, test_trace_store as test
for name in ("empty", "other"):
    test.kill_captures(pathlib.Path({str(tmp_path)!r}, name), {kills})"""
    subprocess.run([sys.executable, "-c", script], cwd=STORED.parent, check=True)

    other, found = files(tmp_path / "other"), set()
    for path in tmp_path.glob("*-killed-*"):
        found.add(capture(path, overwrite=other.items() <= files(path).items()))
        assert files(path) == files(undisturbed), path
    assert {0, 8} <= found


def test_a_full_disk_leaves_a_set_that_resumes(tmp_path):
    lengths = [10] * 4 + [40_000] * 4
    capture(tmp_path, lengths, stop=4)
    with files_of_at_most(4000), pytest.raises(Error, match=r"cannot write .*4 traces are kept"):
        capture(tmp_path, lengths)
    assert capture(tmp_path, lengths) == 4
    assert_same(open_traces(tmp_path), made(lengths))


def test_an_old_set_stays_until_the_first_new_batch_is_there(stored, undisturbed):
    with Store(str(stored), {"seed": 2}, overwrite=True) as store:
        assert store.finished == 0
        with files_of_at_most(4000), pytest.raises(Error, match="cannot write"):
            store.add(made([9000] * 2), 2)
        assert files(stored) == files(undisturbed)
        opened = open_traces(stored)
        bare = dataclasses.replace(made([7, 8]), inputs={}, outputs={}, fixed=None)
        store.add(bare, 2)
    assert_same(open_traces(stored), bare)
    assert "inputs" not in zarr.open(stored)
    with pytest.raises(Error, match="has been replaced"):
        opened.traces[0]


@pytest.mark.parametrize(
    ("change", "key"),
    [({"config": {"cpu": {"clock": "5 MHz"}}}, "config.cpu.clock"), ({"from": None}, "from")],
)
def test_another_recipe_is_refused(stored, undisturbed, change, key):
    with pytest.raises(Error, match=rf"set.zarr holds traces that differ in {key};.*--overwrite"):
        capture(stored, recipe=RECIPE | change)
    assert files(stored) == files(undisturbed)


@pytest.mark.parametrize(
    "name", ["mine/notes.txt", "mine/traces/c/0", "set.zarr/notes.txt", "set.zarr/inputs/key/x"]
)
def test_a_strangers_file_is_never_deleted(stored, tmp_path, write, name):
    write(name, "mine")
    before = files(tmp_path)
    with pytest.raises(Error, match="no part of a set of traces"):
        capture(tmp_path / name.partition("/")[0], overwrite=True)
    assert files(tmp_path) == before


def test_a_strangers_zarr_is_neither_replaced_nor_opened(tmp_path):
    zarr.create_group(tmp_path, attributes={"format": 1})["traces"] = np.ones((2, 2))
    with pytest.raises(Error, match="no part of a set of traces"):
        capture(tmp_path, overwrite=True)
    with pytest.raises(Error, match="is no set of traces"):
        open_traces(tmp_path)


@pytest.mark.parametrize("name", ["file", "file/set.zarr", "missing/set.zarr", "x" * 300])
def test_a_path_that_cannot_be_written_is_refused_on_entry(tmp_path, write, name):
    write("file", "mine")
    with pytest.raises(Error, match=name):
        Store(str(tmp_path / name), RECIPE, overwrite=True).__enter__()


def test_one_capture_writes_at_a_time_and_one_without_traces_leaves_nothing(tmp_path):
    path = tmp_path / "set.zarr"
    with Store(str(path), RECIPE, overwrite=False):
        with pytest.raises(Error, match="another capture is writing"):
            capture(path, overwrite=True)
        assert path.is_dir()
    assert not path.exists()


def test_a_newer_format_is_refused(stored):
    change_attributes(stored, format=2)
    for use in (open_traces, lambda path: capture(path, overwrite=True)):
        with pytest.raises(Error, match=r"has format 2.*upgrade"):
            use(stored)


@pytest.mark.parametrize(
    "outputs", [{}, {"out": np.zeros(2, np.uint8)}, {"out": np.zeros((2, 1))}, {"a/b": np.zeros(2)}]
)
def test_a_batch_with_other_variables_is_refused(stored, undisturbed, outputs):
    with Store(str(stored), RECIPE, overwrite=False) as store, pytest.raises(Error):
        store.add(dataclasses.replace(made(LENGTHS, 8), outputs=outputs), 10)
    assert files(stored) == files(undisturbed)


def flip_a_bit(path, place=0):
    content = bytearray(path.read_bytes())
    content[place] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("harm", [Path.unlink, flip_a_bit, lambda path: path.write_bytes(b"")])
@pytest.mark.parametrize("name", ["traces/c/1/0", "inputs/key/c/0/0", "fixed/zarr.json"])
def test_damage_is_an_error(stored, name, harm):
    harm(stored / name)
    with pytest.raises(Error, match=r"set.zarr is damaged"):
        open_traces(stored).traces[:]


@pytest.mark.parametrize("name", ["format-1.npz", "format-1.zarr.zip"])
def test_sets_of_format_1_open_for_ever(tmp_path, name):
    path = STORED / name
    if path.suffix == ".zip":
        shutil.unpack_archive(path, path := tmp_path)
    assert_same(open_traces(path), made(LENGTHS))


def test_numpy_reads_an_export(cli, stored):
    assert cli("export", stored, "-o", "a.npz").out == "a.npz: 10 traces of 11 samples\n"
    whole = made(LENGTHS)
    with np.load("a.npz") as archive:
        arrays = dict(archive)
    assert (arrays["format"], arrays["scale_a"]) == (1, 1.1e-6)
    assert np.array_equal(arrays["traces"], whole.traces)
    assert np.array_equal(arrays["inputs/key"], whole.inputs["key"])
    assert_same(open_traces("a.npz"), whole)
    np.savez_compressed("packed.npz", **arrays)
    assert_same(open_traces("packed.npz"), whole)


def test_a_bad_npz_is_refused(tmp_path):
    path, whole = tmp_path / "a.npz", made([3000, 3000])
    export_traces(whole, path)
    with np.load(path) as archive:
        np.savez(tmp_path / "newer.npz", **{**archive, "format": 2})
    np.savez(tmp_path / "foreign.npz", traces=whole.traces)
    (tmp_path / "cut.npz").write_bytes(path.read_bytes()[:-100])
    flip_a_bit(path, path.read_bytes().index(whole.traces[1].tobytes()))
    reasons = {"a": "damaged", "cut": "damaged", "newer": "format 2", "foreign": "no set"}
    for name, reason in reasons.items():
        with pytest.raises(Error, match=reason):
            open_traces(tmp_path / f"{name}.npz")


def test_trsfile_reads_an_export(cli, stored, monkeypatch):
    monkeypatch.setattr("tandem._traces.export._BLOCK_SAMPLES", 1)
    assert cli("export", stored, "-o", "a.trs", "--json=-").json["traces"] == 10
    whole = made(LENGTHS)
    with trsfile.open("a.trs") as found:
        headers = found.get_headers()
        assert np.array_equal([trace.samples for trace in found], whole.traces)
        last = found[9]
    assert headers[Header.SCALE_Y] == np.float32(1.1e-6)
    assert headers[Header.SCALE_X] == np.float32(1e-7)
    values = {name: parameter.value for name, parameter in last.parameters.items()}
    assert last.get_key() == values["inputs/key"] == [144, 145, 146]
    assert last.get_input() == values["inputs/cpu2:text"]
    assert bytes(last.get_input()[:8]).hex() == "f6ffffffedffffff"
    assert np.frombuffer(bytes(last.get_output()), "<f8") == [2.25]
    assert [values[name] for name in ("lengths", "same_path", "fixed")] == [[11], [False], [True]]
    assert (headers[Header.KEY_OFFSET], headers[Header.KEY_LENGTH]) == (24, 3)


def test_more_data_than_trs_holds_is_refused(tmp_path):
    large = dataclasses.replace(made([3]), inputs={"page": np.zeros((1, 20_000), np.uint8)})
    with pytest.raises(Error, match="TRS holds 32,767"):
        export_traces(large, tmp_path / "a.trs")
    assert files(tmp_path) == {}


@pytest.mark.parametrize("name", ["a.npz", "a.trs"])
def test_an_export_needs_little_memory_and_appears_whole(tmp_path, monkeypatch, name):
    monkeypatch.setattr("tandem._traces.export._BLOCK_SAMPLES", 1 << 15)
    traces, path = made([10_000] * 200), tmp_path / name
    with files_of_at_most(100_000), pytest.raises(Error, match=f"cannot write .*{name}"):
        export_traces(traces, path)
    assert files(tmp_path) == {}
    tracemalloc.start()
    export_traces(traces, path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < path.stat().st_size / 4


def test_the_command_warns_of_an_unfinished_set(cli, tmp_path):
    capture(tmp_path / "set.zarr", stop=4)
    ended = cli("export", "set.zarr", "-o", "a.npz")
    assert (ended.status, len(open_traces("a.npz"))) == (0, 4)
    assert "only 4 of its 10 traces" in ended.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.zarr -o a.csv", ".npz or .trs"),
        ("missing.zarr -o a.npz", "cannot read missing.zarr"),
        ("text.npz -o a.trs", "text.npz is no set of traces"),
        ("text.npz -o text.npz", "one of the files to read"),
        ("set.zarr -o set.zarr/a.npz", "lies within the set"),
        ("set.zarr -o a.npz --json set.zarr/zarr.json", "lies within the set"),
        ("set.zarr -o a.npz --json a.npz", "both name a.npz"),
        ("set.zarr -o missing/a.npz", "cannot write missing/a.npz"),
    ],
)
def test_the_command_refuses(cli, stored, tmp_path, write, arguments, message):
    write("text.npz", json.dumps(RECIPE))
    before = files(tmp_path)
    cli("export", *arguments.split()).assert_refused(message)
    assert files(tmp_path) == before


def test_nothing_heavy_is_imported_until_it_is_needed():
    script = "import sys, tandem._cli; print({'numpy', 'zarr', 'trsfile'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
