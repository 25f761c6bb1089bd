"""Regions, held to the cycles that firmware/counted.S counts from the ARM7TDMI's timing table."""

import pytest

import tandem
from support import INSTRUCTION_SETS, bare_chip, without

SOURCES = ("regions.c", "counted.S")

# The cycles of each call, and the bytes of stack.
COUNTED = {
    "straight": ([13], 0),
    "countdown": ([5, 41, 21], 0),
    "recurse": ([5 * 14 - 2], 5 * 8),
    "tail_caller": ([8], 0),
    "tail_callee": ([4], 0),
    "big_frame": ([5], 1024),
    "thumb_caller": ([22], 24),
    "thumb_callee": ([4], 0),
    "swi_handler": ([4], 0),
    "irq_handler": ([9, 9, 9], 0),
    "outer": ([7, 7], 0),  # With the two marks of the inner span.
    "inner": ([3, 3], 0),
}


def expected(name):
    calls, stack_bytes = COUNTED[name]
    return {
        "count": len(calls),
        "cycles": sum(calls),
        "time_s": pytest.approx(sum(calls) / 10e6),
        "min_cycles": min(calls),
        "max_cycles": max(calls),
        "stack_bytes": stack_bytes,
    }


@pytest.fixture(params=INSTRUCTION_SETS.values(), ids=INSTRUCTION_SETS)
def image(request, build):
    return build(*SOURCES, flags=request.param)


@pytest.mark.parametrize("name", COUNTED)
def test_one_region(image, name):
    assert bare_chip(image, regions=[name]).run().regions == {name: expected(name)}


@pytest.mark.parametrize("quantum", ["100 ns", "10 ms"])
def test_all_regions_at_once(image, quantum):
    result = bare_chip(image, regions=list(COUNTED), quantum=quantum).run()
    assert result.regions == {name: expected(name) for name in COUNTED}


def test_an_interrupts_entry_code_is_a_region_too(image):
    entry = bare_chip(image, regions=["_irq_entry"]).run().regions["_irq_entry"]
    # In start.S: SUB 1, PUSH 7, the call 7, the handler 9 and LDM 10. Six registers are saved.
    assert (entry.count, entry.min_cycles, entry.max_cycles, entry.stack_bytes) == (3, 34, 34, 24)


def test_a_callers_stack_includes_its_callees(image):
    main = bare_chip(image, regions=["main"]).run().regions.main
    assert 1024 < main.stack_bytes <= 1024 + 9 * 4  # main may save r4 to r11, and lr.


def test_measuring_changes_nothing(image):
    plain = bare_chip(image).run()
    measured = bare_chip(image, regions=[*COUNTED, "main", "_irq_entry"]).run()
    ignored = ("host", "config", "regions")
    assert without(measured, *ignored) == without(plain, *ignored)


def test_a_region_that_the_run_ends_in_counts_up_to_the_end(cli, image):
    options = ["--region", "_start", "--region", "never_returns", "--json", "-"]
    ended = cli("run", "arm7tdmi", "--firmware", image, *options)
    assert ended.status == 0
    regions = ended.json["regions"]
    assert [(each["count"], each["unfinished"]) for each in regions.values()] == [(1, True)] * 2
    assert regions["_start"]["cycles"] == ended.json["components"]["cpu"]["cycles"]


def test_a_region_never_entered_fails_the_run(cli, image):
    ended = cli("run", "arm7tdmi", "--firmware", image, "--region", "never_called", "--json", "-")
    assert (ended.status, ended.json["exit_code"]) == (1, 0)
    assert '"never_called" was never entered; the inputs may lead elsewhere' in ended.err
    assert "noinline" in ended.err
    assert set(ended.json["regions"]["never_called"].values()) == {0}


def test_a_span_with_one_edge_is_refused(cli, image):
    ended = cli("run", "arm7tdmi", "--firmware", image, "--region", "lopsided")
    ended.assert_refused(image, "--region", "REGION_END")


def test_the_option_adds_to_the_configs_regions(cli):
    ended = cli("run", "parallel-ecdsa", "--region", "sha1", "--region", "sign", "--json", "-")
    counts = {name: region["count"] for name, region in ended.json["regions"].items()}
    assert counts == {"sign": 1, "sha1": 1}


@pytest.fixture
def cycles_from_rom(build, rom_and_ram):
    def run(region, settings):
        image = build(*SOURCES, config=rom_and_ram)
        result = tandem.Platform(
            rom_and_ram, firmware=image, set={**settings, "regions": [region]}
        ).run()
        assert result.exit_code == 0
        return result.regions[region].max_cycles

    return run


@pytest.mark.parametrize(
    ("rom", "ram", "bus"), [(0, 0, 0), (2, 0, 0), (0, 3, 0), (2, 1, 0), (2, 1, 4)]
)
def test_fetches_wait_for_rom_and_data_for_ram(cycles_from_rom, rom, ram, bus):
    settings = {"rom.wait_states": rom, "ram.wait_states": ram, "bus.wait_states": bus}
    assert cycles_from_rom("straight", settings) == 8 * (1 + rom + bus) + 2 * (1 + ram + bus) + 3


def test_sequential_fetches_have_their_own_wait_states(cycles_from_rom):
    settings = {"rom.wait_states": 4, "rom.sequential_wait_states": 1}
    assert cycles_from_rom("countdown", settings) == 31 * (1 + 1) + 10 * (1 + 4)


@pytest.mark.parametrize(("width", "arm_beats", "thumb_beats"), [(32, 1, 1), (16, 2, 1), (8, 4, 2)])
def test_a_narrow_bus_takes_several_beats(cycles_from_rom, width, arm_beats, thumb_beats):
    settings = {"bus.data_width": width, "rom.wait_states": 2}
    assert cycles_from_rom("tail_callee", settings) == 4 * arm_beats * 3
    assert cycles_from_rom("thumb_callee", settings) == 4 * thumb_beats * 3


def test_a_mark_catches_only_the_path_through_it(build):
    image = build("""
        #include "drivers/region.h"
        volatile int taken;
        int main(void) {
          for (int i = 0; i < 10; i++) {
            if (taken == i) { REGION_BEGIN(span); }
            REGION_END(span);
          }
        }""")
    assert bare_chip(image, regions=["span"]).run().regions.span["count"] == 1


def test_an_empty_span_takes_no_cycles(build):
    image = build('#include "drivers/region.h"\nint main(void) { REGION_BEGIN(s); REGION_END(s); }')
    span = bare_chip(image, regions=["s"]).run().regions.s
    assert (span["count"], span.cycles, "unfinished" in span) == (1, 0, False)


def test_a_halt_inside_a_region_draws_a_warning(cli):
    ended = cli("run", "parallel-ecdsa", "--set", "ecc.irq=4", "--json", "-")
    assert (ended.status, ended.json["stop"]) == (0, "halt")
    assert 'halted inside "sign"' in ended.err
