"""Faults within a public-key unit, singly and in campaigns."""

import random

import hypothesis
import pytest
from hypothesis import strategies

import tandem
from injection_support import cycles, outcome, run_to_cycle
from pk_support import BASE, OPERANDS, SHIFT

# The inputs of the config.
MODULUS = 0xFFFFFFFF00000001000000000000000000000000FFFFFFFFFFFFFFFFFFFFFFFF
A, B = 0x1234, 0x5678


def span_of_commands(chip):
    length = chip.run().regions["run_commands"].cycles
    first = cycles(chip.run_until("run_commands"))
    return first, first + length


def test_a_flipped_operand_gives_the_product_of_the_new_number():
    chip = tandem.Platform("pk")
    chip.run_until("run_commands")
    chip.inject(target="pk.operand0", bits=[1, 200])
    found = int(chip.resume().outputs["result"], 16)
    shift = int.from_bytes(chip.read(BASE + SHIFT, 4), "little")
    assert found == (A ^ 1 << 200 ^ 2) * B * pow(2, -shift, MODULUS) % MODULUS


@pytest.mark.parametrize("clock", ["3 MHz", "10 MHz", "66 MHz"])
def test_the_cycle_is_the_main_core_s_whatever_the_unit_s_clock(clock):
    settings = {"pk.clock": clock}
    cycle = span_of_commands(tandem.Platform("pk", set=settings))[1] + 50  # It is idle again.
    fault = {"cycle": cycle, "target": "pk.operand0", "bits": 0}
    chip = tandem.Platform("pk", set={**settings, "inject": [fault]})
    seen = []
    for distance in (-12, 12):
        run_to_cycle(chip, cycle + distance)
        seen.append(int.from_bytes(chip.read(BASE + OPERANDS, 4), "little"))
    assert seen == [A, A ^ 1]


@hypothesis.settings(max_examples=20)
@hypothesis.given(
    seed=strategies.integers(0, 1 << 30), clock=strategies.sampled_from(["10 MHz", "7 MHz"])
)
def test_nothing_depends_on_how_it_is_simulated(seed, clock):
    draw, settings = random.Random(seed), {"pk.clock": clock, "pk.check": 15, "limit": "20 ms"}
    chip = tandem.Platform("pk", set=settings)
    first, end = span_of_commands(chip)
    fault = {
        "cycle": draw.randrange(first, end),
        "target": draw.choice(["pk.sum", "pk.carry", "pk.a", "pk.operand1"]),
        "kind": draw.choice(["flip", "flip", "stuck_at_0", "stuck_at_1"]),
        "bits": draw.randrange(2),
    }
    settings["inject"] = [fault]
    expected = outcome(tandem.Platform("pk", set=settings).run())
    for more in ({"engine": "interpreter"}, {"quantum": "700 ns"}, {"energy": True}):
        assert outcome(tandem.Platform("pk", set=settings | more).run()) == expected, more

    if (earlier := draw.randrange(first, end)) < fault["cycle"] - 12:
        run_to_cycle(chip, earlier)
    chip.inject(**fault)
    between = chip.snapshot()
    assert outcome(chip.resume()) == expected
    chip.restore(between)
    assert outcome(chip.resume()) == expected
    assert chip.run().components.pk.alarms == 0


def test_an_alarm_makes_a_fault_detected_and_rows_are_those_of_runs_from_reset():
    def campaign(chip):
        return tandem.inject_faults(chip, 300, region="run_commands", targets="pk.sum", jobs=1)

    unchecked = campaign(tandem.Platform("pk"))
    assert (unchecked.totals.detected, unchecked.totals.wrong > 50) == (0, True)
    chip = tandem.Platform("pk", set={"pk.check": 15})
    checked = campaign(chip)
    assert (checked.totals.wrong, checked.totals.detected > 50) == (0, True)
    for row in checked.rows:
        chip.reset()
        chip.inject(cycle=row.cycle, target=row.target, bits=row.bits)
        result = chip.resume()
        assert (result.exit_code, result.outputs) == (0, checked.clean.outputs)
        assert (result.components.pk.alarms > 0) == (row.outcome == "detected")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"target": "pk.summ", "bits": 0}, r'did you mean "pk\.sum"'),
        ({"target": "pk.sum", "bits": 100_000}, r'"pk\.sum" has no bit 100000'),
        ({"target": "timer.count", "bits": 0}, "part of a datapath"),
    ],
)
def test_a_part_or_a_bit_that_is_not_there_is_refused(fault, message):
    with pytest.raises(tandem.Error, match=message):
        tandem.Platform("pk").inject(**fault)
