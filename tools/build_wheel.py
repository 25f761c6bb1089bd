"""Leaves one manylinux wheel in a folder. `./dev wheel` runs this once it has built the product."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import licences

ROOT = Path(__file__).resolve().parents[1]


def run(module: str, *arguments: str | Path) -> None:
    environment = os.environ | {
        "CCACHE_BASEDIR": str(ROOT),
        # CMake's choice. With the name that Python was built with, ccache would miss.
        "CXX": os.environ.get("CXX", "c++"),
        # auditwheel runs the patchelf that is installed beside it.
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    command = [sys.executable, "-m", module, *arguments]
    subprocess.run(command, env=environment, stdout=sys.stderr, check=True)


def only(folder: Path, pattern: str) -> Path:
    (path,) = folder.glob(pattern)
    return path


def build(scratch: Path) -> Path:
    """As pip does, but with the tested build's flags, its objects from ccache and its firmware."""
    settings = {
        "build-dir": scratch,
        "cmake.args": "--preset=dev",
        "cmake.define.TANDEM_TESTS": "OFF",
        "cmake.define.TANDEM_BUILT_FIRMWARE": ROOT / "build/dev/python/tandem/configs",
    }
    options = [f"--config-setting={name}={value}" for name, value in settings.items()]
    run("build", "--wheel", "--no-isolation", *options, "--outdir", scratch / "built", ROOT)
    return only(scratch / "built", "*.whl")


def repair(wheel: Path, scratch: Path) -> Path:
    """Adds the libraries that not every Linux has, and then the licences."""
    run("auditwheel", "repair", "--zip-compression-level=0", "-w", scratch / "repaired", wheel)
    run("wheel", "unpack", "--dest", scratch / "unpacked", only(scratch / "repaired", "*.whl"))
    tree = only(scratch / "unpacked", "*")
    licences.collect(tree, only(tree, "*.dist-info") / "licenses")
    run("wheel", "pack", "--dest-dir", scratch, tree)
    return only(scratch, "*.whl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="its earlier wheels of Tandem are removed")
    folder: Path = parser.parse_args().folder

    # ccache compares relative paths, so this is as deep as build/dev.
    with tempfile.TemporaryDirectory(prefix="wheel-", dir=ROOT / "build") as scratch:
        try:
            wheel = repair(build(Path(scratch)), Path(scratch))
        except (subprocess.CalledProcessError, licences.NoLicence) as error:
            sys.exit(f"no wheel was made: {error}")
        folder.mkdir(parents=True, exist_ok=True)
        made = Path(shutil.move(wheel, folder / wheel.name))
    for earlier in set(folder.glob("tandem_vp-*.whl")) - {made}:
        earlier.unlink()
    print(made)


if __name__ == "__main__":
    main()
