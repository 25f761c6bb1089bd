"""The text form of the coprocessors' programs, against docs/sequencer.md."""

import hashlib
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ecc_command
import openssl
import tandem
from ecc_command import INFINITY, ORLANDO_PAAR, Field
from manual import Page
from support import BUNDLED, without
from sweep_support import InThisProcess

BUILT_IN = (BUNDLED.parent / "sequencer/built-in.seq").read_text()
FIELD = Field(2**17 + 2**3 + 1)
SIGNED = "for bit in SCALAR with signs in r6"
ENDLESS = "command NAF\n  r7 = 1\n  while r7 != 0\n    r8 = r8 * r0\n  end\nend\n"


@pytest.fixture(scope="module")
def image(build):
    return build("ecc_command.c", config="okada-fpga")


class RandomProgram:
    """Each piece is its lines, and a function that does what the manual says of them."""

    def __init__(self, draw, orlando_paar):
        self.draw, self.orlando_paar = draw, orlando_paar
        self.r = [draw.choice([0, draw.getrandbits(17), draw.getrandbits(17)]) for _ in range(16)]
        self.scalar = draw.getrandbits(5)
        self.flags, self.above = {}, 0
        self.cycles, self.converted, self.infinity, self.latest = 0, False, False, None
        # For Okada's multiplier of 9 x 7 and for a digit of 5.
        self.alpha, self.multiplication = (0, 4 + 2) if orlando_paar else (4, 2 * 3 + 4)

    def operand(self, scans):
        """A name, and its register now. The signs in r15 are left alone."""
        number = self.draw.randrange(4)
        if "bit" in scans and self.draw.random() < 0.3:
            return f"p{number}", lambda: number + 4 * self.flags["bit"]
        return f"r{number}", lambda: number

    def addition(self, *names):
        return 1 if self.orlando_paar and self.latest in names else 2

    def product(self, a, b):
        return FIELD.multiply(FIELD.multiply(a, b), 2 ** (self.alpha * self.converted))

    def convert(self, a):
        self.converted = True
        self.cycles += 2 * self.alpha
        for _ in range(self.alpha):
            a = FIELD.halve(a)
        return a

    def restore(self, a):
        self.converted = False
        return FIELD.multiply(a, 2**self.alpha)

    def assignment(self, scans):
        (to, t), (one, i), (other, j) = (self.operand(scans) for _ in range(3))
        r, squared = self.r, [one] if self.orlando_paar else None
        text, value, adds = self.draw.choice(
            [
                (f"{one} + {other}", lambda: r[i()] ^ r[j()], [one, other]),
                (f"{one}*{other}", lambda: self.product(r[i()], r[j()]), None),
                (f"{one}^2", lambda: self.product(r[i()], r[i()]), squared),
                (one, lambda: r[i()], [one]),
                ("0", lambda: 0, []),
                ("1", lambda: 1, []),
                (f"{one} if {other} == 0", lambda: r[t() if r[j()] else i()], [one, other]),
                (f"convert {one}", lambda: self.convert(r[i()]), [one]),
                (f"restore {one}", lambda: self.restore(r[i()]), None),
            ]
        )

        def run():
            self.cycles += self.multiplication if adds is None else self.addition(*adds)
            r[t()], self.latest = value(), to

        return [f"{to} = {text}"], run

    def is_zero(self, name, number):
        self.cycles += self.addition(name)
        self.latest = name
        return self.r[number()] == 0

    def mark(self, scans):
        name, number = self.operand(scans)
        return [f"infinity if {name} == 0"], lambda: setattr(
            self, "infinity", self.is_zero(name, number)
        )

    def choice(self, scans, depth):
        name, number = self.operand(scans)
        text, holds = self.draw.choice(
            [
                (f"{name} == 0", lambda: self.is_zero(name, number)),
                (f"{name} != 0", lambda: not self.is_zero(name, number)),
                *((flag, lambda flag=flag: self.flags[flag]) for flag in scans),
            ]
        )
        negated, has_else = self.draw.random() < 0.3, self.draw.random() < 0.5
        (first, then), (second, otherwise) = self.block(scans, depth), self.block(scans, depth)

        def run():
            self.cycles += 1
            if holds() != negated:
                then()
                self.cycles += has_else
            elif has_else:
                otherwise()

        return [f"if {'not ' * negated}{text}", *first, *["else", *second] * has_else, "end"], run

    def loop(self, scans, depth):
        def scan_scalar(place):
            self.flags |= {"bit": self.scalar >> place & 1, "negative": self.r[15] >> place & 1}
            self.latest = None

        def scan_exponent(place):
            self.flags["exponent_bit"], self.above = 16 >> place & 1, 16 >> place + 1

        loops = [
            (f"repeat {text}", [], lambda n=n: range(n), None)
            for text, n in [("0", 0), ("2", 2), ("m - 14", 3), ("m-20", 0)]
        ]
        if "bit" not in scans:
            places = lambda: range(self.scalar.bit_length())[::-1]  # noqa: E731
            loops += [("for bit in SCALAR", ["bit"], places, scan_scalar)]
            loops += [
                ("for bit in SCALAR with signs in r15", ["bit", "negative"], places, scan_scalar)
            ]
        if "exponent_bit" in scans:
            loops += [("repeat exponent_above", [], lambda: range(self.above), None)]
        else:
            loops += [
                ("for exponent_bit in m - 1", ["exponent_bit"], lambda: [3, 2, 1, 0], scan_exponent)
            ]
        text, more, passes, scan = self.draw.choice(loops)
        lines, body = self.block([*scans, *more], depth)

        def run():
            self.cycles += 2 if scan else 1
            for place in passes():
                self.cycles += 2 if scan else 1
                if scan:
                    scan(place)
                body()

        return [text, *lines, "end"], run

    def block(self, scans, depth):
        def piece():
            kind = self.draw.random()
            if depth > 0 and kind < 0.5:
                return (self.choice if kind < 0.2 else self.loop)(scans, depth - 1)
            return self.mark(scans) if kind > 0.95 else self.assignment(scans)

        pieces = [piece() for _ in range(self.draw.randint(1, 4))]
        lines = [line for some, _ in pieces for line in some]
        if self.draw.random() < 0.3:
            self.routines += [[f"routine f{len(self.routines)}(unused)", *lines, "end"]]
            lines = [f"f{len(self.routines) - 1}(r9)"]
        return lines, lambda: [run() for _, run in pieces]

    def write(self):
        self.routines = []
        lines, self.run = self.block([], 3)
        pairs = [f"let p{n} = bit ? r{n + 4} : r{n}" for n in range(4)]
        return "\n".join([*pairs, *sum(self.routines, []), "command 200", *lines, "end"])  # noqa: RUF017


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.booleans(), st.sampled_from(["host", "stepped"]))
def test_random_programs_do_and_take_what_the_manual_says(
    image, tmp_path_factory, seed, orlando_paar, way
):
    program = RandomProgram(random.Random(seed), orlando_paar)
    path = tmp_path_factory.mktemp("program") / "random.seq"
    path.write_text(program.write())
    unit = (
        ORLANDO_PAAR | {"ecc.digit": 5, "ecc.polynomial": hex(FIELD.polynomial)}
        if orlando_paar
        else {"ecc.w1": 9, "ecc.w2": 7}
    )
    chip = ecc_command.platform(image, unit | {"ecc.program": path, "ecc.arithmetic": way})
    ran = ecc_command.run(chip, FIELD, 200, program.r, program.scalar)
    program.run()
    assert (ran.operands, ran.cycles) == (program.r, program.cycles)
    assert bool(ran.status & INFINITY) == program.infinity


def test_a_long_command_is_exact_however_it_is_watched(image, write):
    # Several times what the model works out in one go. x has the order 2^17 - 1.
    path = write(
        "order.seq",
        """command 16
        r1 = r0
        r2 = 1
        r3 = r1 + r2
        while r3 != 0
          r1 = r1 * r0
          r3 = r1 + r2
        end
      end""",
    )
    passes = 2**17 - 2
    for changes, polls in ({}, 0), ({}, 1), ({"energy": True}, 0), ({"quantum": "10 us"}, 0):
        chip = ecc_command.platform(image, {"ecc.program": path} | changes)
        ran = ecc_command.run(chip, FIELD, 16, [2], polls=polls)
        assert (ran.operands[1], ran.cycles) == (1, 3 * 2 + 3 + passes * (9 + 2 + 1 + 3))


@pytest.mark.parametrize(
    "changes", [{}, {"energy": True}, {"ecc.arithmetic": "stepped"}, {"limit": "20 s"}]
)
def test_an_endless_program_stops_at_the_limit(write, changes):
    program = {"ecc.program": write("endless.seq", ENDLESS), "limit": "1.5 s"}
    chip = tandem.Platform("okada-fpga", set=program | changes)
    result = chip.run()
    assert result.stop == "limit"
    assert result.components.ecc.busy_cycles == pytest.approx(3e6 * result.time_s, abs=10_000)
    assert "still running its program's command NAF" in result.warnings["ecc"]
    assert chip.run({"method": "montgomery"}).exit_code == 0


@pytest.mark.parametrize(
    "saved",
    [
        BUILT_IN.encode(),
        BUILT_IN.replace("\n", "\r\n").encode("utf-8-sig"),
        BUILT_IN.replace("\n", "\r").replace("  ", "\t").encode(),
        f"# Caf\xe9\n{BUILT_IN}".rstrip().encode("latin-1"),
    ],
    ids=["plain", "windows", "mac", "latin-1"],
)
def test_a_copy_of_the_built_in_file_changes_nothing(write, saved):
    own = tandem.Platform("okada-asic", set={"ecc.program": write("copy.seq", saved)}).run()
    ignored = "host", "config", "firmware_sha256"
    assert without(own, *ignored) == without(tandem.Platform("okada-asic").run(), *ignored)
    assert own.firmware_sha256["ecc.program"] == hashlib.sha256(saved).hexdigest()


def with_itoh_tsujii():
    return re.sub(r"(routine finish_converted\(\)\n)(.*\n){5}", r"\1invert(t1, Z)\n", BUILT_IN)


def test_the_manuals_quicker_inversion(cli, write):
    write("mine.seq", with_itoh_tsujii())
    before = cli("run", "okada-asic", "--json", "-").json
    after = cli("run", "okada-asic", "--set", "ecc.program=mine.seq", "--json", "-").json
    assert after["outputs"] == before["outputs"]
    cycles = [each["components"]["ecc"]["busy_cycles"] for each in (before, after)]
    assert round(100 * (1 - cycles[1] / cycles[0])) == 5
    again = cli("run", write("elsewhere/again.json", after["config"]), "--json", "-").json
    assert without(again, "host") == without(after, "host")


@pytest.mark.parametrize("name", "XY")
def test_an_expected_point_shows_up_a_wrong_program(cli, write, name):
    point = openssl.multiply("B-163", 2000)
    expected = [f"--set=expect.{axis}={value:#x}" for axis, value in zip("xy", point, strict=True)]
    write("mine.seq", BUILT_IN.replace(f"{name} = restore {name}", ""))
    ended = cli("run", "okada-asic", "--set=ecc.program=mine.seq", "--set=inputs.k=2000", *expected)
    assert ended.status == 1
    assert f'"{name.lower()}" is not as expected' in ended.err


def test_the_manual_expects_the_true_square_root():
    root = int(re.search(r"expect\.root=(\w+)", Page("docs/sequencer.md").text)[1], 16)
    assert Field(0x11B).multiply(root, root) == 0x57


def test_a_new_type_keeps_the_program_and_drops_the_rest(cli, write):
    write("one.seq", "command DOUBLE_AND_ADD\nr3 = 1\nend")
    given = {"ecc.program": "one.seq", "ecc.multiply_overhead": 9}
    given |= {"inputs.method": "double-and-add", "inputs.curve": "binary167"}
    table = tandem.sweep("okada-asic", {"ecc.type": ["ecc.okada", "ecc.orlando-paar"]}, set=given)
    assert list(table["components.ecc.multiplications"]) == [0, 0]

    def retyped(name):
        changes = ["ecc.program=one.seq", "ecc.multiply_overhead=9", f"ecc.type={name}"]
        settings = [word for change in changes for word in ("--set", change)]
        return cli("run", "okada-asic", "--set", "limit=1us", *settings, "--json", "-").json[
            "config"
        ]["components"]["ecc"]

    assert retyped("ecc.orlando-paar")["multiply_overhead"] == 2
    assert "program" not in retyped("peripheral.timer")


def test_a_program_that_the_firmware_never_starts_is_warned_of(write):
    chip = tandem.Platform("orlando-paar", set={"ecc.program": write("naf.seq", ENDLESS)})
    assert "the firmware's last was LADDER" in chip.run().warnings["ecc"]


def test_a_report_names_the_program_without_its_folder(cli, write, tmp_path):
    write("copy.seq", BUILT_IN)
    cli("run", "okada-asic", "--set", "ecc.program=copy.seq", "--report", "run.html")
    page = (tmp_path / "run.html").read_text()
    assert "program=copy.seq" in page
    assert str(tmp_path) not in page


def test_an_inversion_of_ones_own_may_take_any_operand(image, write):
    program = write(
        "own.seq",
        "command INVERT\nTO = A\nrepeat m - 2\nTO = TO^2\nTO = TO * A\nend\nTO = TO^2\nend",
    )
    chip = ecc_command.platform(image, {"ecc.program": program})
    ran = ecc_command.run(chip, FIELD, 4, [*[0] * 15, 77], fields=(0, 15, 0))
    assert FIELD.multiply(ran.operands[0], 77) == 1


def test_a_sweep_takes_its_programs_along(write):
    programs = [write("a.seq", BUILT_IN), write("b.seq", with_itoh_tsujii())]

    class Elsewhere(InThisProcess):
        def submit(self, function, batch):
            for path in programs:
                path.rename(path.with_suffix(".away"))
            try:
                return super().submit(function, batch)
            finally:
                for path in programs:
                    path.with_suffix(".away").rename(path)

    table = tandem.sweep("okada-asic", {"ecc.program": programs}, executor=Elsewhere())
    fermat, itoh_tsujii = table["components.ecc.busy_cycles"]
    assert fermat > itoh_tsujii


def command(*lines):
    return "\n".join(["# A comment.", "", "command NAF", *lines, "end"])


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (command("r1 = r2 * r16"), 4, "no `r16`; use r0 to r15"),
        (command("r1 = r99999999999"), 4, "use r0 to r15"),
        (command("r1 = 1", "r1 = Z"), 5, "`Z` is not defined"),
        (command("r1 = r2 / r3"), 4, "in place of `/`"),
        (command("r1 = r2 * r3 + r4"), 4, "holds one operation"),
        (command("r1 = r2 *"), 4, "ends too early; add an operand"),
        (command("r1 = r2^3"), 4, "expected `2`"),
        (command("r1 = 2"), 4, "expected an operand"),
        (command("r1 = r2 \N{MULTIPLICATION SIGN} r3"), 4, "after `r1 = r2 ` is not plain ASCII"),
        (command("mul r1, r2, r3"), 4, "`mul` begins no statement"),
        (command("invert(r1, r2)"), 4, "no routine `invert`"),
        (command("if bit", "end"), 4, "`bit` works only inside `for bit in SCALAR`"),
        (command("let p = bit ? r1 : r2", "p = 1"), 5, "`p` works only inside `for bit in SCALAR`"),
        (
            command("for bit in SCALAR", "if negative", "end", "end"),
            5,
            "`negative` works only inside `for bit in SCALAR with signs in",
        ),
        (command("for bit in SCALAR", "for bit in SCALAR", "end", "end"), 5, "inside another"),
        (
            command("repeat exponent_above", "end"),
            4,
            "`exponent_above` works only inside `for exponent_bit",
        ),
        (command("repeat 1000001", "end"), 4, "use 0 to 1000000"),
        (command("if r1 == r2", "end"), 4, "add them first"),
        (command("r3 = r0 if r1 == r2"), 4, "add them first"),
        (command("r3 = r0 ^ r1"), 4, "their sum, `+`"),
        (command("r3 = r0;"), 4, "the end of the line, and a comment starts with `#`"),
        (command("r3 = r0 // c"), 4, "the end of the line, and a comment starts with `#`"),
        ("/* c */", 1, "a comment starts with `#`"),
        (command(SIGNED, "r6 = r1", "end"), 5, "holds the signs"),
        (command(SIGNED, "let p = bit ? r6 : r1", "if bit", "p = 0"), 7, "holds the signs"),
        ("routine f(a)\na = 1\nend\n" + command(SIGNED, "f(r6)", "end"), 8, "holds the signs"),
        (f"routine f(a)\n{SIGNED}\na = 1\nend\nend\n" + command("f(r6)"), 9, "holds the signs"),
        (command("  repeat 2", "    if r1 == 0", "      r1 = 1", "  end"), 5, "`if` is never"),
        (command("\trepeat 2", "\t\tr1 = 1", "\tr2 = 1"), 4, "`repeat` is never"),
        (command("  if r1 == 0", "    repeat 2", "  else", "  end"), 6, "`repeat` of line 5 is"),
        (command("  repeat 2", "    r1 = 1", "r1 = 0", "  end", "  repeat 3"), 8, "is never"),
        (command("else"), 4, "follows no open `if`"),
        (command("if r1 == 0", "let t = r1", "end", "t = 1"), 7, "`t` is not defined"),
        (command("let end = r1"), 4, "already has a meaning"),
        (command(), 3, "does nothing"),
        (command("r1 = 1", "end"), 6, "since none is open"),
        (command("while r1 == 0"), 3, "`command` is never closed"),
        (command(*["r1 = 1"] * 5000), 4100, "limit of 4096"),
        (command(*["if r1 == 0"] * 5000), 2052, "limit of 4096"),
        ("command NAF\nr1 = 1\ncommand LADDER", 1, "never closed"),
        ("command NAFF", 1, "TAU_NAF, or a number from 16"),
        ("command 5", 1, "use 16 to 255"),
        (2 * (command("r1 = 1") + "\n"), 8, "defined twice"),
        ("routine f(a)\nf(a)\nend", 2, "no routine `f` above"),
        ("routine f(a)\na = 1\nend\n" + command("f()"), 7, "takes 1 operand(s), and not 0"),
        (
            "routine f()\nif bit\nend\nend\n" + command("f()"),
            8,
            "routine `f` works only inside `for bit",
        ),
        ("# Nothing.", 1, "there is no command"),
        (command("r1 = 1").encode("utf-16"), 1, "save the file as UTF-8"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_mistake_is_refused_with_its_line(cli, write, text, line, message):
    write("wrong.seq", text)
    ended = cli("check", "okada-fpga", "--set", "ecc.program=wrong.seq")
    assert ended.status == 2
    assert f"wrong.seq, line {line}: " in ended.err
    assert message in ended.err


def test_each_missing_end_of_the_built_in_file_is_traced_to_its_block(write):
    lines, blocks, checked = BUILT_IN.splitlines(), [], 0
    for index, line in enumerate(lines):
        word = [*line.split(), ""][0]
        if word in ("end", "else"):
            opening = blocks.pop()
        if word in ("command", "routine", "if", "else", "for", "repeat"):
            blocks.append(index + 1)
        if word == "end":
            path = write("open.seq", "\n".join(lines[:index] + lines[index + 1 :]))
            with pytest.raises(tandem.Error, match=f"line {opening}(: .*)? is never closed"):
                tandem.Platform("okada-fpga", set={"ecc.program": path})
            checked += 1
    assert checked > 20


def test_the_signs_may_be_read_in_their_loop_and_written_outside_it(cli, write):
    loop = [SIGNED, "r1 = r6", "infinity if r6 == 0", "if r6 == 0", "end", "end", "r6 = 1"]
    routine = "\n".join(["routine f()", "r6 = 0", *loop, "end", ""])
    write("right.seq", routine + command("f()", *loop, "for bit in SCALAR", "r6 = 0", "end"))
    assert cli("check", "okada-fpga", "--set", "ecc.program=right.seq").status == 0


@pytest.mark.parametrize(
    ("name", "message"), [("none.seq", "cannot read"), ("empty.seq", "is empty")]
)
def test_a_file_without_a_program_is_refused(cli, write, name, message):
    write("empty.seq", "")
    ended = cli("run", "okada-fpga", "--set", f"ecc.program={name}")
    assert ended.status == 2
    assert name in ended.err
    assert message in ended.err


@given(st.data())
def test_a_damaged_program_is_refused_or_runs(tmp_path_factory, data):
    words = re.findall(r"\w+|\W", BUILT_IN)
    for _ in range(data.draw(st.integers(1, 3))):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(st.sampled_from(["", *words]))
    path = tmp_path_factory.mktemp("program") / "damaged.seq"
    path.write_text("".join(words))
    try:
        ending = (
            tandem.Platform("okada-asic", set={"ecc.program": path, "limit": "9 ms"}).run().stop
        )
    except tandem.Error as error:
        ending = str(error)
    assert re.search(r"^exit$|^limit$|damaged\.seq, line \d+: .", ending)
