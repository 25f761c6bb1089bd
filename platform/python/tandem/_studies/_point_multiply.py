"""k·G on the configs that run point-multiply.elf."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from tandem import Platform
from tandem._studies._measure import run_each

SEEDS = range(128)


def mean_busy_cycles(
    config: str, changes: Mapping[str, object], cases: Sequence[Mapping[str, object]]
) -> list[float]:
    """For each set of inputs. The firmware draws its scalar, so each seed gives another."""
    runs = [run_each(Platform(config, set={**changes, "seed": seed}), cases) for seed in SEEDS]
    return [
        fmean(result.components.ecc.busy_cycles for result in results)
        for results in zip(*runs, strict=True)
    ]
