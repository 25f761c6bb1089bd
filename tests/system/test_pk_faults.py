"""Faults within the public-key units."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tandem
from pk_support import JOBS, MULTIPLY, PRODUCT, M, Unit, command, facts

KINDS = st.sampled_from(["flip", "flip", "stuck_at_0", "stuck_at_1"])
COMMON = ["operand0", "operand1", "operand3"]
PARTS = {
    "savas": ["sum", "carry", "a", "b", "m", "modulus0"],
    "goodman": ["operand8", "operand9", "operand10", "operand11", "sha1", "modulus0", "exponent0"],
    "grossschaedl": ["accumulator0", "accumulator1", "result0", "result1", "exponent1", "modulus1"],
    "kato": ["result0", "base1", "accumulator0", "accumulator2", "modulus1", "exponent0"],
    "knezevic": ["sum", "second_sum", "a", "b", "m", "modulus0"],
    "mersenne": ["product"],
    "wu": ["a", "b", "product"],
    "x25519": ["multiplier", "scaler", "adder", "subtractor", "exponent0"],
    "kummer": ["multiplier", "scaler", "adder1", "subtractor0", "exponent1"],
}


def span_of_commands(chip, inputs):
    cycles = chip.run(inputs).regions["run_commands"].cycles
    first = chip.run_until("run_commands").components.cpu.cycles
    return range(first, first + cycles)


def struck(chip, inputs, fault, pause=None):
    chip.reset(inputs)
    if pause is not None:
        chip.run_until(pause / 10e6)
        chip.restore(chip.snapshot())
    chip.inject(**fault)
    return facts(chip.resume())


@pytest.mark.parametrize("job", JOBS)
def test_a_fault_does_the_same_however_it_is_simulated(job):
    kind, changes, commands, inputs = JOBS[job]
    inputs = {**inputs, "commands": commands}
    plain = Unit(kind, **changes).chip
    others = Unit(kind, True, **changes).chip, Unit(kind, arithmetic="stepped", **changes).chip
    cycles = span_of_commands(plain, inputs)
    seen = set()

    @settings(max_examples=25)
    @given(st.randoms(use_true_random=True), KINDS, st.sampled_from(PARTS[kind] + COMMON))
    def check(draw, how, part):
        cycle, bits = draw.choice(cycles), draw.sample(range(127), draw.choice([1, 60, 127]))
        fault = {"cycle": cycle, "kind": how, "target": f"pk.{part}", "bits": bits}
        expected = struck(plain, inputs, fault)
        assert [struck(chip, inputs, fault) for chip in others] == [expected] * 2
        # The command may be under way by then.
        assert struck(plain, inputs, fault, pause=cycle - 10) == expected
        seen.add(str(expected))

    check()
    assert len(seen) > 2


def test_a_flip_of_the_sum_changes_the_product_by_its_weight():
    pk = Unit("knezevic", digit=32)
    inputs = {"moduli": [M], "operands": [M // 3, M // 5], "commands": [PRODUCT]}
    errors = []
    for cycle in span_of_commands(pk.chip, inputs):
        outputs = struck(pk.chip, inputs, {"cycle": cycle, "target": "pk.sum", "bits": 100})[1]
        error = (int(outputs["result"], 16) * 2**128 - M // 3 * (M // 5)) % M
        errors.append(min(error, M - error))
    # It is clear for five cycles. Each of four turns then takes six, and divides the error.
    turns = [0] * 6 + [turn for turn in (1, 2, 3, 4) for _ in range(6)]
    assert [error for error in errors if error] == [pow(2, 100 + 32 * turn, M) for turn in turns]


@pytest.mark.parametrize(
    ("kind", "part"), [("savas", "carry"), ("knezevic", "sum"), ("grossschaedl", "accumulator0")]
)
def test_the_residue_check_repairs_a_flip_and_reports_a_stuck_bit(kind, part):
    inputs = {"moduli": [M], "operands": [M // 3, M // 7 * 2], "commands": [command(MULTIPLY, b=1)]}

    def rows(how, check):
        changes = {f"inputs.{name}": value for name, value in inputs.items()}
        found = tandem.inject_faults(
            "pk",
            200,
            set={"pk.type": f"pk.{kind}", "pk.check": check, **changes},
            region="run_commands",
            targets=[f"pk.{part}"],
            kinds=[how],
            bit_range=range(127),
        )
        return {(row.outcome, row.exit_code) for row in found.rows}

    assert ("wrong", 0) in rows("flip", 0)
    assert rows("flip", 2**31 - 1) == {("harmless", 0), ("detected", 0)}
    stuck = rows("stuck_at_1", 2**31 - 1)
    assert ("detected", 1) in stuck
    assert ("wrong", 0) not in stuck
