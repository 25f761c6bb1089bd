"""A config gives the clean file's result however it was typed and saved, or says why it cannot."""

import codecs
import json
import subprocess
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tandem
from support import figures

SOURCE = """
volatile int whole; volatile double real; volatile unsigned char key[4]; volatile char text[16];
int main(void) { for (volatile int i = 0; i < whole; ++i); return 0; }
"""
MODEL = """import tandem
class Gates(tandem.Model):
    "Coûte des portes."
    type = "acme.gates"
    count = tandem.Parameter(1, "How many.", minimum=1, maximum=99)
    def __init__(self): self.area_ge = self.count
"""
CLEAN = """{
  "extends": "arm7tdmi",
  "plugins": ["gates é.py"],
  "clock": "12.5 MHz",
  "components": {
    "cpu": {"firmware": "mój program.elf", "power": {"static": "1.5 mW"}},
    "timer": {"wait_states": 82},
    "gates": {"type": "acme.gates", "base": "0x40010000", "count": 82},
    "supply": {"type": "supply.detached", "capacitance": "4.7 uF"}
  },
  "inputs": {"whole": 82, "real": 82, "key": "0x0102abcd", "text": "café"},
  "expect": {"whole": 82},
  "outputs": ["real", "key", "text"],
  "probe": {"noise": "50 uA"},
  "limit": "400 us"
}
"""
NBSP, MICRO, MU = "\N{NO-BREAK SPACE}", "\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}"

FILES = {
    "byte-order mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "CR LF": CLEAN.replace("\n", "\r\n"),
    "CR": ("// Mine.\n" + CLEAN).replace("\n", "\r"),
    "comments": "// é\n" + CLEAN.replace(",\n", ", // x\r\n").replace(": {", ": /* y */ {") + "//",
    "trailing commas": CLEAN.replace("}", ",}").replace("]", ",]"),
    "escapes": json.dumps(json.loads(CLEAN)).replace("clock", r"\u0063lock"),
    "$schema": CLEAN.replace("{", '{"$schema": "../config.schema.json",', 1),
}
EIGHTY_TWO = ["82", "+82", 82.0, "0X52", "0x5_2", "8.2e1", f"{NBSP}82 "]
VALUES = {
    "clock": ["12.5MHz", "+12.5 MHz", "12.5 mhz", "12500 kHz", f"12.5{NBSP}MHz", "12.5\u202fMHZ"],
    "limit": [f"400 {MICRO}s", f"400{MU}s", "0.4 ms"],
    "components.timer.wait_states": EIGHTY_TWO,
    "components.gates.count": EIGHTY_TWO,
    "components.cpu.power.static": ["1.5mw", "+1.5 mW", f"1500{NBSP}{MICRO}W"],
    "components.supply.capacitance": [
        f"4.7{MICRO}F",
        "4700 nf",
        "4700 NF",
        "4.7e9 FF",
        "0.0047 mF",
    ],
    "probe.noise": [f"50 {MU}A", "0.05mA", "0X32 ua"],
    "inputs.whole": EIGHTY_TWO,
    "inputs.real": EIGHTY_TWO,
    "inputs.key": ["0X0102ABCD", "0x0102_abcd", f"0x0102abcd{NBSP}"],
    "expect.whole": EIGHTY_TWO,
}
SPELLINGS = [(path, value) for path, values in VALUES.items() for value in values]


def config_with(path, value):
    config = json.loads(CLEAN)
    *parents, key = path.split(".")
    within = config
    for parent in parents:
        within = within[parent]
    within[key] = value
    return config


@pytest.fixture(scope="module")
def clean(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "mes puces é"
    folder.mkdir()
    (folder / "mój program.elf").write_bytes(build(SOURCE).read_bytes())
    (folder / "gates é.py").write_text(MODEL.replace("\n", "\r\n"), "utf-8-sig")
    (folder / "clean.json").write_text(CLEAN, "utf-8")
    return folder / "clean.json"


def outcome(config, inputs=None, **options):
    """With the trace, whose noise depends on the inputs."""
    trace = tandem.Platform(config, **options).power(inputs)
    return figures(trace.result.to_dict()), trace.pin_a.tobytes()


@pytest.fixture(scope="module")
def expected(clean):
    result, samples = outcome(clean)
    assert result["area_ge"] == 82
    assert result["outputs"]["key"] == "0x0102abcd"
    return result, samples


def beside(clean, content):
    path = clean.with_name("autre ü.json")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_a_file(clean, expected, write, content):
    path = beside(clean, content)
    assert outcome(path) == expected
    assert outcome(write("top.json", {"extends": str(path)})) == expected


@pytest.mark.parametrize(("path", "value"), SPELLINGS, ids=ascii)
def test_a_value_wherever_it_is_given(cli, clean, expected, path, value):
    text = json.dumps(config_with(path, value), ensure_ascii=False)
    assert outcome(beside(clean, text)) == expected
    assert outcome(clean, set={path: value}) == expected
    if path.startswith("inputs."):
        assert outcome(clean, {path.removeprefix("inputs."): value}) == expected
    ended = cli("run", clean, f"--set={path}={value}", "--json=-")
    assert figures(ended.json) == expected[0]


@pytest.mark.parametrize("path", VALUES)
def test_a_sweep_over_the_spellings(cli, clean, expected, path):
    vary = f"--vary={path}={','.join(map(str, VALUES[path]))}"
    rows = cli("sweep", clean, vary, "--jobs=1", "--json=-").json["rows"]
    assert [figures(row["result"]) for row in rows] == [expected[0]] * len(VALUES[path])


def test_ranges_conditions_and_objects_in_options(cli, clean):
    ended = cli(
        *("sweep", clean, "--jobs=1", "--json=-"),
        f"--vary=clock=10mhz:15000{NBSP}kHz:2.5MHz",
        '--vary=inputs.key={"hex": "01 02",},[3, /* four */ 4,]',
        *("--where=clock==12.5 mhz", f"--where=time_s<401{NBSP}{MU}s", "--where=area_ge==0X52"),
    )
    rows = ended.json["rows"]
    assert [(row["set"]["clock"], row["result"]["outputs"]["key"]) for row in rows] == [
        ("12500 kHz", "0x01020000"),
        ("12500 kHz", "0x03040000"),
    ]


def quantity(amount, unit, powers):
    """Any way to write `amount` of the unit."""
    spaces = st.sampled_from(["", " ", NBSP, "\u202f"])
    units = st.sampled_from([unit, unit.lower()])
    return st.builds(
        lambda prefix, style, space, symbol: (
            f"{Decimal(amount).scaleb(-powers[prefix]):{style}}{space}{prefix}{symbol}"
        ),
        *(st.sampled_from(list(powers)), st.sampled_from("fE"), spaces, units),
    )


SMALL = {"": 0, "m": -3, "u": -6, MICRO: -6, MU: -6, "n": -9, "p": -12}
MIXED = {
    "clock": quantity("12.5e6", "Hz", {"": 0, "k": 3, "K": 3, "M": 6, "G": 9}),
    "limit": quantity("400e-6", "s", SMALL),
    "probe.noise": quantity("50e-6", "A", SMALL),
    "supply.capacitance": quantity("4.7e-6", "F", SMALL),
    "cpu.power.static": quantity("1.5e-3", "W", SMALL),
    "inputs.whole": st.sampled_from(EIGHTY_TWO),
}


@given(content=st.sampled_from(list(FILES.values())), values=st.fixed_dictionaries(MIXED))
def test_any_mixture(clean, expected, content, values):
    assert outcome(beside(clean, content), set=values) == expected


UNREADABLE = {
    "a repeated key": (CLEAN.replace('"limit"', '"clock"'), "given twice"),
    "one repeated by an escape": (CLEAN.replace("limit", r"\u0063lock"), "given twice"),
    "a bare decimal comma": (CLEAN.replace('"real": 82', '"real": 8,2'), "use a point"),
    "Latin-1": (CLEAN.encode("latin-1"), "not UTF-8"),
    "UTF-16": (CLEAN.encode("utf-16"), "is UTF-16"),
    "UTF-16 LE with no mark": (CLEAN.encode("utf-16-le"), "is UTF-16"),
    "UTF-16 BE with no mark": (CLEAN.encode("utf-16-be"), "is UTF-16"),
    "UTF-32": (CLEAN.encode("utf-32"), "is UTF-32"),
    "UTF-32 BE": (codecs.BOM_UTF32_BE + CLEAN.encode("utf-32-be"), "is UTF-32"),
    "UTF-32 LE with no mark": (CLEAN.encode("utf-32-le"), "is UTF-32"),
    "UTF-32 BE with no mark": (CLEAN.encode("utf-32-be"), "is UTF-32"),
    "a slip after CRs": ("{\r\r'", ":3:1: broken JSON"),
    "a sweep's JSON": ('{"rows": [{"set": {}, "result": {}}]}', 'save one row\'s "result"'),
    "curly quotes on a key": (CLEAN.replace('"clock"', "“clock”"), "curly quote"),
    "curly quotes on a value": (CLEAN.replace('"400 us"', "„400 us“"), "curly quote"),
    "single quotes": (CLEAN.replace('"', "'"), "single quote"),
    "pasted indentation": (CLEAN.replace("  ", NBSP), "no-break"),
    "a # comment": ("# Mine.\n" + CLEAN, "use //"),
    "a Markdown fence": (f"```json\n{CLEAN}```", "Markdown fence"),
    "Python's True": ('{"energy": True}', "write true"),
    "NaN": (CLEAN.replace('"real": 82', '"real": NaN'), '"nan"'),
}


@pytest.mark.parametrize(("content", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_an_unreadable_file(cli, clean, content, cause):
    cli("run", beside(clean, content)).assert_refused("autre ü.json:", cause)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--set=clock=12,5 MHz", "comma"),
        ("--set=probe.noise=0,5 uA", "comma"),
        ("--set=inputs.real=8,2", "comma"),
        ("--set=expect.whole=1,000", "comma"),
        ("--vary=clock=12,5MHz", "comma"),
        ("--where=time_s<1,5ms", "comma"),
        ("--set=cpu.power.static=1.5 MW", "M is mega; write mW"),
        ("--set=supply.resistance=1 MOHM", "mohm or Mohm"),
        ("--set=clock=3.5795454 MHz", 'the nearest, "3579545 Hz"'),
        ("--set=ram.size=1.2 KiB", 'the nearest, "1229 B"'),
        ("--set=clock=0.1 Hz", "1 Hz to 10 GHz"),
        ("--set=clock=12 500 kHz", "write them together"),
        ("--set=probe.noise=1'000 uA", "write them together"),
        ("--set=ram.size=32 kB", "of 1000 and of 1024 by kB; use KiB"),
        ("--set=ram.size=1 MB", "use MiB"),
        ("--set=inputs.whole=0x2b,0x7e", "not a whole number"),
        ("--set=ram.size=32 b", "wrong unit"),
        ("--set=ram.size=32 KIb", "wrong unit"),
        ("--vary=ram.size=32b:64b:32b", "32b"),
        ("--set=clock=12 mHz", "M is mega; write MHz"),
        ("--set=limit=2 Ms", "M is mega; write ms"),
        ("--vary=cpu.power.static=1mW:3MW:1mW", "M is mega"),
        ("--where=time_s<2Ms", "M is mega"),
        ("--where=energy_j<2Mj", "M is mega"),
        ('--set=inputs.text={"hex": "00", "hex": "01"}', "given twice"),
        ("--set=inputs.text={“hex”: “00”}", "curly quote"),
        ("--set=inputs.text={'hex': '00'}", "single quote"),
        ('--vary=inputs.text={"hex" "00"}', "broken JSON"),
        (f"--set=inputs.key={NBSP}0x01", "text or hex"),
    ],
    ids=ascii,
)
def test_an_ambiguous_value(cli, clean, option, cause):
    cli("sweep", clean, "--vary=seed=1", option).assert_refused(option.partition("=")[0], cause)


@pytest.mark.parametrize("form", ["ihex", "srec"])
def test_records_as_editors_save_them(build, tmp_path, form):
    path = tmp_path / "mój program.txt"
    image = build("echo.c")
    subprocess.run(["arm-none-eabi-objcopy", "-O", form, image, path], check=True)
    lines = path.read_text().split()
    for text in ["\ufeff" + "\r\n".join(lines), " \n\n".join(lines).lower(), "\r".join(lines)]:
        path.write_bytes(text.encode())
        assert tandem.Platform("arm7tdmi", firmware=path).run().console == "hello\n"
    path.write_text("\n".join(lines), "utf-16")
    with pytest.raises(tandem.Error, match="UTF-16"):
        tandem.Platform("arm7tdmi", firmware=path)


@pytest.mark.parametrize("chip", ["arm7tdmi", "rv32", "mcs51"])
def test_a_build_among_spaces_and_accents(cli, write, monkeypatch, chip):
    write("mój układ/zażółć.h", "#define CODE 7\n")
    source = write("mój układ/é b.c", '#include "zażółć.h"\nint main(void) { return CODE; }\n')
    monkeypatch.setattr("tempfile.tempdir", str(source.parent))
    assert cli("build", chip, source, "-o", "mój układ/ü b.out").status == 0
    result = tandem.Platform(chip, firmware="mój układ/ü b.out", regions="main").run()
    assert (result.exit_code, result.regions.main.count) == (7, 1)
