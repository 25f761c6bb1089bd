"""Faults at a given cycle, from the config and from Python."""

import random

import hypothesis
import pytest
import unicorn
from hypothesis import strategies
from unicorn import arm_const as arm
from unicorn import riscv_const as riscv

import mcs51_support
import tandem
from chips import DMA, assemble, at_every_quantum, cores, saved
from injection_support import (
    ALL_CORES,
    CORES,
    cycles,
    options,
    outcome,
    platform,
    run_to_cycle,
    struck,
)
from support import bare_chip, figures, numbers, without

KINDS = ["flip", "stuck_at_0", "stuck_at_1", "skip"]
PAGE = 4096


def with_fault(value, kind, mask):
    return {"flip": value ^ mask, "stuck_at_0": value & ~mask, "stuck_at_1": value | mask}[kind]


class OnUnicorn:
    """Goes on from where a platform has paused, an instruction at a time."""

    def __init__(self, chip, core):
        self._mark = int(core == "thumb")
        if core == "rv32":
            self._core = unicorn.Uc(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32)
            self._ids = {n: getattr(riscv, f"UC_RISCV_REG_{n.upper()}") for n in chip.registers}
        else:
            self._core = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM)
            self._core.ctl_set_cpu_model(arm.UC_CPU_ARM_TI925T)
            names = ["cpsr", *chip.registers]
            self._ids = {name: getattr(arm, f"UC_ARM_REG_{name.upper()}") for name in names}
        self._is_risc_v = core == "rv32"
        places = [chip.address_of(name) for name in ("mix", "key", "rounds", "mixed")]
        for page in {each // PAGE * PAGE for each in (*places, chip.registers["sp"] - 4)}:
            self._core.mem_map(page, PAGE)
            self._core.mem_write(page, chip.read(page, PAGE))
        for name in self._ids:
            self[name] = chip.registers[name]

    def __getitem__(self, name):
        return self._core.reg_read(self._ids[name])

    def __setitem__(self, name, value):
        self._core.reg_write(self._ids[name], value | (self._mark if name == "pc" else 0))

    def step(self):
        self._core.emu_start(self["pc"] | self._mark, 0xFFFF_FFF0, count=1)

    def read(self, address, size):
        return bytes(self._core.mem_read(address, size))

    def strike(self, fault, address):
        if fault["kind"] == "skip":
            is_short = self.read(self["pc"], 1)[0] & 3 != 3 if self._is_risc_v else self._mark
            self["pc"] += 2 if is_short else 4
            return
        mask = sum(1 << bit for bit in fault["bits"])
        if address is None:
            self[fault["target"]] = with_fault(self[fault["target"]], fault["kind"], mask)
            return
        value = with_fault(int.from_bytes(self.read(address, 8), "little"), fault["kind"], mask)
        self._core.mem_write(address, value.to_bytes(8, "little"))

    def returns_to(self, end, fault, address):
        """Whether it does so, soon and with no fault of its own."""
        self.strike(fault, address)
        try:
            for _ in range(1000):
                if self["pc"] == end:
                    return True
                self.step()
                if fault["kind"].startswith("stuck"):
                    self.strike(fault, address)
        except unicorn.UcError:
            pass
        return False


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("core", CORES)
def test_a_fault_does_what_it_does_on_unicorn(build, core, kind):
    draw, arguments = random.Random(f"{core} {kind}"), struck(build, core, rounds=2)
    guide = platform(arguments)
    guide.run()
    clean = guide.variables["mixed"]
    guide.run_until("mix")
    start, end = guide.snapshot(), guide.registers["ra" if core == "rv32" else "lr"] & ~1
    registers = [f"{'a' if core == 'rv32' else 'r'}{number}" for number in range(6)]
    compared = changed = 0
    for _ in range(25):
        guide.restore(start)
        peer = OnUnicorn(guide, core)
        for _ in range(draw.randrange(1, 100)):
            fault = {"cycle": cycles(guide.step()), "kind": kind}
            peer.step()
        address = None
        if kind != "skip":
            fault["target"] = draw.choice([*registers, "key", "mixed"])
            address = None if fault["target"] in registers else guide.address_of(fault["target"])
            fault["bits"] = draw.sample(range(64 if address else 8), draw.randint(1, 3))
        if not peer.returns_to(end, fault, address):
            continue
        chip = platform(arguments, inject=[fault])
        assert chip.run_until(end).stop == "paused", fault
        assert chip.variables["mixed"] == peer.read(chip.address_of("mixed"), 8), fault
        assert [chip.registers[name] for name in registers] == [peer[name] for name in registers]
        compared += 1
        changed += chip.variables["mixed"] != clean
    assert compared >= 15
    assert changed >= 5


@pytest.mark.parametrize("skipped", range(5))
def test_a_skip_on_the_8051_is_a_nop_on_ucsim(tmp_path, skipped):
    steps = ["mov a,#0x35", "mov b,#0x17", "mul ab", "xrl a,#0x0f", "inc b"]
    image = mcs51_support.framed(tmp_path, " | ".join([*steps, "note a | note b"]))
    chip = tandem.Platform("mcs51", firmware=image)
    cycle = [cycles(chip.step()) for _ in range(3 + skipped)][-1]
    ours = mcs51_support.on_tandem(image, inject=[{"cycle": cycle, "kind": "skip"}])
    steps[skipped] = "nop"
    image = mcs51_support.framed(tmp_path, " | ".join([*steps, "note a | note b"]))
    assert ours == mcs51_support.on_ucsim(image)


@pytest.mark.parametrize(
    ("target", "bits", "instructions"),
    [
        ("a", [0, 7], "xrl a,#0x81"),
        ("b", 3, "xrl b,#8"),
        ("psw", 7, "cpl c"),
        ("dptr", 9, "xrl dph,#2"),
        ("r2", 1, "xrl 2,#2"),
        ("cpu.iram", [8 * 0x30 + 2], "xrl 0x30,#4"),
    ],
)
def test_a_flip_on_the_8051_is_an_exclusive_or_on_ucsim(tmp_path, target, bits, instructions):
    start = "mov 0x30,#9 | mov r2,#5"
    rest = "addc a,r2 | note a | note b | note dph | note 0x30"
    image = mcs51_support.framed(tmp_path, f"{start} | {rest}")
    chip = tandem.Platform("mcs51", firmware=image)
    cycle = [cycles(chip.step()) for _ in range(5)][-1]
    clean = mcs51_support.on_tandem(image)
    ours = mcs51_support.on_tandem(image, inject=[{"cycle": cycle, "target": target, "bits": bits}])
    image = mcs51_support.framed(tmp_path, f"{start} | {instructions} | {rest}")
    assert ours.notes == mcs51_support.on_ucsim(image).notes != clean.notes


def drawn_faults(draw, targets, first, end):
    faults = []
    for _ in range(draw.randint(1, 3)):
        fault = {"cycle": draw.randrange(first, end), "kind": draw.choice([*KINDS, "flip", "flip"])}
        if fault["kind"] != "skip":
            fault |= {"target": draw.choice(targets), "bits": draw.sample(range(8), 2)}
        faults.append(fault)
    return faults


@pytest.mark.parametrize("core", ALL_CORES)
@hypothesis.settings(max_examples=25)
@hypothesis.given(seed=strategies.integers(0, 1 << 30))
def test_nothing_depends_on_how_it_is_simulated(build, core, seed):
    draw, arguments = random.Random(seed), struck(build, core, rounds=20)
    arguments["set"]["regions"] = ["mix"]
    chip = platform(arguments)
    first = cycles(chip.run_until("main"))
    end = cycles(chip.resume())
    used = {"rv32": ["a3", "a4", "a5", "ra"], "8051": ["a", "r7", "psw", "dptr"]}.get(
        core, ["r1", "r2", "r3", "cpsr"]
    )
    targets = [*used, "pc", "sp", "key", "mixed", "rounds", "total", "mix"]
    faults = drawn_faults(draw, targets, first, end)

    faulty = platform(arguments, inject=faults, engine="interpreter")
    expected = outcome(faulty.run())
    assert outcome(faulty.run()) == expected
    for settings in ({"engine": "translator"}, {"quantum": "700 ns"}, {"energy": True}):
        assert outcome(platform(arguments, inject=faults, **settings).run()) == expected, settings

    chip.reset()
    for fault in faults:
        chip.inject(**fault)
    run_to_cycle(chip, draw.randrange(first, end))
    between = chip.snapshot()
    assert outcome(chip.resume()) == expected
    chip.restore(between)
    assert outcome(chip.resume()) == expected


@hypothesis.settings(max_examples=10)
@hypothesis.given(seed=strategies.integers(0, 1 << 30))
def test_nothing_depends_on_the_quantum_among_several_cores(build, tmp_path_factory, seed):
    dma = {"type": "peripheral.dma", "base": DMA, "irq": 3}
    config = cores(2, dma=dma)
    path = saved(config, tmp_path_factory.getbasetemp())
    for name in ("cpu", "cpu2"):
        config["components"][name]["firmware"] = str(build("crowd.c", config=path))
    config |= {
        "inputs": {"first": 1, "seed": seed, "cpu2:seed": seed + 1},
        "outputs": ["history", "cpu2:history"],
        "limit": "3 ms",
    }
    path = saved(config, tmp_path_factory.mktemp("crowd"))
    targets = ["r0", "r4", "history", "cpu2:history", "0x2000_0000@4"]
    faults = drawn_faults(random.Random(seed), targets, 2000, 25_000)
    faults.append({"cycle": 20_000, "target": "cpu2:history", "bits": 0})
    assert at_every_quantum(path, {"inject": faults}) != at_every_quantum(path, {})


@pytest.fixture(scope="module")
def on_arm(build):
    return struck(build, "arm")


def test_a_script_s_fault_is_in_a_snapshot_and_a_reset_removes_it(on_arm):
    chip = platform(on_arm)
    clean = chip.run().outputs
    now = cycles(chip.run_until("mix"))
    before = chip.snapshot()
    chip.inject(cycle=now + 40, target="key", bits=range(60, 64))
    after = chip.snapshot()
    assert chip.variables["key"][7] == 0xEF
    faulty = chip.resume().outputs
    assert chip.variables["key"][7] == 0x1F
    assert faulty != clean
    for snapshot, expected in ((before, clean), (after, faulty)):
        chip.restore(snapshot)
        assert chip.resume().outputs == expected
    chip.restore(after)
    assert chip.run().outputs == clean


def test_without_a_cycle_it_strikes_at_once(on_arm):
    chip = platform(on_arm)
    chip.run_until("mix")
    value, address = chip.registers["r5"], chip.address_of("key")
    chip.inject(target="r5", bits=[0, 31])
    chip.inject(target=address, bits=7)
    chip.inject(target=f"{address + 1:#x}@2", bits=[0, 15])
    assert chip.registers["r5"] == value ^ 0x8000_0001
    assert chip.variables["key"][:4] == bytes([0x81, 0x22, 0xC5, 0x67])


@pytest.mark.parametrize("core", ALL_CORES)
def test_stuck_bits_outlast_the_start_up_code_and_every_store(build, core):
    faults = [
        {"cycle": 0, "target": "total", "kind": "stuck_at_1", "bits": 15},
        {"cycle": 0, "target": "mixed", "kind": "stuck_at_0", "bits": list(range(8, 64))},
    ]
    arguments = struck(build, core)
    first = numbers(platform(arguments).run())["mixed"] >> 56
    found = numbers(platform(arguments, inject=faults).run())
    assert found == {"mixed": first << 56, "total": 0x8000 + first}


def test_stuck_bits_in_memory_hold_against_a_script_until_a_restore():
    chip = tandem.Platform("parallel-ecdsa")
    chip.run_until("main")
    sound = chip.snapshot()
    chip.inject(target="m1", kind="stuck_at_1", bits=[0, 9])
    chip.inject(target="m1", kind="stuck_at_0", bits=[9, 4])
    stuck = chip.snapshot()
    for snapshot, expected in [(stuck, 0x21), (sound, 0x30), (stuck, 0x21)]:
        chip.restore(snapshot)
        chip.variables["m1"] = 0x30
        assert chip.variables["m1"] == expected


def test_a_flip_in_rom_changes_the_instruction_until_the_reset(tmp_path):
    image = assemble(
        tmp_path, "add", "1: add r0, r0, #1\nadd r1, r1, #1\ncmp r1, #200\nbne 1b\nb ."
    )
    chip = bare_chip(image, ram={"type": "memory.rom", "size": "64 KiB"}, engine="translator")
    chip.inject(cycle=6 * 150, target=0, bits=1)  # A turn takes 6 cycles. It now adds 3.
    assert chip.resume().stop == "halt"
    assert chip.registers["r0"] == 150 + 3 * 50
    chip.run()
    assert chip.registers["r0"] == 200


def test_skips_in_one_cycle_take_as_many_instructions_and_a_cycle_each(tmp_path):
    image = assemble(tmp_path, "four", "mov r0, #1\nldr r1, [r0]\nmov r2, #3\nmov r3, #4\nb .")
    clean = cycles(bare_chip(image).run())
    chip = bare_chip(image, inject=[{"cycle": 1, "kind": "skip"}] * 2)
    assert cycles(chip.run()) == clean - 2  # The load would take 3.
    assert [chip.registers[f"r{number}"] for number in range(4)] == [1, 0, 0, 4]


def test_a_skip_at_main_keeps_the_inputs_and_the_region(on_arm):
    at_main = cycles(platform(on_arm).run_until("main"))
    chip = platform(on_arm, inject=[{"cycle": at_main, "kind": "skip"}], regions=["main"])
    assert chip.run_until("mix").regions["main"].count == 1
    assert chip.variables["rounds"] == 3


@pytest.mark.parametrize(
    "fault", [{"kind": "skip"}, {"target": "cpu.iram", "bits": 8 * 0x20}], ids=["skip", "flip"]
)
def test_a_fault_ends_a_jump_to_itself(tmp_path, fault):
    # The timer's interrupt could come, so the core has not halted.
    body = "mov ie,#0x82 | setb tr0 | mov tmod,#1 | jnb 0,. | mov ie,#0 | mov b,#7 | sjmp ."
    image = mcs51_support.bare(tmp_path, body)
    chip = tandem.Platform("mcs51", firmware=image, set={"inject": [{"cycle": 5000, **fault}]})
    result = chip.run()
    assert (result.stop, chip.registers["b"]) == ("halt", 7)
    assert 5000 < cycles(result) < 5200


def test_a_core_with_stuck_bits_still_halts(tmp_path):
    stuck = {"cycle": 0, "kind": "stuck_at_1", "bits": 0}
    faults = [{**stuck, "target": "r0"}, {**stuck, "target": "pc"}]  # The pc has no such bit.
    chip = bare_chip(assemble(tmp_path, "halt", "mov r0, #4\nb ."), inject=faults, limit="1 ms")
    assert (chip.run().stop, chip.registers["r0"]) == ("halt", 5)


def test_a_fault_after_the_end_does_nothing(on_arm):
    late = [{"cycle": (1 << 64) - 1, "target": "total", "bits": 0}]
    assert figures(platform(on_arm, inject=late).run()) == figures(platform(on_arm).run())


def test_breakpoints_and_steps_see_the_faulty_run(on_arm):
    at_mix = cycles(platform(on_arm).run_until("mix"))
    faults = [{"cycle": at_mix + 9, "target": "mixed", "kind": "stuck_at_1", "bits": 0}]
    chip = platform(on_arm, inject=faults)
    expected = figures(chip.run())
    chip.reset()
    with chip.watch("total"):
        assert chip.resume().pause.reason == "watchpoint"
    assert chip.step().pause.reason == "step"
    assert figures(chip.resume()) == expected


def test_an_instruction_trace_is_of_the_faulty_run(cli, tmp_path):
    image = assemble(tmp_path, "three", "mov r0, #1\nmov r1, #2\nmov r2, #3\nb .")
    skip = '--set=inject=[{"cycle": 1, "kind": "skip"}]'
    assert cli("run", "arm7tdmi", "--firmware", image, skip, "--trace", "t.txt").status == 0
    trace = (tmp_path / "t.txt").read_text()
    assert ["r0" in trace, "r1" in trace, "r2" in trace] == [True, False, True]


def test_a_saved_result_runs_again_and_a_sweep_varies_a_fault(cli, on_arm, tmp_path):
    at_mix = cycles(platform(on_arm).run_until("mix"))
    fault = f'--set=inject=[{{"cycle": "{at_mix:#x}", "target": "key", "bits": 3}}]'
    assert cli("run", *options(on_arm), fault, "--json", "saved.json").status == 0
    again = cli("run", "saved.json", "--json", "-").json
    resolved = {"cycle": at_mix, "target": "key", "kind": "flip", "bits": [3]}
    assert again["config"]["inject"] == [resolved]
    assert again["outputs"] != platform(on_arm).run().outputs
    table = tandem.sweep(tmp_path / "saved.json", {"inject.0.bits": range(3, 6)}, jobs=1)
    singles = [platform(on_arm, inject=[resolved | {"bits": bit}]).run() for bit in range(3, 6)]
    assert list(table["outputs.mixed"]) == [each.outputs["mixed"] for each in singles]
    assert table["outputs.mixed"][0] == again["outputs"]["mixed"]
    assert len(set(table["outputs.mixed"])) == 3


def test_a_component_may_have_the_key_s_name(cli, write):
    memory = {"type": "memory.ram", "base": "0x5000_0000", "size": 16}
    path = write("chip.json", {"extends": "arm7tdmi", "components": {"inject": memory}})
    config = cli("check", path, "--set=inject.size=32", "--json", "-").json["config"]
    assert config["components"]["inject"]["size"] == 32


FLIP = {"cycle": 5, "target": "r3", "bits": 0}


@pytest.mark.parametrize(
    ("fault", "parts"),
    [
        (7, ["inject[0]", "a fault, such as"]),
        (FLIP | {"bit": 1}, ["inject[0].bit", 'did you mean "bits"?']),
        (without(FLIP, "cycle"), ['has no "cycle"']),
        (without(FLIP, "target"), ['has no "target"']),
        (without(FLIP, "bits"), ['has no "bits"']),
        (FLIP | {"cycle": -1}, ["inject[0].cycle"]),
        (FLIP | {"kind": "stuck_at_2"}, ["inject[0].kind", 'did you mean "stuck_at_0"?']),
        (FLIP | {"kind": "skip"}, ["inject[0].target", "remove this"]),
        (FLIP | {"bits": []}, ["inject[0].bits", "no bits"]),
        (FLIP | {"bits": [1, 1]}, ["inject[0].bits[1]", "twice"]),
        (FLIP | {"bits": [0, 32]}, ["inject[0].bits[1]", "use 0 to 31"]),
        (FLIP | {"target": "total", "bits": 16}, ["use 0 to 15"]),
        (FLIP | {"target": 256, "bits": 8}, ["use 0 to 7"]),
        (FLIP | {"target": "r13"}, ["inject[0].target", 'did you mean "r1']),
        (FLIP | {"target": "mixd"}, ['did you mean "mix']),
        (FLIP | {"target": "cpu.spp"}, ['did you mean "cpu.sp"?']),
        (FLIP | {"target": "cpu3:key"}, ['"cpu3" is none']),
        (FLIP | {"target": ""}, ["is no register"]),
        (FLIP | {"target": True}, ["or an address"]),
        (FLIP | {"target": "0x4000_1000"}, ["RAM or ROM", "tandem check"]),
        (FLIP | {"target": "0x100@0"}, ["inject[0].target"]),
    ],
)
def test_a_bad_fault_is_refused(cli, on_arm, write, fault, parts):
    path = write("chip.json", {"extends": "arm7tdmi", "inject": [fault]})
    cli("run", path, *options(on_arm)[1:]).assert_refused("chip.json:", *parts)


@pytest.mark.parametrize(
    ("settings", "part"),
    [
        (["inject={}"], "a list of faults"),
        (["inject.0.cycle=3"], "there is no fault to change"),
        (['inject=[{"cycle": 1, "kind": "skip"}]', "inject.1.cycle=3"], "0 to 0"),
        (['inject=[{"cycle": 1, "kind": "skip"}]', "inject.cycle=3"], "inject.0.cycle"),
    ],
)
def test_a_bad_override_is_refused(cli, settings, part):
    cli("check", "arm7tdmi", *(f"--set={each}" for each in settings)).assert_refused(part)


def test_a_name_of_both_a_register_and_a_variable_must_say_which(build):
    chip = bare_chip(build("int r4; int main(void) { return r4; }"))
    chip.run_until("main")
    with pytest.raises(tandem.Error, match=r'"cpu\.r4" for the register, or "cpu:r4"'):
        chip.inject(target="r4", bits=0)
    register = chip.registers["r4"]
    chip.inject(target="cpu.r4", bits=0)
    chip.inject(target="cpu:r4", bits=1)
    assert (chip.registers["r4"], chip.variables["r4"]) == (register ^ 1, 2)


def test_what_a_script_cannot_inject(on_arm):
    chip = platform(on_arm)
    chip.run_until("mix")
    with pytest.raises(tandem.Error, match="inject: cycle 5 has passed"):
        chip.inject(**FLIP)
    with pytest.raises(tandem.Error, match="inject: "):
        chip.inject(target=object(), bits=0)
    chip.resume()
    with pytest.raises(tandem.Error, match="the run has ended; first reset"):
        chip.inject(kind="skip")
    chip.on_call("mix", lambda each: each.inject(kind="skip"))
    with pytest.raises(tandem.Error, match="a callback cannot"):
        chip.run()
    with pytest.raises(tandem.Error, match='only the registers of "cpu"'):
        tandem.Platform("parallel-ecdsa-dual").inject(target="cpu2:r0", bits=0)
