"""The split signature on the 8051: its assembly, its signatures and its time."""

import itertools
import os
import random
import re
import statistics
from fractions import Fraction
from pathlib import Path

import pytest

import openssl
import tandem
from ecc_command import Field
from openssl import N
from support import FIRMWARE, QUANTA, ROOT, numbers, run_process, signature, without

CONFIG = "parallel-ecdsa-8051"
D = 0x1F3A_0123_4567_89AB_CDEF_0123_4567_89AB_CDEF_0123
K = 0x3_89AB_CDEF_FEDC_BA98_7654_3210_0F1E_2D3C_4B5A_6978

FIELD_SIZE = 2**163
POLYNOMIAL = 2**163 + 2**7 + 2**6 + 2**3 + 1
CURVE_B = 0x2_0A60_1907_B8C9_53CA_1481_EB10_512F_7874_4A32_05FD

# Table 2 of Aravamuthan and Rao, in seconds.
PAPER = {"modn_multiply": 0.023, "modn_invert": 0.120, "sign": 0.189}

field_product = Field(POLYNOMIAL).multiply

# What each computes, and its operands. The order is that of the firmware's enum.
ROUTINES = {
    "gf163_multiply": (field_product, range(FIELD_SIZE)),
    "gf163_square": (lambda a, _: field_product(a, a), range(FIELD_SIZE)),
    "modn_add": (lambda a, b: (a + b) % N, range(N)),
    "modn_subtract": (lambda a, b: (a - b) % N, range(N)),
    "modn_multiply": (lambda a, b: a * b % N, range(N)),
    "modn_reduce": (lambda a, _: a % N, range(2 * N)),
    "modn_invert": (lambda a, _: pow(a, -1, N), range(1, N)),
}
UNARY = {"gf163_square", "modn_reduce", "modn_invert"}
SAME_RESULT = ["apart", "over_a", "over_b", "on_the_stack", "interrupted"]


def edges(operands):
    """Around the ends of the range, n, and the places where the routines split a number."""
    centres = [0, 2**80, 2**88, 2**160, N // 2, 2**162, N, operands.stop]
    near = {centre + offset for centre in centres for offset in (-1, 0, 1)}
    return sorted(each for each in near | {2**162 - 2**80} if each in operands)


def lumpy(draw, operands):
    """A random operand with runs of 0x00 and 0xff, through which carries travel far."""
    runs = (
        draw.choice([b"\0", b"\xff", draw.randbytes(1)]) * draw.randint(1, 8) for _ in range(21)
    )
    number = int.from_bytes(b"".join(runs)[:21]) % 2 ** (operands.stop - 1).bit_length()
    return number if number in operands else lumpy(draw, operands)


def uniform(draw, operands):
    return draw.randrange(operands.start, operands.stop)


@pytest.fixture(scope="module")
def arithmetic(tmp_path_factory):
    """Runs a routine, and gives the firmware's outputs and the routine's region."""
    image = tmp_path_factory.mktemp("arithmetic") / "arithmetic.ihx"
    crypto = ROOT / "sw" / "crypto"
    sources = [FIRMWARE / "arithmetic_8051.c", crypto / "b163.c", *sorted(crypto.glob("mcs51/*.s"))]
    built = run_process("build", "mcs51", *sources, "-o", image, "--", "-Werror")
    assert built.status == 0, built.err
    outputs = [*SAME_RESULT, "over_both", "from_rom"]
    settings = {"clock": "10 MHz", "outputs": outputs, "regions": [*ROUTINES], "limit": "2 s"}
    chip = tandem.Platform("mcs51", firmware=image, set=settings)

    def run(name, a, b=0, everywhere=False):
        inputs = {"routine": [*ROUTINES].index(name), "everywhere": int(everywhere)}
        for operand, value in {"a": a, "b": b}.items():
            inputs[operand] = {"hex": value.to_bytes(24, "little").hex()}
        result = chip.run(inputs)
        assert (result.stop, result.exit_code) == ("exit", 0)
        values = {
            output: sum(word << 32 * index for index, word in enumerate(words))
            for output, words in numbers(result).items()
        }
        return values, result.regions[name]

    return run


@pytest.mark.parametrize("name", ROUTINES)
def test_a_routine_agrees_with_pythons_integers(arithmetic, name):
    reference, operands = ROUTINES[name]
    draw = random.Random(name)
    cases = [*itertools.product(edges(operands), [0] if name in UNARY else edges(operands))]
    cases += [(pick(draw, operands), pick(draw, operands)) for pick in [uniform, lumpy] * 100]
    cycles = set()
    for a, b in cases:
        values, region = arithmetic(name, a, b)
        assert values["apart"] == reference(a, b), f"a = {a:#x}, b = {b:#x}"
        cycles.add(region.cycles)
    assert len(cycles) == 1 or name == "modn_invert", "the time depends on the operands"


@pytest.mark.parametrize("name", ROUTINES)
def test_a_routine_takes_operands_from_anywhere_and_bears_an_interrupt(arithmetic, name):
    reference, operands = ROUTINES[name]
    draw = random.Random(name)
    for _ in range(4):
        a, b = uniform(draw, operands), uniform(draw, operands)
        values, _ = arithmetic(name, a, b, everywhere=True)
        assert values == {
            **dict.fromkeys(SAME_RESULT, reference(a, b)),
            "over_both": reference(a, a),
            "from_rom": reference(CURVE_B, CURVE_B),
        }


def steps_of_algorithm_4_1(k):
    """How often the paper's inversion of k does each thing that takes time, and its last C / n."""
    values, coefficients = [k, N], [1, 0]
    steps = dict.fromkeys(["halving", "loop", "subtraction", "swap", "zero byte"], 0)
    while values[0] != 0:
        for side in (0, 1):
            steps["loop"] += values[side] % 2 == 0
            while values[side] % 2 == 0:
                values[side] //= 2
                coefficients[side] = (coefficients[side] + coefficients[side] % 2 * N) // 2
                steps["halving"] += 1
        larger = int(values[0] < values[1])
        values[larger] -= values[1 - larger]
        coefficients[larger] -= coefficients[1 - larger]
        steps["subtraction"] += 1
        steps["swap"] += larger
        steps["zero byte"] += values[0] % 256 == 0
    return steps, coefficients[1] // N


def rank(rows):
    pivot = next((row for row in rows if any(row)), None)
    if pivot is None:
        return 0
    column = next(index for index, entry in enumerate(pivot) if entry)
    unit = [Fraction(entry, pivot[column]) for entry in pivot]
    return 1 + rank([[x - row[column] * y for x, y in zip(row, unit, strict=True)] for row in rows])


def test_the_inversion_takes_the_steps_of_algorithm_4_1(arithmetic):
    draw = random.Random(41)
    runs = {k: steps_of_algorithm_4_1(k) for k in (draw.randrange(1, N) for _ in range(1000))}
    # About 1% of inputs leave a C above n, which the paper does not correct.
    by_quotient = sorted(runs, key=lambda k: runs[k][1])
    assert runs[by_quotient[0]][1] < 0 < runs[by_quotient[-1]][1]
    table = []
    for k in by_quotient[:40] + by_quotient[-40:]:
        values, region = arithmetic("modn_invert", k)
        assert values["apart"] == pow(k, -1, N)
        steps, quotient = runs[k]
        table.append([1, *steps.values(), max(quotient, 0), max(-quotient, 0), region.cycles])
    # Each kind of step has one cost, whatever the data: the cycles are linear in the counts.
    assert rank(table) == rank([row[:-1] for row in table])


@pytest.fixture(scope="module")
def chip():
    return tandem.Platform(CONFIG)


def assert_signs_as_openssl(chip, d, k, message, m1):
    signed = signature(chip, d=d, k=k, message=message, message_length=len(message), m1=m1)
    assert signed == openssl.sign(d, k, message), f"d = {d:#x}, k = {k:#x}"


@pytest.mark.parametrize("m1", range(164))
def test_random_keys(chip, m1):
    draw = random.Random(m1)
    d, k = draw.randrange(1, N), draw.randrange(1, N)
    assert_signs_as_openssl(chip, d, k, draw.randbytes(20), m1)


@pytest.mark.parametrize("m1", [0, 9, 160])
def test_nonces_at_the_edges(chip, m1):
    split = 1 << m1
    for k in sorted({1, 2, 2**162, N - 2, N - 1, split - 1, split, split + 1, K - K % split} - {0}):
        assert_signs_as_openssl(chip, D, k, b"sample", m1)


@pytest.mark.parametrize("d", [1, 2, N - 1], ids=["1", "2", "n-1"])
def test_keys_at_the_edges(chip, d):
    assert_signs_as_openssl(chip, d, K, b"sample", 0)


@pytest.mark.parametrize("length", [0, 1, 55, 56, 63, 64, 119, 120, 255])
def test_messages_at_the_edges_of_a_block(chip, length):
    text = "".join(random.Random(length).choices("abcdefgh ", k=length))
    assert signature(chip, d=D, k=K, message=text) == openssl.sign(D, K, text.encode())


def test_drawn_nonces_verify_and_differ():
    signatures = {
        signature(tandem.Platform(CONFIG, set={"seed": seed}), d=D, message="hi")
        for seed in range(8)
    }
    assert len(signatures) == 8
    assert all(openssl.verifies(D, b"hi", r, s) for r, s in signatures)


@pytest.mark.skipif(not os.environ.get("TANDEM_VECTORS"), reason="TANDEM_VECTORS is not set")
def test_nist_vectors(chip):
    text = Path(os.environ["TANDEM_VECTORS"], "nist-cavp-ecdsa", "SigGen.txt").read_text()
    section = text.partition("[B-163,SHA-1]")[2].partition("[")[0]
    cases = [dict(re.findall(r"(\w+) = (\w+)", case)) for case in section.strip().split("\n\n")]
    assert len(cases) == 15
    for m1, case in enumerate(cases):
        d, k, r, s = (int(case[name], 16) for name in "dkRS")
        message = bytes.fromhex(case["Msg"])
        made = signature(chip, d=d, k=k, message=message, message_length=len(message), m1=m1)
        assert made == (r, s)


def key_that_gives_s_zero():
    r, s = openssl.sign(1, K, b"sample")
    return -(s * K - r) * pow(r, -1, N) % N


@pytest.mark.parametrize(
    "inputs",
    [
        {"d": 0},
        {"d": N},
        {"k": N},
        {"k": 2**167 + 1},
        {"m1": 164},
        {"m1": 2**16},  # An `unsigned` has 16 bits here.
        {"message_length": 256},
        {"message_length": 2**16 + 1},
        {"message": {"text": "x" * 256}},
        {"d": key_that_gives_s_zero(), "k": K},
    ],
    ids=" ".join,
)
def test_a_bad_input_fails_as_on_the_arm(chip, inputs):
    result, arms = chip.run(inputs), tandem.Platform("parallel-ecdsa").run(inputs)
    assert (result.stop, result.exit_code) == ("exit", 1)
    assert result.console == arms.console != ""
    assert numbers(result) == {"r": 0, "s": 0}


def test_the_coprocessor_and_the_inputs_are_those_of_the_arm(chip):
    ours, arms = chip.run({"k": K}), tandem.Platform("parallel-ecdsa").run({"k": K, "m1": 0})
    assert ours.components.ecc.busy_cycles == arms.components.ecc.busy_cycles
    assert ours.config["clock"] == arms.config["clock"]
    assert ours.outputs == arms.outputs


@pytest.fixture(scope="module")
def timed():
    """Signatures with the bundled split and random nonces."""
    chip = tandem.Platform(CONFIG, set={"regions": [*PAPER]})
    draw = random.Random(189)
    return [chip.run({"k": draw.randrange(1, N)}) for _ in range(50)]


@pytest.mark.parametrize("name", PAPER)
def test_the_mean_time_is_within_the_papers(timed, name):
    regions = [result.regions[name] for result in timed]
    assert statistics.fmean(each.time_s / each.count for each in regions) <= PAPER[name]


def test_the_coprocessor_nearly_hides_the_inversion_and_two_products(timed):
    def wait(result):
        return result.components.ecc.busy_cycles

    def work(result):
        return result.regions.modn_invert.cycles + 2 * result.regions.modn_multiply.max_cycles

    assert statistics.fmean(map(work, timed)) < 1.02 * statistics.fmean(map(wait, timed))


def test_the_bundled_split_is_the_best(chip):
    bundled, *others = (
        chip.run({"k": K, **split}).regions.sign.cycles for split in ({}, {"m1": 1}, {"m1": 2})
    )
    assert bundled < min(others)


@pytest.mark.parametrize("quantum", QUANTA)
def test_the_quantum_changes_nothing(chip, quantum):
    # With so short an inversion, the core goes to sleep before the coprocessor is done.
    inputs = {"k": 1}
    result = tandem.Platform(CONFIG, set={"quantum": quantum}).run(inputs)
    assert result.components.cpu.sleep_cycles > 0
    assert without(result, "host", "config") == without(chip.run(inputs), "host", "config")
