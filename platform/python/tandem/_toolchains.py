"""What each core's compiler needs to be told about a chip."""

import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tandem._error import Error
from tandem._march import read_march
from tandem._simulation import PACKAGE

SOFTWARE = PACKAGE / "sw"


class Library(NamedTuple):
    name: str
    file: str  # One that the compiler looks for.
    debian_package: str


class Toolchain(NamedTuple):
    compiler: str
    debian_package: str
    library: Library
    board_support: Path
    compile_flags: list[str]
    user_flags: list[str]  # As the compiler needs them.
    link_flags: list[str]  # After the user's, so that they choose the libraries.


class Memory(NamedTuple):
    name: str
    base: int
    size: int


class Placement(NamedTuple):
    lowest: Memory
    code: Memory
    data: Memory


def is_8051(chip: dict[str, Any]) -> bool:
    return bool(chip["config"]["components"]["cpu"]["type"] == "cpu.mcs51")


def require_program(name: str, debian_packages: str) -> None:
    if shutil.which(name) is None:
        raise Error(f"{name} is missing; on Debian, install {debian_packages}")


def require_toolchain(toolchain: Toolchain) -> None:
    compiler, library = toolchain.compiler, toolchain.library
    require_program(compiler, f"{toolchain.debian_package} {library.debian_package}")
    # GCC gives a bare name for a file that it does not have.
    question = [compiler, f"-print-file-name={library.file}"]
    if not subprocess.run(question, capture_output=True, check=False).stdout.startswith(b"/"):
        raise Error(
            f"{compiler} has no {library.name}; on Debian, install {library.debian_package}"
        )


def as_argument(path: str) -> str:
    """A compiler would take a name that starts with - or @ for options."""
    return f"./{path}" if path.startswith(("-", "@")) else path


def memories(chip: dict[str, Any], *kinds: str) -> list[Memory]:
    entries = (entry for entry in chip["memory_map"] if entry["kind"] in kinds)
    return [Memory(entry["name"], int(entry["base"], 16), entry["size"]) for entry in entries]


def toolchain_for(chip: dict[str, Any], flags: Sequence[str], scratch: Path) -> Toolchain:
    """It may write files that the flags name into `scratch`."""
    core = chip["config"]["components"]["cpu"]
    return _BY_CORE[core["type"]](core, _place(chip), list(flags), scratch)


def _place(chip: dict[str, Any]) -> Placement:
    """Code goes to the first ROM or else the first RAM, and data to the largest RAM."""
    rams = memories(chip, "ram")
    if not rams:
        raise Error('C needs memory for its data and stack; add a "memory.ram" to the config')
    return Placement(
        lowest=memories(chip, "rom", "ram")[0],
        code=(memories(chip, "rom") or rams)[0],
        data=max(rams, key=lambda memory: memory.size),
    )


def _arm7tdmi(
    _: dict[str, Any], placement: Placement, flags: list[str], scratch: Path
) -> Toolchain:
    support = SOFTWARE / "bsp" / "arm7tdmi"
    vectors = placement.lowest if placement.lowest.base == 0 else placement.code
    aliases = {"VECTORS": vectors, "CODE": placement.code, "DATA": placement.data}
    lines = ["MEMORY {"]
    for memory in dict.fromkeys(aliases.values()):
        lines.append(f'  "{memory.name}_memory" : ORIGIN = {memory.base}, LENGTH = {memory.size}')
    lines.append("}")
    lines += [
        f'REGION_ALIAS("{alias}", "{memory.name}_memory")' for alias, memory in aliases.items()
    ]
    script = scratch / "link.ld"
    script.write_text("\n".join([*lines, (support / "sections.ld").read_text()]))
    return Toolchain(
        compiler="arm-none-eabi-gcc",
        debian_package="gcc-arm-none-eabi",
        library=Library("newlib", "libc.a", "libnewlib-arm-none-eabi"),
        board_support=support,
        compile_flags=["-mcpu=arm7tdmi", "-mthumb-interwork"],
        user_flags=flags,
        link_flags=["-nostartfiles", "-Wl,--no-warn-rwx-segments", "-T", str(script)],
    )


def _rv32(core: dict[str, Any], placement: Placement, flags: list[str], scratch: Path) -> Toolchain:
    given = {option: value for option, _, value in (flag.partition("=") for flag in flags)}
    march = read_march(given.get("-march", core["isa"]))
    if given.get("-mabi", march.abi) != march.abi:
        raise Error(
            f"-mabi={given['-mabi']} is not for this core, which has 32 bits and no floating-point "
            f"registers; with this -march, use -mabi={march.abi} or leave it out"
        )
    # The link's -march must be the libraries', but with -flto the link compiles too.
    specs = scratch / "lto.specs"
    specs.write_text(f"*cc1_options:\n+ -march={march.code}\n\n*asm:\n+ -march={march.code}\n\n")

    code, data = placement.code, placement.data
    if code == data:  # picolibc's script wants two memories.
        half = code.size // 32 * 16
        code, data = code._replace(size=half), Memory(data.name, data.base + half, data.size - half)
    symbols = {"flash": code.base, "flash_size": code.size, "ram": data.base, "ram_size": data.size}
    symbols["stack_size"] = min(data.size // 64 * 16, 64 << 10)
    return Toolchain(
        compiler="riscv64-unknown-elf-gcc",
        debian_package="gcc-riscv64-unknown-elf",
        library=Library("picolibc", "picolibc.specs", "picolibc-riscv64-unknown-elf"),
        board_support=SOFTWARE / "bsp" / "rv32",
        compile_flags=["--specs=picolibc.specs", f"-mabi={march.abi}", f"-march={march.code}"],
        user_flags=[flag for flag in flags if not flag.startswith("-march=")],
        link_flags=[
            *(f"-march={march.libraries}", f"--specs={specs}", "--oslib=semihost", "--crt0=hosted"),
            # An input or a function that the firmware itself never uses must stay.
            "-Wl,--no-gc-sections",
            *(f"-Wl,--defsym=__{name}={value}" for name, value in symbols.items()),
        ],
    )


_BY_CORE: dict[str, Callable[[dict[str, Any], Placement, list[str], Path], Toolchain]] = {
    "cpu.arm7tdmi": _arm7tdmi,
    "cpu.rv32": _rv32,
}
