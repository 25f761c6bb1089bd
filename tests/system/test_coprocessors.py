"""k·G on ecc.okada and ecc.orlando-paar."""

import random
import re
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecc_command
import openssl
import tandem
from ec2m_support import BINARY167, wired_for
from ecc_command import ERROR, INFINITY, ORLANDO_PAAR, Field
from manual import Page
from support import without

B_163 = Field(openssl.parameters("B-163").polynomial)
ADD, INVERT, DOUBLE_AND_ADD, NAF = 1, 4, 6, 7


def methods(curve):
    return ["montgomery", "double-and-add", "naf", *(["tau-naf"] if curve[0] == "K" else [])]


def point(result):
    assert result.exit_code == 0, result.console
    return int(result.outputs["x"], 16), int(result.outputs["y"], 16)


def assert_equal_to_openssl(chip, curve, scalars):
    for k in scalars:
        expected = openssl.multiply(curve, k)
        for method in methods(curve):
            result = chip.run({"curve": curve, "k": k, "method": method})
            assert point(result) == expected, (method, k)
            assert result.components.ecc.commands == 1


@pytest.fixture(scope="module")
def image(build):
    return build("ecc_command.c", config="okada-fpga")


@pytest.mark.parametrize("config", ["okada-fpga", "okada-asic", "orlando-paar"])
@pytest.mark.parametrize("curve", openssl.CURVES)
def test_extreme_and_random_scalars_equal_openssl(config, curve):
    n = openssl.parameters(curve).order
    chip = tandem.Platform(config, set=wired_for(curve) if config == "orlando-paar" else {})
    drawn = [random.Random(seed).randrange(1, n) for seed in range(4)]
    assert_equal_to_openssl(
        chip, curve, [*range(1, 9), n // 2, n // 2 + 1, *range(n - 6, n), *drawn]
    )


@given(st.sampled_from(openssl.CURVES), st.integers(1, 576), st.integers(1, 576), st.randoms())
def test_any_multiplier_equals_openssl(curve, one, other, draw):
    shape = {"ecc.w1": max(one, other), "ecc.w2": min(one, other), "limit": "100 s"}
    n = openssl.parameters(curve).order
    chip = tandem.Platform("okada-asic", set=shape)
    assert_equal_to_openssl(chip, curve, [1, n - 1, draw.randrange(1, n)])


@pytest.mark.parametrize("config", ["okada-fpga", "okada-asic"])
def test_the_smallest_multiplier_finishes_within_the_limit(config):
    chip = tandem.Platform(config, set={"ecc.w1": 1, "ecc.w2": 1})
    n = openssl.parameters("B-571").order
    assert_equal_to_openssl(chip, "B-571", [n - 1, 2**569 - 1])


@pytest.mark.parametrize("way", [{"ecc.arithmetic": "stepped"}, {"energy": True}])
@pytest.mark.parametrize(
    ("config", "curve", "shape"),
    [
        ("okada-fpga", "K-163", {}),
        ("okada-asic", "K-233", {}),
        ("okada-asic", "B-163", {"ecc.w1": 100, "ecc.w2": 70, "ecc.multiply_overhead": 0}),
        ("orlando-paar", "K-163", wired_for("K-163")),
        ("orlando-paar", "K-283", {**wired_for("K-283"), "ecc.digit": 100}),
    ],
)
def test_the_stepped_datapath_gives_the_same_points_and_cycles(config, curve, shape, way):
    fast, stepped = (tandem.Platform(config, set=shape | each) for each in ({}, way))
    for method in methods(curve):
        expected, found = (each.run({"curve": curve, "method": method}) for each in (fast, stepped))
        assert (found.outputs, found.time_s) == (expected.outputs, expected.time_s)
        assert without(found.components.ecc, "energy_j") == expected.components.ecc


@pytest.mark.parametrize("method", methods("binary167"))
def test_orlando_and_paars_field_gives_the_curves_known_multiples(method):
    chip = tandem.Platform("orlando-paar")
    for multiple in BINARY167["multiples"]:
        k, x, y = (int(multiple[key], 16) for key in "kxy")
        assert point(chip.run({"k": k, "method": method})) == (x, y)


@pytest.mark.parametrize("digit", [1, 2, 3, 5, 12, 24, 32, 55, 64, 84, 167, 200])
def test_other_digits_follow_the_papers_formulas(digit):
    chip = tandem.Platform("orlando-paar", set={"ecc.digit": digit})
    steps = -(-167 // digit)
    montgomery = (6 * steps + 24) * 166 + 20 * steps + 764
    double_and_add = (10.5 * steps + 47.5) * 166 + 13 * steps + 575
    scalars = [random.Random(seed).randrange(1, int(BINARY167["order"], 16)) for seed in range(64)]

    def cycles(method):
        return [chip.run({"k": k, "method": method}).components.ecc.busy_cycles for k in scalars]

    (always,) = set(cycles("montgomery"))
    assert always == pytest.approx(montgomery, rel=0.025)
    assert fmean(cycles("double-and-add")) == pytest.approx(double_and_add, rel=0.025)


@pytest.mark.parametrize("unit", [{}, ORLANDO_PAAR])
@pytest.mark.parametrize("operation", [DOUBLE_AND_ADD, NAF])
def test_an_addition_that_meets_its_own_point_or_its_negative(image, unit, operation):
    curve = openssl.parameters("B-163")
    chip = ecc_command.platform(image, unit)
    operands = [*curve.generator, curve.b, 0, 0, curve.a]
    n = curve.order
    for k in 0, n, n + 2, 2 * n + 1, 4 * n + 9:
        ran = ecc_command.run(chip, B_163, operation, operands, k)
        expected = openssl.multiply("B-163", k % n)
        assert tuple(ran.operands[3:5]) == (expected or (0, 0))
        assert bool(ran.status & INFINITY) == (expected is None)
        assert ran.operands[:3] == operands[:3]


@pytest.mark.parametrize("config", ["parallel-ecdsa", "parallel-ecdsa-8051", "ecdsa-field-ops"])
def test_either_takes_the_place_of_the_other(config):
    okada, orlando_paar = (tandem.Platform(config, set=each).run() for each in ({}, ORLANDO_PAAR))
    assert (orlando_paar.exit_code, orlando_paar.outputs) == (0, okada.outputs)
    assert orlando_paar.components.ecc.busy_cycles < okada.components.ecc.busy_cycles / 10


def test_the_manual_shows_openssls_x():
    assert f"{openssl.multiply('B-163', 2000)[0]:048x}" in Page("docs/coprocessors.md").text


SLEEPER = """
#include "drivers/cpu.h"
#include "drivers/ecc.h"
#include "drivers/intc.h"
uint32_t interrupt, line, spins;
int main(void) {
  const uint32_t low_terms[6] = {0xc9};
  ecc_set_field(ECC_BASE, 163, low_terms);
  if (interrupt) ecc_enable_interrupt(ECC_BASE);
  if (line) intc_enable(INTC_BASE, ECC_IRQ);
  ecc_start(ECC_BASE, ECC_INVERT, 1, 0, 0);
  while (ecc_busy(ECC_BASE)) cpu_sleep();
  if (spins) for (;;) {}
  ecc_acknowledge(ECC_BASE);
  for (;;) cpu_sleep();
}"""


@pytest.mark.parametrize(
    ("changes", "stop", "hint"),
    [
        ({"inputs.line": 1}, "halt", "INVERT when the firmware halted.*ecc_enable_interrupt"),
        ({"inputs.interrupt": 1}, "halt", "intc_enable"),
        ({"inputs.interrupt": 1, "inputs.line": 1}, "halt", None),
        ({"inputs.interrupt": 1, "inputs.line": 1, "inputs.spins": 1}, "halt", None),
        ({"inputs.interrupt": 1, "inputs.line": 1, "limit": "2 ms"}, "limit", None),
    ],
)
def test_only_a_halt_in_waiting_for_the_coprocessor_is_warned_of(build, changes, stop, hint):
    bare = {"inputs": None, "outputs": None, "regions": None}
    image = build(SLEEPER, config="okada-fpga")
    result = tandem.Platform("okada-fpga", firmware=image, set=bare | changes).run()
    assert (result.stop, result.components.ecc.busy_cycles > 0) == (stop, True)
    assert hasattr(result, "warnings") == bool(hint)
    assert hint is None or re.search(hint, result.warnings["ecc"])


def test_a_bank_shows_the_higher_operands(image):
    chip = ecc_command.platform(image, ORLANDO_PAAR)
    ran = ecc_command.run(chip, B_163, ADD, [5, 6], fields=(127, 112, 113), bank=7)
    assert ran.operands == [5, 6, *[0] * 13, 3]
    ran = ecc_command.run(chip, B_163, INVERT, [7], fields=(17, 16, 0), bank=1)
    assert B_163.multiply(ran.operands[1], 7) == 1
    ran = ecc_command.run(chip, B_163, ADD, [5], fields=(128, 0, 0), bank=8)
    assert (ran.operands, ran.status & ERROR) == ([0] * 16, ERROR)
    assert "operand 128; use 0 to 127" in ran.result.warnings["ecc"]


@pytest.mark.parametrize(
    ("config", "changes", "fix"),
    [
        ("orlando-paar", {"inputs.curve": "B-233"}, '`polynomial` to "x^233 + x^74 + 1"'),
        ("orlando-paar", {"inputs.curve": "B-163"}, '`polynomial` to "x^163 + x^7 + x^6'),
        ("okada-fpga", {"inputs.curve": "B-233", "ecc.max_degree": 163}, "raise its `max_degree`"),
    ],
)
def test_a_field_that_does_not_fit_is_refused_with_the_fix(config, changes, fix):
    result = tandem.Platform(config, set=changes).run()
    assert result.exit_code == 1
    assert fix in result.warnings["ecc"]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"curve": "P-256"}, "curve must be"),
        ({"method": "comb"}, "method must be"),
        ({"method": "tau-naf"}, "needs a Koblitz curve"),
        ({"k": openssl.N}, f"or 0 to draw one, where B-163 has n = 0x{openssl.N:042x}\n"),
        ({"k": 2**192}, "k must be"),
    ],
)
def test_bad_inputs_end_the_run(inputs, message):
    result = tandem.Platform("okada-fpga").run(inputs)
    assert result.exit_code == 1
    assert message in result.console


@pytest.mark.parametrize("text", ["x^167+x^6+1", "1 + x^6 + x^167", hex(2**167 + 65)])
def test_the_forms_of_a_polynomial(text):
    assert tandem.Platform("orlando-paar", set={"ecc.polynomial": text}).run().exit_code == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x^167 + x^5 + 1", "has factors"),
        ("x^167 + x^6 + x^6 + 1", "twice"),
        ("x^572 + 1", "highest degree is 571"),
        ("x + 1", "below 2"),
        *(
            (text, "write it like")
            for text in ["", "167,6,0", "x^167 + ", "0xg", "x^-1", "x^9999999999"]
        ),
    ],
)
def test_a_bad_polynomial_is_refused(text, message):
    with pytest.raises(tandem.Error, match=f"ecc.polynomial.*{message}"):
        tandem.Platform("orlando-paar", set={"ecc.polynomial": text})


def test_orlando_and_paars_area_follows_their_counts():
    def area(**changes):
        settings = {f"ecc.{name}": value for name, value in changes.items()}
        return tandem.Platform("orlando-paar", set=settings).run().area_ge

    assert area(digit=8) - area(digit=4) == 4 * 167 * (1.5 + 2.5)
    assert area(operands=128) - area(operands=16) == 112 * 167 * 1.5
    gates = 167 * 1.5 + (8 * 167 + (167 + 6 + 1) / 2) * 2.5 + 5 * 167 * 6 + 16 * 167 * 1.5
    assert area(digit=1, operands=16) == pytest.approx(gates, abs=1)
