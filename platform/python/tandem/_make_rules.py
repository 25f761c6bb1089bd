"""The files that a compiler says it has read."""

import os
import re


def prerequisites(rule: bytes) -> list[str]:
    """The names in a rule for make, as a preprocessor or an assembler writes one."""
    words = re.findall(rb"(?:\\[ \t]|\S)+", rule.partition(b": ")[2])
    return [os.fsdecode(re.sub(rb"\\(?=[ \t#])|\$(?=\$)", b"", word)) for word in words]


def linker_prerequisites(rule: bytes) -> list[str]:
    """GNU ld escapes nothing, but repeats each name as a target on a line of its own."""
    return [os.fsdecode(name) for name in re.findall(rb"(?m)^(.+):$", rule)]
