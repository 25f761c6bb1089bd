"""tandem.leak"""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from tandem._error import Error
from tandem._leak.leakage import Leakage
from tandem._platform import Platform
from tandem._values import texts

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from tandem._capture.request import GivenInputs

USUAL_TRACES = 2000


def leak(
    config: str | os.PathLike[str] | Platform,
    *,
    secret: str | Iterable[str],
    firmware: str | os.PathLike[str] | None = None,
    set: Mapping[str, object] | None = None,
    traces: int = USUAL_TRACES,
    order: int = 1,
    region: str | None = None,
    trigger: str | None = None,
    start: str | None = None,
    calls: int | None = None,
    random: str | Iterable[str] = (),
    inputs: "GivenInputs" = None,
    send: str | None = None,
    encode: Callable[[bytes], bytes] | None = None,
    signal: str = "chip_a",
    jobs: int | None = None,
    executor: "Executor | None" = None,
) -> Leakage:
    """Tests whether the current or the time of a span depends on a secret, and names the lines.

    The arguments that are not listed here are those of :meth:`Platform.capture`.

    Args:
        config: A platform, the path of a config, or the name of a bundled one.
        secret: Variables that have their configured value in half of the traces, and are random in
            the others.
        firmware: An image to run in place of the config's.
        set: Values by path, as for ``--set``.
        traces: Of both classes together.
        order: 1 compares each sample's mean, and 2 its variance.

    Raises:
        Error: An argument is refused, or the firmware fails in some trace.
    """
    # Not at the top, where `import tandem` would pay for them.
    from tandem._capture.request import Request
    from tandem._leak.assessment import assess
    from tandem._sweep.crew import staffing_for

    request = Request(
        traces=traces,
        region=region,
        trigger=trigger,
        start=start,
        calls=calls,
        secret=texts(secret, "secret"),
        random=texts(random, "random"),
        inputs=inputs,
        send=send,
        encode=encode,
        signal=signal,
        random_phase=True,
    )
    if not isinstance(config, Platform):
        config = Platform(config, firmware=firmware, set=set)
    elif firmware is not None or set is not None:
        raise Error("firmware and set are for a config; give them to the Platform")
    return Leakage(*assess(config._to_copy("leak"), request, order, staffing_for(jobs, executor)))
