"""tandem run --trace, --bus-log and --vcd"""

import re
import subprocess
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from vcd.reader import TokenKind, tokenize
from vcdvcd import VCDVCD

import chips
from support import run_process, symbols, without
from tandem._replay import instructions, replay

ALL = ["--trace=t.txt", "--bus-log=b.txt", "--vcd=w.vcd"]
CORES = ["arm7tdmi", "rv32", "mcs51"]
SUMS = """
volatile unsigned char total, rounds = 9;
void add(unsigned char n);
void (*volatile call)(unsigned char) = add;
void add(unsigned char n) { total += n; }
int main(void) { for (unsigned char n = 0; n < rounds; n++) call(n); return 0; }
"""


class Line(NamedTuple):
    core: str
    cycle: int
    took: int
    address: int
    rest: str

    @property
    def instructions(self):
        if loops := re.match(r"\(loops (\d+)", self.rest):
            return int(loops[1])
        return int(not self.rest.startswith("("))


def rows(name):
    return Path(name).read_text().splitlines()[1:]


def trace(core="cpu"):
    split = (row.split(maxsplit=4) for row in rows("t.txt"))
    return [
        Line(c, int(at), int(n), int(pc, 16), rest) for c, at, n, pc, rest in split if c == core
    ]


def assert_covers(lines, counts):
    assert [line.cycle for line in lines] == [0, *(line.cycle + line.took for line in lines[:-1])]
    assert sum(line.took for line in lines) == counts["cycles"]
    assert sum(line.instructions for line in lines) == counts["instructions"]


def high(waves, name):
    """From when to when, in picoseconds."""
    changes = [*waves[f"chip.{name}"].tv, (waves.endtime, "0")]
    return [(a, b) for (a, level), (b, _) in pairwise(changes) if level == "1" and a != b]


def length(spans):
    return sum(end - first for first, end in spans)


@pytest.fixture
def run(cli):
    def run_with(config, *options, status=0):
        ended = cli("run", config, *options, "--json=-")
        assert ended.status == status, ended.err
        assert "warning" not in ended.err
        return ended.json

    return run_with


@pytest.fixture
def ticking(build):
    return ["arm7tdmi", f"--firmware={build('interrupts.c')}", "--set=inputs.period=300"]


@pytest.mark.parametrize("core", CORES)
def test_traces_account_for_every_cycle_and_change_nothing(run, cli, write, core):
    image = "sums.ihx" if core == "mcs51" else "sums.elf"
    assert cli("build", core, write("sums.c", SUMS), "-o", image).status == 0
    chip = [core, f"--firmware={image}"]
    result = run(*chip, *ALL)
    assert without(result, "host") == without(run(*chip), "host")
    whole = trace()
    assert_covers(whole, result["components"]["cpu"])
    assert any(line.rest.endswith("sums.c:5  " + SUMS.splitlines()[4]) for line in whole)

    region = run(*chip, "--region=add", "--trace=t.txt")["regions"]["add"]
    assert [line[:4] for line in trace()] == [
        line[:4] for line in whole if " add  " in line.rest[30:]
    ]
    assert sum(line.took for line in trace()) == region["cycles"]

    run(*chip, "--region=add", "--trace=t.txt", "--trace-last=40")
    assert [line[:4] for line in trace()] == [line[:4] for line in whole[-40:]]


@pytest.mark.parametrize("flag", ["-marm", "-mthumb"])
def test_arm_code_and_lines_are_those_of_binutils(run, build, flag):
    image = build("interrupts.c", flags=flag)
    run("arm7tdmi", f"--firmware={image}", "--set=inputs.period=300", "--trace=t.txt")
    listing = subprocess.check_output(["arm-none-eabi-objdump", "-d", image], text=True)
    found = re.findall(r"^ *(\w+):\t(\w+)(?: \w+)? *\t(\w+)", listing, re.MULTILINE)
    listed = {int(address, 16): (code, name) for address, code, name in found}
    ran = {line.address: line.rest for line in trace() if "interrupts.c" in line.rest}
    ran = {address: rest for address, rest in ran.items() if address in listed and rest[0] != "("}
    asked = ["arm-none-eabi-addr2line", "-se", image, *map(hex, ran)]
    places = subprocess.check_output(asked, text=True).splitlines()
    assert len(ran) > 40
    for (address, rest), place in zip(ran.items(), places, strict=True):
        code, name = listed[address]
        assert rest.split()[0] == code
        assert rest.split()[1][:3] == name[:3] or name.startswith(("stm", "ldm")), rest
        assert place.split()[0] in rest.split()


@pytest.mark.parametrize("setting", ["inputs.sleepy=1", "quantum=100ns", "energy=true"])
def test_interrupts_and_sleep_have_lines_of_their_own(run, ticking, setting):
    counts = run(*ticking, f"--set={setting}", "--trace=t.txt")["components"]["cpu"]
    lines = trace()
    assert_covers(lines, counts)
    entered = [b.address for a, b in pairwise(lines) if a.rest.startswith("(takes an interrupt)")]
    assert entered == [0x18] * 20
    assert sum(line.took for line in lines if "(asleep)" in line.rest) == counts["sleep_cycles"]


def test_an_8051_that_polls_and_is_interrupted(run, cli, write):
    source = """#include <8052.h>
        void tick(void) __interrupt(1) { TH0 = 255; }
        int main(void) { TMOD = 0x11; TH0 = 255; TH1 = 250; IE = 0x82; TR0 = 1; TR1 = 1;
                         while (!TF1); return 0; }"""
    assert cli("build", "mcs51", write("poll.c", source), "-o", "poll.ihx").status == 0
    counts = run("mcs51", "--firmware=poll.ihx", "--trace=t.txt")["components"]["cpu"]
    lines = trace()
    assert_covers(lines, counts)
    entries = [line.took for line in lines if line.rest.startswith("(takes")]
    assert entries == [24] * 6
    assert all("jnb tcon.7" in a.rest for a, b in pairwise(lines) if "(loops" in b.rest)


def test_a_marked_span_is_traced_as_it_is_measured(run, build):
    image = build("regions.c", "counted.S")
    chip = ["arm7tdmi", f"--firmware={image}", "--region=inner", "--trace=t.txt"]
    assert run(*chip)["regions"]["inner"]["cycles"] == sum(line.took for line in trace()) > 0


@pytest.mark.parametrize(("action", "last"), [(1, "str "), (2, "(cannot be fetched)"), (3, "udf")])
def test_the_last_line_is_the_fault(run, build, action, last):
    inputs = [f"--set=inputs.action={action}", "--set=inputs.address=0x90000000"]
    chip = ["arm7tdmi", f"--firmware={build('faults.c')}", *inputs]
    fault = run(*chip, "--trace=t.txt", "--trace-last=5", status=1)["fault"]
    lines = trace()
    assert len(lines) == 5
    assert last in lines[-1].rest
    assert lines[-2 if action == 2 else -1].address == int(fault["pc"], 16)
    run(*chip, "--trace=t.txt", "--region=main", status=1)
    assert trace()[-1][:4] == lines[-1][:4]


def test_the_last_lines_of_a_long_run_and_of_a_long_wait(run, tmp_path):
    count_down = "ldr r0, =3000000\n1: subs r0, #1\nbne 1b\n"
    # The timer may yet interrupt, so the jump to itself is no halt.
    wait = """ldr r1, =0x40002000; mov r2, #1; str r2, [r1, #4]
        ldr r1, =0x40001000; mvn r2, #0; str r2, [r1, #4]; mov r2, #5; str r2, [r1]
        msr cpsr_c, #0x13; b ."""
    image = chips.assemble(tmp_path, "long", count_down + wait)
    options = [f"--firmware={image}", "--set=limit=2s", "--trace=t.txt", "--trace-last=13"]
    result = run("arm7tdmi", *options, status=1)
    lines = trace()
    assert [line.rest.split()[1] for line in lines[:3]] == ["subs", "bne", "ldr"]
    assert lines[-1].instructions > instructions.MARGIN
    assert lines[-1].cycle + lines[-1].took == result["components"]["cpu"]["cycles"]


def test_two_cores_are_merged_by_time(run, tmp_path):
    text = f"ldr r1, ={chips.SHARED}; mov r0, #50; 1: str r0, [r1]; subs r0, #1; bne 1b; b ."
    config = chips.cores()
    for core, clock in (("cpu", "10 MHz"), ("cpu2", "25 MHz")):
        image = chips.assemble(tmp_path, core, text)
        config["components"][core] |= {"firmware": str(image), "clock": clock}
    result = run(chips.saved(config, tmp_path), *ALL)
    for core in ("cpu", "cpu2"):
        assert_covers(trace(core), result["components"][core])
        stores = [row.split()[5] for row in rows("b.txt") if f" {core} " in row and "write" in row]
        assert [int(value, 16) for value in stores] == list(range(50, 0, -1))
    period = {"cpu": 100, "cpu2": 40}
    times = [period[row.split()[0]] * int(row.split()[1]) for row in rows("t.txt")]
    assert times == sorted(times)
    times = [float(row.split()[0]) for row in rows("b.txt")]
    assert times == sorted(times)
    assert length(high(VCDVCD("w.vcd"), "cpu2.stalled")) == (
        40_000 * result["components"]["cpu2"]["stall_cycles"]
    )


def test_the_bus_log_names_registers_fields_and_variables(run, build, ticking):
    result = run(*ticking, "--bus-log=b.txt", '--set=outputs=["stamps"]')
    log = [row.split(maxsplit=3)[3].split() for row in rows("b.txt")]
    assert [
        "write",
        "40001000",
        "00000007",
        "timer.CONTROL",
        "ENABLE",
        "PERIODIC",
        "INTERRUPT",
    ] in log
    address = symbols(build("interrupts.c"))["stamps"] + 8
    value = result["outputs"]["stamps"][2].removeprefix("0x")
    assert ["write", f"{address:08x}", value, "ram", "stamps+8"] in log


def test_a_poll_is_one_line_and_dma_is_an_initiator(run, tmp_path):
    text = f"""ldr r1, ={chips.DMA}; mov r2, #0x1000; str r2, [r1]; mov r2, #0x2000
        str r2, [r1, #4]; mov r2, #8; str r2, [r1, #8]; mov r2, #5; str r2, [r1, #12]
        mov r0, #70; 1: subs r0, #1; bne 1b
        mov r0, #70; 2: ldrb r3, [r1, #5]; subs r0, #1; bne 2b; b ."""
    dma = {"type": "peripheral.dma", "base": chips.DMA}
    config = chips.saved({"extends": "arm7tdmi", "components": {"dma": dma}}, tmp_path)
    run(config, f"--firmware={chips.assemble(tmp_path, 'dma', text)}", "--bus-log=b.txt")
    log = [" ".join(row.split()[1:2] + row.split()[3:]) for row in rows("b.txt")]
    assert log[-6:] == [
        "cpu write 4000600c 00000005 dma.CONTROL START WIDTH=WORD",
        "dma read 00001000 00000000 ram",
        "dma write 00002000 00000000 ram",
        "dma read 00001004 00000000 ram",
        "dma write 00002004 00000000 ram",
        "cpu read 40006005 20 dma.DESTINATION+1 (70 times)",
    ]


def test_a_replaced_function_is_one_line(run, build):
    chip = ["arm7tdmi", f"--firmware={build(SUMS)}", "--trace=t.txt"]
    unit = '{"type": "accelerator.function", "replaces": "add", "cycles": 33}'
    counts = run(*chip, f"--set=hw={unit}")["components"]["cpu"]
    assert_covers(trace(), counts)
    assert [line.took for line in trace() if "an accelerator" in line.rest] == [33] * 9


def test_the_waveform_agrees_with_the_counters_and_the_power_trace(run, ticking):
    chip = [*ticking, "--set=inputs.sleepy=1", "--set=clock=10MHz"]
    result = run(*chip, *ALL, "--power=p.npz", "--timeline=t.json", "--profile")
    waves, counts = VCDVCD("w.vcd"), result["components"]["cpu"]
    with Path("w.vcd").open("rb") as file:
        times = [token.data for token in tokenize(file) if token.kind is TokenKind.CHANGE_TIME]
    assert times == sorted(set(times))
    assert waves.endtime == 100_000 * counts["cycles"]
    assert length(high(waves, "cpu.asleep")) == 100_000 * counts["sleep_cycles"]
    assert length(high(waves, "cpu.working")) == 100_000 * counts["working_cycles"]
    rises = [first for first, _ in high(waves, "timer.irq")]
    assert np.diff(rises).tolist() == [300 * 100_000] * 19
    assert [first for first, _ in high(waves, "cpu.irq")] == rises
    assert high(waves, "cpu.fiq") == []
    for time, _, _, kind, address, value, *_ in map(str.split, rows("b.txt")):
        at = round(1000 * float(time))
        assert waves[f"chip.cpu.bus.{kind}"][at] == "1"
        assert int(waves["chip.cpu.bus.address"][at], 2) == int(address, 16)
        assert int(waves["chip.cpu.bus.data"][at], 2) == int(value, 16)
    current = [float(waves["chip.chip_a"][100_000 * cycle]) for cycle in range(counts["cycles"])]
    assert np.array_equal(np.float32(current), np.load("p.npz")["chip_a"])


def test_a_region_under_a_supply_that_stalls(run, ticking):
    supply = '{"type": "supply.detached", "capacitors": 1, "cycles": 23, "recharge_cycles": 50}'
    chip = [*ticking, f"--set=supply={supply}", "--region=irq_handler"]
    result = run(*chip, "--vcd=w.vcd", "--power=p.npz")
    waves, power = VCDVCD("w.vcd"), np.load("p.npz")
    calls = high(waves, "cpu.regions.irq_handler")
    assert len(calls) == 20
    assert length(calls) == pytest.approx(1e12 * result["regions"]["irq_handler"]["time_s"])
    assert [waves["chip.vdd_v"][first - 1] for first, _ in calls] == ["nan"] * 20
    volts = [float(waves["chip.vdd_v"][round(1e12 * time)]) for time in power["time_s"]]
    assert len(set(volts)) > 10
    assert np.array_equal(np.float32(volts), power["vdd_v"])


def test_a_coprocessor_has_a_busy_line(run):
    result = run("okada-fpga", "--vcd=w.vcd", "--set=probe.sample_rate=10kHz")
    hertz = result["components"]["cpu"]["cycles"] / result["time_s"]
    busy = length(high(VCDVCD("w.vcd"), "ecc.busy")) * hertz / 1e12
    assert busy == pytest.approx(result["components"]["ecc"]["busy_cycles"])


def test_a_full_log_ends_early_with_a_warning(cli, ticking, monkeypatch):
    monkeypatch.setattr(replay, "MOST_RECORDS", 100)
    ended = cli("run", *ticking, *ALL, "--set=clock=10MHz")
    assert ended.status == 0
    for name in ("t.txt", "b.txt", "w.vcd"):
        assert f"{name} ends early" in ended.err
    assert len(rows("t.txt")) == 100
    assert VCDVCD("w.vcd").endtime == 99 * 100_000


def test_a_region_that_is_never_called_leaves_them_empty(cli, ticking):
    ended = cli("run", *ticking, *ALL, "--region=fiq_handler")
    assert (ended.status, "fiq_handler" in ended.err) == (1, True)
    assert rows("t.txt") == rows("b.txt") == []
    assert VCDVCD("w.vcd").endtime == 0


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--trace-last=5"], "add --trace F"),
        (["--trace=t", "--trace-last=0"], "from 1 to"),
        (["--trace=t", "--bus-log=t"], "--trace and --bus-log both name t"),
        (["--trace=t", "--vcd=no/w.vcd"], "cannot write no/w.vcd"),
        (["--trace=t", "--vcd=/dev/full"], "cannot write /dev/full"),
    ],
)
def test_refusals_leave_no_file(cli, ticking, tmp_path, options, said):
    cli("run", *ticking, *options).assert_refused(said)
    assert list(tmp_path.iterdir()) == []


def test_an_input_from_a_pipe_cannot_be_replayed(build, tmp_path):
    image = build("volatile char text[4]; int main(void) { return text[3] != 'd'; }")
    command = "run", "arm7tdmi", "--firmware", image, '--set=inputs.text={"file": "/dev/stdin"}'
    assert run_process(*command, input="abcd").status == 0
    traced = run_process(*command, "--trace", tmp_path / "trace.txt", input="abcd")
    traced.assert_refused("/dev/stdin", "plain file")
