"""A saved result runs again as a config."""

import json
import os
import shutil
import warnings
from pathlib import Path

import pytest

import tandem
from support import ROOT, run_process, without

PACKAGE = Path(tandem.__file__).parent
PROGRAM = PACKAGE / "sequencer" / "built-in.seq"
CRC = 'crc={"type": "acme.crc", "base": "0x4008_0000", "width": 8}'
SHORT = "--set=limit=2 ms"
RUNS = {
    "bundled": ["parallel-ecdsa"],
    "two cores": ["parallel-ecdsa-dual", SHORT],
    "8051": ["parallel-ecdsa-8051", SHORT],
    "a supply": ["smartcard", SHORT, "--set=probe.noise=1uA"],
    "options": ["arm7tdmi", "--firmware=é b.elf", "--region=puts", "--profile", "--energy"],
    "overrides": ["parallel-ecdsa", SHORT, "--set=random=null", "--set=ram.size=1MiB"],
    "a file": ["arm7tdmi", "--firmware=é b.elf", '--set=inputs.text={"file": "text.txt"}'],
    "a program": ["okada-asic", SHORT, "--set=ecc.program=mine.seq"],
    "a plug-in": ["aes", '--set=plugins=["crc.py"]', f"--set={CRC}"],
    "a long number": ["parallel-ecdsa", "--set=inputs.d=123456789012345678901234567.0"],
    "an unmet value": ["arm7tdmi", "--firmware=é b.elf", "--set=expect.code=1"],
}


@pytest.fixture
def save(cli, write, echo, tmp_path, monkeypatch):
    """Runs a command among the user's files, and goes to the other folder that has its result."""
    write("é b.elf", echo.read_bytes())
    write("text.txt", "from a file")
    write("mine.seq", PROGRAM.read_bytes())
    write("crc.py", (ROOT / "examples/python_model/crc.py").read_bytes())
    (tmp_path / "elsewhere").mkdir()

    def run(*arguments):
        cli("run", *arguments, "--json", "elsewhere/result.json")
        monkeypatch.chdir("elsewhere")
        return without(json.loads(Path("result.json").read_text()), "host")

    return run


@pytest.mark.parametrize("arguments", RUNS.values(), ids=RUNS)
def test_it_gives_the_same_result(cli, save, arguments):
    saved = save(*arguments)
    ended = cli("run", "result.json", "--json=-")
    assert repr(without(ended.json, "host")) == repr(saved)
    assert "changed" not in ended.err


def test_it_does_wherever_a_config_does(cli, save):
    saved = save("parallel-ecdsa", "--set=ecc.w1=82")
    assert cli("check", "result.json").status == 0
    Path("top.json").write_text('{"extends": "result.json"}')
    Path("config.json").write_text(json.dumps(saved["config"]))
    for config in ("result.json", "top.json", "config.json"):
        assert without(tandem.Platform(config).run().to_dict(), "host") == saved
    swept = cli("sweep", "result.json", "--vary=ecc.w1=55,82", "--jobs=1", "--json=-")
    narrow, wide = swept.json["rows"]
    assert without(wide["result"], "host") == saved
    assert narrow["result"]["time_s"] > saved["time_s"]


def test_inputs_from_python(write):
    first = tandem.Platform("parallel-ecdsa").run({"m1": 7, "message": b"\xff\0", "d": 2**160 + 1})
    again = tandem.Platform(write("result.json", first.to_dict())).run()
    assert without(again, "host") == without(first, "host")


def test_among_files_whose_folder_is_named_in_latin_1(cli, write, monkeypatch):
    folder = os.fsdecode(b"M\xfcller")
    write(f"{folder}/aes.elf", (PACKAGE / "configs/aes.elf").read_bytes())
    write(f"{folder}/key", bytes(range(16)))
    write(f"{folder}/crc.py", (ROOT / "examples/python_model/crc.py").read_bytes())
    monkeypatch.chdir(folder)
    own = ["--firmware=aes.elf", '--set=inputs.key={"file": "key"}', '--set=plugins=["crc.py"]']
    assert cli("run", "aes", *own, "--json=../result.json").status == 0
    monkeypatch.chdir("..")
    saved = without(json.loads(Path("result.json").read_text()), "host")
    assert saved["config"]["components"]["cpu"]["firmware"].endswith(f"{folder}/aes.elf")
    assert without(cli("run", "result.json", "--json=-").json, "host") == saved
    vary = f"--vary=cpu.firmware={folder}/aes.elf"
    swept = cli("sweep", "result.json", vary, "--jobs=1", "--csv=rows.csv", "--json=-")
    assert without(swept.json["rows"][0]["result"], "host") == saved
    few = ["--random=plaintext", "--calls=1", "--jobs=1", "--traces=4"]
    assert cli("capture", "result.json", *few, "-o", "set.npz").status == 0


@pytest.mark.parametrize(
    "option",
    [
        "--set=inputs.message=a\udcff",
        r'--set=inputs.message="\udc00"',
        r'--set=inputs.message={"text": "\udcff"}',
        r'--set=expect.message=["\udc00"]',
    ],
    ids=ascii,
)
def test_text_that_a_result_could_not_record(cli, option):
    cli("run", "parallel-ecdsa", option).assert_refused(".message", "not UTF-8", '{"hex": ...}')


def test_such_text_in_a_file_or_a_row(cli, write):
    config = write("chip.json", {"extends": "parallel-ecdsa", "inputs": {"message": "\udc00"}})
    cli("run", config).assert_refused("chip.json:4:", "inputs.message", '{"hex": ...}')
    vary = '--vary=inputs.message=fine,a\udcff,"\\udc00"'
    _, *rows = cli("sweep", "parallel-ecdsa", vary, "--jobs=1", "--json=-").json["rows"]
    assert ['{"hex": ...}' in row["error"] for row in rows] == [True, True]


def test_after_tandem_is_installed_elsewhere(save, tmp_path):
    saved = save("okada-asic", SHORT, f"--set=ecc.program={PROGRAM}")
    assert str(PACKAGE) not in json.dumps(saved)
    moved = tmp_path / "autre lieu é" / "tandem"
    shutil.copytree(PACKAGE, moved, copy_function=os.symlink)
    environment = {**os.environ, "PYTHONPATH": str(moved.parent)}
    again = run_process("run", "result.json", "--json=-", env=environment)
    assert without(again.json, "host") == saved
    assert str(moved) in run_process("check", "result.json", env=environment).out


@pytest.mark.parametrize(
    ("run", "name"), [("options", "é b.elf"), ("a program", "mine.seq"), ("a plug-in", "crc.py")]
)
def test_a_changed_file_is_named_once(cli, save, tmp_path, run, name):
    save(*RUNS[run])
    with (tmp_path / name).open("ab") as file:
        file.write(b"\n")
    warning = f"tandem: warning: {tmp_path / name} has changed since result.json was saved"
    for command in (["run"], ["check"], ["sweep", "--vary=seed=1,2", "--jobs=1"]):
        ended = cli(*command, "result.json")
        assert ended.status != 2
        assert ended.err.count(warning) == 1
    with pytest.warns(UserWarning, match="has changed") as caught:
        tandem.Platform("result.json")
    assert caught[0].filename == __file__


def test_other_firmware_that_is_asked_for_is_no_change(save, build):
    save(*RUNS["a file"])
    with warnings.catch_warnings(action="error"):
        tandem.Platform("result.json", firmware=build("echo.c", flags="-Os"))


@pytest.mark.parametrize(
    ("change", "fix"), [({"format": 2}, "use a newer one"), ({"config": 1}, "an object")]
)
def test_a_result_that_cannot_be_read(cli, write, change, fix):
    write("result.json", tandem.Platform("aes").run().to_dict() | change)
    cli("run", "result.json").assert_refused("result.json:", fix)
