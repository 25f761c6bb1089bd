"""configs/oef-8051 against plain Python, and its clocks against ucsim's."""

import ctypes
import itertools
import random
import re
import subprocess

import pytest

import tandem
from extension_fields import Curve
from support import BUNDLED

CONFIG = "oef-8051"
CURVE = Curve.named("oef239-17")
FIELD, N = CURVE.field, CURVE.order
METHODS = ["de-rooij-18", "de-rooij-9", "double-and-add"]
EXTREMES = [[238] * 17, [0] * 17, [1] * 17, FIELD.constant(1), [0] * 16 + [238], [120] * 17]
DIGIT_STARTS = [135 * i // 18 for i in range(18)]

# By name: the variable with the result, and what it should hold.
ROUTINES = {
    "add": ("c", FIELD.add),
    "subtract": ("c", FIELD.sub),
    "multiply": ("c", FIELD.mul),
    "square": ("c", lambda a, _: FIELD.mul(a, a)),
    "twice": ("c", lambda a, _: FIELD.scale(a, 2)),
    "thrice": ("c", lambda a, _: FIELD.scale(a, 3)),
    "invert": ("c", lambda a, _: FIELD.inv(a)),
    **{f"frobenius_{n}": ("b", lambda a, _, n=n: FIELD.pow(a, 239**n)) for n in (1, 2, 4, 8)},
}


@pytest.fixture(scope="module")
def chip():
    return tandem.Platform(CONFIG)


@pytest.fixture
def paused(chip):
    chip.reset()
    chip.run_until("main")
    return chip


def operands(seed, count):
    draw = random.Random(seed)
    yield from itertools.product(EXTREMES, repeat=2)
    for _ in range(count):
        yield FIELD.random(draw), FIELD.random(draw)
        yield [[draw.choice((0, 1, 119, 120, 237, 238)) for _ in range(17)] for _ in "ab"]


def write(chip, **variables):
    for name, coefficients in variables.items():
        chip.variables[name] = coefficients[::-1]


def read(chip, name):
    return list(bytes(chip.variables[name]))[::-1]


@pytest.mark.parametrize("name", ROUTINES)
def test_a_field_routine(paused, name):
    result, reference = ROUTINES[name]
    for a, b in operands(name, 10 if "frobenius" in name else 150):
        if any(a) or name != "invert":
            write(paused, gf239_a=a, gf239_b=b)
            paused.call(f"gf239_{name}")
            assert read(paused, f"gf239_{result}") == reference(a, b), (a, b)


def test_every_product_of_two_coefficients(paused):
    for start in range(0, 239, 17):
        b = [(start + i) % 239 for i in range(17)]
        write(paused, gf239_b=b)
        for factor in range(239):
            paused.call("gf239_scale", factor)
            assert read(paused, "gf239_c") == FIELD.scale(b, factor)


def test_the_partial_multiplication(paused):
    for a, b in operands(0, 50):
        write(paused, gf239_a=a, gf239_b=b)
        found = paused.call("gf239_multiply_lowest", returns=ctypes.c_uint8).value
        assert found == FIELD.mul(a, b)[0]


def test_inversion_with_every_norm(paused):
    """The norm is what the table of inverses is asked for."""
    draw = random.Random(0)
    norms, a, norm = set(), FIELD.constant(1), 1
    factors = [FIELD.random(draw) for _ in range(4)]
    factors = [(each, FIELD.pow(each, (239**17 - 1) // 238)[0]) for each in factors]
    for factor, its_norm in draw.choices(factors, k=3000):
        a, norm = FIELD.mul(a, factor), norm * its_norm % 239
        if norm not in norms:
            norms.add(norm)
            write(paused, gf239_a=a)
            paused.call("gf239_invert")
            assert FIELD.mul(a, read(paused, "gf239_c")) == FIELD.constant(1)
    assert len(norms) == 238


def test_additions_of_special_points(paused):
    def stored(point):
        return bytes(point[0][::-1] + point[1][::-1]) if point else b"\xff" * 34

    points = [None, *(CURVE.known_multiples[k] for k in (2, 3, N - 1)), CURVE.generator]
    for first, second in itertools.product(points, repeat=2):
        paused.call("curve_load", stored(first))
        paused.call("curve_add", stored(second))
        found, expected = bytes(paused.variables["curve_sum"]), CURVE.add(first, second)
        assert found == stored(expected) if expected else found[0] == 0xFF


def multiply(chip, k, method):
    result = chip.run({"k": k, "method": method})
    assert (result.stop, result.exit_code) == ("exit", 0)
    # The linker checks that all else fits the card. The stack has what is left of internal RAM.
    assert result.regions.multiply.stack_bytes <= 32
    return tuple(CURVE.unpack(int(result.outputs[name], 16)) for name in "xy")


@pytest.mark.parametrize("method", METHODS)
def test_the_known_multiples(chip, method):
    for k, point in {1: CURVE.generator, **CURVE.known_multiples}.items():
        assert multiply(chip, k, method) == point


def from_digits(digits):
    return sum(digit << start for digit, start in zip(digits, DIGIT_STARTS, strict=True))


SCALARS = [
    *(random.Random(seed).randrange(1, N) for seed in range(6)),
    N - 2,
    N // 2,
    2**134,
    2**134 - 1,
    2**134 + 1,
    from_digits([1] * 18),
    from_digits([127, 255] * 8 + [127, 150]),
    from_digits(range(100, 118)),  # All slots are taken for long.
    from_digits([0, 255] + [0] * 15 + [1]),  # The largest quotient.
    from_digits([0, 128, 1] + [0] * 15),
    from_digits([127, 255, 1] + [0] * 15),
    from_digits([127, 1] + [0] * 16),
]


@pytest.mark.parametrize("k", SCALARS, ids=hex)
def test_every_method_agrees_with_the_reference(chip, k):
    expected = CURVE.multiply(k)
    for method in METHODS:
        assert multiply(chip, k, method) == expected, method


def test_the_methods_agree_on_many_scalars(chip):
    draw = random.Random(1)
    for _ in range(40):
        k = draw.randrange(1, N) & draw.choice((-1, draw.getrandbits(135))) or 1
        assert multiply(chip, k, "de-rooij-18") == multiply(chip, k, "de-rooij-9"), hex(k)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        *(
            (f"k={k:#x}", f"k must be from 1 to n - 1, where n = {N:#x}")
            for k in (0, N, 2**136 - 1)
        ),
        ("method=de-rooij", "method must be de-rooij-18, de-rooij-9 or double-and-add"),
    ],
)
def test_bad_inputs_are_refused(cli, setting, message):
    ended = cli("run", CONFIG, "--set", f"inputs.{setting}")
    assert ended.status == 1
    assert message in ended.out + ended.err


def carryless(a, b, modulus):
    product = 0
    for bit in reversed(range(a.bit_length())):
        product = product << 1 ^ (b if a >> bit & 1 else 0)
        if product.bit_length() == modulus.bit_length():
            product ^= modulus
    return product


def gf2_135(a, b):
    return carryless(a, b, 1 << 135 | 1 << 11 | 1)


def gf256_17(a, b):
    wide = [0] * 33
    for (i, x), (j, y) in itertools.product(*(enumerate(v.to_bytes(17, "little")) for v in (a, b))):
        wide[i + j] ^= carryless(x, y, 0x11D)
    while len(wide) > 17:
        top = wide.pop()
        wide[-17] ^= top
        wide[-14] ^= top
    return int.from_bytes(wide, "little")


@pytest.mark.parametrize(
    ("function", "reference", "bits"),
    [
        ("gf2_135_shift_and_add", gf2_135, 135),
        ("gf2_135_comb", gf2_135, 135),
        ("gf256_17_multiply", gf256_17, 136),
    ],
)
def test_a_multiplication_of_table_1(function, reference, bits):
    bare = {"inputs": None, "outputs": None, "regions": None}
    chip = tandem.Platform(CONFIG, firmware=BUNDLED / "oef-8051-binary-fields.ihx", set=bare)
    chip.run_until("main")
    draw = random.Random(function)
    cases = [*itertools.product((0, 1, 2**bits - 1, 2 ** (bits - 1)), repeat=2)]
    cases += [(draw.getrandbits(bits), draw.getrandbits(bits)) for _ in range(100)]
    for a, b in cases:
        chip.variables["binary_a"], chip.variables["binary_b"] = a, b
        chip.call(function)
        assert CURVE.pack(read(chip, "binary_c")) == reference(a, b)


@pytest.mark.parametrize(
    "function",
    [
        "multiply",
        "curve_add",
        *(f"gf239_{name}" for name in ROUTINES if name != "add"),
        "gf239_scale",
    ],
)
def test_the_clocks_agree_with_ucsim(chip, function):
    """From reset to a function's first two calls, or for `multiply` to its call and the exit."""
    k, method = SCALARS[0], "de-rooij-18" if function == "multiply" else "double-and-add"
    commands, ours = [], []
    chip.reset({"k": k, "method": method})
    for stop in ("main", function, "exit" if function == "multiply" else function):
        ours.append(chip.run_until(stop).components.cpu.cycles)
        commands += [f"tbreak {chip.registers['pc']:#x}", "run", "state"]
        if stop == "main":
            for name, content in {"k": k.to_bytes(17, "big"), "method": method.encode()}.items():
                values = " ".join(map(hex, content))
                commands.append(f"set memory xram {chip.address_of(name):#x} {values}")
    options = [each for command in [*commands, "quit"] for each in ("-e", command)]
    log = subprocess.check_output(
        ["s51", "-b", "-q", "-t", "C52", *options, BUNDLED / "oef-8051.ihx"],
        stdin=subprocess.DEVNULL,
        text=True,
        timeout=60,
    )
    assert [int(each) for each in re.findall(r"last reset=.*\((\d+) clks\)", log)] == ours
