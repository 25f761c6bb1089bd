"""Verilog on the bus: examples/rtl, built outside the source tree, and a module that misbehaves."""

import random
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tandem
from manual import Page, follow
from support import QUANTA, ROOT, figures, numbers, run_process

PAGE = Page("docs/models-rtl.md")
HERE = Path(__file__).parent / "rtl"
POLYNOMIAL = 1 << 163 | 0xC9

# The operations of script.c, and the registers of gf163.sv and awkward.sv.
WRITE, WRITE_HALF, WRITE_BYTE, READ, READ_BYTE, POLL, SLEEP, SPIN = range(1, 9)
START, STATUS, CONTROL, A, B, PRODUCT = (0x4002_0000 + at for at in (0, 4, 8, 0x20, 0x40, 0x60))
ODD = 0x4003_0000
COUNT, AFTERWARDS, CLEAR, TICKET, WAITS, SLOW, PLAIN, CLOCKS, LEVEL = range(ODD, ODD + 36, 4)
INTERRUPT, NOTHING, FINISH, FATAL, STICK, LATE, DISPLAY = range(7)
WAIT_FOR_IRQ = (SLEEP, 0, 5)

# Sharing the example's library saves compiling Verilator's own a second time.
MORE_MODULES = """
target_sources(gf163 PRIVATE awkward.cpp)
set_target_properties(gf163 PROPERTIES UNITY_BUILD ON)
target_compile_options(gf163 PRIVATE -Wall -Wextra -Werror)
tandem_verilate(gf163 SOURCES awkward.sv VERILATOR_ARGS -DWORDS=1)
tandem_verilate(gf163 SOURCES awkward.sv PREFIX Vlarge VERILATOR_ARGS -DWORDS=100000)
tandem_verilate(gf163 SOURCES gf163.sv PREFIX Vbit_serial VERILATOR_ARGS -GDIGIT=1)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The reader's copy of examples/rtl, with more modules in it, at the end of the page."""
    source, home = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("home")
    example = source / "examples/rtl"
    shutil.copytree(ROOT / "examples/rtl", example, ignore=shutil.ignore_patterns("build"))
    shutil.copytree(HERE, example, dirs_exist_ok=True)
    with (example / "CMakeLists.txt").open("a") as lists:
        lists.write(MORE_MODULES)
    copy = home / "rtl"
    cached = {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache", "CCACHE_BASEDIR": str(copy)}
    follow(PAGE, home, TANDEM=str(source), **cached)
    assert run_process("build", "chip.json", "script.c", "-o", "script.elf", cwd=copy).status == 0
    return copy


def multiplier(folder, changes=()):
    return tandem.Platform(
        folder / "chip.json", firmware=folder / "multiply.elf", set=dict(changes)
    )


def scripted(folder, changes=(), kind="rtl.awkward"):
    odd = {"type": kind, "base": ODD, "irq": 5}
    bare = {"inputs.a": None, "inputs.b": None, "outputs": ["seen"], "regions": []}
    return tandem.Platform(
        folder / "chip.json",
        firmware=folder / "script.elf",
        set={"components.odd": odd, **bare, **dict(changes)},
    )


@pytest.fixture(scope="module")
def chip(folder):
    return scripted(folder)


def script(*steps):
    return {"script": [word for step in steps for word in (*step, 0)[:3]]}


def play(chip, *steps):
    return chip.run(script(*steps))


def seen(result, count):
    return numbers(result)["seen"][:count]


def word_at(chip, address):
    return int.from_bytes(chip.read(address, 4), "little")


def product_of(a, b):
    product = 0
    for bit in range(163):
        product ^= (a << bit) * (b >> bit & 1)
    while product >> 163:
        product ^= POLYNOMIAL << product.bit_length() - 164
    return product


@pytest.mark.parametrize(("kind", "cycles"), [("rtl.gf163", 21), ("rtl.bit-serial", 163)])
def test_the_verilog_gives_the_models_products_and_pythons(folder, kind, cycles):
    chip = multiplier(folder, {"rtl.type": kind})
    draw = random.Random(163).getrandbits
    edges = [0, 1, 1 << 162, (1 << 163) - 1]
    pairs = [(a, b) for a in edges for b in edges] + [(draw(163), draw(163)) for _ in range(100)]
    for a, b in pairs:
        result = chip.run({"a": hex(a), "b": hex(b)})
        assert numbers(result) == dict.fromkeys(["by_rtl", "by_model"], product_of(a, b))
        assert (result.exit_code, result.components.rtl.busy_cycles) == (0, cycles)
        assert "warnings" not in result


def test_the_page_shows_the_examples_cycles(folder):
    result = multiplier(folder).run()
    page = PAGE.text
    units, regions = result.components, result.regions
    assert f"| {units.rtl.busy_cycles} | {units.ecc.busy_cycles} |" in page
    assert f"| {regions.multiply_in_rtl.cycles} | {regions.multiply_in_model.cycles} |" in page


def test_narrow_accesses_take_their_lanes(chip):
    steps = [(WRITE, A, 0x11223344), (WRITE_BYTE, A + 1, 0xAA), (WRITE_HALF, A + 2, 0xBBCC)]
    assert seen(play(chip, *steps, (READ, A), (READ_BYTE, A + 3)), 2) == [0xBBCCAA44, 0xBB]


def test_without_strobes_a_narrow_write_faults(chip):
    result = play(chip, (WRITE_BYTE, PLAIN, 1))
    assert result.stop == "fault"
    assert "PSTRB" in result.warnings.odd
    assert word_at(chip, PLAIN) == 0


@pytest.mark.parametrize("step", [(WRITE, PRODUCT, 1), (READ, A + 24)])
def test_pslverr_is_a_fault(chip, step):
    result = play(chip, step)
    assert (result.stop, int(result.fault.address, 16)) == ("fault", step[1])
    assert "PSLVERR" in result.warnings.rtl


def test_a_transfer_takes_two_cycles_and_its_wait_states(chip):
    def cycles(waits, address):
        return play(chip, (WRITE, WAITS, waits), (READ, address)).components.cpu.cycles

    in_one_cycle = cycles(0, 0x4000_1004)  # The timer.
    for waits in (0, 1, 7, 10_000):
        assert cycles(waits, SLOW) == in_one_cycle + 1 + waits


def test_a_read_of_the_product_waits_for_it(folder):
    chip = scripted(folder, {"rtl.type": "rtl.bit-serial"})
    steps = [(WRITE, A, 5), (WRITE, B, 7), (WRITE, START, 1), (READ, STATUS), (READ, PRODUCT)]
    assert seen(play(chip, *steps), 2) == [1, product_of(5, 7)]


@pytest.mark.parametrize("count", [50, 51, 84, 85, 1023, 1024, 20_000])
def test_the_core_wakes_when_it_would_for_the_timer(chip, count):
    def both(count):
        ours = play(chip, (WRITE, PLAIN), (WRITE, COUNT, count), WAIT_FOR_IRQ)
        timers = play(chip, (WRITE, 0x4000_1004, count), (WRITE, 0x4000_1000, 5), (SLEEP, 0, 0))
        assert ours.components.odd.busy_cycles == count
        return ours.components.cpu.cycles - timers.components.cpu.cycles

    # One cycle more for the first write, and counting begins at the end of the second.
    assert both(count) == 1 + 2


STEPS = st.lists(
    st.one_of(
        st.tuples(st.just(WRITE), st.sampled_from([COUNT, WAITS, CLEAR]), st.integers(0, 90)),
        st.tuples(st.just(READ), st.sampled_from([COUNT, TICKET, SLOW, CLOCKS, LEVEL])),
        st.tuples(st.just(SPIN), st.just(0), st.integers(0, 9)),
        st.sampled_from([WAIT_FOR_IRQ, (POLL, COUNT, 0), (READ, 0x4000_2000), (WRITE, START, 1)]),
    ),
    max_size=25,
)


@pytest.fixture(scope="module", params=["3.3 MHz", "66 MHz"])
def alike(folder, request):
    """Platforms that live side by side, and differ only in how they are simulated."""
    ways = [{"quantum": each} for each in QUANTA[::2]] + [{"engine": "interpreter"}]
    return [
        scripted(folder, {"odd.clock": request.param, **way}) for way in [*ways, {"energy": True}]
    ]


@settings(max_examples=30)
@given(steps=STEPS)
def test_no_figure_depends_on_the_quantum_or_on_energy(alike, steps):
    def outcome(chip):
        result = play(chip, *steps)
        units = result.components
        return result.stop, result.outputs, units.cpu.cycles, units.odd.busy_cycles

    first, *others = map(outcome, alike)
    assert others == [first] * len(others)


@given(steps=STEPS, pause=st.integers(1, 400))
def test_a_pause_a_look_and_a_snapshot_change_nothing(alike, steps, pause):
    chip = alike[-1]
    whole = play(chip, *steps)
    chip.reset(script(*steps))
    chip.run_until("main")
    paused = chip.run_until(pause * 1e-7)
    chip.read(ODD, 36)
    saved = chip.snapshot()
    for _ in range(2):
        ended = chip.resume() if paused.stop not in ("exit", "halt") else paused
        assert figures(ended) == figures(whole)
        chip.restore(saved)


@pytest.fixture(scope="module")
def pairs(folder):
    """Chips in which a second core runs a script too."""
    second = {"components.cpu2": {"type": "cpu.rv32", "firmware": str(folder / "script.elf")}}
    for name, base in [("flash", 0x1000_0000), ("ram", 0x2000_0000), ("dram", 0x8000_0000)]:
        second[f"{name}.owner"] = "cpu"
        memory = {"type": "memory.ram", "base": base, "size": "16 MiB", "owner": "cpu2"}
        second[f"components.{name}2"] = memory
    return [scripted(folder, {**second, "quantum": each}) for each in QUANTA[::3]]


@settings(max_examples=15)
@given(steps=STEPS, others=STEPS)
def test_two_cores_share_it_alike_at_any_quantum(pairs, steps, others):
    awake = [step for step in others if step != WAIT_FOR_IRQ]
    inputs = script(*steps, WAIT_FOR_IRQ) | {"cpu2:script": script(*awake)["script"]}
    first, *rest = [figures(chip.run(inputs)) for chip in pairs]
    assert rest == [first] * len(rest)


def test_a_debug_read_takes_no_ticket(chip):
    assert seen(play(chip, (READ, TICKET), (READ, TICKET)), 2) == [100, 101]
    assert [word_at(chip, TICKET) for _ in range(2)] == [102, 102]


def test_a_poll_with_a_side_effect_is_not_skipped(chip):
    assert play(chip, (POLL, TICKET, 3000)).stop == "exit"


def test_a_large_state_is_saved_whole(folder):
    chip = scripted(folder, kind="rtl.large")
    play(chip, (WRITE, ODD + 0x100, 0xCAFE))
    assert word_at(chip, ODD + 0x100) == 0xCAFE
    assert seen(play(chip, (READ, ODD + 0x100)), 1) == [0]


def test_each_toggle_takes_its_energy(folder):
    chip = scripted(folder, {"energy": True, "odd.power.data.energy": 0})

    def picojoules(*values):
        result = play(chip, *[(WRITE, PLAIN, value) for value in values], (SPIN, 0, 5))
        return result.components.odd.energy_j * 1e12

    assert picojoules(0xFF, 0xF0F, 0) - picojoules(0, 0, 0) == pytest.approx(8 + 8 + 8)


def test_the_clock_takes_energy_only_while_it_runs(folder):
    silent = {f"odd.power.{name}": 0 for name in ("data.energy", "signals.energy", "access")}
    chip = scripted(folder, {"energy": True, "odd.power.clock": "1 pJ", **silent})
    result = play(chip, (WRITE, COUNT, 30_000), (SPIN, 0, 10_000), (READ, PLAIN))
    assert result.components.odd.energy_j * 1e12 == pytest.approx(2 + 30_000 + 2)


def test_leak_finds_a_secret_in_the_datapath(folder):
    # Only the Verilog's signals are left to give it away.
    chip = multiplier(folder, {"energy": True})
    silent = {path: 0 for path in chip.power_coefficients if ".signals" not in path}

    def assess(changes):
        return tandem.leak(
            multiplier(folder, changes), secret="b", region="multiply_in_rtl", traces=100, jobs=1
        )

    leakage = assess(silent)
    assert leakage.leaks
    assert {site.component for site in leakage.sites} == {"rtl"}
    assert not assess(silent | {"rtl.power.signals.energy": 0}).leaks


@pytest.mark.parametrize(("wait", "stop"), [(WAIT_FOR_IRQ, "halt"), ((POLL, LEVEL, 1), "limit")])
@pytest.mark.parametrize(
    ("afterwards", "warning"), [(NOTHING, None), (STICK, "is stuck")], ids=["idle", "stuck"]
)
def test_waiting_in_vain_ends_the_run(chip, wait, stop, afterwards, warning):
    result = play(chip, (WRITE, AFTERWARDS, afterwards), (WRITE, COUNT, 500), wait)
    assert result.stop == stop
    assert warning in result.warnings.odd if warning else "warnings" not in result


def test_work_without_end_runs_to_the_limit(folder):
    result = play(scripted(folder, {"limit": "2 ms"}), (WRITE, COUNT, 2**31), WAIT_FOR_IRQ)
    assert (result.stop, result.components.cpu.cycles) == ("limit", 20_000)


def test_dropping_busy_too_soon_gets_a_warning(chip):
    result = play(chip, (WRITE, AFTERWARDS, LATE), (WRITE, COUNT, 500), WAIT_FOR_IRQ)
    assert result.stop == "halt"
    assert "keep `busy` high" in result.warnings.odd


def test_a_design_that_never_answers_faults(chip):
    result = play(chip, (WRITE, WAITS, 10_001), (READ, SLOW))
    assert result.stop == "fault"
    assert "PREADY low for more than 10000 cycles in a read at offset 0x14" in result.warnings.odd


@pytest.mark.parametrize(("wait", "stop"), [(WAIT_FOR_IRQ, "halt"), ((POLL, LEVEL, 1), "fault")])
@pytest.mark.parametrize(("how", "words"), [(FINISH, "$finish"), (FATAL, "plain is 42")])
def test_ending_the_simulation_stops_only_the_design(chip, wait, stop, how, words):
    result = play(chip, (WRITE, PLAIN, 42), (WRITE, AFTERWARDS, how), (WRITE, COUNT, 99), wait)
    assert (result.stop, result.components.odd.busy_cycles) == (stop, 99)
    assert "awkward.sv:" in result.warnings.odd
    assert result.warnings.odd.endswith(words)
    assert seen(play(chip, (READ, TICKET)), 1) == [100]


def test_display_prints_once_and_to_standard_error(chip, capfd):
    play(chip, (WRITE, AFTERWARDS, DISPLAY), (WRITE, COUNT, 70), (SPIN, 0, 50))
    assert tuple(capfd.readouterr()) == ("", "counted 70\n")


def test_the_type_is_described(folder):
    ended = run_process("describe", "rtl.gf163", "--plugin", folder / "build/libgf163.so")
    for part in ("PRODUCT", "max_wait_states", "busy_cycles", "signals"):
        assert part in ended.out
