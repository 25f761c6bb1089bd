"""A SystemC/TLM-2.0 virtual platform for crypto chips."""

from tandem._attack.api import attack, snr
from tandem._attack.recovery import Recovery
from tandem._call import Call
from tandem._capture.capture import Capture
from tandem._core import version as __version__
from tandem._error import Error
from tandem._faults.api import FaultCampaign, inject_faults
from tandem._fit.api import Measurement, PowerFit, fit_power
from tandem._leak.api import leak
from tandem._leak.leakage import Leakage
from tandem._listening import Access, Listener
from tandem._models.model import Model, Parameter, Register
from tandem._platform import Platform, Snapshot
from tandem._power.trace import PowerTrace
from tandem._result import Result
from tandem._sweep.api import sweep
from tandem._traces.export import export_traces
from tandem._traces.opening import open_traces
from tandem._traces.traces import Traces

__all__ = [
    "Access",
    "Call",
    "Capture",
    "Error",
    "FaultCampaign",
    "Leakage",
    "Listener",
    "Measurement",
    "Model",
    "Parameter",
    "Platform",
    "PowerFit",
    "PowerTrace",
    "Recovery",
    "Register",
    "Result",
    "Snapshot",
    "Traces",
    "__version__",
    "attack",
    "export_traces",
    "fit_power",
    "inject_faults",
    "leak",
    "open_traces",
    "snr",
    "sweep",
]

# So that help, tracebacks and pickles name no private module.
for _name in set(__all__) - {"__version__"}:
    globals()[_name].__module__ = __name__
