"""What went wrong in a run, in words."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

LONGEST_VALUE = 160  # In a message; the result has all of it.
_LONGEST_WHOLE_OUTPUT = 32  # Bytes.
_FEWEST_ZEROS_LEFT_OUT = 16  # Bytes. Fewer take no more room than saying so.


def failures_in(result: dict[str, Any]) -> list[str]:
    return [*_bad_ending(result), *_unmet(result)]


def _bad_ending(result: dict[str, Any]) -> Iterator[str]:
    where = f' on "{result["stopped_by"]}"' if "stopped_by" in result else ""
    if result["stop"] == "fault":
        fault = result["fault"]
        frames = frame_lines(fault["backtrace"])
        yield f"fault{where}: {fault['message']}; pc {_place(fault)}{frames}"
    elif result["stop"] == "limit":
        limit = result["config"]["limit"]
        yield (
            f"still running at the limit of {limit}, {positions(result)}; "
            "if it needs longer, use --set limit=..."
        )
    elif result["exit_code"]:
        last_words = result["console"].rstrip().rpartition("\n")[2][-200:]
        ending = f"the firmware{where} exited with code {result['exit_code']}"
        yield f"{ending}: {last_words}" if last_words else ending
    else:
        for name, region in result["regions"].items():
            if region["count"] == 0:
                yield (
                    f'the region "{name}" was never entered; the inputs may lead elsewhere, so '
                    f"check them, or {_against_inlining(name, result)}"
                )


def _against_inlining(region: str, result: dict[str, Any]) -> str:
    core = region.rpartition(":")[0] or "cpu"
    if result["config"]["components"][core]["type"] == "cpu.mcs51":
        return "if it is declared inline, remove that"
    return "if its calls were inlined, mark it __attribute__((noinline))"


def positions(result: dict[str, Any]) -> str:
    """Where the cores are, after a halt or at the limit."""
    cores = result["stopped_at"]
    if len(cores) == 1:
        return f"at {_place(cores['cpu'])}"
    return "with " + " and ".join(f'"{name}" at {_place(place)}' for name, place in cores.items())


def frame_lines(frames: Iterable[dict[str, Any]]) -> str:
    return "".join(f"\n  #{depth} {_place(frame)}" for depth, frame in enumerate(frames))


def _place(frame: dict[str, Any]) -> str:
    function = f" in {frame['function']}" if frame["function"] else ""
    line = f" ({frame['file']}:{frame['line']})" if frame["file"] else ""
    return f"{frame['pc']}{function}{line}"


def _unmet(result: dict[str, Any]) -> Iterator[str]:
    for name, values in result.get("unmet", {}).items():
        expected, found = _excerpts(as_text(values["expected"]), as_text(values["found"]))
        yield f'"{name}" is not as expected: expected {expected}, found {found}'


def _excerpts(*texts: str) -> list[str]:
    """Cuts long texts down to where they begin to differ."""
    if max(map(len, texts)) <= LONGEST_VALUE:
        return list(texts)
    pairs = enumerate(zip(*texts, strict=False))
    first_difference = next((index for index, pair in pairs if len(set(pair)) > 1), 0)
    start = max(0, first_difference - LONGEST_VALUE // 2)
    end = start + LONGEST_VALUE
    return [
        ("..." if start else "") + text[start:end] + ("..." if text[end:] else "") for text in texts
    ]


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def output_text(value: object) -> str:
    """For a table. A long run of zero bytes at the start is counted, not written."""
    text = as_text(value)
    if not re.fullmatch("0x(?:[0-9a-f]{2})+", text):
        return text
    content = bytes.fromhex(text[2:])
    rest = content.lstrip(b"\0")
    zeros = len(content) - len(rest)
    if len(content) <= _LONGEST_WHOLE_OUTPUT or zeros < _FEWEST_ZEROS_LEFT_OUT:
        return text
    return f"0x{rest.hex()} (after {zeros:,} zero bytes)" if rest else f"{zeros:,} zero bytes"


def warnings_in(result: dict[str, Any]) -> Iterator[str]:
    if "restarts" in result:
        yield (
            f"warning: the firmware came back to its entry point, {result['restarts']:,} in all; "
            "look for a null call, a stack overflow or a main that returns"
        )
    for name, component in result["config"]["components"].items():
        if "replaces" in component and result["components"][name]["calls"] == 0:
            yield (
                f'warning: "{component["replaces"]}" was never called, so "{name}" did nothing; '
                "its calls may have been inlined"
            )
    for name, text in result.get("warnings", {}).items():
        yield f'warning: "{name}" {text}'
    for name, region in result["regions"].items():
        if result["stop"] == "halt" and region.get("unfinished"):
            yield (
                f'warning: the firmware halted inside "{name}", so its time is cut short; '
                "if it waits for an interrupt, none can come"
            )
