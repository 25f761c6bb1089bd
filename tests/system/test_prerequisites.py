"""What is missing is named with its Debian package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tandem
from support import FIRMWARE, ROOT

CMAKE = shutil.which("cmake")


@pytest.fixture
def programs(tmp_path):
    """Makes a PATH that has only these programs."""

    def folder_with(*names):
        folder = tmp_path / "bin"
        folder.mkdir()
        for name in names:
            (folder / name).symlink_to(shutil.which(name))
        return folder

    return folder_with


def add_compiler_without_library(folder, name):
    """It answers -print-file-name as GCC does for a file that it does not have."""
    (folder / name).write_text('#!/bin/sh\necho "${1#*=}"\n')
    (folder / name).chmod(0o755)


def packages_asked_for(folder, environment, *options):
    command = [CMAKE, "-S", ROOT, "-B", folder / "build", "-GNinja", *options]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode != 0
    assert done.stderr.count("CMake Error") == 1, done.stderr
    return set(re.search(r"apt-get install (.*)", done.stderr)[1].split())


def test_on_a_bare_machine_configuring_names_every_package_at_once(programs, tmp_path):
    # check_language runs a CMake of its own, which would search the system.
    environment = {"PATH": programs("ninja", "uname"), "CXX": "absent"}
    asked = packages_asked_for(tmp_path, environment, "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF")
    installed = re.search(r'build_packages="(.*?)"', (ROOT / "dev").read_text(), re.DOTALL)[1]
    # pip brings or does without these.
    others = {"ca-certificates", "ccache", "cmake", "ninja-build", "python3", "python3-venv"}
    assert asked == set(installed.split()) - others
    listed = re.search(r"apt-get install (.*?)\npip", (ROOT / "docs/install.md").read_text(), re.S)
    assert asked <= set(listed[1].split())


def test_configuring_names_only_what_is_missing(programs, tmp_path):
    folder = programs()
    add_compiler_without_library(folder, "riscv64-unknown-elf-gcc")
    environment = {"PATH": f"{folder}:{os.environ['PATH']}"}
    options = "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON", f"-DPython_EXECUTABLE={sys.executable}"
    asked = packages_asked_for(tmp_path, environment, *options)
    assert asked == {"libfmt-dev", "picolibc-riscv64-unknown-elf"}


@pytest.mark.parametrize(
    ("chip", "image", "packages"),
    [
        ("arm7tdmi", "a.elf", "gcc-arm-none-eabi libnewlib-arm-none-eabi"),
        ("rv32", "a.elf", "gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf"),
        ("mcs51", "a.ihx", "sdcc"),
    ],
)
def test_a_missing_compiler(cli, programs, monkeypatch, chip, image, packages):
    monkeypatch.setenv("PATH", str(programs()))
    ended = cli("build", chip, FIRMWARE / "echo.c", "-o", image)
    ended.assert_refused(f"is missing; on Debian, install {packages}\n")


@pytest.mark.parametrize(
    ("chip", "compiler", "package"),
    [
        ("arm7tdmi", "arm-none-eabi-gcc", "libnewlib-arm-none-eabi"),
        ("rv32", "riscv64-unknown-elf-gcc", "picolibc-riscv64-unknown-elf"),
    ],
)
def test_a_missing_c_library(cli, programs, monkeypatch, chip, compiler, package):
    folder = programs()
    add_compiler_without_library(folder, compiler)
    monkeypatch.setenv("PATH", str(folder))
    ended = cli("build", chip, FIRMWARE / "echo.c", "-o", "a.elf")
    ended.assert_refused(f"{compiler} has no", f"install {package}\n")


@pytest.mark.parametrize(("chip", "image"), [("arm7tdmi", "a.elf"), ("mcs51", "a.ihx")])
def test_building_firmware_needs_no_python_package(tmp_path, chip, image):
    """When pip builds Tandem and its firmware, the dependencies are not there yet."""
    (tmp_path / "a.c").write_text("int main(void) { return 0; }\n")
    environment = os.environ | {"PYTHONPATH": str(Path(tandem.__file__).parents[1])}
    command = [sys.executable, "-S", "-m", "tandem", "build", chip, "a.c", "-o", image]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
