"""A campaign's traces, batch by batch."""

import hashlib
from collections import deque
from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import Any

import numpy as np

from tandem import _core
from tandem._capture.campaign import Campaign, common_warnings
from tandem._capture.inputs import read_variable, typed_columns
from tandem._capture.maker import Made, Maker, Stimuli
from tandem._capture.message import Message
from tandem._sweep.crew import Staffing
from tandem._traces.traces import Traces

_SAMPLES_IN_A_BATCH = 1 << 22
_MOST_ROWS = 8192


class Batches:
    def __init__(self, campaign: Campaign, staffing: Staffing) -> None:
        self.campaign, self._staffing = campaign, staffing
        request = campaign.request
        self._reply = (
            None if request.reply is None else Message(request.reply, request.name("reply"))
        )
        self._output_types = {
            each.text: read_variable(campaign.simulation, each)[0] for each in campaign.plan.read
        }
        self._components = tuple(campaign.config["components"])
        detail = campaign.detailed.detail(campaign.reference.stimuli, campaign.reference.lens)
        self._pc = detail.by_sample(detail.pc)
        supply = self._components.index(campaign.simulation.supply)
        self._component = detail.by_sample(campaign.varying_most(), supply).astype(np.uint16)
        self._clipped = self._exit_code = self._off_path = 0

    def recipe(self) -> dict[str, Any]:
        """Two captures with the same one make the same traces."""
        campaign = self.campaign
        first = campaign.pilots.rows(0, 1)
        first_inputs = b"".join([first.variables.tobytes(), *first.sent])
        return {
            "version": _core.version,
            "region": campaign.region,
            **campaign.request.as_json(),
            "firmware_sha256": campaign.simulation.firmware_hashes,
            "config": campaign.config,
            "files_sha256": campaign.parcel.digest,
            "first_inputs_sha256": hashlib.sha256(first_inputs).hexdigest(),
            "scale_a": campaign.reference.lens.scale_a,
        }

    def make(self, first: int = 0) -> Generator[Traces, None, None]:
        """From the batch that holds trace `first`."""
        campaign, reference = self.campaign, self.campaign.reference
        rows = min(_MOST_ROWS, _SAMPLES_IN_A_BATCH // reference.effort)
        self._clipped = self._exit_code = self._off_path = 0
        under_way: deque[Stimuli] = deque()

        def works() -> Iterator[Callable[[Maker], Made]]:
            for chunk in campaign.chunks(rows, first):
                under_way.append(campaign.inputs.stimuli(*chunk))
                yield partial(Maker.make, stimuli=under_way[-1], lens=reference.lens)

        with campaign.crew(self._staffing) as crew:
            for made in crew.each(works()):
                yield self._batch(under_way.popleft(), made)

    def warnings(self) -> Iterator[str]:
        """Of the traces that the last `make` has given."""
        if self._off_path:
            yield (
                f"{self._off_path:,} traces took another path or time than the first, so their "
                'samples do not line up with it; see "same_path" and "lengths"'
            )
        yield from common_warnings(self.campaign, self._clipped, self._exit_code)

    def _batch(self, stimuli: Stimuli, made: Made) -> Traces:
        campaign, reference = self.campaign, self.campaign.reference
        first = int(stimuli.indices[0])
        same_path = (made.signatures == reference.signature).all(axis=1)
        self._off_path += int(np.count_nonzero(~same_path))
        self._clipped += made.clipped(reference.lens)
        self._exit_code = self._exit_code or made.exit_code
        outputs = typed_columns(made.outputs, self._output_types)
        return Traces(
            traces=made.padded(),
            scale_a=reference.lens.scale_a,
            sample_rate_hz=campaign.simulation.sample_rate,
            signal=campaign.request.signal,
            lengths=made.lengths,
            same_path=same_path,
            inputs=campaign.inputs.of(stimuli),
            outputs=outputs | (self._reply.read(made.consoles, first) if self._reply else {}),
            fixed=stimuli.indices % 2 == 0 if campaign.request.secret else None,
            pc=self._pc,
            component=self._component,
            components=self._components,
            first=first,
        )
