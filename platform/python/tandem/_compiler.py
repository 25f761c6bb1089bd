"""Compiles firmware for a chip."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tandem import _sdcc
from tandem._error import Error
from tandem._files import Output, Outputs, scratch_folder
from tandem._header import write_headers
from tandem._make_rules import linker_prerequisites, prerequisites
from tandem._toolchains import SOFTWARE, as_argument, is_8051, require_toolchain, toolchain_for


def compile_firmware(
    chip: dict[str, Any],
    sources: Sequence[str],
    flags: Sequence[str],
    image: Output,
    outputs: Outputs,
) -> None:
    """`flags` override the defaults. Diagnostics go to stderr.

    Symbol files join `outputs`, which must spare all that the tools read.
    """
    for source in sources:
        if not Path(source).is_file():
            raise Error(f"cannot read {source}: there is no such file; check the path")
    if is_8051(chip):
        _sdcc.build(chip, sources, flags, image, outputs)
    else:
        _build_with_gcc(chip, sources, flags, image, outputs)


def _build_with_gcc(
    chip: dict[str, Any],
    sources: Sequence[str],
    flags: Sequence[str],
    image: Output,
    outputs: Outputs,
) -> None:
    with scratch_folder() as scratch:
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

        compiler += ["-MD", "-MF", scratch / "compiler.d"]
        compiler += ["-Xlinker", f"--dependency-file={scratch / 'linker.d'}"]
        # Link-time optimisation warns unless all objects had the same options for the assembler.
        if not any(flag.startswith("-flto") for flag in flags):
            compiler += ["-Xassembler", "--MD", "-Xassembler", scratch / "assembler.d"]

        def run(*arguments: str | Path) -> None:
            if subprocess.run([*compiler, *arguments], stdout=sys.stderr, check=False).returncode:
                raise Error(
                    f"{image.path} was not built; mend what {toolchain.compiler} reports above"
                )
            for rule in scratch.glob("*.d"):
                names_in = linker_prerequisites if rule.stem == "linker" else prerequisites
                outputs.spare(names_in(rule.read_bytes()))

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
        linked = scratch / "firmware.elf"
        run(*objects, "-o", linked, *toolchain.user_flags, *toolchain.link_flags, "-lm")
        if not linked.exists():
            raise Error(
                f"{image.path} was not built; drop the flag that keeps it from being linked"
            )
        with image.writing(0o777) as draft:
            shutil.copyfile(linked, draft)
