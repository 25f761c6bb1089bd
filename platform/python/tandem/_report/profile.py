"""Where the cycles go: the regions, and each core's costliest functions."""

from pathlib import PurePath
from typing import Any

from tandem._report.page import Section, figure, paragraph, table
from tandem._report.text import counted, quantity, shortened

MOST_FUNCTIONS = 15
MOST_REGIONS = 50


def profile_section(chip: dict[str, Any], result: dict[str, Any]) -> Section:
    headers = ["region", "time", "cycles", "calls", "min cycles", "max cycles", "stack bytes"]
    counts = ["cycles", "count", "min_cycles", "max_cycles", "stack_bytes"]
    energy = ["energy_j"] if "energy_j" in result else []
    headers += ["energy"] if energy else []
    regions = [
        (
            f"{name} (unfinished)" if region.get("unfinished") else name,
            quantity(region["time_s"], "s"),
            *(f"{region[count]:,}" for count in counts),
            *(quantity(region[key], "J") for key in energy),
        )
        for name, region in result["regions"].items()
    ]
    parts = [table(headers, regions[:MOST_REGIONS], numbers=headers[1:])]
    if regions[MOST_REGIONS:]:
        parts.append(paragraph(f"The first {MOST_REGIONS} of {len(regions):,} regions.", "note"))

    by_core: dict[str, list[tuple[str, dict[str, Any]]]] = {}
    for name, function in result.get("profile", {}).items():
        prefix, _, rest = name.partition(":")
        core, name = (prefix, rest) if rest and prefix in chip["cores"] else ("cpu", name)
        by_core.setdefault(core, []).append((name, function))
    headers = ["function", "own share", "own cycles", "total cycles", "calls"]
    headers += ["own energy", "source"] if energy else ["source"]
    for core, functions in by_core.items():
        cycles = sum(function["own_cycles"] for _, function in functions) or 1
        rows = [
            (
                shortened(name, 80),
                each["own_cycles"] / cycles,
                *(f"{each[key]:,}" for key in ("own_cycles", "total_cycles", "calls")),
                *(quantity(each[key], "J") for key in energy),
                f"{PurePath(each['file']).name}:{each['line']}" if each["file"] else "",
            )
            for name, each in functions[:MOST_FUNCTIONS]
        ]
        caption = "Own cycles leave out callees, and include waiting."
        if rest_of := functions[MOST_FUNCTIONS:]:
            share = sum(function["own_cycles"] for _, function in rest_of) / cycles
            caption += f" Not listed: {counted(len(rest_of), 'function')}, with {share:.1%}."
        parts.append(figure(table(headers, rows, numbers=headers[2:-1]), caption, title=core))
    if not by_core:
        why = "There is no profile: it was turned off, or the firmware has no symbols."
        parts.append(paragraph(why, "note"))
    return Section("Profile", parts)
