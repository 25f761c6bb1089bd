"""Compiles firmware for a chip."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tandem import _sdcc
from tandem._error import Error
from tandem._files import replacing
from tandem._header import write_headers
from tandem._toolchains import SOFTWARE, as_argument, is_8051, require_toolchain, toolchain_for


def files_beside(chip: dict[str, Any], output: str) -> list[str]:
    """What a build writes apart from `output`."""
    return _sdcc.symbol_files(output) if is_8051(chip) else []


def compile_firmware(
    chip: dict[str, Any], sources: Sequence[str], output: str, flags: Sequence[str]
) -> None:
    """`flags` override the defaults. Diagnostics go to standard error."""
    for source in sources:
        if not Path(source).is_file():
            raise Error(f"cannot read {source}: there is no such file; check the path")
    if is_8051(chip):
        _sdcc.build(chip, sources, output, flags)
    else:
        _build_with_gcc(chip, sources, output, flags)


def _build_with_gcc(
    chip: dict[str, Any], sources: Sequence[str], output: str, flags: Sequence[str]
) -> None:
    with tempfile.TemporaryDirectory() as folder, replacing(output) as image:
        scratch = Path(folder)
        toolchain = toolchain_for(chip, flags, scratch)
        require_toolchain(toolchain)
        write_headers(chip, scratch)
        compiler: list[str | Path] = [
            toolchain.compiler,
            *toolchain.compile_flags,
            "-O2",
            "-g",
            "-Wall",
        ]
        compiler += ["-I", scratch, "-I", SOFTWARE, f"-ffile-prefix-map={scratch}=."]

        def run(*arguments: str | Path) -> None:
            if subprocess.run([*compiler, *arguments], stdout=sys.stderr, check=False).returncode:
                raise Error(f"{output} was not built; mend what {toolchain.compiler} reports above")

        support = sorted(map(str, toolchain.board_support.glob("*.[Sc]")))
        objects: list[str | Path] = []
        for index, source in enumerate([*support, *sources]):
            name = as_argument(source)
            if name.endswith((".o", ".a")):
                objects.append(name)
            else:
                objects.append(scratch / f"{index}-{Path(name).stem}.o")
                # The C library calls the board support, which link-time optimisation cannot see.
                whole = ["-fno-lto"] if index < len(support) else []
                run("-c", name, "-o", objects[-1], *toolchain.user_flags, *whole)
        run(*objects, "-o", image, *toolchain.user_flags, *toolchain.link_flags, "-lm")
