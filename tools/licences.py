"""Copies the licences of others' code in a wheel from the Debian packages that it came from."""

import importlib.metadata
import re
import shutil
import subprocess
from pathlib import Path

DOCUMENTS = Path("/usr/share/doc")
COMMON = Path("/usr/share/common-licenses")

# What leaves no file of its own in the wheel, by a pattern for a file of its package.
COMPILED_IN = {
    "Boost, in libtandem": "/usr/include/boost/version.hpp",
    "RapidJSON, in libtandem": "/usr/include/rapidjson/rapidjson.h",
    "Xbyak, in libtandem": "/usr/include/xbyak/xbyak.h",
    "SystemC's headers": "/usr/include/systemc.h",
    "newlib, in the ARM firmware": "/usr/lib/arm-none-eabi/newlib/libc.a",
    "libgcc, in the ARM firmware": "/usr/bin/arm-none-eabi-gcc",
    "picolibc, in the RISC-V firmware": "/usr/lib/picolibc/riscv64-unknown-elf/lib/libc.a",
    "libgcc, in the RISC-V firmware": "/usr/bin/riscv64-unknown-elf-gcc",
    "SDCC's library, in the 8051 firmware": "/usr/share/sdcc/lib/small/libsdcc.lib",
}

PREFACE = """\
This wheel holds the following work of others. Each folder here has the notices of the package of
that name, and common-licenses/ has the texts that they refer to.

`apt-get source SOURCE=VERSION` on Debian gives the source of each, and snapshot.debian.org keeps
old versions. The shared libraries are Debian's builds; auditwheel has changed only the names and
search paths of those in tandem_vp.libs/. They are loaded when Tandem starts, so you may replace
one with your own build under the same file name.

libdw and libelf, of elfutils, are used under the GNU Lesser General Public License, version 3:
see common-licenses/LGPL-3 and common-licenses/GPL-3.
"""


class NoLicence(Exception):
    pass


def collect(tree: Path, folder: Path) -> None:
    """`tree` is the unpacked wheel."""
    lines = [PREFACE]
    for what, pattern in (_shared_libraries(tree) | COMPILED_IN).items():
        package = _owner(what, pattern)
        _copy_notices(what, package, folder)
        source = _dpkg_query("--show", "--showformat=${source:Package}=${source:Version}", package)
        lines.append(f"{what}: {_name(package)}/, from the source {source}")

    pybind11 = importlib.metadata.distribution("pybind11")
    (licence,) = (file for file in pybind11.files or () if file.name == "LICENSE")
    _copy(Path(licence.locate()), folder / "pybind11")
    lines.append(f"pybind11, in _core: pybind11/, from version {pybind11.version} on PyPI")
    (folder / "README.txt").write_text("\n".join(lines) + "\n")


def _shared_libraries(tree: Path) -> dict[str, str]:
    return {
        # auditwheel puts a hash before the first dot.
        str(path.relative_to(tree)): "*/" + re.sub(r"-[0-9a-f]{8}\.", ".", path.name)
        for path in sorted(tree.rglob("*.so*"))
        if not path.name.startswith(("libtandem.", "_core."))
    }


def _owner(what: str, pattern: str) -> str:
    lines = _dpkg_query("--search", pattern).splitlines()
    if not lines:
        raise NoLicence(f"{what} has no known licence, since no Debian package has {pattern}")
    return lines[0].partition(": ")[0]


def _copy_notices(what: str, package: str, folder: Path) -> None:
    documents = DOCUMENTS / _name(package)
    if not (documents / "copyright").is_file():
        raise NoLicence(f"{what} has no licence in {documents}; install {package} again")
    for notice in (*documents.glob("copyright*"), *documents.glob("NOTICE*")):
        _copy(notice, folder / documents.name)
    text = (documents / "copyright").read_text("utf-8")
    for name in set(re.findall(rf"{COMMON}/([\w.-]*\w)", text)):
        _copy(COMMON / name, folder / COMMON.name)


def _name(package: str) -> str:
    """Without the architecture."""
    return package.partition(":")[0]


def _dpkg_query(*arguments: str) -> str:
    command = ["dpkg-query", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def _copy(file: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, folder / file.name)
