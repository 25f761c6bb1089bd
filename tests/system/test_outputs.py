"""Nothing lost: every output appears whole or not at all, whatever ends its command."""

import contextlib
import json
import os
import resource
import shlex
import signal
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

import tandem
from support import BUNDLED, COMMAND
from tandem._capture.batches import Batches
from tandem._cli import main

EARLIER = b"an earlier result"
MAIN = "int main(void) { return 0; }\n"


class Way(NamedTuple):
    """To make a file: a command with {} for its name, or a function of that."""

    name: str
    how: object
    made_from: str = "chip.json"
    beside: tuple = ()


RUN = "run chip.json "
OF_A_RUN = ["json", "callgrind", "power", "timeline", "trace", "bus-log", "vcd", "report"]
SWEEP = "sweep chip.json --vary seed=1:20 --jobs 1 "
TRACES = "chip.json --calls 1 --jobs 1 --traces 40 "
WAYS = {
    **{f"run --{option}": Way("out", RUN + f"--{option} {{}}") for option in OF_A_RUN},
    **{f"sweep --{each}": Way("out", SWEEP + f"--{each} {{}}") for each in ("csv", "report")},
    "leak --report": Way("out", f"leak {TRACES} --secret key --report {{}}"),
    "capture": Way("out.npz", f"capture {TRACES} --random plaintext -o {{}}", "aes.elf"),
    "export npz": Way("out.npz", "export set.npz -o {}", "set.npz"),
    "export trs": Way("out.trs", "export set.npz -o {}", "set.npz"),
    "build": Way("out.elf", "build arm7tdmi main.c -o {}", "main.c"),
    "build 8051": Way("out.hex", "build mcs51 main.c -o {}", "main.c", ("out.map", "out.cdb")),
    "Platform.power": Way("out", lambda path: tandem.Platform("chip.json").power(file=path)),
    "Capture.save": Way("out.trs", lambda path: captured().save(path), "aes.elf"),
    "export_traces": Way("out.npz", lambda path: tandem.export_traces(stored(), path), "set.npz"),
}


def captured():
    return tandem.Platform("chip.json").capture(8, random="plaintext", calls=1, jobs=1)


def stored():
    return tandem.open_traces("set.npz")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    config = {"extends": "aes", "components": {"cpu": {"firmware": "aes.elf"}}}
    (folder / "chip.json").write_text(json.dumps(config))
    (folder / "aes.elf").write_bytes((BUNDLED / "aes.elf").read_bytes())
    (folder / "main.c").write_text(MAIN)
    with contextlib.chdir(folder):
        tandem.export_traces(next(iter(captured())), "set.npz")
    return contents(folder)


@pytest.fixture
def make(cli, inputs, write):
    """Gives the exit status and the messages, also of a function."""
    for name, content in inputs.items():
        write(name, content)

    def make_file(way, path):
        if isinstance(way.how, str):
            ended = cli(*shlex.split(way.how.format(shlex.quote(path))))
            # A leak is a finding, and its report is written.
            return 0 if "leaks, worst" in ended.err else ended.status, ended.err
        try:
            way.how(path)
        except (tandem.Error, KeyboardInterrupt) as error:
            status = 2 if isinstance(error, tandem.Error) else 130
            return status, "\n".join([str(error), *getattr(error, "__notes__", ())])
        return 0, ""

    return make_file


def contents(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@contextlib.contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def at_the_last_moment(number):
    """Sends a signal when a draft is complete."""
    return mock.patch("os.fsync", side_effect=lambda _: signal.raise_signal(number))


@pytest.fixture(autouse=True)
def _ctrl_c_works():
    """A shell starts its background jobs with the signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def _plain_pages(monkeypatch):
    """Drawing takes seconds, and has its own tests."""
    for page in ("run_page", "sweep_page", "leak_page"):
        monkeypatch.setattr(f"tandem._report.{page}", lambda *_: "<p>a page</p>" * 100_000)


@pytest.mark.usefixtures("_plain_pages")
@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_an_output_is_whole_or_absent(make, write, way):
    kept = write("elsewhere/kept", EARLIER)
    kept.chmod(0o640)
    Path(way.name).symlink_to(kept)
    assert make(way, way.name)[0] == 0
    assert Path(way.name).is_symlink()
    assert stat.S_IMODE(kept.stat().st_mode) == 0o640
    size = max(Path(name).stat().st_size for name in (way.name, *way.beside))
    assert size > 100

    for name in (way.name, *way.beside):
        write(name, EARLIER)
    before = contents(), contents("elsewhere")

    with room_for(size * 9 // 10):
        status, said = make(way, way.name)
    assert (status, contents(), contents("elsewhere")) == (2, *before), said
    assert "File too large" in said or "was not built" in said

    with at_the_last_moment(signal.SIGINT):
        status, said = make(way, way.name)
    assert (status, contents(), contents("elsewhere")) == (130, *before), said
    assert f"not written, and left as before: {way.name}" in said

    if (child := os.fork()) == 0:
        try:
            with at_the_last_moment(signal.SIGKILL):
                make(way, way.name)
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    assert contents() == before[0]


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_a_path_that_cannot_be_written_is_refused_before_the_work(make, write, monkeypatch, way):
    for work in (
        "tandem._simulation.Simulation.run",
        "tandem._capture.batches.Batches.make",
        "tandem._leak.assessment.assess",
        "tandem._files.Output.writing",
        "tandem._compiler.write_headers",
    ):
        monkeypatch.setattr(work, lambda *_, work=work, **__: pytest.fail(f"{work} has begun"))
    name = way.name
    Path(f"folder-{name}").mkdir()
    write(f"locked-{name}", EARLIER).chmod(0o444)
    Path(f"loop-{name}").symlink_to(f"loop-{name}")
    refusals = {
        f"absent/{name}": "No such file or directory",
        f"main.c/{name}": "Not a directory",
        f"folder-{name}": "it is a folder",
        f"locked-{name}": "it is read-only",
        f"loop-{name}": "symbolic links",
        "long" * 70 + name: "too long",
    }
    if way.made_from:
        os.link(way.made_from, f"input-{name}")
        refusals[f"input-{name}"] = "one of the files to read"
    before = contents(), sorted(Path().iterdir())
    for path, reason in refusals.items():
        status, said = make(way, path)
        assert (status, path in said, reason in said) == (2, True, True), said
    if isinstance(way.how, str):
        for taken in (name, *way.beside) if "--json" not in way.how else ():
            status, said = make(way._replace(how=f"{way.how} --json ./{taken}"), name)
            assert (status, "--json" in said) == (2, True), said
    assert (contents(), sorted(Path().iterdir())) == before


READ_BY_A_BUILD = {
    "a header": ("arm7tdmi m.c", "it's $a #1.h"),
    "a header, with LTO": ("rv32 m.c -- -flto", "it's $a #1.h"),
    "a forced header": ("arm7tdmi main.c -- -includeb.h", "b.h"),
    "embedded bytes": ("arm7tdmi main.c data.S", "a key"),
    "an object": ("arm7tdmi main.c -- lib.o", "lib.o"),
    "a library": ("arm7tdmi main.c -- -L 'my libs' -lmine", "my libs/libmine.a"),
    "more flags": ("arm7tdmi main.c -- @flags", "flags"),
    "SDCC's header": ("mcs51 m.c", "it's $a #1.h"),
    "SDCC's header, as the map": ("mcs51 main.c table.c", "t.hex"),
    "SDCC's assembler": ("mcs51 main.c outer.s", "inner.inc"),
    "SDCC's library": ("mcs51 main.c -- -L. -lmine", "mine.lib"),
}


@pytest.mark.parametrize(("arguments", "name"), READ_BY_A_BUILD.values(), ids=READ_BY_A_BUILD)
def test_a_build_spares_all_that_it_reads(cli, write, arguments, name):
    for empty in ("it's $a #1.h", "b.h", "a key", "inner.inc", "t.map", "lib.o", "mine.lib"):
        write(empty, "\n")
    write("main.c", MAIN)
    write("m.c", f'#include "it\'s $a #1.h"\n{MAIN}')
    write("table.c", '#include "t.map"\nint table;\n')
    write("data.S", '.data\n.incbin "a key"\n')
    write("outer.s", '.include "middle.inc"\n')
    write("middle.inc", '.include "inner.inc"\n')
    write("flags", "-Os")
    library = write("my libs/libmine.a", "!<arch>\n")
    subprocess.run(["arm-none-eabi-as", "b.h", "-o", "lib.o"], check=True)
    before = contents(), contents(library.parent)
    ended = cli("build", "-o", name, *shlex.split(arguments))
    ended.assert_refused("one of the files to read")
    assert (contents(), contents(library.parent)) == before


@pytest.mark.parametrize("content", [(BUNDLED / "aes.elf").read_bytes(), b""], ids=["good", "bad"])
def test_a_sweep_spares_the_files_of_later_rows_before_any_runs(cli, write, monkeypatch, content):
    names = [f"f{n}.elf" for n in range(1, 10)]
    for name in names:
        write(name, content if name == "f6.elf" else (BUNDLED / "aes.elf").read_bytes())
    monkeypatch.setattr("tandem._sweep.engine.Sweep.run", lambda *_: pytest.fail("it has begun"))
    ended = cli("sweep", "aes", f"--vary=cpu.firmware={','.join(names)}", "--csv=f6.elf")
    ended.assert_refused("f6.elf is one of the files to read")


def test_a_capture_appears_together_with_its_json(make, cli, write):
    old = write("out.npz", EARLIER)
    command = ["capture", *TRACES.split(), "--random=plaintext", "-o", "out.npz"]
    cli(*command, "--json=/dev/full").assert_refused("left as before: out.npz")
    assert old.read_bytes() == EARLIER
    assert "40 of which were there already" in cli(*command).out
    assert (len(tandem.open_traces(old)), Path("out.npz.unfinished").exists()) == (40, False)


def test_python_exports_nothing_into_the_set(make, monkeypatch):
    captured().save("set.zarr")
    traces = tandem.open_traces("set.zarr")
    monkeypatch.chdir("set.zarr")
    with pytest.raises(tandem.Error, match=r"a\.npz lies within the set"):
        tandem.export_traces(traces, "a.npz")


def run_with(path_for):
    """The report is left out for its time, and JSON since it has the host's."""
    return [*RUN.split(), *(f"--{option}={path_for(option)}" for option in OF_A_RUN[1:-1])]


def test_a_pipe_gets_what_a_file_does(make, cli, tmp_path):
    assert cli(*run_with(str)).status == 0
    pipes = {option: tmp_path / "pipes" / option for option in OF_A_RUN[1:-1]}
    (tmp_path / "pipes").mkdir()
    with ThreadPoolExecutor(len(pipes)) as readers:
        for pipe in pipes.values():
            os.mkfifo(pipe)
        read = readers.map(Path.read_bytes, pipes.values())
        status = cli(*run_with(pipes.get)).status
        for pipe in pipes.values():  # Frees any reader that got nothing.
            os.close(os.open(pipe, os.O_RDWR))
    assert (status, list(read)) == (0, [Path(option).read_bytes() for option in pipes])
    assert all(pipe.is_fifo() for pipe in pipes.values())


def test_any_number_of_outputs_may_go_nowhere(make, cli):
    assert cli(*run_with(lambda _: os.devnull), "--json", os.devnull).status == 0
    assert Path(os.devnull).is_char_device()


def test_outputs_appear_together(make, cli, write):
    """The JSON is the last to be written, and the largest."""
    write("a", EARLIER)
    before = contents()
    with room_for(4000):
        ended = cli(*RUN.split(), "--timeline=a", "--json=b", "--profile")
    ended.assert_refused("cannot write b", "not written, and left as before: b, a")
    assert contents() == before


def test_a_new_file_follows_the_umask(make, cli):
    before = os.umask(0o027)
    try:
        assert cli("build", "arm7tdmi", "main.c", "-o", "a.elf", "--json", "a.json").status == 0
    finally:
        os.umask(before)
    modes = [stat.S_IMODE(Path(name).stat().st_mode) for name in ("a.elf", "a.json")]
    assert modes == [0o750, 0o640]


@pytest.mark.parametrize(
    ("number", "status", "said"),
    [
        (signal.SIGINT, 130, "tandem: interrupted\n"),
        (signal.SIGTERM, 143, "tandem: stopped by SIGTERM\n"),
        (signal.SIGHUP, 129, "tandem: stopped by SIGHUP\n"),
        (signal.SIGKILL, -9, ""),
    ],
    ids=["INT", "TERM", "HUP", "KILL"],
)
def test_a_signal_in_the_run_leaves_no_trace(build, write, tmp_path, number, status, said):
    image = build("endings.c", flags="-marm")  # With no inputs it counts for ever.
    for option in OF_A_RUN:
        write(option, EARLIER)
    before = contents(tmp_path)
    os.mkfifo(tmp_path / "config")
    command = [*COMMAND, "run", "config", "--firmware", image, "--set=probe.sample_rate=1kHz"]
    with subprocess.Popen(
        [*command, *(f"--{option}={option}" for option in OF_A_RUN)],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        try:
            # Returns once the command reads it.
            (tmp_path / "config").write_text('{"extends": "arm7tdmi", "limit": "86400 s"}')
            time.sleep(0.4)  # Most likely the core now runs; the outcome is the same if not.
            process.send_signal(number)
            err = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert (process.returncode, contents(tmp_path)) == (status, before)
    assert err.partition("tandem: not written, and left as before: json")[0] == said


def test_an_interrupted_capture_says_what_it_keeps(make, cli, monkeypatch):
    def first_only(batches, kept, make=Batches.make):
        yield next(make(batches, kept))
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr("tandem._capture.batches.Batches.make", first_only)
    ended = cli("capture", *TRACES.split(), "--traces=100000", "--random=plaintext", "-o=set.zarr")
    with pytest.warns(UserWarning, match="has only"):
        count = len(tandem.open_traces("set.zarr"))
    assert ended.status == 143
    assert f"set.zarr keeps {count:,} traces; run this again" in ended.err


def test_an_interrupt_in_disguise_is_one_still(cli, monkeypatch):
    def as_numpy_does(*_):
        with contextlib.suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        raise ImportError

    monkeypatch.setattr("tandem._simulation.Simulation.run", as_numpy_does)
    assert cli("run", "aes") == (130, "", "tandem: interrupted\n")


def test_the_command_leaves_signals_as_it_found_them():
    assert main(["list", "--json", os.devnull]) == 0
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def shell(line, folder):
    command = ["sh", "-c", f"{shlex.join(COMMAND)} {line}"]
    buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
    done = subprocess.run(
        command, cwd=folder, env=buffered, capture_output=True, text=True, check=False
    )
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    ("redirection", "reason"),
    [(">/dev/full", "No space left on device"), (">&- <&-", "Bad file descriptor")],
)
def test_a_standard_output_that_takes_nothing_costs_no_file(tmp_path, redirection, reason):
    refusal = (2, "", f"tandem: cannot write to standard output: {reason}\n")
    assert shell(f"run aes --json out {redirection}", tmp_path) == refusal
    assert json.loads((tmp_path / "out").read_text())["stop"] == "exit"
    assert shell(f"--version {redirection}", tmp_path) == refusal


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_a_standard_error_that_takes_nothing_changes_nothing(tmp_path, redirection):
    status, out, _ = shell(f"run aes --set limit=1us --json - {redirection}", tmp_path)
    assert (status, json.loads(out)["stop"]) == (1, "limit")


def test_dev_stdout_adds_to_the_shells_file(write, tmp_path):
    log = write("log", EARLIER)
    assert shell("run aes --json /dev/stdout >>log", tmp_path) == (0, "", "")
    result, end = json.JSONDecoder().raw_decode(log.read_text(), len(EARLIER))
    assert (log.read_bytes().startswith(EARLIER), result["stop"]) == (True, "exit")
    assert "exit 0 after" in log.read_text()[end:]
