"""The capacitance that would carry a whole run, where a brown-out has cut it short."""

from typing import Any

from tandem._units import with_unit

_UP_TO_THERE = "A capacitance of"


def can_be_sized(result: dict[str, Any]) -> bool:
    """Where no capacitance does for the beginning, none does for the whole."""
    fault = result.get("fault", {})
    return fault.get("cause") == "brown_out" and fault["capacitance_f"] is not None


def size_for(fault: dict[str, Any], whole: dict[str, Any], supply: str) -> None:
    """Amends `fault` from the result of the same run without a brown-out."""
    if whole["stop"] not in ("exit", "halt"):
        return
    farads = whole["components"][supply].get("needed_capacitance_f")
    if farads is not None and farads >= fault["capacitance_f"]:
        enough = with_unit(farads, "F", up=True)
        fault["capacitance_f"] = farads
        fault["message"] = (
            f"{fault['message'].partition(_UP_TO_THERE)[0]}"
            f"A capacitance of {enough} would have done for the whole run"
        )
