"""Faults within the public-key units."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tandem
from pk_support import JOBS, MULTIPLY, POWER, PRODUCT, M, Unit, command, facts

KINDS = st.sampled_from(["flip", "flip", "stuck_at_0", "stuck_at_1"])
COMMON = ["operand0", "operand1", "operand3"]
PARTS = {
    "savas": "sum carry a b m modulus0",
    "goodman": "operand8 operand9 operand10 operand11 sha1 modulus0 exponent0",
    "grossschaedl": "accumulator0 accumulator1 result0 result1 exponent1 modulus1 reciprocal0",
    "kato": "result0 result1 base0 base1 accumulator0 accumulator2 modulus1 exponent0",
    "knezevic": "sum second_sum quotient second_quotient a b m modulus0",
    "mersenne": "product modulus0",
    "wu": "a b product modulus0",
    "x25519": "multiplier scaler adder subtractor exponent0",
    "kummer": "multiplier scaler adder0 adder1 subtractor0 subtractor1 exponent1",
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
    for part in PARTS[kind].split():  # Configs name them.
        plain.inject(target=f"pk.{part}", bits=0)

    @settings(max_examples=25)
    @given(st.randoms(use_true_random=True), KINDS, st.sampled_from(PARTS[kind].split() + COMMON))
    def check(draw, how, part):
        width = 32 if "quotient" in part else 127
        cycle, bits = (
            draw.choice(cycles),
            draw.sample(range(width), draw.choice([1, width // 2, width])),
        )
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


def test_a_flip_spoils_one_product_though_the_next_begins_in_its_cycle():
    pk = Unit("kato", circuit="left-to-right", product_cycles=64)
    a = M // 3
    inputs = {"moduli": [M], "operands": [a], "exponents": [4], "commands": [command(POWER, 1)]}
    results = set()
    for cycle in span_of_commands(pk.chip, inputs):
        fault = {"cycle": cycle, "target": "pk.accumulator0", "bits": 40}
        results.add(int(struck(pk.chip, inputs, fault)[1]["result"], 16))
    errors = [sign * 2 ** (40 + 16 * digits) for sign in (1, -1) for digits in range(9)]
    assert pow(a * a % M ^ 2**40, 2, M) in results
    assert results <= {each % M for e in [0, *errors] for each in ((a * a + e) ** 2, a**4 + e)}


@pytest.mark.parametrize("kind", ["savas", "goodman", "grossschaedl", "kato", "knezevic"])
def test_a_refusal_is_no_guard_of_the_modulus(kind):
    found = tandem.inject_faults(
        "pk",
        100,
        set={"pk.type": f"pk.{kind}", "inputs.repeats": 3, "inputs.operands": [M, 2**255]},
        region="run_commands",
        targets="pk.modulus0",
        bit_range=range(256),
    )
    assert found.totals.wrong > 25
    assert found.totals.wrong + found.totals.harmless == 100


@pytest.mark.parametrize("energy", [False, True])
def test_a_command_is_worked_out_only_as_far_as_the_run_goes(energy):
    """All of it would take the host minutes."""
    stuck = {"cycle": 0, "kind": "stuck_at_1", "target": "pk.accumulator0", "bits": 3}
    changes = {"type": "pk.grossschaedl", "word": 4, "check": 255, "retries": 100}
    settings = {f"pk.{name}": value for name, value in changes.items()}
    chip = tandem.Platform(
        "pk", set={**settings, "inject": [stuck], "limit": "20 ms"}, energy=energy
    )
    result = chip.run(
        {"moduli": [2**1024 - 105], "exponents": [2**1024 - 1], "commands": [command(POWER)]}
    )
    assert (result.stop, result.components.pk.commands) == ("limit", 0)
