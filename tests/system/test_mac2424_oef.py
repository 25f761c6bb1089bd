"""GF(65371^10) and its curve, with the DSP unit and without, against a plain reference."""

import functools
import itertools
import random
from array import array

import pytest

import tandem
from extension_fields import Curve
from support import ROOT, numbers
from tandem._cli import main
from tandem._studies import mac2424

CURVE = Curve.named("oef65371-10")
FIELD, N, P = CURVE.field, CURVE.order, CURVE.field.p

COORDINATES = ["mixed", "modified-jacobian", "affine"]  # In the order of oef_coordinates.
REDUCTIONS = ["division", "shifts", "multiplication"]
WAYS = ["stored", "port", "bus", "none"]
SET_UPS = [("mac2424-oef", *each) for each in itertools.product(WAYS, REDUCTIONS)]
SET_UPS += [("mac2424-oef-host", "none", each) for each in REDUCTIONS]

A, B, RESULT = (16 * slot for slot in (9, 10, 11))  # Free slots.
seeded = random.Random(2424)
EXTREMES = [[P - 1] * 10, [0] * 10, FIELD.constant(1), [0] * 9 + [P - 1], [0x8000, 0x7FFF] * 5]
ELEMENTS = EXTREMES + [FIELD.random(seeded) for _ in range(12)]
PAIRS = [*itertools.product(EXTREMES, repeat=2), *itertools.pairwise(ELEMENTS)]
# The last digit of n - 6 is -3, and is added to -3G. Runs of ones carry through the recoding.
ADVERSARIAL = [N - 6, N - 2, 15, 16, 17, 31, 2**32 - 1, 2**128 - 1, 2**159, 2**159 - 1, N // 2]
SCALARS = [1, 2, N - 1, *ADVERSARIAL, *(seeded.randrange(1, N) for _ in range(3))]

platform = functools.cache(tandem.Platform)
multiple = functools.cache(lambda k: CURVE.multiply(k))


def product(chip, **inputs):
    result = chip.run(inputs)
    assert (result.exit_code, result.console) == (0, "")
    return tuple(CURVE.unpack(numbers(result)[name]) for name in "xy")


class Routines:
    """The firmware's field routines, once they are started."""

    def __init__(self, config, issue, reduction):
        self.chip = platform(config)
        self.chip.reset({"issue": issue, "reduction": reduction})
        self.chip.run_until("oef_curve_multiply")

    def __call__(self, name, *operands, result=RESULT):
        slots = (A, B)[: len(operands)]
        for slot, operand in zip(slots, operands, strict=True):
            self.chip.call("oef_write", slot, array("H", operand))
        self.chip.call(f"oef_{name}", result, *slots)
        return self.read(result)

    def read(self, slot):
        coefficients = array("H", [0] * 10)
        self.chip.call("oef_read", coefficients, slot)
        return list(coefficients)


@pytest.fixture(params=SET_UPS, ids="-".join)
def routines(request):
    return Routines(*request.param)


def test_routines_of_two_operands(routines):
    for a, b in PAIRS:
        assert routines("add", a, b) == routines("add", a, b, result=A) == FIELD.add(a, b)
        assert routines("subtract", a, b, result=B) == FIELD.sub(a, b)
        assert routines("multiply", a, b) == FIELD.mul(a, b)
        assert routines("constant_term", a, b, result=A) == [FIELD.mul(a, b)[0], *a[1:]]
        assert routines("multiply_each", a, b) == [x * y % P for x, y in zip(a, b, strict=True)]


def test_routines_of_one_operand(routines):
    for a in ELEMENTS:
        assert routines("square", a) == FIELD.mul(a, a)
        assert routines("invert_subfield", a) == [pow(a[0], -1, P) if a[0] else 0] * 10
        assert routines("invert", a, result=A) == (FIELD.inv(a) if any(a) else a)


def test_every_coefficient_counts_for_zero(routines):
    for place in range(11):
        a = [0x8000 * (i == place) for i in range(10)]
        routines.chip.call("oef_write", A, array("H", a))
        assert routines.chip.call("oef_is_zero", A).value == (not any(a))


def test_reduction_up_to_the_largest_column(routines):
    most, generator = 19 * (P - 1) ** 2, random.Random(165)
    edges = [2**bit for bit in range(37)] + [P << bit for bit in range(21)]
    edges += [top << 32 for top in range(1, 19)]
    edges += [P * generator.randrange(1, most // P) for _ in range(40)]
    for total in [most, *edges, *(edge - 1 for edge in edges)]:
        assert routines.chip.call("oef_reduce", total).value == total % P, total


@pytest.mark.parametrize("coordinates", COORDINATES)
@pytest.mark.parametrize(("config", "issue", "reduction"), SET_UPS)
def test_every_method(config, issue, reduction, coordinates):
    method = {"issue": issue, "reduction": reduction, "coordinates": coordinates}
    for k in (1, 2, N - 1, N - 6, SCALARS[-1]):
        assert product(platform(config), k=k, **method) == multiple(k), hex(k)


@pytest.mark.parametrize("coordinates", COORDINATES)
@pytest.mark.parametrize("config", ["mac2424-oef", "mac2424-oef-host"])
def test_known_random_and_adversarial_multiples(config, coordinates):
    for k, expected in [*CURVE.known_multiples.items(), *((k, multiple(k)) for k in SCALARS)]:
        assert product(platform(config), k=hex(k), coordinates=coordinates) == expected, hex(k)


@pytest.mark.parametrize("coordinates", COORDINATES)
def test_sums_that_reach_infinity_on_the_way_or_at_the_end(coordinates):
    """Only a scalar from n up gets there, which the function takes though main does not."""
    chip = Routines("mac2424-oef", "stored", "multiplication").chip
    base = array("H", itertools.chain(*multiple(7)))
    for k in (0, N, 64 * N, 64 * N + 5, 64 * (N - 6) + 1, 2**192 - 1):
        result = array("H", [0] * 20)
        arguments = (result, k.to_bytes(24, "little"), base, COORDINATES.index(coordinates))
        finite = chip.call("oef_curve_multiply", *arguments).value
        got = (list(result[:10]), list(result[10:])) if finite else None
        assert got == multiple(7 * k % N), hex(k)


def test_the_defaults_are_the_fastest():
    def cycles(config, **inputs):
        return platform(config).run(inputs).regions.multiply.cycles

    for config in ("mac2424-oef", "mac2424-oef-host"):
        assert cycles(config) == min(
            cycles(config, issue=issue, reduction=reduction, coordinates=coordinates)
            for (each, issue, reduction), coordinates in itertools.product(SET_UPS, COORDINATES)
            if each == config
        )


def test_the_region_includes_the_stored_programs():
    result = platform("mac2424-oef").run()
    assert 0.8 < result.components.dsp.busy_cycles / result.regions.multiply.cycles < 1


@pytest.mark.parametrize(
    ("config", "setting", "message"),
    [
        ("mac2424-oef", "k=0", f"k must be from 1 to n - 1, where n = {N:#x}"),
        ("mac2424-oef", f"k={N:#x}", "k must be from 1 to n - 1"),
        ("mac2424-oef", f"k={2**160 + 1:#x}", "k must be from 1 to n - 1"),
        ("mac2424-oef", "coordinates=mix", "must be mixed, modified-jacobian or affine"),
        ("mac2424-oef", "reduction=barrett", "must be division, shifts or multiplication"),
        ("mac2424-oef", "issue=dma", "issue must be stored, port, bus or none"),
        ("mac2424-oef-host", "issue=port", "issue must be none"),
    ],
)
def test_a_bad_input_ends_the_run(cli, config, setting, message):
    ended = cli("run", config, "--set", f"inputs.{setting}")
    assert ended.status == 1
    assert message in ended.out + ended.err


def test_an_error_in_the_unit_gives_no_result():
    chip = platform("mac2424-oef")
    chip.reset()
    chip.run_until("oef_curve_multiply")
    chip.call("oef_add", 0x8000, A, B)  # Beyond the memories.
    result = chip.resume()
    assert (result.exit_code, numbers(result)) == (1, {"x": 0, "y": 0})
    assert "the unit refused an instruction" in result.console


def test_an_arm_host(write, tmp_path):
    dsp = {"type": "dsp.mac2424", "base": "0x4002_0000", "owner": "cpu"}
    config = write("arm.json", {"extends": "arm7tdmi", "components": {"dsp": dsp}})
    sources = ["apps/mac2424-oef/main.c", "crypto/u192.c", "crypto/oef65371/*.c"]
    paths = [str(path) for each in sources for path in (ROOT / "sw").glob(each)]
    image = tmp_path / "arm.elf"
    assert main(["build", str(config), *paths, "-o", str(image), "--", "-Wextra", "-Werror"]) == 0
    chip = tandem.Platform(config, firmware=image, set={"outputs": ["x", "y"]})
    for issue, reduction in itertools.product(WAYS, REDUCTIONS):
        method = {"issue": issue, "reduction": reduction, "coordinates": "mixed"}
        assert product(chip, k=N - 6, **method) == multiple(N - 6)


def test_the_study_has_both_tables_and_meets_them():
    figures = list(mac2424.figures())
    assert [each.figure for each in figures if not each.ok] == []
    published = {187, 141, 723, 667, 670, 5378, 39, 90, 2448265, 2711543, 3632657, None}
    assert {each.published for each in figures} == published
