"""drivers/dsp.h and the generated header: names, the host's encodings and costs, and errors."""

import pytest

from dsp_reference import (
    ARGUMENTS,
    OPS,
    UNSIGNED,
    Cause,
    Condition,
    Mode,
    Number,
    Op,
    Place,
    encode,
)
from dsp_script import (
    FAILED_INSTRUCTION,
    PROGRAM_ADDRESS,
    PROGRAM_DATA,
    SIZES,
    Action,
    Script,
)
from dsp_streams import PARTS, Stream
from manual import Page

DRIVER = '#include "drivers/dsp.h"\n'
PORTED = ["arm7tdmi", "rv32"]


def in_c(argument):
    if isinstance(argument, Number):
        return f"DSP_NUMBER({argument.value})"
    if isinstance(argument, Place | Condition):
        return f"DSP_{argument.name}"
    return f"DSP_UNSIGNED({in_c(Place(argument - UNSIGNED))})"


def macro(op, *arguments):
    texts = [each if isinstance(each, str) else in_c(each) for each in arguments]
    return f"DSP_{op.name}({', '.join(texts)})"


def constants(dsp_chip, core, texts):
    source = f"{DRIVER}const uint32_t words[] = {{{', '.join(texts)}}};\n"
    chip = dsp_chip(core, source=source + "int main(void) { return *(volatile char*)words; }")
    return chip.variables["words"]


@pytest.mark.parametrize("core", [*PORTED, "mcs51"])
def test_the_header_encodes_as_the_manual_says(dsp_chip, core):
    stream = Stream(Script(), seed=1)
    words = {f"{in_c(each)} ^ DSP_PLACE_TAG": each for each in Place} | {
        in_c(each): each for each in Condition
    }
    words |= {f"DSP_MODE_{bit.name}": bit for bit in Mode}
    flags = ["ZERO", "NEGATIVE", "GUARD", "OVERFLOW"]
    words |= {f"DSP_FLAG_{name}": 1 << bit for bit, name in enumerate(flags)}
    for op in [op for op in Op if op not in (Op.LOOP, Op.JUMP)] * 4:
        arguments = stream.fields(op)
        words[macro(op, *arguments)] = encode(op, *arguments)
    for condition, by in zip(Condition, [-131072, -1, 131071] * 3, strict=True):
        words[macro(Op.JUMP, condition, Number(by))] = encode(Op.JUMP, condition, Number(by))
    for plain in (-16, 0, 5, 128):  # 5 is also the code of BH.
        words[f"DSP_SHIFT(DSP_A, {plain})"] = encode(Op.SHIFT, Place.A, Number(plain))
    for length in (1, 127):
        words[macro(Op.LOOP, Place.R7, str(length))] = encode(Op.LOOP, Place.R7, length)
    assert dict(zip(words, constants(dsp_chip, core, words), strict=True)) == words


@pytest.mark.parametrize("core", ["rv32", "mcs51"])
def test_an_argument_too_wide_gives_no_instruction(dsp_chip, core):
    texts = [
        "DSP_LOAD(DSP_A, DSP_NUMBER(131072))",
        "DSP_LOAD(DSP_A, DSP_NUMBER(-131073))",
        "DSP_LOAD(DSP_A, DSP_UNSIGNED(5))",
        "DSP_LOAD(0, DSP_R0)",
        "DSP_MOVE(8, DSP_R0)",
        "DSP_LOAD(DSP_R0, DSP_R1)",
        "DSP_NEGATE(DSP_AL)",
        "DSP_MAC(DSP_A, DSP_R0, DSP_NUMBER(1))",
        "DSP_MOVE(DSP_NUMBER(1), DSP_R0)",
        "DSP_LOOP(DSP_R0, 128)",
        "DSP_LOOP(DSP_R0, -1)",
    ]
    for text, word in zip(texts, constants(dsp_chip, core, texts), strict=True):
        script = Script()
        script.add(Action.ISSUE, 0, word)
        name = text.removeprefix("DSP_").partition("(")[0]
        warning = script.start(dsp_chip("rv32")).resume().warnings.dsp
        assert warning.startswith(f"refused {name} from the host: an argument of its macro")


@pytest.mark.parametrize("flags", ["-O0", "-O2"])
@pytest.mark.parametrize("core", PORTED)
def test_constant_instructions_cross_the_port(dsp_chip, core, flags):
    """Most of these are in the host's instruction, where the replaying firmware uses a register."""
    script = Script(port=True)
    stream = Stream(script, seed=core + flags)
    lines, expected = [], []
    for op in [op for op in Op if op < Op.LOOP] * 4:
        place, value = stream.random.choice(list(Place)[Place.AL : Place.DATA]), stream.value()
        script.put(place, value)
        lines.append(f"dsp_port_put({in_c(place)}, {value}LL);")
        arguments = stream.fields(op)
        script.issue(encode(op, *arguments))
        lines.append(f"dsp_port_issue({macro(op, *arguments)});")
        acc = arguments[0] if "acc" in ARGUMENTS[op] else Place.A
        for place in (*PARTS[acc::2], Place.FLAGS, stream.place(unsigned=True)):
            lines.append(f"got[{len(expected)}] = dsp_port_get({in_c(place)});")
            expected.append(script.get(place))
    # A refusal shows the word as it arrived, so each of the 20 bits is seen to arrive.
    for word in [*(1 << bit for bit in range(5, 20)), *range(20, 32), 0xFFFFF]:
        lines.append(f"dsp_acknowledge(DSP_BASE); dsp_port_issue({word});")
        lines.append(f"got[{len(expected)}] = *device_register(DSP_BASE, {FAILED_INSTRUCTION});")
        expected.append(word)
    body = "\n".join(lines)
    source = f"{DRIVER}int32_t got[{len(expected)}];\nint main(void) {{\n{body}\nreturn 0; }}"
    chip = dsp_chip(core, source=source, flags=flags)
    assert chip.run().exit_code == 0
    assert chip.variables["got"] == expected


COSTS = f"""{DRIVER}
#define TEN(statement) {" ".join(["statement;"] * 10)}
void nothing(int32_t value) {{}}
void issue(int32_t value) {{ TEN(dsp_port_issue(DSP_MAC(DSP_B, DSP_X0_INC, DSP_Y1_AT))) }}
void issue_unknown(int32_t value) {{ TEN(dsp_port_issue(value)) }}
void put(int32_t value) {{ TEN(dsp_port_put(DSP_X0_INC, value)) }}
void get(int32_t value) {{ TEN((void)dsp_port_get(DSP_A)) }}
void (*volatile kept[])(int32_t) = {{nothing, issue, issue_unknown, put, get}};
int main(void) {{ return !kept[0]; }}
"""


@pytest.mark.parametrize(
    ("core", "issue", "put", "get"), [("arm7tdmi", 1, 2, 3), ("rv32", 1, 1, 1)]
)
def test_the_port_costs_what_the_manual_says(dsp_chip, core, issue, put, get):
    chip = dsp_chip(core, source=COSTS)
    expected = {"issue": issue, "issue_unknown": put, "put": put, "get": get}
    overhead = chip.call("nothing", 0).cycles
    assert {name: (chip.call(name, Op.NOP).cycles - overhead) / 10 for name in expected} == expected


def test_the_manuals_example_suits_the_arm_too(dsp_chip):
    result = dsp_chip("arm7tdmi", source=Page("docs/mac2424.md").files["dot.c"]).run()
    assert (result.exit_code, result.console) == (0, f"{21 - 24 - 500_000}\n")


@pytest.mark.parametrize("action", [Action.PORT_ISSUE, Action.PORT_PUT, Action.PORT_GET])
@pytest.mark.parametrize("core", PORTED)
def test_a_core_that_is_not_the_owner_faults_and_is_told_why(dsp_chip, core, action):
    script = Script()
    script.add(action, Place.R0, Op.NOP)
    result = script.start(dsp_chip(core, {"dsp.owner": None})).resume()
    assert (result.stop, result.fault.cause) == ("fault", "undefined_instruction")
    assert "owner" in result.fault.message
    assert result.components.dsp.busy_cycles == 0


@pytest.mark.parametrize(
    ("word", "name"),
    [
        (encode(Op.MOVE, Place.B, Place.R3), "MOVE(B, R3)"),
        (encode(Op.MSU, Place.B, Place.Y0_DEC, Place.Y1_BY_STEP), "MSU(B, Y0_DEC, Y1_BY_STEP)"),
        (encode(Op.MUL, Place.A, Place.R0 | UNSIGNED, Place.AH), "MUL(A, UNSIGNED(R0), AH)"),
        (encode(Op.CALL, Number(-5)), "CALL(NUMBER(-5))"),
        (encode(Op.LOOP, Place.R1, 3), "LOOP(R1, 3)"),
        (encode(Op.JUMP, Condition.IF_GUARD, Place.R1), "JUMP(IF_GUARD, R1)"),
        (encode(Op.RETURN), "RETURN()"),
        (0xDEAD_BEFF, "0xdeadbeff"),
    ],
)
def test_the_warning_names_the_first_refused_instruction(dsp_chip, word, name):
    script = Script()
    script.issue(word)
    script.issue(encode(Op.LOAD, Place.A, 63))
    script.check_status(acknowledge=False)
    assert f"refused {name}" in script.run(dsp_chip("rv32")).warnings.dsp


def test_a_call_shows_a_refusal_until_it_is_acknowledged(dsp_chip):
    source = f"""{DRIVER}
        void issue(uint32_t word) {{ dsp_issue(DSP_BASE, word); }}
        void acknowledge(void) {{ dsp_acknowledge(DSP_BASE); }}
        int main(void) {{ return 0; }}"""
    chip = dsp_chip("rv32", source=source)
    assert chip.call("issue", encode(Op.NOP)).warnings == {}
    assert "refused RETURN()" in chip.call("issue", encode(Op.RETURN)).warnings["dsp"]
    assert chip.call("acknowledge").warnings == {}


def test_every_refused_word_draws_a_warning_until_it_is_acknowledged(dsp_chip):
    chip, stream = dsp_chip("rv32"), Stream(Script(), seed=2)
    warned = 0
    for word in (stream.any_word() for _ in range(300)):
        script = Script()
        script.issue(word)
        script.wait()
        failure = script.unit.failure
        warning = script.run(chip).to_dict().get("warnings", {}).get("dsp")
        assert bool(warning) == bool(failure)
        if failure:
            word = failure.instruction
            named = word % 32 in OPS and f"{Op(word % 32).name}(" in warning
            assert named or f"{word:#010x}" in warning
            warned += 1
            script.check_status()
            assert "warnings" not in script.run(chip)
    assert 100 < warned < 290


@pytest.mark.parametrize("beyond", [0, 1, 0x1_0000, 2**32 - 1 - SIZES["program_words"]])
def test_loading_beyond_the_program_memory_is_refused(dsp_chip, beyond):
    script = Script()
    script.add(Action.WRITE, PROGRAM_ADDRESS, SIZES["program_words"] + beyond)
    script.add(Action.WRITE, PROGRAM_DATA, encode(Op.RETURN))
    script.unit.fail(Cause.BAD_ADDRESS, encode(Op.RETURN), SIZES["program_words"] + beyond)
    script.check_status(acknowledge=False)
    script.add(Action.READ, PROGRAM_ADDRESS, expect=(SIZES["program_words"] + beyond + 1) % 2**32)
    assert "program memory" in script.run(dsp_chip("rv32")).warnings.dsp
