"""Inputs and outputs: the firmware's variables, by name."""

import functools
import json
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tandem
from support import bare_chip

# Formats of the struct module.
INTEGERS = dict(u8="B", u16="H", u32="I", u64="Q", i8="b", i16="h", i32="i", i64="q")  # noqa: C408
DEBUG = pytest.mark.parametrize("flags", ["-g", "-gdwarf-4", "-g0"])


def limits(name):
    bits = int(name[1:])
    return (0, 2**bits - 1) if name[0] == "u" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


@pytest.fixture(scope="module")
def give(build):
    """Sets a variable. Gives the bytes that the firmware found in it, and its output."""

    @functools.cache
    def chip(name, flags):
        return bare_chip(build("variables.c", flags=flags), outputs=[name, f"seen_{name}"])

    def run(name, value, flags="-g"):
        outputs = chip(name, flags).run({name: value}).outputs
        return bytes.fromhex(outputs[f"seen_{name}"][2:]).rstrip(b"\0"), outputs[name]

    return run


def memory(layout, *values):
    """Little-endian bytes, without the zeros at their end, as `give` has them."""
    return struct.pack(f"<{layout}", *values).rstrip(b"\0")


@DEBUG
@pytest.mark.parametrize("name", INTEGERS)
@given(data=st.data())
def test_integers_are_in_the_cores_byte_order(give, name, flags, data):
    value = data.draw(st.sampled_from(limits(name)) | st.integers(*limits(name)))
    seen, output = give(name, value, flags)
    assert seen == memory(INTEGERS[name], value)
    assert output == "0x" + struct.pack(f">{INTEGERS[name]}", value).hex()
    assert give(name, output, flags) == (seen, output)


@DEBUG
@given(value=st.integers(0, 2**168 - 1), form=st.sampled_from([int, hex]))
def test_a_number_fills_a_byte_array_as_written_and_padded_on_the_left(give, flags, value, form):
    expected = value.to_bytes(21, "big")
    assert give("key", form(value), flags) == (expected.rstrip(b"\0"), "0x" + expected.hex())


@DEBUG
@given(
    value=st.binary(max_size=21), form=st.sampled_from([bytes, list, lambda v: {"hex": v.hex()}])
)
def test_exact_bytes_fill_from_the_start(give, flags, value, form):
    seen, output = give("key", form(value), flags)
    assert seen == value.rstrip(b"\0")
    assert output == "0x" + value.ljust(21, b"\0").hex()


@DEBUG
@given(st.text(max_size=15).filter(lambda t: len(t.encode()) < 16 and t[:2].lower() != "0x"))
def test_text_is_utf8(give, flags, value):
    seen, output = give("text", value, flags)
    assert seen == value.encode().rstrip(b"\0")
    assert give("text", output, flags) == (seen, output)


@pytest.mark.parametrize(("name", "layout", "width"), [("f32", "f", 32), ("f64", "d", 64)])
@given(data=st.data())
def test_reals(give, name, layout, width, data):
    value = data.draw(st.floats(allow_nan=False, allow_infinity=False, width=width))
    seen, output = give(name, value)
    assert seen == memory(layout, value)
    assert memory(layout, output) == seen


@given(st.lists(st.integers(0, 2**32 - 1), min_size=3, max_size=3))
def test_a_list_gives_an_arrays_elements(give, words):
    assert give("words", words) == (memory("3I", *words), [f"{word:#010x}" for word in words])


@pytest.mark.parametrize(
    ("name", "value", "seen", "output"),
    [
        ("flag", True, b"\1", "0x01"),
        ("flag", 0, b"", "0x00"),
        ("letter", 65, b"A", "0x41"),
        ("letter", {"text": "A"}, b"A", "0x41"),
        ("colour", 2, b"\2", "0x02"),
        ("pointer", "0x4000_1000", b"\0\x10\0\x40", "0x40001000"),
        ("hidden", 0x102, b"\2\1", "0x0102"),
        ("preset", 5, b"\5", "0x00000005"),
        ("i16", "0xFFFE", b"\xfe\xff", "0xfffe"),
        ("u32", {"hex": "01020304"}, b"\1\2\3\4", "0x04030201"),
        ("f32", 2, b"\0\0\0\x40", 2.0),
        ("f32", {"hex": "0000807f"}, b"\0\0\x80\x7f", "inf"),
        ("four", "0x0102", b"\0\0\1\2", "0x00000102"),
        ("four", "abc", b"abc", "0x61626300"),
        ("four", {"text": "0x12"}, b"0x12", "0x30783132"),
        ("four", {"hex": "de:ad be_ef"}, b"\xde\xad\xbe\xef", "0xdeadbeef"),
        ("words", [7], b"\7", ["0x00000007", "0x00000000", "0x00000000"]),
        ("grid", [[1, -1], [2]], b"\1\0\xff\xff\2", [["0x0001", "0xffff"], ["0x0002", "0x0000"]]),
        ("record", {"hex": "01000203"}, b"\1\0\2\3", {"hex": "01000203"}),
    ],
    ids=repr,
)
def test_each_form(give, name, value, seen, output):
    assert give(name, value) == (seen, output)
    assert give(name, output) == (seen, output)


def test_a_file_gives_exact_bytes(give, write):
    content = b"\0\r\n\xff\x1a"
    assert give("key", {"file": write("key.bin", content)})[0] == content


def test_without_debug_information_four_bytes_are_an_integer(give):
    assert give("four", "0x01020304", "-g0") == (b"\4\3\2\1", "0x01020304")
    assert give("four", "0x01020304", "-g") == (b"\1\2\3\4", "0x01020304")


def test_without_debug_information_twelve_bytes_are_an_array(give):
    assert give("words", "0x01", "-g0") == (bytes(11) + b"\1", "0x" + "00" * 11 + "01")


def test_a_variable_that_is_no_input_keeps_its_initial_value(build):
    result = bare_chip(build("variables.c", flags="-g"), outputs=["preset", "u32"]).run({"u8": 1})
    assert result.outputs == {"preset": "0x11223344", "u32": "0x00000000"}


@pytest.mark.parametrize("name", INTEGERS)
def test_an_integer_just_out_of_range_is_refused(give, name):
    lowest, highest = limits(name)
    for value in (lowest - 1, highest + 1):
        with pytest.raises(tandem.Error, match=f"{name}: .* use {lowest} to {highest}$"):
            give(name, value)


TOO_LARGE = [
    ("-g", "flag", 2, "0 to 1"),
    ("-g", "i8", "0x100", "too large"),
    ("-g", "f32", 1e39, "32-bit"),
    ("-g", "four", 2**32, "holds 4"),
    ("-g", "four", "abcd", "closing NUL"),
    ("-g", "four", "éé", "closing NUL"),
    ("-g", "four", {"text": "abcde"}, "holds 4"),
    ("-g", "four", {"hex": "0102030405"}, "holds 4"),
    ("-g", "four", [256], "0 to 255"),
    ("-g", "words", [1, 2, 3, 4], "holds 3"),
    ("-g", "grid", [[1, 2, 3]], "holds 2"),
    ("-g0", "u8", 256, "to 255"),
    ("-g0", "i8", -129, "-128 to"),
    ("-g0", "key", 2**168, "holds 21"),
]
AMBIGUOUS = [
    ("-g", "text", 1234, '{"text": ...} or {"hex": ...}'),
    ("-g", "text", "0x12", '{"text": ...} or {"hex": ...}'),
    ("-g", "key", True, '{"text": ...} or {"hex": ...}'),
    ("-g", "words", "0x0102", "a list"),
    ("-g", "words", "abc", "a list"),
    ("-g", "record", 1, '{"hex": ...}'),
    ("-g0", "four", [1, 2], "debug information"),
    ("-g0", "four", "abc", '{"text": ...}'),
]
MALFORMED = [
    ("-g", "u32", 1.5, "whole number"),
    ("-g", "u32", "0x", "whole number"),
    ("-g", "u32", [1], "one number"),
    ("-g", "f64", "many", "like 1.5"),
    ("-g", "key", "0xZZ", "whole number"),
    ("-g", "key", -1, "negative"),
    ("-g", "key", {"hex": "123"}, "two digits"),
    ("-g", "key", {"hex": 12}, "in quotes"),
    ("-g", "key", {"hex": "12", "text": "a"}, "one key"),
    ("-g", "key", {"base64": "AA=="}, '{"hex": ...}'),
    ("-g", "key", {"file": "absent.bin"}, "check the path"),
    ("-g", "words", [None], "write a number"),
    ("-g", "main", 1, 'no variable "main"'),
]


@pytest.mark.parametrize(
    ("flags", "name", "value", "fix"), TOO_LARGE + AMBIGUOUS + MALFORMED, ids=repr
)
def test_refusals(cli, build, flags, name, value, fix):
    image = build("variables.c", flags=flags)
    ended = cli("run", "arm7tdmi", "--firmware", image, f"--set=inputs.{name}={json.dumps(value)}")
    ended.assert_refused(f"inputs.{name}", fix)


def test_a_name_that_two_static_variables_share_is_refused(build):
    twin = "static volatile int twin; "
    image = build(
        twin + "int other(void) { return twin; }", twin + "int main(void) { return twin; }"
    )
    with pytest.raises(tandem.Error, match=r'2 static variables named "twin".*global'):
        bare_chip(image).run({"twin": 1})


@pytest.mark.parametrize(
    "key",
    [
        *("2b:7e:15:16", "2B-7E-15-16", "2b,7e,15,16", "2b7e1516h", "2Bh 7Eh", "00 11 22"),
        *("2b,7,15", "2b7e1516-28ae-d2a6", "00:11:22:33"),
        *("0x2b,0x7e", "0x2b 0x7e", "{0x2b, 0x7e}", r"\x2b\x7e", ":".join(["2b"] * 16)),
    ],
)
def test_hex_in_another_notation_is_refused(cli, key):
    ended = cli("run", "aes", f"--set=inputs.key={key}")
    ended.assert_refused("inputs.key", "could be text or hex", "the digits alone")


@pytest.mark.parametrize("text", ["2024-01-15", "12:30:45", "12h", "2b:7e"])
def test_a_char_array_takes_a_date_or_a_time(give, text):
    assert give("text", text)[0] == text.encode()


@pytest.mark.parametrize("text", ["B-163", "2024-01-15", "each", "a, b", "Hello, world.", "", "-"])
def test_a_byte_array_takes_other_text(give, text):
    assert give("key", text)[0] == text.encode()


@pytest.mark.parametrize("key", [":".join(["2b"] * 16), "0x2b,0x7e"])
def test_a_char_array_names_hex_that_cannot_be_its_text(give, key):
    with pytest.raises(tandem.Error, match="the digits alone"):
        give("text", key)


@pytest.mark.parametrize("key", ["2b7e151628aed2a6", "00 A4 04 00", " 0x1234", "1f3a"])
def test_a_key_without_its_0x_is_refused(cli, key):
    ended = cli("run", "parallel-ecdsa", "--set", f"inputs.d={key}")
    ended.assert_refused("inputs.d", "could be text or hex", '"0x..."')
