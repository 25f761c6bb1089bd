"""The commands, what they print and how the process ends."""

import hashlib
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import openssl
import tandem
from support import BUNDLED, COMMAND, FIRMWARE, bare_chip, run_process, without

TYPES = [
    "bus.simple",
    "cpu.arm7tdmi",
    "ecc.okada",
    "memory.ram",
    "memory.rom",
    "peripheral.console",
    "peripheral.intc",
    "peripheral.random",
    "peripheral.timer",
]


def test_run_shows_the_signature_the_time_and_each_units_work(tmp_path):
    ended = run_process(
        "run", "parallel-ecdsa", "--set=inputs.d=5", "--set=inputs.k=7", cwd=tmp_path
    )
    assert (ended.status, ended.err) == (0, "")
    r, s = openssl.sign(5, 7, b"sample")
    for row in (f"r +0x{r:042x}", f"s +0x{s:042x}", r"sign +[\d.]+ ms", "cpu +cycles", "ecc +busy"):
        assert re.search(f"^{row}", ended.out, re.MULTILINE), ended.out


def test_the_console_is_shown_as_it_is(cli, echo):
    ended = cli("run", "arm7tdmi", "--firmware", echo, "--set", "inputs.text=[bold]a[/] :smile:")
    assert ended.out.startswith("[bold]a[/] :smile:\n")


def test_a_terminal_without_unicode_gets_escapes(echo):
    arguments = ["run", "arm7tdmi", "--firmware", echo, "--set", 'inputs.text="\\u00e9"']
    ended = run_process(*arguments, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (ended.status, ended.out.splitlines()[0]) == (0, "\\xe9")


def test_json_on_standard_output_stands_alone(echo):
    ended = run_process("run", "arm7tdmi", "--firmware", echo, "--set=inputs.code=3", "--json", "-")
    assert ended.status == 1
    assert "code 3" in ended.err
    result = ended.json
    assert (result["format"], result["version"]) == (1, tandem.__version__)
    assert (result["stop"], result["exit_code"], result["console"]) == ("exit", 3, "hello\n")
    assert result["firmware_sha256"] == {"cpu": hashlib.sha256(echo.read_bytes()).hexdigest()}
    assert without(result, "host") == without(bare_chip(echo).run({"code": 3}), "host")


@pytest.mark.parametrize(
    "command", ["run parallel-ecdsa", "list", "describe ecc.okada", "check arm7tdmi"]
)
def test_a_json_file_comes_beside_the_table(cli, write, tmp_path, command):
    path = write("out.json", "older and longer " * 10_000)
    ended = cli(*command.split(), "--json", "out.json")
    assert ended.status == 0
    assert ended.out.strip()[0].isalpha()
    printed = cli(*command.split(), "--json", "-").json
    assert without(json.loads(path.read_text()), "host") == without(printed, "host")
    assert list(tmp_path.iterdir()) == [path]


def test_a_failed_run_writes_its_json_file(cli, tmp_path):
    assert cli("run", "parallel-ecdsa", "--set", "limit=1 ms", "--json", "out.json").status == 1
    assert json.loads((tmp_path / "out.json").read_text())["stop"] == "limit"


def test_a_refused_run_leaves_its_json_file_alone(cli, write, tmp_path):
    path = write("out.json", "older")
    cli("run", "parallel-ecdsa", "--set", "ecc.w1=0", "--json", path).assert_refused("ecc.w1")
    assert path.read_text() == "older"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("path", ["", ".", "absent/", "absent/.."])
def test_a_json_file_that_is_named_like_a_folder(cli, path):
    cli("run", "parallel-ecdsa", "--json", path).assert_refused(f"cannot write {path}", "a folder")


def test_list(cli):
    listing, shown = cli("list", "--json", "-").json, cli("list").out
    assert {"arm7tdmi", "parallel-ecdsa"} <= {entry["name"] for entry in listing["configs"]}
    assert set(TYPES) <= {entry["name"] for entry in listing["types"]}
    for entry in listing["configs"] + listing["types"]:
        assert entry["help"].endswith(".")
        assert re.search(f"^{entry['name']} +{re.escape(entry['help'])}$", shown, re.MULTILINE)


@pytest.mark.parametrize("name", TYPES)
def test_describe_explains_every_parameter_and_register(cli, name):
    declared, shown = cli("describe", name, "--json", "-").json, cli("describe", name).out
    assert shown.startswith(f"{name}: ")
    assert declared["parameters"]
    for entry in declared["parameters"] + declared["registers"]:
        assert entry["help"].endswith(".")
        assert re.search(rf"^{entry['name']}\b.*{re.escape(entry['help'])}$", shown, re.MULTILINE)


def test_described_ranges_are_the_ones_enforced(cli):
    parameters = cli("describe", "ecc.okada", "--json", "-").json["parameters"]
    w1 = next(parameter for parameter in parameters if parameter["name"] == "w1")
    assert w1["unit"] == "bits"
    values = [w1["minimum"] - 1, w1["minimum"], w1["maximum"], w1["maximum"] + 1]
    statuses = [cli("check", "parallel-ecdsa", f"--set=ecc.w1={value}").status for value in values]
    assert statuses == [2, 0, 0, 2]


def test_describe_suggests_a_type(cli):
    cli("describe", "okada").assert_refused('did you mean "ecc.okada"')


def test_check_shows_the_memory_map_in_order(cli, rom_and_ram):
    ended = cli("check", rom_and_ram)
    assert ended.status == 0
    rows = [line.split() for line in ended.out.splitlines() if line.startswith("0x")]
    assert rows[0] == ["0x00000000", "0x0001ffff", "128", "KiB", "rom", "memory.rom"]
    assert rows[1] == ["0x20000000", "0x20007fff", "32", "KiB", "ram", "memory.ram"]
    assert [row[4] for row in rows[2:]] == ["console", "timer", "intc", "random"]


@pytest.mark.parametrize("config", sorted(path.stem for path in BUNDLED.glob("*.json")))
def test_bundled_configs_are_valid(cli, config):
    assert cli("check", config).out.startswith(f"{config} is valid")


def test_build_passes_flags_to_the_compiler(write, tmp_path):
    write("my code.c", "int main(void) { return ANSWER; }")
    arguments = ["arm7tdmi", "my code.c", "-o", "a.elf", "--json", "-", "--", "-DANSWER=42"]
    ended = run_process("build", *arguments, cwd=tmp_path)
    assert (ended.status, ended.json, ended.err) == (0, {"firmware": "a.elf"}, "")
    assert bare_chip(tmp_path / "a.elf").run().exit_code == 42


def test_a_failed_build_shows_why_and_keeps_the_older_file(cli, write):
    write("bad.c", "int main(void) {\n  return absent;\n}")
    older = write("a.elf", "older")
    cli("build", "arm7tdmi", "bad.c", "-o", older).assert_refused("bad.c:2", "absent", "not built")
    assert older.read_text() == "older"


def test_build_refuses_a_missing_source(cli):
    cli("build", "arm7tdmi", "absent.c", "-o", "a.elf").assert_refused("absent.c", "check the path")


def test_build_does_not_overwrite_a_source(cli, write):
    text = (FIRMWARE / "echo.c").read_text()
    source = write("echo.c", text)
    cli("build", "arm7tdmi", "echo.c", "-o", "./echo.c").assert_refused("one of the files to read")
    assert source.read_text() == text


@pytest.mark.parametrize(
    "arguments", [[], ["walk"], ["run"], ["build", "arm7tdmi", "a.c"]], ids=str
)
def test_wrong_usage(cli, arguments):
    cli(*arguments).assert_refused("usage: tandem")


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_has_gone_causes_no_traceback(monkeypatch, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "list"], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("arguments", [["run", "aes", "--bogus"], ["run"], ["run", "x"]], ids=str)
def test_a_refusal_that_nobody_reads_still_exits_2(monkeypatch, unbuffered, arguments):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as gone, Path("/dev/full").open("w") as full:
        for stream in (gone, full):
            assert subprocess.call([*COMMAND, *arguments], stdout=stream, stderr=stream) == 2


def test_an_output_never_replaces_what_was_read(cli, write, echo):
    config = write("chip.json", {"extends": "arm7tdmi"})
    image = write("echo.elf", echo.read_bytes())
    source = write("main.c", "int main(void) { return 0; }")
    before = [path.read_bytes() for path in (config, image, source)]
    for command in (
        ["run", config, "--firmware", image, "--json", "chip.json"],
        ["check", config, "--firmware", image, "--json", "echo.elf"],
        ["build", config, source, "-o", "chip.json"],
        ["build", config, source, "-o", "new.elf", "--json", "main.c"],
    ):
        cli(*command).assert_refused("another name")
    assert [path.read_bytes() for path in (config, image, source)] == before


def test_a_slip_on_the_command_line_gets_its_own_fix(cli):
    cli("run", "parallel-ecdsa", "--set", "m1=20").assert_refused('"inputs.m1"')
    cli("build", "arm7tdmi", "main.c", "-o", "a.elf", "-mthumb").assert_refused("after --")


def test_describing_an_unknown_type_mentions_plugins(cli):
    cli("describe", "my.pow").assert_refused('unknown type "my.pow"', "--plugin")
