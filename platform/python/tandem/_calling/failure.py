"""Why a call did not return."""

from itertools import takewhile
from typing import Any

from tandem import _core
from tandem._verdict import frame_lines

MOST_FRAMES = 12


def explain(native: _core.Simulation, return_address: int | None = None) -> str:
    """The backtrace ends before `return_address`, where no real caller is."""
    result = native.result()
    where = f' on "{result["stopped_by"]}"' if "stopped_by" in result else ""
    if result["stop"] == "fault":
        fault = result["fault"]
        return f"fault{where}: {fault['message']}{_frames(fault['backtrace'], return_address)}"
    if result["stop"] == "exit":
        last_words = result["console"].rstrip().rpartition("\n")[2][-200:]
        problem = f"the firmware{where} exited with code {result['exit_code']}"
        if last_words:
            problem += f"; its last line was: {last_words}"
    elif result["stop"] == "halt":
        problem = "the core halted, with nothing to wake it"
    else:
        problem = (
            f"still running at the limit of {native.describe()['config']['limit']}; "
            'if it needs longer, use set={"limit": ...}'
        )
    return problem + _frames(native.backtrace(), return_address)


def _frames(backtrace: list[dict[str, Any]], return_address: int | None) -> str:
    callers = takewhile(lambda at: int(at["pc"], 16) != return_address, backtrace[1:MOST_FRAMES])
    return frame_lines([*backtrace[:1], *callers])
