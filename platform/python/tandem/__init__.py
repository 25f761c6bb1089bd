"""A SystemC/TLM-2.0 virtual platform for crypto chips."""

from tandem._call import Call
from tandem._core import version as __version__
from tandem._error import Error
from tandem._listening import Access, Listener
from tandem._platform import Platform, Snapshot
from tandem._power.fit import Measurement, PowerFit, fit_power
from tandem._power.trace import PowerTrace
from tandem._result import Result
from tandem._sweep.api import sweep

__all__ = [
    "Access",
    "Call",
    "Error",
    "Listener",
    "Measurement",
    "Platform",
    "PowerFit",
    "PowerTrace",
    "Result",
    "Snapshot",
    "__version__",
    "fit_power",
    "sweep",
]
