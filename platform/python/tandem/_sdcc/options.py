"""What SDCC needs to be told about a chip."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from tandem._error import Error
from tandem._toolchains import memories

_SPACE_BYTES = 0x1_0000

# So that one command line serves every core. SDCC would pass -Wall to its assembler as "ll".
_GCC_FLAGS: dict[str, list[str]] = {
    "-Werror": ["--Werror"],
    "-Os": ["--opt-code-size"],
    "-O3": ["--opt-code-speed"],
    **{flag: [] for flag in ("-O", "-O0", "-O1", "-O2", "-Og", "-g", "-Wall", "-Wextra", "-lm")},
}
_PREFIX_MAPS = ("-ffile-prefix-map=", "-fdebug-prefix-map=")
_OTHER_OUTPUTS = {"-c", "-E", "-M", "-S", "--compile-only", "--out-fmt-s19", "--out-fmt-elf"}


class Options(NamedTuple):
    flags: list[str]
    xram_end: int


def options_for(chip: dict[str, Any], user_flags: Sequence[str]) -> Options:
    flags = [each for flag in user_flags for each in _GCC_FLAGS.get(flag, [flag])]
    flags = [flag for flag in flags if not flag.startswith(_PREFIX_MAPS)]
    if "--model-huge" in flags:
        raise Error("--model-huge needs banked code, which the core lacks; use --model-large")
    for flag in flags:
        if flag in _OTHER_OUTPUTS:
            raise Error(f"{flag} makes no Intel HEX file; leave it out, or call sdcc yourself")
    code_size, xram = _place(chip)
    if not xram and "--model-small" not in flags:
        raise Error(
            'C keeps its variables in external RAM; add a "memory.ram" below 0x10000 to the '
            "config, or build with: -- --model-small"
        )
    # A variable at 0 would pass for a null pointer.
    start = _number(flags, "--xram-loc", max(xram.start, 1))
    size = _number(flags, "--xram-size", max(xram.stop - start, 0))

    # Without --peep-return, --debug makes the code slower.
    defaults = ["-mmcs51", "--debug", "--peep-return"]
    if not any(flag.startswith("--model-") for flag in flags):
        defaults.append("--model-large")
    defaults += ["--iram-size", "256", "--code-size", str(code_size)]
    defaults += ["--xram-loc", str(start), "--xram-size", str(size)]
    return Options([*defaults, *flags], xram_end=min(start + size, _SPACE_BYTES))


def _place(chip: dict[str, Any]) -> tuple[int, range]:
    """The bytes for code, and the addresses of the largest RAM that MOVX reaches."""
    code_base = int(str(chip["config"]["components"]["cpu"]["code_base"]), 0)
    ends = [
        memory.base + memory.size
        for memory in memories(chip, "rom", "ram")
        if memory.base <= code_base < memory.base + memory.size
    ]
    if not ends:
        raise Error(
            f'there is no memory at the core\'s "code_base", {code_base:#x}; add a "memory.rom"'
        )
    code_end = min(*ends, code_base + _SPACE_BYTES)
    rams = (
        range(ram.base, min(ram.base + ram.size, _SPACE_BYTES)) for ram in memories(chip, "ram")
    )
    xram = max(rams, key=len, default=range(0))
    if xram and xram.start < code_end and code_base < xram.stop:  # They share it.
        code_end = (max(code_base, xram.start) + xram.stop) // 2
        xram = range(code_end, xram.stop)
    return code_end - code_base, xram


def _number(flags: Sequence[str], name: str, default: int) -> int:
    """The value that the last such flag has."""
    values = [value for flag, value in pairwise(flags) if flag == name]
    try:
        return int(values[-1], 0) if values else default
    except ValueError:
        raise Error(f"{name} {values[-1]} is no number; write one like 0x8000") from None
