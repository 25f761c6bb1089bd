"""What the accelerators report to the power model."""

import functools
import itertools
import random

import pytest

import tandem
from dsp_reference import PRODUCTS, Condition, Mode, Number, Op, Place, Unit, decode, encode
from dsp_script import SIZES, Action, Script
from dsp_streams import Stream
from ecc_command import ORLANDO_PAAR, Field, carry_less
from support import without

PICO = 1e-12
SOURCES = {
    "ecc": ["multiplier", "operands", "scanned_bit"],
    "dsp": [
        *("instruction", "multiplier", "adder", "registers", "pointers"),
        *("memory_lines", "memory_cells"),
    ],
}
START = encode(Op.CALL, Number(0))


def counting(unit, *names):
    """Settings by which each of these takes 1 pJ for a bit or a cycle, and nothing else counts."""

    def energy(name):
        return "1 pJ" if name in names else "0 J"

    power = {"static": "0 W"} | {name: energy(name) for name in ("clock", "idle", "access")}
    power |= {name: {"energy": energy(name)} for name in [*SOURCES[unit], "data"]}
    return {"energy": True, f"{unit}.power": power}


def picojoules(result, unit):
    return round(result.components[unit]["energy_j"] / PICO, 3)


def toggles(*values):
    """Of a register that begins at zero."""
    return sum((old ^ new).bit_count() for old, new in itertools.pairwise([0, *values]))


def outcome(result):
    return without(result.to_dict(), "host", "config")


def assert_same_but_for_energy(plain, traced):
    assert (traced.stop, traced.time_s) == (plain.stop, plain.time_s)
    assert traced.to_dict().get("outputs") == plain.to_dict().get("outputs")
    for name, counts in plain.components.items():
        assert {key: traced.components[name][key] for key in counts} == counts


def assert_pauses_change_nothing(chip, begin, unit):
    whole = outcome(begin().resume())
    first = begin().run_until(0.0).time_s
    saved, busy = [], set()
    for index in range(1, 60):
        paused = chip.run_until(first + (whole["time_s"] - first) * index / 60)
        busy.add(paused.components[unit]["busy_cycles"])
        if index % 12 == 0:
            saved.append(chip.snapshot())
    assert len(busy) > 20
    assert outcome(chip.resume()) == whole
    for each in saved:
        chip.restore(each)
        assert outcome(chip.resume()) == whole


# ecc.okada and ecc.orlando-paar

ECC_SOURCE = """#include "drivers/ecc.h"
    uint32_t low_terms[6], a[6], b[6], scalar, steps;
    static void finish(void) { while (ecc_busy(ECC_BASE)) {} }
    int main(void) {
      ecc_set_field(ECC_BASE, 163, low_terms);
      ecc_write(ECC_BASE, 0, a, 163);
      ecc_write(ECC_BASE, 1, b, 163);
      if (steps != 0) {
        ecc_start_ladder(ECC_BASE, &scalar, steps);
      } else {
        ecc_start(ECC_BASE, ECC_MULTIPLY, 2, 0, 1);
        finish();
        ecc_start(ECC_BASE, ECC_SQUARE, 2, 2, 0);
        finish();
        ecc_start(ECC_BASE, ECC_ADD, 1, 0, 2);
      }
      finish();
      return ecc_failed(ECC_BASE);
    }"""
DEGREE = 163
LOW_TERMS, A, B = (random.Random(seed).getrandbits(DEGREE) for seed in range(3))
SHAPES = [(55, 1), (82, 4), (7, 3), (64, 64), (163, 9), (288, 70)]


@pytest.fixture(scope="module")
def ecc(build):
    image = build(ECC_SOURCE, config="parallel-ecdsa")

    def run(settings, a=A, b=B, low_terms=LOW_TERMS, **more):
        changes = {"inputs": None, "regions": None, "outputs": None, **settings}
        elements = {"low_terms": low_terms, "a": a, "b": b}
        inputs = {name: value.to_bytes(24, "little") for name, value in elements.items()}
        result = tandem.Platform("parallel-ecdsa", firmware=image, set=changes).run(inputs | more)
        assert result.exit_code == 0
        return result

    return run


def by_digits(a, b, w2):
    """Gives the digit, the quotient and the remainder of each of Horner's steps."""
    r = 0
    for low in reversed(range(0, DEGREE, w2)):
        digit, e = b >> low & (2**w2 - 1), 0
        r = r << w2 ^ carry_less(a, digit)
        while (excess := r.bit_length() - 1 - DEGREE) >= 0:
            e ^= 1 << excess
            r ^= (1 << DEGREE | LOW_TERMS) << excess
        yield digit, e, r


def product(a, b):
    return list(by_digits(a, b, 1))[-1][2]


@pytest.mark.parametrize(("w1", "w2"), SHAPES)
def test_the_multipliers_energy_is_the_toggles_of_its_registers(ecc, w1, w2):
    r, digits, e, uc = [], [], [], []
    alignment = -DEGREE % w1
    for a, b in [(A, B), (product(A, B),) * 2]:
        r.append(0)
        for digit, quotient, remainder in by_digits(a, b, w2):
            r.append(remainder)
            digits.append(digit)
            e.append(quotient)
            for low in reversed(range(w1, DEGREE, w1)):
                blocks = a << alignment >> low, LOW_TERMS << alignment >> low
                uc.append((carry_less(blocks[0], digit) ^ carry_less(blocks[1], quotient)) % 2**w2)
            uc.append(0)
    result = ecc({"ecc.w1": w1, "ecc.w2": w2, **counting("ecc", "multiplier")})
    assert picojoules(result, "ecc") == sum(toggles(*each) for each in (r, digits, e, uc))


@pytest.mark.parametrize("digit", [1, 4, 16, 70, 163])
def test_the_digit_serial_multipliers_energy_is_the_toggles_of_its_registers(ecc, digit):
    field = Field(2**DEGREE | 0xC9)
    a, b, total = [A], [B], [0]
    for _ in range(0, DEGREE, digit):
        total.append(total[-1] ^ carry_less(a[-1], b[-1] % 2**digit))
        a.append(field.multiply(a[-1], 2**digit))
        b.append(b[-1] >> digit)
    settings = {**ORLANDO_PAAR, "ecc.digit": digit, **counting("ecc", "multiplier")}
    result = ecc(settings, low_terms=0xC9)
    assert picojoules(result, "ecc") == sum(toggles(*each) for each in (a, b, total))


def test_the_operands_energy_is_the_toggles_of_the_latches_and_the_results(ecc):
    first = product(A, B)
    second = product(first, first)
    latches = toggles(A, first, A) + toggles(B, first, second)
    results = toggles(first, second) + (B ^ A ^ second).bit_count()
    assert picojoules(ecc(counting("ecc", "operands")), "ecc") == latches + results


@pytest.mark.parametrize("scalar", ["00000000", "10110100", "10101010"])
def test_the_scanned_bit_leaks_the_scalar(ecc, scalar):
    result = ecc(counting("ecc", "scanned_bit"), scalar=int(scalar, 2), steps=len(scalar))
    exponent = f"{DEGREE - 1:b}"[1:]  # Of the inversion that ends a ladder.
    assert picojoules(result, "ecc") == toggles(*map(int, scalar + exponent))


def test_a_secret_shows_in_the_okadas_energy_and_zeros_take_none(ecc):
    settings = counting("ecc", *SOURCES["ecc"])
    assert picojoules(ecc(settings, a=0, b=0), "ecc") == 0
    assert picojoules(ecc(settings), "ecc") != picojoules(ecc(settings, b=B ^ 1), "ecc")


def test_the_okadas_clock_runs_while_it_is_busy(ecc):
    result = ecc(counting("ecc", "clock"))
    assert picojoules(result, "ecc") == result.components.ecc.busy_cycles > 0


@pytest.mark.parametrize(
    "more", [{}, {"ecc.w2": 5, "ecc.multiply_overhead": 0, "ecc.clock": "3 MHz"}]
)
def test_energy_changes_no_signature_and_the_quantum_no_energy(more):
    def run(**settings):
        return tandem.Platform("parallel-ecdsa", set=more | settings).run()

    traced = run(energy=True, quantum="10 ms")
    assert_same_but_for_energy(run(), traced)
    assert outcome(run(energy=True, quantum="7.7 us")) == outcome(traced)


@pytest.mark.parametrize("config", ["parallel-ecdsa", "okada-asic", "orlando-paar"])
def test_pauses_in_a_multiplication_change_no_energy(config):
    chip = tandem.Platform(config, set={"energy": True})

    def begin():
        chip.reset()
        return chip

    assert_pauses_change_nothing(chip, begin, "ecc")


# dsp.mac2424


class Watched(Unit):
    """The reference, which notes the values of lines and counts the toggles of registers."""

    def __init__(self):
        super().__init__(**SIZES)
        self.lines = {}
        self.flipped = dict.fromkeys(SOURCES["dsp"], 0)

    def copy(self):
        other = super().copy()
        other.__class__ = Unit
        return other

    def count(self, source):
        lines = (values for (name, _), values in self.lines.items() if name == source)
        return self.flipped[source] + sum(toggles(*values) for values in lines)

    def put(self, place, value):
        self._flip("registers", [self.registers[Place.DATA]], [value], 24)
        super().put(place, value)

    def _drive(self, source, which, value, bits):
        self.lines.setdefault((source, which), []).append(value % 2**bits)

    def _flip(self, source, olds, news, bits):
        pairs = zip(olds, news, strict=True)
        self.flipped[source] += sum(((old ^ new) % 2**bits).bit_count() for old, new in pairs)

    def _attempt(self, word, here):
        self._drive("instruction", 0, word, 32)
        old = self.copy()
        moved = super()._attempt(word, here)
        if moved is None:
            return None
        self._flip("registers", old.accumulators, self.accumulators, 52)
        self._flip("registers", old.registers[: Place.X0], self.registers[: Place.X0], 24)
        self._flip("pointers", old.registers[Place.X0 :], self.registers[Place.X0 :], 16)
        for before, after in zip(old.memories, self.memories, strict=True):
            self._flip("memory_cells", before, after, 24)

        op, acc, s, t = decode(word)
        for place in old._check_operands(op, s, t):
            memory, (_, address) = (place % 64 - Place.X0_AT) // 8, old._cell(place)
            self._drive("memory_lines", ("address", memory), address, 16)
            self._drive("memory_lines", ("data", memory), self.memories[memory][address], 24)
        if op in PRODUCTS:
            self._drive("multiplier", 0, old._word(s), 24)
            self._drive("multiplier", 1, old._word(t), 24)
        if Op.LOAD <= op <= Op.LIMIT:
            kept = op not in (Op.LOAD, Op.MUL)
            self._drive("adder", 0, old.accumulators[acc] * kept, 52)
            self._drive("adder", 1, term(old, op, s, t), 52)
        return moved


def term(unit, op, s, t):
    """What goes into the adder beside the accumulator."""
    if op in PRODUCTS:
        return unit._exact(Op.MUL, 0, s, t)
    if op == Op.SHIFT:
        return unit._word(s)
    if op == Op.DIVIDE:
        return unit.accumulators[s] if s in (Place.A, Place.B) else unit._word(s) << unit.width - 1
    return unit._exact(Op.LOAD, 0, s, t) if op <= Op.COMPARE else 0


@functools.cache
def watched(port):
    script = Script(port)
    script.unit = Watched()
    stream = Stream(script, seed=6)
    stream.fill()
    for mode in (0, Mode.FRACTIONAL | Mode.SATURATE, Mode.NARROW):
        stream.instructions(40, mode)
    stream.programs(4)
    return script


@pytest.mark.parametrize("port", [False, True], ids=["bus", "port"])
@pytest.mark.parametrize("source", SOURCES["dsp"])
def test_a_dsp_sources_energy_is_its_toggles_in_the_reference(dsp_chip, source, port):
    script = watched(port)
    result = script.run(dsp_chip("rv32", counting("dsp", source)))
    assert picojoules(result, "dsp") == script.unit.count(source) > 0


def filtering(sample, port=False):
    """Has started 20,000 products, which is further than the unit looks ahead at once."""
    script = Script(port)
    for pointer in (0, 2):
        script.put(Place.X0_MODULO + pointer, 5)
        for index in range(5):
            script.put(Place.X0_INC + 4 * pointer, sample * (index + pointer))
    mac = encode(Op.MAC, Place.A, Place.X0_INC, Place.Y0_DEC)
    script.load(0, [encode(Op.LOOP, Number(20_000), 1), mac, encode(Op.RETURN)])
    script.issue(START)
    return script


@functools.cache
def eventful(port):
    """A sleep, a wait and an abort."""
    script = filtering(1234, port)
    script.unit.finish(30_000)
    script.add(Action.SLEEP, expect=script.status())
    script.issue(START)
    script.wait()
    script.get(Place.AL)
    script.add(Action.ISSUE, value=START)
    script.add(Action.DELAY, value=7)
    script.add(Action.ABORT)
    script.add(Action.GET, Place.AL)
    return script


def test_a_secret_shows_in_the_dsps_energy_and_zeros_take_none(dsp_chip):
    chip = dsp_chip("rv32", counting("dsp", "multiplier", "adder", "memory_cells"))
    energies = []
    for sample in (0, 1234, 1235):
        script = filtering(sample)
        script.wait()
        energies.append(picojoules(script.run(chip), "dsp"))
    assert energies[0] == 0 < energies[1] != energies[2]


@pytest.mark.parametrize("clock", ["10 MHz", "3.3 MHz"])
@pytest.mark.parametrize("core", ["arm7tdmi", "rv32", "mcs51"])
def test_energy_changes_no_dsp_result_and_the_quantum_no_energy(dsp_chip, core, clock):
    script = eventful(port=core != "mcs51")

    def run(**settings):
        chip = dsp_chip(core, {"dsp.clock": clock, **settings})
        return script.run(chip, cycles=False), script.answers(chip)

    plain, answers = run()
    runs = [run(energy=True, quantum=quantum) for quantum in ("100 ns", "7.7 us", "10 ms")]
    assert_same_but_for_energy(plain, runs[0][0])
    assert all((outcome(each), got) == (outcome(runs[0][0]), answers) for each, got in runs)


def test_a_row_of_coprocessor_instructions_is_not_run_unseen(dsp_chip):
    source = f"""#include "drivers/dsp.h"
        int main(void) {{
          for (int turn = 0; turn < 100; turn++) {{ {"dsp_port_issue(DSP_NOP());" * 10} }}
          return 0;
        }}"""
    assert picojoules(dsp_chip("arm7tdmi", counting("dsp", "clock"), source).run(), "dsp") == 1000


@pytest.mark.parametrize("port", [False, True], ids=["bus", "port"])
def test_pauses_in_a_stored_program_change_no_energy(dsp_chip, port):
    chip = dsp_chip("rv32", {"energy": True})
    assert_pauses_change_nothing(chip, lambda: eventful(port).start(chip), "dsp")


@pytest.mark.parametrize("interrupts", [0, 1])
def test_abort_leaves_no_activity_behind(dsp_chip, interrupts):
    def run(names, delay):
        script = Script()
        count = encode(Op.ADD, Place.A, Number(1))
        script.load(0, [count, encode(Op.JUMP, Condition.ALWAYS, Number(-1))])
        script.add(Action.WRITE, 4, interrupts)  # With them on, a copy runs ahead.
        script.issue(START)
        script.add(Action.DELAY, value=500)
        script.add(Action.ABORT)
        script.add(Action.DELAY, value=delay)
        script.add(Action.GET, Place.AL)
        chip = dsp_chip("rv32", counting("dsp", *names))
        return script.run(chip, cycles=False), script.answers(chip)[-1]

    for delay in (1, 20_000):
        result, turns = run(["adder"], delay)
        assert picojoules(result, "dsp") == toggles(*range(turns)) + 1 > 100
        result, _ = run(["clock"], delay)
        assert picojoules(result, "dsp") == result.components.dsp.busy_cycles


# accelerator.function


def test_a_function_accelerator_takes_energy_by_its_area_and_its_calls():
    def run(**more):
        hardware = {"type": "accelerator.function", "replaces": "modn_multiply", "cycles": 100}
        settings = {"energy": True, "hw": hardware | more}
        return tandem.Platform("parallel-ecdsa", set=settings).run()

    levels = {"static": "0 W", "clock": "1 pJ", "idle": "0 J"}
    assert picojoules(run(power=levels), "hw") == 300
    small, large = (picojoules(run(area_ge=area), "hw") for area in (1000, 3000))
    assert large == pytest.approx(3 * small) != 0
