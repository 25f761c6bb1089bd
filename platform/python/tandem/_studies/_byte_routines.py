"""Traces of the routines of the config leakage-8051."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tandem import Platform

Floats = NDArray[np.float64]
Bytes = NDArray[np.uint8]

CONFIG = "leakage-8051"
START = "mask_and_compute"
HERTZ, VOLTS = 4e6, 5  # The config's.
REGISTERS = "cpu.power.registers"
BY_WEIGHT = {f"{REGISTERS}.model": "weight", "cpu.power.alu.model": "weight"}


@dataclass(frozen=True)
class Recording:
    # A row for each trace, in units of one bit's current.
    samples: Floats
    inputs: Mapping[str, Bytes]


def chip_for(routine: str, settings: Mapping[str, object]) -> Platform:
    return Platform(CONFIG, set={"inputs.routine": routine, **settings})


def record(
    routine: str,
    settings: Mapping[str, object],
    traces: int,
    *,
    labels: Sequence[str] = (),
    unit: str = REGISTERS,
    noise: float = 0,
    random: Sequence[str] = ("value",),
    inputs: Mapping[str, object] | Callable[[int], Mapping[str, object]] | None = None,
) -> Recording:
    """Keeps the last sample of the instruction at each label, or with no labels every sample.

    The samples and the probe's RMS `noise` are in units of what one bit of the source `unit` draws,
    by its coefficient.
    """
    bit_a = Platform(CONFIG).power_coefficients[f"{unit}.energy"] * HERTZ / VOLTS
    chip = chip_for(routine, {**settings, "probe.noise": f"{1e6 * noise * bit_a:f} uA"})
    addresses = [chip.address_of(label) for label in labels]
    samples, drawn = [], []
    for batch in chip.capture(traces, start=START, calls=1, random=random, inputs=inputs, jobs=1):
        columns = [np.flatnonzero(batch.pc == address)[-1] for address in addresses]
        kept = batch.traces[:, columns] if labels else batch.traces
        samples.append(kept * (batch.scale_a / bit_a))
        drawn.append(batch.inputs)
    joined = {name: np.concatenate([each[name] for each in drawn]) for name in drawn[0]}
    return Recording(np.concatenate(samples), joined)


def bits_of(values: Bytes) -> Bytes:
    """Along a new last axis, from the lowest."""
    return np.unpackbits(values[..., None], axis=-1, bitorder="little")


def shuffled(values: Bytes) -> Bytes:
    return np.random.default_rng(0).permutation(values)
