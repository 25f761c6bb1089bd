"""tandem.inject_faults"""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from tandem._error import Error
from tandem._faults.request import USUAL_FAULTS, Request
from tandem._platform import Platform
from tandem._result import Record
from tandem._values import texts

if TYPE_CHECKING:
    from concurrent.futures import Executor


_TABLES = ("rows", "lines", "targets")


class FaultCampaign(Record):
    """What faults did, with the fields of its JSON: ``found.totals.wrong``, ``found.rows[0]``."""

    def __getitem__(self, key: str) -> Any:
        return self._tables[key] if key in _TABLES else super().__getitem__(key)

    @cached_property
    def _tables(self) -> dict[str, list[Record]]:
        return {key: list(map(Record, self._fields[key])) for key in _TABLES}

    def __repr__(self) -> str:
        return f"<FaultCampaign {self.totals!r}>"


def inject_faults(
    config: str | os.PathLike[str] | Platform,
    faults: int | Iterable[Mapping[str, object]] = USUAL_FAULTS,
    *,
    firmware: str | os.PathLike[str] | None = None,
    set: Mapping[str, object] | None = None,
    region: str | None = None,
    targets: str | Iterable[str] = (),
    kinds: str | Iterable[str] = (),
    bit_count: int | Literal["random"] | None = None,
    bit_range: range | None = None,
    jobs: int | None = None,
    executor: "Executor | None" = None,
) -> FaultCampaign:
    """Runs the firmware once for each fault, and compares each run with one that has none.

    Args:
        config: A platform, the path of a config, or the name of a bundled one.
        faults: How many to draw from the config's ``seed``, or a list as for its ``inject``.
        firmware: An image to run in place of the config's.
        set: Values by path, as for ``--set``.
        region: Draws cycles from the calls of this function or marked span, not the whole run.
        targets: As for :meth:`Platform.inject`. By default, the main core's registers.
        kinds: Likewise. By default, ``"flip"``.
        bit_count: How many bits each fault strikes: by default one. With ``"random"``, each bit
            has an even chance.
        bit_range: Which bits of a target may be struck. By default, all.
        jobs: How many processes make the runs; by default, one for each core if that pays.
        executor: Makes them instead, as for :func:`sweep`.

    Raises:
        Error: An argument is refused, or the run without faults fails.
    """
    # Not at the top, where `import tandem` would pay for them.
    from tandem._faults.campaign import run_campaign
    from tandem._sweep.crew import staffing_for

    request = Request(
        faults, region, texts(targets, "targets"), texts(kinds, "kinds"), bit_count, bit_range
    )
    staffing = staffing_for(jobs, executor)
    if not isinstance(config, Platform):
        config = Platform(config, firmware=firmware, set=set)
    elif firmware is not None or set is not None:
        raise Error("firmware and set are for a config; give them to the Platform")
    return FaultCampaign(run_campaign(config._to_copy("inject_faults"), request, staffing))
