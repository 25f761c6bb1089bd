"""configs/leakage-8051 against Python's integers, and the samples that its studies rely on."""

import numpy as np
import pytest

import tandem

CONFIG = "leakage-8051"
# By name: the result, from the value, the key and the mask.
ROUTINES = {
    "move": lambda value, key, mask: value,
    "whiten": lambda value, key, mask: value ^ key,
    "whiten-masked": lambda value, key, mask: value ^ key ^ mask,
    "convert": lambda value, key, mask: (value - mask) % 256,
    "convert-blinded": lambda value, key, mask: (value - mask) % 256,
}


def capture(routine, traces, settings=None, **options):
    chip = tandem.Platform(CONFIG, set={"inputs.routine": routine, **(settings or {})})
    return chip, list(chip.capture(traces, jobs=1, **options))


def joined(batches, name):
    return np.concatenate([{**each.inputs, **each.outputs}[name] for each in batches]).astype(int)


@pytest.mark.parametrize("routine", ROUTINES)
def test_a_routine_gives_its_result_on_one_path_with_fresh_masks(routine):
    _, batches = capture(routine, 3000, random=["value", "key", "previous"])
    value, key, mask, result = (
        joined(batches, each) for each in ("value", "key", "mask", "result")
    )
    assert np.array_equal(result, ROUTINES[routine](value, key, mask))
    assert len(set(mask)) == 256
    assert all(each.same_path.all() for each in batches)


@pytest.mark.parametrize(
    ("routine", "blind"), [("convert", 0x7F), ("convert", 0x80), ("convert-blinded", 0xA7)]
)
def test_a_conversion_is_exact_for_every_pair_of_shares(routine, blind):
    def shares(number):
        return {"masked": number >> 8, "mask": number & 0xFF, "blind": blind}

    _, batches = capture(routine, 2**16, start="compute", calls=1, inputs=shares)
    masked, mask = np.divmod(np.arange(2**16), 256)
    assert np.array_equal(joined(batches, "result"), ((masked ^ mask) - mask) % 256)


def test_the_conversion_holds_the_value_or_its_complement():
    chip = tandem.Platform(CONFIG)
    held = set()
    for blind in (0x7F, 0x80):
        chip.reset({"routine": "convert", "value": 0x35})
        chip.run_until("compute")
        chip.variables["blind"] = blind
        chip.run_until(chip.address_of("convert_unmasked"))
        held.add(chip.registers["a"])
    assert held == {0x35, 0xCA}


@pytest.mark.parametrize(
    ("routine", "label", "model", "operands"),
    [
        ("move", "move_over_bus", "distance", ["value"]),
        ("move", "move_to_register", "distance", ["value", "previous"]),
        ("whiten", "whiten_line_a", "weight", ["value", "key"]),
        ("whiten-masked", "whiten_line_b", "weight", ["mask"]),
        ("whiten-masked", "whiten_line_c", "weight", ["value", "key", "mask"]),
    ],
)
def test_a_labelled_sample_holds_one_count_of_bits_and_nothing_else(
    routine, label, model, operands
):
    settings = {"cpu.power.registers.model": model}
    chip, (batch,) = capture(routine, 200, settings, random=["value", "key", "previous"])
    sample = batch.traces[:, np.flatnonzero(batch.pc == chip.address_of(label))[-1]]
    leaked = np.bitwise_xor.reduce([joined([batch], each) for each in operands])
    ones = [int(each).bit_count() for each in leaked]
    assert np.corrcoef(sample, ones)[0, 1] == pytest.approx(1)


def test_an_unknown_routine_is_refused():
    result = tandem.Platform(CONFIG).run({"routine": "whitening"})
    assert result.exit_code == 1
    assert result.console.startswith("routine must be move, whiten,")
