"""A result's profile, as a table and in Callgrind's format."""

from collections.abc import Iterator
from typing import Any

from tandem._cli.tables import print_table
from tandem._units import with_unit

MOST_ROWS = 20


def print_profile(result: dict[str, Any]) -> None:
    by_core: dict[str, list[tuple[str, dict[str, Any]]]] = {}
    for name, function in result.get("profile", {}).items():
        by_core.setdefault(name.rpartition(":")[0], []).append((name, function))
    headers = ["function", "own share", "own cycles", "total cycles", "calls", "stack bytes"]
    counts = ["own_cycles", "total_cycles", "calls", "stack_bytes"]
    energies = ["energy_j", "total_energy_j"] if "energy_j" in result else []
    headers += ["own energy", "total energy"] if energies else []
    for functions in by_core.values():
        cycles = sum(function["own_cycles"] for _, function in functions) or 1
        rows = [
            (
                name,
                f"{each['own_cycles'] / cycles:.1%}",
                *(f"{each[key]:,}" for key in counts),
                *(with_unit(each[key], "J") for key in energies),
            )
            for name, each in functions[:MOST_ROWS]
        ]
        print_table(headers, rows, numbers=headers[1:])
        if len(functions) > MOST_ROWS:
            print(f"({len(functions) - MOST_ROWS} more are in --json and --callgrind)")


def callgrind(result: dict[str, Any]) -> str:
    """As "Callgrind Format Specification" in Valgrind's manual has it."""
    profile = result["profile"]
    numbers: dict[tuple[bool, str], int] = {}

    def place(name: str, file_key: str, function_key: str) -> Iterator[str]:
        # With a number in front, a name that begins with a bracket is still read as a name.
        for key, text in ((file_key, profile[name]["file"] or "???"), (function_key, name)):
            known = (key == file_key, text)
            spelt = "" if known in numbers else f" {' '.join(text.splitlines())}"
            yield f"{key}=({numbers.setdefault(known, len(numbers) + 1)}){spelt}"

    def line(name: str) -> int:
        return profile[name]["line"] or 0

    lines = [
        "# callgrind format",
        "version: 1",
        f"creator: Tandem {result['version']}",
        "events: Cycles",
        f"summary: {sum(function['own_cycles'] for function in profile.values())}",
    ]
    for name, function in profile.items():
        lines += ["", *place(name, "fl", "fn"), f"{line(name)} {function['own_cycles']}"]
        for callee, edge in function["callees"].items():
            lines += place(callee, "cfi", "cfn")
            lines += [
                f"calls={edge['calls']} {line(callee)}",
                f"{line(name)} {edge['total_cycles']}",
            ]
    return "\n".join(lines) + "\n"
