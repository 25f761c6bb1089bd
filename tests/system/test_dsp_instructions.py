"""Every instruction of dsp.mac2424 against the big-integer reference, by every way in."""

import functools
import itertools

import pytest

from dsp_reference import (
    ARGUMENTS,
    UNSIGNED,
    Cause,
    Condition,
    Mode,
    Number,
    Op,
    Place,
    encode,
)
from dsp_script import SIZES, Action, Script
from dsp_streams import ARITHMETIC, Stream

MODES = range(2 * max(Mode))
WAYS = [("arm7tdmi", False), ("arm7tdmi", True), ("rv32", False), ("rv32", True), ("mcs51", False)]
every_way = pytest.mark.parametrize(
    ("core", "port"), WAYS, ids=[f"{core}-{'port' if port else 'bus'}" for core, port in WAYS]
)
RETURN = encode(Op.RETURN)
START = encode(Op.CALL, Number(0))


@functools.cache
def random_script(kind, port, *arguments):
    script = Script(port)
    stream = Stream(script, seed=f"{kind} {port} {arguments}")
    stream.fill()
    getattr(stream, kind)(*arguments)
    return script


def scripts_of(kind, core, port):
    """The 8051 has little memory, so it gets shorter ones."""
    small = core == "mcs51"
    if kind == "instructions":
        return [random_script(kind, port, 40 if small else 250, mode) for mode in MODES]
    counts = {"words": 200 if small else 1200, "programs": 50 if small else 300}
    return [random_script(kind, port, counts[kind])]


def reached(kind):
    scripts = scripts_of(kind, "rv32", False) + scripts_of(kind, "rv32", True)
    return set().union(*(script.unit.seen for script in scripts))


@every_way
@pytest.mark.parametrize("kind", ["instructions", "words", "programs"])
def test_random_streams_agree_with_the_reference(dsp_chip, kind, core, port):
    chip = dsp_chip(core)
    for script in scripts_of(kind, core, port):
        script.run(chip)


def test_the_instructions_reach_every_code_place_and_edge():
    signed, parts = list(Place), [place for place in Place if place > Place.B]
    sources = signed + [place | UNSIGNED for place in parts]
    both = (False, True)
    wanted = itertools.chain(
        itertools.product(["op"], ARITHMETIC, MODES),
        itertools.product(["source", "factor"], sources),
        itertools.product(["destination"], parts),
        itertools.product(["too wide"], [16, 24, 40, 52], both, both),
        itertools.product(["half"], [16, 24], both, [0, 1]),
        itertools.product(["wrap"], [True], [-2, -1, 1, 2]),
        [("wrap", False, -1)],
    )
    assert set(wanted) - reached("instructions") == set()


def test_the_words_reach_every_cause_that_one_instruction_can():
    causes = [Cause.BAD_INSTRUCTION, Cause.BAD_OPERAND, Cause.BAD_ADDRESS]
    assert {("cause", cause, False) for cause in causes} - reached("words") == set()


def test_the_programs_reach_every_code_condition_and_cause():
    seen = reached("programs")
    wanted = {("condition", each, taken) for each in Condition for taken in (False, True)}
    wanted |= {("cause", cause, True) for cause in Cause if cause != Cause.WHILE_BUSY}
    wanted |= {"no turn", "return from a loop"}
    assert wanted - seen == {("condition", Condition.ALWAYS, False)}
    assert {event[1] for event in seen if event[0] == "op"} == set(Op)


@pytest.mark.parametrize("mode", MODES)
def test_arithmetic_on_the_extremes_of_the_accumulator(dsp_chip, mode):
    script = Script(port=True)
    script.put(Place.MODE, mode)
    w, bits = script.unit.width, script.unit.accumulator_bits
    edges = [0, 2 ** (w - 1), 3 * 2 ** (w - 1), 2 ** (2 * w - 1), 2 ** (bits - 1)]
    values = {sign * edge + near for edge in edges for sign in (1, -1) for near in (-1, 0)}
    shifts = [-32768, -64, -bits, 1 - bits, -1, 1, bits - 1, bits, 64, 32767]
    words = [encode(op, Place.A) for op in Op if ARGUMENTS[op] == ("acc",)]
    words += [encode(Op.SHIFT, Place.A, Number(by)) for by in shifts]
    words += [encode(op, Place.A, Place.A) for op in (Op.ADD, Op.COMPARE, Op.DIVIDE)]
    words += [encode(op, Place.A, Place.R0, Place.R0) for op in (Op.MUL, Op.MAC, Op.MSU)]
    script.put(Place.R0, 2 ** (w - 1))
    parts = (Place.AL, Place.AH, Place.AG)
    for value, word in itertools.product(sorted(values), words):
        for index, part in enumerate(parts):
            script.put(part, value >> index * w)
        script.put(Place.FLAGS, 0)
        script.issue(word)
        for place in (*parts, Place.FLAGS):
            script.get(place)
    script.run(dsp_chip("rv32"))


@pytest.mark.parametrize("mode", [0, Mode.NARROW])
def test_division_steps_divide(dsp_chip, mode):
    script = Script(port=True)
    pick = Stream(script, seed=mode).random
    script.put(Place.MODE, mode)
    w = script.unit.width
    script.load(0, [encode(Op.LOOP, Number(w), 1)])
    script.load(1, [encode(Op.DIVIDE, Place.B, Place.R0 | UNSIGNED), RETURN])
    for _ in range(100):
        divisor = pick.choice([1, 2**w - 1, pick.randrange(1, 2**w)])
        quotient = pick.choice([0, 2**w - 1, pick.randrange(2**w)])
        remainder = pick.choice([0, divisor - 1, pick.randrange(divisor)])
        high, low = divmod(quotient * divisor + remainder, 2**w)
        for place, value in {Place.R0: divisor, Place.BG: 0, Place.BH: high, Place.BL: low}.items():
            script.put(place, value)
        script.issue(START)
        script.wait()
        assert script.get(Place.BL | UNSIGNED) == quotient
        assert script.get(Place.BH | UNSIGNED) == remainder
    script.run(dsp_chip("rv32"))


@pytest.mark.parametrize("pointer", range(4), ids=lambda n: Place(Place.X0 + n).name)
def test_a_modulo_pointer_goes_round_its_ring(dsp_chip, pointer):
    script = Script()
    for modulo, step in itertools.product([1, 2, 3, 4, 5, 8], [-32768, -9, -1, 0, 2, 5, 32767]):
        script.put(Place.X0_MODULO + pointer, modulo)
        script.put(Place.X0_STEP + pointer, step)
        script.put(Place.X0 + pointer, 40)
        offset = 0
        for move, by in [(1, 1), (3, step), (2, -1), (2, -1), (0, 0), (3, step)] * 2:
            script.put(Place.X0_AT + 4 * pointer + move, len(script.steps))
            offset = (offset + by) % modulo
            assert script.get(Place.X0 + pointer) == 40 + offset
    script.check_state()
    script.run(dsp_chip("arm7tdmi"))


def test_pointers_in_the_largest_memories_and_rings(dsp_chip):
    script = Script(data_words=32768)
    stream = Stream(script, seed=5)
    pick = stream.random
    for _ in range(500):
        pointer, span = pick.randrange(4), 2 ** pick.randrange(17)
        modulo = pick.choice([span, span - 1, span + 1, pick.randrange(span)])
        start = pick.randrange(32768) // span * span
        script.put(Place.X0_MODULO + pointer, modulo)
        script.put(Place.X0_STEP + pointer, stream.value())
        script.put(Place.X0 + pointer, start + pick.choice([0, modulo - 1, modulo, span // 3]))
        for _ in range(3):
            place = Place.X0_AT + 4 * pointer + pick.randrange(4)
            script.put(place, stream.value())
            script.get(place)
            script.get(Place.X0 + pointer)
            script.check_status()
    script.run(dsp_chip("rv32", {"dsp.data_words": 32768}))


@pytest.mark.parametrize("mode", MODES)
def test_a_filters_loop_overflows_and_comes_back(dsp_chip, mode):
    """A loop of one MAC has a shortcut. The sum runs off the top, and then falls again."""
    script = Script(port=True)
    script.put(Place.MODE, mode)
    largest = 2 ** (script.unit.width - 1) - 1
    for pointer in Place.X0_INC, Place.Y0_INC:
        script.put(pointer, largest)
    script.put(Place.X0_AT, -largest // 2)
    script.put(Place.Y0, 0)
    script.put(Place.X0_MODULO, 3)
    script.put(Place.X0, 0)
    script.put(Place.AG, 2 ** (script.unit.accumulator_bits - 2 * script.unit.width - 1) - 1)
    script.put(Place.AH, -1)
    mac = encode(Op.MAC, Place.A, Place.X0_INC, Place.Y0_AT)
    script.load(0, [encode(Op.LOOP, Number(9), 1), mac, RETURN])
    script.issue(START)
    script.wait()
    script.check_state()
    script.run(dsp_chip("rv32"))


COUNT = encode(Op.ADD, Place.A, Number(1))
LAST = SIZES["program_words"] - 1


def loop(turns, length):
    return encode(Op.LOOP, Number(turns), length)


def jump(by, condition=Condition.ALWAYS):
    return encode(Op.JUMP, condition, Number(by))


def call(address):
    return encode(Op.CALL, Number(address))


def nested(depth, innermost=2):
    return [*(loop(2, depth - level) for level in range(depth - 1)), loop(innermost, 1), COUNT]


# The address, the program, how often it counts, and why it is refused.
CORNERS = {
    "eight loops with one end": (0, [*nested(8), RETURN], 256, None),
    "a ninth loop": (0, [*nested(9), RETURN], 0, Cause.STACK_FULL),
    "a ninth loop of no turns": (0, [*nested(9, innermost=0), RETURN], 0, None),
    "a ninth call": (0, [COUNT, call(0)], 9, Cause.STACK_FULL),
    "a call ends a loop": (0, [loop(3, 1), call(3), RETURN, COUNT, RETURN], 3, None),
    "a call to a loop's end": (0, [loop(3, 1), call(2), COUNT, RETURN], 4, None),
    "a jump to a loop's end": (0, [loop(3, 3), COUNT, jump(2), COUNT, RETURN], 3, None),
    "a jump past a loop's end": (0, [loop(3, 1), jump(2), COUNT, COUNT, RETURN], 1, None),
    "a return from loops": (0, [call(2), RETURN, loop(3, 3), loop(3, 2), COUNT, RETURN], 1, None),
    "a jump before the memory": (0, [jump(-1)], 0, Cause.BAD_ADDRESS),
    "the same, not taken": (0, [jump(-1, Condition.IF_GUARD), COUNT, RETURN], 1, None),
    "a return in the last word": (LAST - 2, [loop(2, 1), COUNT, RETURN], 2, None),
    "a loop to the last word": (LAST - 1, [loop(2, 1), COUNT], 2, Cause.BAD_ADDRESS),
    "a loop beyond it": (LAST - 1, [loop(2, 2), COUNT], 0, Cause.BAD_ADDRESS),
    "off the end": (LAST, [COUNT], 1, Cause.BAD_ADDRESS),
    "into empty memory": (0, [COUNT], 1, Cause.BAD_INSTRUCTION),
}


@pytest.mark.parametrize("name", CORNERS)
def test_a_corner_of_control(dsp_chip, name):
    address, program, count, cause = CORNERS[name]
    script = Script()
    script.load(address, program)
    for _ in range(2):  # Nothing of the first run may stay on the stack.
        script.put(Place.AL, 0)
        script.issue(call(address))
        script.wait()
        assert (script.unit.failure and script.unit.failure.cause) == cause
        assert script.get(Place.AL) == count
        script.check_state(memories=False)
    script.run(dsp_chip("rv32"))


def test_a_loop_takes_the_largest_word_as_its_count(dsp_chip):
    script, most = Script(), 2**24 - 1
    script.put(Place.R0, most)
    script.load(0, [encode(Op.LOOP, Place.R0 | UNSIGNED, 1), COUNT, RETURN])
    script.issue(START)
    script.add(Action.SLEEP)
    script.add(Action.GET, Place.AL | UNSIGNED, expect=most)
    assert script.run(dsp_chip("rv32"), cycles=False).components.dsp.busy_cycles == most + 7


@pytest.mark.parametrize("value", [2, -1, 2**30], ids=["fits", "negative", "saturates"])
@pytest.mark.parametrize("source", [Place.A, Place.X0_INC, Place.Y0_DEC], ids=lambda s: s.name)
def test_control_reads_its_source_and_a_refusal_undoes_that(dsp_chip, source, value):
    """Y0 is outside its memory."""
    words = [encode(Op.JUMP, each, source) for each in (Condition.IF_OVERFLOW, Condition.IF_GUARD)]
    words += [encode(Op.JUMP, Condition.ALWAYS, source)]
    words += [encode(Op.CALL, source), encode(Op.LOOP, source, 127)]
    words += [encode(Op.MAC, Place.B, source, t) for t in (Place.FLAGS, Place.Y0_AT, Place.X0)]
    words += [encode(Op.MOVE, t, source) for t in (Place.FLAGS, Place.Y0_AT, Place.X0)]
    script = Script()
    script.put(Place.MODE, Mode.SATURATE)
    for word in words:
        start = {Place.X0: 0, Place.X0_AT: value, Place.Y0: -1, Place.FLAGS: 0}
        for place, each in (start | {Place.AL: value, Place.AH: value >> 24}).items():
            script.put(place, each)
        script.load(0, [RETURN] * 3 + [word, encode(Op.NEGATE, Place.B), RETURN])
        script.issue(call(3))
        script.wait()
        script.check_state(memories=False)
    script.run(dsp_chip("rv32"))
