"""The capacitance that would carry a whole run, where a brown-out has cut it short."""

from typing import Any

from tandem._units import with_unit

# What a supply says it needs depends on its brown-out level, so the second run keeps that.
AMPLE_CAPACITANCE = "1 F"


def is_cause_of(result: dict[str, Any]) -> bool:
    return bool(result.get("fault", {}).get("cause") == "brown_out")


def size_for(fault: dict[str, Any], whole: dict[str, Any], supply: str) -> None:
    """Amends `fault` from the result of the same run with ample capacitance."""
    if whole["stop"] == "paused":
        return
    farads = whole["components"][supply].get("needed_capacitance_f")
    if farads is None:
        advice = "No capacitance sustains this load; lower the resistance, or raise the voltage"
    else:
        enough = with_unit(farads, "F", 3, up=True)
        advice = f"A capacitance of {enough} would have done for the whole run"
    fault["capacitance_f"] = farads
    fault["for_whole_run"] = True
    fault["message"] = f"{fault['message'].rpartition('. ')[0]}. {advice}"
