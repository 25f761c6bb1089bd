"""The wheel alone, in a fresh virtual environment and an empty folder."""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

import tandem
from manual import Page
from support import BUNDLED, ROOT

pytestmark = pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a wheel has no sanitizer")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    (dist / "tandem_vp-0.0.1-cp311-cp311-manylinux_2_17_x86_64.whl").touch()
    subprocess.run([sys.executable, ROOT / "tools/build_wheel.py", dist], check=True)
    (only,) = dist.iterdir()
    return only


@pytest.fixture(scope="module")
def files(wheel):
    with zipfile.ZipFile(wheel) as archive:
        assert not any(stat.S_ISLNK(each.external_attr >> 16) for each in archive.infolist())
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def prefix(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed") / "my venv"
    venv.create(folder, symlinks=True)
    # It borrows the dependencies. The .pth files there, which lead to the build tree, are not read.
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    install = [*pip, "install", "--no-index", "--no-compile", wheel]
    subprocess.run(install, env={"PATH": os.defpath}, check=True)
    return folder


@pytest.fixture
def shell(prefix, tmp_path):
    def run(commands, status=0):
        path = f"{prefix / 'bin'}:{os.environ['PATH']}"
        environment = {"PATH": path, "HOME": str(tmp_path)}
        done = subprocess.run(
            ["bash", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run


def libraries_after(shell, code, setting=""):
    """The files that Python has mapped once it has run `code`."""
    script = f"import tandem; {code}; print(open('/proc/self/maps').read())"
    lines = shell(f'{setting} python -c "{script}"').splitlines()
    return {Path(line[line.index("/") :]) for line in lines if "/" in line}


def test_it_is_a_manylinux_wheel_of_this_version(wheel, shell):
    assert wheel.name.startswith(f"tandem_vp-{tandem.__version__}-")
    assert "manylinux" in wheel.name
    assert shell("tandem --version") == f"tandem {tandem.__version__}\n"


def test_it_has_all_that_the_build_tree_has_and_no_path_of_this_machine(files):
    package = BUNDLED.parent
    built = {
        str(Path(folder, name).relative_to(package.parent))
        for folder, _, names in os.walk(package, followlinks=True)
        for name in names
        if "__pycache__" not in folder and ("/include/models" not in folder or ".hpp" in name)
    }
    assert built - set(files) == set()
    # Not as the end of a relative path: the checkout may be /tandem.
    path = re.compile(rb"(?<![a-z])" + re.escape(os.fsencode(f"{ROOT}/")))
    assert [name for name, content in files.items() if path.search(content)] == []


def test_a_run(shell):
    result = json.loads(shell("tandem run parallel-ecdsa --json -"))
    here = tandem.Platform("parallel-ecdsa").run()
    assert (result["outputs"], result["regions"]) == (here["outputs"], here["regions"])


def test_a_sweep_on_workers(shell):
    swept = json.loads(shell("tandem sweep parallel-ecdsa --vary ecc.w1=41,82 --jobs 2 --json -"))
    assert len(swept["rows"]) == 2


def test_a_leak_test_whose_report_shows_the_source(shell, tmp_path):
    assert "aes.c" in shell("tandem leak aes --secret key --traces 400 --report leak.html", 1)
    assert "SBOX" in (tmp_path / "leak.html").read_text().upper()


@pytest.mark.parametrize(
    ("chip", "image"), [("arm7tdmi", "elf"), ("rv32", "elf"), ("mcs51", "ihx")]
)
def test_it_builds_firmware(shell, tmp_path, chip, image):
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\nint main(void) { return !puts("Hello"); }'
    )
    shell(f"tandem build {chip} main.c -o main.{image}")
    result = json.loads(shell(f"tandem run {chip} --firmware main.{image} --json - || true"))
    assert result["console"] == "Hello\n"


def test_it_loads_its_own_libraries_even_with_others_on_the_search_path(shell, prefix):
    system = subprocess.check_output(["pkg-config", "--variable=libdir", "libdw"], text=True)
    run = "tandem.Platform('parallel-ecdsa').run()"
    loaded = libraries_after(shell, run, f"LD_LIBRARY_PATH={system.strip()}")
    for name in ("libtandem", "libsystemc", "libdw", "libelf", "libfmt"):
        (path,) = (path for path in loaded if path.name.startswith(name))
        assert path.is_relative_to(prefix)


def test_a_plug_in_shares_its_systemc(shell, prefix, tmp_path):
    shutil.copytree(ROOT / "examples/plugin", tmp_path, dirs_exist_ok=True)
    shutil.rmtree(tmp_path / "build", ignore_errors=True)
    blocks = Page("docs/models-cpp.md").blocks
    (commands,) = (block.text for block in blocks if "\ncd plugin\n" in block.text)
    commands = commands.partition("\ncd plugin\n")[2]
    assert "0x454e028b" in shell(commands.replace("-B build", "-B build -DCMAKE_UNITY_BUILD=ON"))
    loaded = libraries_after(shell, "tandem.Platform('chip.json').run()")
    assert any("tandem-plugin" in path.name for path in loaded)  # Its copy in memory.
    (systemc,) = (path for path in loaded if "systemc" in path.name)
    assert systemc.is_relative_to(prefix)


def test_it_has_the_licences(files):
    folder = f"tandem_vp-{tandem.__version__}.dist-info/licenses/"
    texts = {
        name.removeprefix(folder): content.decode(errors="replace")
        for name, content in files.items()
        if name.startswith(folder)
    }
    assert "Accellera" in texts["libsystemc/NOTICE"]
    assert "Apache License" in texts["common-licenses/Apache-2.0"]
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in texts["common-licenses/LGPL-3"]
    assert "GNU GENERAL PUBLIC LICENSE" in texts["common-licenses/GPL-3"]
    assert "Wenzel Jakob" in texts["pybind11/LICENSE"]
    packages = [name for name in texts if name.endswith("/copyright")]
    for part in "dw elf fmt lzma bz2 rapidjson xbyak boost newlib picolibc sdcc".split():  # noqa: SIM905
        assert any(part in name for name in packages), part
    assert "from the source elfutils=" in texts["README.txt"]


def test_a_library_without_a_licence_is_refused(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    import licences

    (tmp_path / "libstranger-0123abcd.so.1").touch()
    with pytest.raises(licences.NoLicence, match=r"no Debian package has \*/libstranger\.so\.1"):
        licences.collect(tmp_path, tmp_path / "licenses")

    (tmp_path / "libstranger-0123abcd.so.1").rename(tmp_path / "libdw-0123abcd.so.1")
    monkeypatch.setattr(licences, "DOCUMENTS", tmp_path)
    with pytest.raises(licences.NoLicence, match="has no licence in"):
        licences.collect(tmp_path, tmp_path / "licenses")
