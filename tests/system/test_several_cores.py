"""Compiled firmware on chips with several cores."""

import hypothesis
import pytest
from hypothesis import strategies

import tandem
from chips import DMA, SHARED, assemble, at_every_quantum, cores, outcome, saved
from manual import Page

DRIVERS = "".join(f'#include "drivers/{name}.h"\n' for name in ("cpu", "intc", "mailbox"))
DRIVERS += "#include <stdio.h>\n#define WORDS ((volatile uint32_t*)SHARED_BASE)\n"
CONTROLLER = {"type": "peripheral.dma", "base": DMA, "irq": 3}
TYPES = ["cpu.arm7tdmi", "cpu.rv32"]


@pytest.fixture(scope="module")
def configs(tmp_path_factory):
    return {
        core: saved(cores(2, core, dma=CONTROLLER), tmp_path_factory.mktemp("chip"))
        for core in TYPES
    }


@pytest.fixture
def pair(build, configs):
    """The config and the settings for two programs, each the body of its `main`."""

    def make(first, second, core=TYPES[0], above=""):
        images = {
            f"{name}.firmware": build(
                f"{DRIVERS}{above}\nint main(void) {{ {body} }}", config=configs[core], core=name
            )
            for name, body in (("cpu", first), ("cpu2", second))
        }
        return configs[core], images

    return make


def options(settings):
    return [f"--set={path}={value}" for path, value in settings.items()]


@hypothesis.settings(max_examples=25)
@hypothesis.given(
    types=strategies.lists(strategies.sampled_from(TYPES), min_size=2, max_size=3),
    seed=strategies.integers(0, 1 << 30),
    settings=strategies.fixed_dictionaries(
        {},
        optional={
            "bus.arbitration": strategies.just("fixed_priority"),
            "bus.data_width": strategies.sampled_from([8, 16]),
            "bus.clock": strategies.sampled_from(["7 MHz", "66 MHz"]),
            "cpu.clock": strategies.sampled_from(["20 MHz", "66 MHz"]),
            "cpu2.clock": strategies.sampled_from(["3.57 MHz", "66 MHz"]),
            "cpu2.priority": strategies.just(1),
            "dma.clock": strategies.just("33 MHz"),
            "shared.wait_states": strategies.integers(1, 3),
            "mailbox.latency": strategies.sampled_from([1, 100]),
            "back.latency": strategies.sampled_from([1, 3]),
            "apb": strategies.just({"type": "bus.bridge", "base": 0x4000_0000, "size": "64 KiB"}),
        },
    ),
)
def test_nothing_depends_on_the_quantum(build, configs, tmp_path_factory, types, seed, settings):
    config = cores(len(types), dma=CONTROLLER)
    config |= {"inputs": {"first": 1}, "outputs": [], "profile": True, "limit": "40 ms"}
    for index, core in enumerate(types):
        name = f"cpu{index + 1}" if index else "cpu"
        image = build("crowd.c", config=configs[core])
        config["components"][name] = {"type": core, "firmware": str(image)}
        config["inputs"][f"{name}:seed"] = seed + index
        config["outputs"] += [f"{name}:history", f"{name}:interrupts"]
    result = at_every_quantum(saved(config, tmp_path_factory.mktemp("crowd")), settings)
    assert result["stop"] in ("exit", "limit")
    assert int(result["outputs"]["cpu2:interrupts"], 16) > 0
    assert result["components"]["dma"]["stall_cycles"] > 0


def test_a_platform_runs_again_from_wherever_it_stopped(build, configs):
    image = build("crowd.c", config=configs[TYPES[0]])
    settings = {"cpu.firmware": image, "cpu2.firmware": image, "inputs.first": 1}
    settings["outputs"] = ["history", "cpu2:history"]
    chip = tandem.Platform(configs[TYPES[0]], set=settings)
    for rounds in range(20, 50):
        again = chip.run({"rounds": rounds}).to_dict()
        fresh = outcome(configs[TYPES[0]], settings, {"rounds": rounds})
        assert {key: again[key] for key in fresh} == fresh


LOCKED = {
    "cpu.arm7tdmi": """uint32_t taken;
        do __asm__ volatile("swp %0, %1, [%2]" : "=&r"(taken) : "r"(1), "r"(WORDS + 1));
        while (taken);
        WORDS[0]++;
        WORDS[1] = 0;""",
    "cpu.rv32": "__atomic_fetch_add(WORDS, 1, __ATOMIC_RELAXED);",
}
RESERVED = """uint32_t seen = WORDS[0];
    while (!__atomic_compare_exchange_n(WORDS, &seen, seen + 1, 1, 0, 0)) {}"""


@pytest.mark.parametrize(
    ("core", "increment", "atomic"),
    [
        *((core, code, True) for core, code in LOCKED.items()),
        ("cpu.rv32", RESERVED, True),
        *((core, "WORDS[0]++;", False) for core in TYPES),
    ],
    ids=["swp", "amo", "lr-sc", "plain-arm", "plain-rv32"],
)
def test_only_atomic_increments_all_count(pair, core, increment, atomic):
    loop = f"for (int turn = 0; turn < 500; turn++) {{ {increment} }}"
    config, images = pair(
        f"mailbox_receive(BACK_BASE); {loop} mailbox_receive(BACK_BASE); return WORDS[0];",
        f"mailbox_send(BACK_BASE, 0); {loop} mailbox_send(BACK_BASE, 0);",
        core,
    )
    total = at_every_quantum(config, {**images, "shared.wait_states": 2})["exit_code"]
    assert total == 1000 if atomic else 500 <= total < 1000


def test_one_image_tells_its_cores_apart_by_hart_id(pair):
    body = """int hart; __asm__("csrr %0, mhartid" : "=r"(hart));
        if (hart == 0) return mailbox_receive(BACK_BASE);
        mailbox_send(BACK_BASE, hart);"""
    config, images = pair(body, body, "cpu.rv32")
    assert outcome(config, {**images, "cpu2.hart_id": 7})["exit_code"] == 7


def test_the_console_is_in_the_order_of_simulated_time(pair):
    config, images = pair(
        'puts("one"); pause(3000); puts("three"); pause(3000);',
        'pause(1500); puts("two"); pause(3000); puts("four");',
        above="static void pause(int turns) { for (volatile int i = 0; i < turns; i++) {} }",
    )
    assert at_every_quantum(config, images)["console"] == "one\ntwo\nthree\nfour\n"


SLEEP = "intc_enable(INTC_BASE, BACK_IRQ); for (;;) cpu_sleep();"
SLEEP2 = "intc_enable(INTC2_BASE, MAILBOX_IRQ); for (;;) cpu_sleep();"
SPIN = "intc_enable(INTC_BASE, BACK_IRQ); cpu_enable_interrupts(); for (;;) {}"
SPIN2 = "intc_enable(INTC2_BASE, MAILBOX_IRQ); cpu_enable_interrupts(); for (;;) {}"
WORK = "for (volatile int i = 0; i < 5000; i++) {}"


@pytest.mark.parametrize("first", [SLEEP, SPIN], ids=["sleeps", "spins"])
@pytest.mark.parametrize("second", [SLEEP2, SPIN2, ""], ids=["sleeps", "spins", "exits"])
def test_cores_that_wait_for_each_other_halt_once_the_last_is_idle(pair, first, second):
    result = at_every_quantum(*pair(first, WORK + second))
    counts = result["components"]
    assert result["stop"] == "halt"
    assert counts["cpu2"]["instructions"] > 5000
    assert 0 <= counts["cpu"]["cycles"] - counts["cpu2"]["cycles"] < 3 or second == SPIN2


def test_the_main_core_ends_the_run(pair):
    result = at_every_quantum(*pair(WORK + "return 3;", "for (volatile int i = 0;; i++) {}"))
    assert (result["stop"], result["exit_code"]) == ("exit", 3)
    assert "stopped_by" not in result
    assert 0 <= result["components"]["cpu2"]["cycles"] - result["components"]["cpu"]["cycles"] < 3


@pytest.mark.parametrize("waiting", [SLEEP, "mailbox_receive(BACK_BASE);"], ids=["sleeps", "polls"])
def test_a_fault_on_another_core_ends_the_run(cli, pair, waiting):
    config, images = pair(waiting, WORK + "*(volatile int*)0x90000000 = 1;")
    result = at_every_quantum(config, images)
    assert (result["stop"], result["stopped_by"]) == ("fault", "cpu2")
    assert (result["fault"]["address"], result["fault"]["function"]) == ("0x90000000", "main")
    assert result["components"]["cpu"]["cycles"] < result["components"]["cpu2"]["cycles"] + 20
    chip = tandem.Platform(config, set=images)
    assert chip.run_until((result["components"]["cpu2"]["cycles"] - 5) / 1e7).stop == "paused"
    ended = cli("run", config, *options(images))
    assert ended.status == 1
    assert 'fault on "cpu2": store to 0x90000000' in ended.err


def test_another_core_that_exits_with_an_error_fails_the_run(cli, pair):
    config, images = pair(SLEEP, "return 4;")
    ended = cli("run", config, *options(images))
    assert ended.status == 1
    assert 'the firmware on "cpu2" exited with code 4' in ended.err


def test_a_core_that_never_gets_the_bus_meets_the_limit(tmp_path):
    settings = {
        "cpu.firmware": assemble(tmp_path, "starved", "b .", SHARED + 0x1000),
        "cpu2.firmware": assemble(tmp_path, "greedy", "1: nop; b 1b", SHARED),
        "cpu2.priority": 1,
        "bus.arbitration": "fixed_priority",
        "limit": "1 ms",
    }
    result = outcome(saved(cores(), tmp_path), settings)
    assert result["components"]["cpu"]["stall_cycles"] >= 10_000


def test_names_of_another_core_begin_with_its_own(cli, pair):
    above = "int given, doubled; __attribute__((noinline)) void twice(void) { doubled = 2*given; }"
    config, images = pair("twice();" + WORK, "twice(); twice();", above=above)
    settings = {"inputs.given": 3, "inputs.cpu2:given": 5, "expect.cpu2:doubled": 10}
    regions = ["--region=twice", "--region=cpu2:twice", '--set=outputs=["doubled"]']
    ended = cli("run", config, *options(images | settings), *regions, "--json=-")
    assert ended.status == 0, ended.err
    assert {name: int(value, 16) for name, value in ended.json["outputs"].items()} == {
        "doubled": 6,
        "cpu2:doubled": 10,
    }
    assert [region["count"] for region in ended.json["regions"].values()] == [1, 2]
    assert len(set(ended.json["firmware_sha256"].values())) == 2
    cli("run", config, *options(images), "--region=cpu3:twice").assert_refused('"cpu3"', "cpu")


def test_a_name_that_only_another_core_has_is_suggested(cli, build, write):
    config = write("mixed.json", Page("docs/several-cores.md").files["mixed.json"])
    first = "int mine; int main(void) { while (!*(volatile char*)0xC000) {} return 0; }"
    second = """__xdata char given;
    void idle(void) {}
    void work(void) { *(volatile __xdata char*)0xC000 = 1; }
    int main(void) { work(); return 0; }"""
    assert cli("build", config, write("w.c", second), "-o", "w.ihx", "--core", "cpu2").status == 0
    chip = ["run", config, "--firmware", build(first, config=config), "--set=cpu2.firmware=w.ihx"]
    assert cli(*chip, "--region=cpu2:work").status == 0
    cli(*chip, "--region=work").assert_refused('did you mean "cpu2:work"')
    cli(*chip, "--set=inputs.given=1").assert_refused('did you mean "cpu2:given"')
    cli(*chip, '--set=outputs=["cpu2:mine"]').assert_refused('did you mean "mine"')

    # Advice is for the compiler of the core in question.
    cli(*chip, "--region=absent").assert_refused("no function", "noinline")
    for region, advice in {"absent": "--debug", "idle": "never entered"}.items():
        said = cli(*chip, f"--region=cpu2:{region}").err
        assert advice in said
        assert "noinline" not in said
    moved = cli(*chip, "--set=code2.base=0x20000")
    moved.assert_refused("does not fit", '"code_base"', "the file's 0x0000 is 0x00010000")


def test_a_mailbox_keeps_order_and_reports_misuse(pair):
    config, images = pair(
        """volatile uint32_t* const data = device_register(BACK_BASE, PERIPHERAL_MAILBOX_DATA);
        volatile uint32_t* const status = device_register(BACK_BASE, PERIPHERAL_MAILBOX_STATUS);
        printf("%lu ", *data); printf("%lu ", *status); *status = 4;
        for (int word = 1; word <= 3; word++) *data = word;
        printf("%lu ", *status); *status = 4;
        printf("%lu ", mailbox_receive(BACK_BASE)); printf("%lu ", *data); printf("%lu", *status);
        """,
        "",
    )
    result = outcome(config, {**images, "back.depth": 2, "back.latency": 1000})
    # Empty; ERROR; FULL and ERROR, with no word there yet; two words; empty again.
    assert result["console"] == "0 4 6 1 2 0"
    assert result["components"]["back"]["words"] == 2


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        ({"shared.owner": "cpu9"}, ['"cpu9" is no core', "cpu"]),
        ({"shared.owner": "dma"}, ['"dma" is no core']),
        ({"ram.owner": "null"}, ['"ram2"', 'overlaps "ram"', 'give "ram" an "owner"']),
        ({"ram2.owner": "cpu"}, ['overlaps "ram"']),
        ({"intc2.owner": "null", "intc2.base": 0x4000_3000}, ["one interrupt controller"]),
        ({"intc2": "null", "timer.owner": "cpu2"}, ['"cpu2" has no interrupt controller']),
        ({"cpu2.clock": 20}, ["cpu2.clock", "MHz"]),
        ({"bus.arbitration": "lottery"}, ['"round_robin" or "fixed_priority"']),
        ({"mailbox.latency": 0}, ["1 to"]),
        ({"shared.clock": "1 Hz"}, ["shared.clock", "100000 times"]),
        ({"bus2.type": "bus.simple"}, ["bus.bridge"]),
        ({"b": '{"type":"bus.bridge","base":"0x20000000","size":16}'}, ['"shared"', "partly"]),
        ({"b": '{"type":"bus.bridge","base":"0xfffffff0","size":32}'}, ["past the last address"]),
        (
            dict.fromkeys("ab", '{"type":"bus.bridge","base":"0x50000000","size":16}'),
            ['overlaps the bridge "a"'],
        ),
        ({f"more{n}.type": "cpu.rv32" for n in range(6)}, ["at most 8"]),
    ],
)
def test_a_chip_that_cannot_be_wired_is_refused(cli, configs, settings, parts):
    cli("check", configs[TYPES[0]], *options(settings)).assert_refused(*parts)


def test_every_core_needs_firmware(cli, pair):
    config, images = pair("", "")
    ended = cli("run", config, "--firmware", images["cpu.firmware"])
    ended.assert_refused("components.cpu2", "--set cpu2.firmware=FILE")


def test_two_images_cannot_have_the_same_shared_bytes(cli, configs, tmp_path):
    images = {
        "cpu.firmware": assemble(tmp_path, "one", "nop; nop; b .", SHARED),
        "cpu2.firmware": assemble(tmp_path, "two", "b .", SHARED + 8),
    }
    ended = cli("run", configs[TYPES[0]], *options(images))
    ended.assert_refused("two.elf", '"cpu"', "0x20000008", '"shared"')


def test_build_names_the_cores(cli, configs, write):
    source = write("main.c", "int main(void) { return 0; }")
    ended = cli("build", configs[TYPES[0]], source, "-o", "out.elf", "--core", "cpu3")
    ended.assert_refused("cpu or cpu2")


def test_a_new_type_keeps_its_place_on_the_chip(cli, configs):
    settings = {"ram2.clock": "5 MHz", "ram2.type": "memory.rom", "ram2.size": 64}
    ram = cli("check", configs[TYPES[0]], *options(settings), "--json=-").json["config"]
    assert ram["components"]["ram2"].items() >= {"owner": "cpu2", "clock": "5 MHz"}.items()


def test_a_component_counts_its_own_clock(build):
    program = """#include "drivers/timer.h"
        int main(void) {
            for (volatile int i = 0; i < 5000; i++) {}
            return timer_cycles(TIMER_BASE);
        }
    """
    settings = {"timer.clock": "1 MHz", "cpu.clock": "20 MHz"}
    result = tandem.Platform("arm7tdmi", firmware=build(program), set=settings).run()
    assert result.time_s == result.components["cpu"].cycles / 20e6
    assert 0 < result.time_s * 1e6 - result.exit_code < 50


def test_controllers_that_restart_each_other_meet_the_limit(tmp_path):
    program = f"""adr r0, jobs
        mov r1, #{SHARED}
        ldmia r0, {{r2-r9}}
        stmia r1, {{r2-r9}}
        ldr r0, ={DMA}
        stmia r0, {{r6-r9}}
    1:  ldr r2, [r1]
        b 1b
    jobs: .word {SHARED + 16}, {DMA}, 16, 5, {SHARED}, {DMA + 0x1000}, 16, 5"""
    greedy = {"type": "peripheral.dma", "priority": 1}
    config = cores(1, dma={**greedy, "base": DMA}, dma2={**greedy, "base": DMA + 0x1000})
    settings = {"bus.arbitration": "fixed_priority", "limit": "1 ms"}
    settings["cpu.firmware"] = assemble(tmp_path, "main", program)
    result = outcome(saved(config, tmp_path), settings)
    assert result["stop"] == "limit"
    assert result["components"]["cpu"]["stall_cycles"] > 9000


def test_a_core_that_is_still_waiting_for_the_bus_has_stalled(tmp_path):
    settings = {
        "cpu.firmware": assemble(tmp_path, "greedy", "1: nop; b 1b", SHARED),
        "cpu2.firmware": assemble(tmp_path, "starved", "b .", SHARED + 0x1000),
        "bus.arbitration": "fixed_priority",
        "limit": "1 ms",
    }
    counts = at_every_quantum(saved(cores(), tmp_path), settings)["components"]["cpu2"]
    assert counts["stall_cycles"] == counts["cycles"] >= 10_000


def test_eight_sleepers_halt(build, tmp_path):
    config = saved(cores(8), tmp_path)
    body = (
        "for (int line = 0; line < 3; line++) intc_enable(INTC_BASE, line); for (;;) cpu_sleep();"
    )
    image = build(f"{DRIVERS}int main(void) {{ {body} }}", config=config)
    settings = {f"cpu{number}.firmware": image for number in ["", *range(2, 9)]}
    assert outcome(config, settings)["stop"] == "halt"


@pytest.mark.parametrize(("word", "failed"), [(0, 1), (1, 0)])
def test_a_finished_dma_has_broken_the_reservation_of_its_word(build, tmp_path, word, failed):
    config = saved(cores(1, "cpu.rv32", dma=CONTROLLER), tmp_path)
    program = f"""{DRIVERS}#include "drivers/dma.h"
        int main(void) {{
          int value;
          __asm__ volatile("lr.w %0, (%1)" : "=r"(value) : "r"(WORDS));
          dma_start(DMA_BASE, SHARED_BASE + 4 * {word}, SHARED_BASE + 64, 4, DMA_WORDS);
          while (dma_busy(DMA_BASE)) {{}}
          __asm__ volatile("sc.w %0, %0, (%1)" : "+r"(value) : "r"(WORDS));
          return value;
        }}"""
    assert outcome(config, {"cpu.firmware": build(program, config=config)})["exit_code"] == failed


def test_two_8051s_cannot_have_their_variables_in_the_same_place(cli, build, tmp_path):
    components = {
        "cpu2": {"type": "cpu.mcs51", "code_base": 0x2_0000},
        "code2": {"type": "memory.rom", "base": 0x2_0000, "size": "64 KiB"},
    }
    config = saved({"extends": "mcs51", "components": components}, tmp_path)
    program = "volatile int mine; int main(void) { return mine * %d; }"
    first = build(program % 2, config=config, flags="--xram-size 0x1000")
    for flags, status in (("", 2), ("--xram-loc 0x2000 --xram-size 0x1000", 0)):
        second = build(program % 3, config=config, core="cpu2", flags=flags)
        ended = cli("run", config, "--firmware", first, f"--set=cpu2.firmware={second}")
        assert (ended.status, '"xram"' in ended.err) == (status, status == 2)
