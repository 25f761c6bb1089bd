"""docs/own-firmware.md, followed as a reader would, and then with the mistakes that it lists."""

import json
import shlex
import shutil
import subprocess
import zlib

import pytest

from manual import Page, follow

PAGE = Page("docs/own-firmware.md")
CHECK = shlex.split(PAGE.blocks[-1].text.splitlines()[-1])[1:]

# An edit to a file, and the exit status and the message that the page promises for it.
MISTAKES = {
    "wrong": ("crc.c", "~crc", "crc", 1, '"checksum" is not as expected'),
    "slow": ("Makefile", "-O2", "-O0", 1, 'the region "crc32" took'),
    "crash": ("crc.c", "(message,", "(message + 0x100000,", 1, "where nothing is mapped"),
    "stuck": ("crc.c", "bit++", "bit = *(volatile int*)&checksum", 1, "still running at the limit"),
    "moved": ("link.ld", "0x20000000", "0x30000000", 2, "does not fit"),
    "inlined": ("crc.c", "__attribute__((noinline))", "static", 2, 'only inlined into "main"'),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    follow(PAGE, folder)
    return folder


def test_the_check_passes(project):
    result = json.loads((project / "result.json").read_text())
    assert (result["stop"], result["regions"]["crc32"]["count"]) == ("halt", 1)
    assert int(result["outputs"]["checksum"], 16) == zlib.crc32(b"123456789")


@pytest.mark.parametrize(
    ("name", "old", "new", "status", "message"), MISTAKES.values(), ids=MISTAKES
)
def test_the_check_catches(project, cli, write, tmp_path, name, old, new, status, message):
    shutil.copytree(project, tmp_path, dirs_exist_ok=True)
    write(name, PAGE.files[name].replace(old, new))
    subprocess.run(["make", "--always-make"], check=True)
    ended = cli(*CHECK)
    assert ended.status == status
    assert message in ended.err
    assert message in PAGE.text
