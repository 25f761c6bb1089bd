"""Means over runs."""

from collections.abc import Iterable, Mapping
from statistics import fmean

from tandem import Error, Platform, Result


def run_each(chip: Platform, cases: Iterable[Mapping[str, object]]) -> list[Result]:
    """One run for each set of inputs. Firmware that fails early must not pass for fast."""
    results = []
    for inputs in cases:
        result = chip.run(inputs)
        if result.exit_code != 0 or "unmet" in result:
            how = f"stop {result.stop}, exit code {result.exit_code}. {result.console}".strip()
            raise Error(f"a study's firmware failed on the inputs {dict(inputs)}: {how}")
        results.append(result)
    return results


def mean_ms(results: Iterable[Result], region: str) -> float:
    """The mean time of one call."""
    spans = [result.regions[region] for result in results]
    return 1000 * fmean(span.time_s / span.count for span in spans)


def mean_cycles(results: Iterable[Result], region: str) -> float:
    """The mean cycles of one call."""
    spans = [result.regions[region] for result in results]
    return fmean(span.cycles / span.count for span in spans)
