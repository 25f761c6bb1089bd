"""The limits of docs/limits.md, each in a process with 1 GiB and 5 s of CPU."""

import json
import os
import resource
import struct
import subprocess
from pathlib import Path

import pytest

import chips
from support import COMMAND, run_process, without

pytestmark = pytest.mark.skipif(
    "libasan" in os.environ.get("LD_PRELOAD", ""), reason="ASan reserves terabytes"
)

MIB = 1 << 20
HALT = bytes.fromhex("feffffea")  # b .


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Each reserves address space.
    Path("halt.bin").write_bytes(HALT)


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

    return run_process(*arguments, preexec_fn=cap)


def chip(command="check", **keys):
    Path("chip.json").write_text(json.dumps({"extends": "arm7tdmi", **keys}))
    return [command, "chip.json", "--json=-"]


def alone(**keys):
    """Extends nothing. Without `keys`, it has 4 values, and 29 bytes of text."""
    config = {"components": {"cpu": {"type": "cpu.arm7tdmi"}}, **keys}
    Path("chip.json").write_text(json.dumps(config))
    return ["check", "chip.json", "--json=-"]


def values_in_two_files(count):
    alone(inputs={"a": [0] * 250_000})
    Path("top.json").write_text(
        json.dumps({"extends": "chip.json", "expect": {"a": [0] * (count - 250_010)}})
    )
    return ["check", "top.json", "--json=-"]


def text(size):
    """In 4,096 inputs, with names of four letters."""
    each, rest = divmod(size - 29 - len("inputs"), 4096)
    return alone(inputs={f"{n:04}": "x" * (each - 4 + (n < rest)) for n in range(4096)})


def inherited_keys(count):
    alone(inputs={f"k{n}": 0 for n in range(count - 1)})
    return ["check", "chip.json", "--set=inputs.last=0"]


def result_of_size(size):
    """Its profile is read and not kept."""
    alone()
    config, entry = Path("chip.json").read_text(), '{"calls": 1, "file": "main.c"},'
    start = f'{{"format": 1, "version": "0", "config": {config}, "profile": ['
    profile = entry * ((size - len(start) - 2) // len(entry))
    Path("result.json").write_text(f"{start}{profile}]}}".ljust(size))
    return ["check", "result.json"]


def of_size(size, start=b""):
    with Path("large").open("wb") as file:
        file.write(start)
        file.truncate(size)
    return "large"


def elf(segments, content=HALT):
    """Each segment has an address and a size in memory, and all share the content."""
    header = struct.pack("<HH5I6H", 2, 40, 1, 0, 52, 0, 5 << 24, 52, 32, len(segments), 40, 0, 0)
    offset = 52 + 32 * len(segments)
    table = (struct.pack("<8I", 1, offset, at, at, len(content), n, 7, 4) for at, n in segments)
    Path("a.elf").write_bytes(b"\x7fELF\1\1\1" + bytes(9) + header + b"".join(table) + content)
    return "--firmware=a.elf"


def extends(count):
    for index in range(1, count):
        base = f"{index - 1}.json" if index > 1 else "arm7tdmi"
        Path(f"{index}.json").write_text(json.dumps({"extends": base}))
    return ["check", f"{count - 1}.json"]


def components(count):
    """The bare chip has eight."""
    ram = {"type": "memory.ram", "size": "1 MiB"}
    more = {f"m{n}": {**ram, "base": 0x5000_0000 + n * MIB} for n in range(count - 8)}
    return [*chip("run", components=more, energy=True), "--firmware=halt.bin"]


def cores(count):
    return ["check", chips.saved(chips.cores(count), Path())]


def image(size):
    ram = {"ram": {"size": "256 MiB"}}
    return [*chip("run", components=ram), "--firmware", of_size(size, HALT)]


def plugins(count):
    for index in range(count):
        model = f'class M(tandem.Model, name="my.m{index}"):\n  "A model."\n'
        Path(f"{index}.py").write_text(f"import tandem\n{model}")
    return chip(plugins=[f"{index}.py" for index in range(count)])


def names(key):
    return lambda count: chip(**{key: [f"n{index}" for index in range(count)]})


# What makes the arguments for an amount, the limit, and how its refusal names it.
REACHED = {
    "config size": (text, 4 * MIB, "4 MiB"),
    "values": (values_in_two_files, 500_000, "500000 values"),
    "result size": (result_of_size, 128 * MIB, "128 MiB"),
    "inherited keys": (inherited_keys, 4096, "4096 keys"),
    "keys": (lambda count: chip(inputs={f"k{n}": 0 for n in range(count)}), 4096, "4096 keys"),
    "extends": (extends, 32, "32"),
    "components": (components, 256, "256"),
    "cores": (cores, 8, "8"),
    "outputs": (names("outputs"), 4096, "4096"),
    "regions": (names("regions"), 4096, "4096"),
    "clock": (lambda hertz: chip(clock=f"{hertz} Hz"), 10**10, "10 GHz"),
    "time": (lambda seconds: chip(limit=f"{seconds} s"), 86_400, "86400 s"),
    "image": (image, 256 * MIB, "256 MiB"),
    "segments": (lambda n: [*chip(), elf([(8 * k, 4) for k in range(n)])], 256, "256 segments"),
    "loaded": (lambda n: [*chip(), elf([(0, 4 * MIB)] * n, HALT * MIB)], 64, "256 MiB"),
    "--trace-last": (lambda n: ["run", "aes", "--trace=t", f"--trace-last={n}"], 10**6, "1000000"),
}


@pytest.mark.parametrize(("arguments", "limit", "named"), REACHED.values(), ids=REACHED)
def test_a_limit_is_reached_and_not_passed(arguments, limit, named):
    ended = capped(*arguments(limit))
    assert ended.status == 0, ended.err
    capped(*arguments(limit + 1)).assert_refused(named)


def test_a_limit_is_blamed_on_the_user_s_own_file():
    capped(*components(257)).assert_refused("tandem: chip.json:", "components.m248", "256")
    arguments = extends(32)
    Path("1.json").write_text('{"extends": "aes"}')
    capped(*arguments).assert_refused("tandem: 1.json:1:2: extends", "32")
    capped(*chip(inputs={"a": [0] * 499_990})).assert_refused("tandem: chip.json:1:2", "500000")


@pytest.mark.parametrize("cpu", [None, {"type": "memory.ram", "base": 1 << 31, "size": 4}], ids=str)
def test_so_is_a_missing_core(cpu):
    capped(*chip(components={"cpu": cpu})).assert_refused("tandem: chip.json:", "needs a core")


LEAK = ["leak", "aes", "--secret=key"]
# The work at these limits takes longer than the cap, or needs a config that means nothing.
PASSED = {
    "depth": (lambda: chip(inputs=json.loads("[" * 32 + "]" * 32)), "32 levels"),
    "long list": (lambda: chip(inputs={"a": [0] * 2_000_000}), '{"file": ...}'),
    "memory": (lambda: chip(components={"ram": {"size": 1024 * MIB + 1}}), "1 GiB"),
    "plug-ins": (lambda: plugins(65), "64"),
    "plug-in": (lambda: ["list", "--plugin", of_size(256 * MIB + 1)], "256 MiB"),
    "input": (lambda: chip(extends="aes", inputs={"key": {"file": of_size(65 * MIB)}}), "64 MiB"),
    "baseline": (lambda: ["run", "aes", "--baseline", of_size(256 * MIB + 1)], "256 MiB"),
    "endless config": (lambda: ["run", "/dev/zero"], "128 MiB"),
    "endless image": (lambda: ["run", "aes", "--firmware=/dev/zero"], "256 MiB"),
    "range": (lambda: ["sweep", "aes", "--vary=seed=0:200000"], "200,000"),
    "product": (lambda: ["sweep", "aes", *(f"--vary=x{n}=1:200000" for n in range(20))], "200,000"),
    "--jobs": (lambda: [*LEAK, "--jobs=4097"], "4096"),
    "--traces": (lambda: [*LEAK, f"--traces={10**10 + 1}"], "10,000,000,000"),
    "samples": (lambda: [*LEAK, "--set=clock=1MHz", "--set=probe.sample_rate=3GHz"], "16777216"),
}


@pytest.mark.parametrize(("arguments", "named"), PASSED.values(), ids=PASSED)
def test_past_a_limit(arguments, named):
    capped(*arguments()).assert_refused(named)


def test_many_full_objects():
    words = {str(4 * n): 0 for n in range(4096)}
    stub = {"type": "peripheral.stub", "size": "16 KiB", "values": words}
    stubs = {f"s{n}": {**stub, "base": 0x5000_0000 + n * MIB} for n in range(110)}
    for keys in ({"$schema": dict.fromkeys(stubs, words)}, {"components": stubs}):
        ended = capped(*chip(**keys))
        assert ended.status == 0, ended.err


def test_a_result_with_a_long_input_runs_again(build):
    firmware = build("volatile unsigned char a[499000]; int main(void) { return a[498999]; }")
    parts = {"cpu": {"firmware": str(firmware)}}
    first = capped(*chip("run", components=parts, inputs={"a": [7] * 499_000}))
    assert (first.json["exit_code"], len(first.out) > 4 * MIB) == (7, True)
    Path("result.json").write_text(first.out)
    again = capped("run", "result.json", "--json=-")
    assert without(again.json, "host") == without(first.json, "host")


def test_the_console_is_cut_short_and_its_result_runs_again():
    talker = chips.assemble(
        Path(),
        "talker",
        """mov r4, #4096
        again: mov r0, #4; adr r1, text; svc 0x123456; subs r4, #1; bpl again; b .
        text: .fill 4096, 1, 1; .word 0""",
    )
    first = capped(*chip("run"), "--firmware", talker)
    result = first.json
    assert (len(result["console"]), result["console_truncated"]) == (16 * MIB, True)
    Path("result.json").write_text(first.out)  # JSON takes six bytes for each of these.
    assert capped("run", "result.json", "--json=-").json["console"] == result["console"]


def test_two_images_with_a_segment_for_each_byte():
    def record(kind, address, content):
        fields = struct.pack(">BHB", len(content), address, kind) + content
        return f":{fields.hex()}{-sum(fields) & 0xFF:02x}\n"

    for name, first in (("even", 0), ("odd", 1)):
        scattered = "".join(record(0, at, b"x") for at in range(first, 1 << 16, 2))
        text = record(0, 0, HALT) + record(4, 0, b"\x20\0") + scattered + record(1, 0, b"")
        Path(f"{name}.hex").write_text(text)
    images = ["--set=cpu.firmware=even.hex", "--set=cpu2.firmware=odd.hex"]
    ended = capped(*cores(2), *images)
    assert ended.status == 0, ended.err


# A child's peak starts from its parent's, so a small process comes between.
PEAK_KIB = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@pytest.mark.parametrize(
    "options",
    [["run", "--energy"], ["sweep", "--vary=inputs.rounds=1,3000000", "--jobs=1"]],
    ids=["with energy", "in a sweep"],
)
def test_memory_costs_only_where_it_is_touched(build, options):
    """The loop is long enough to be translated. Each row of the sweep restores a snapshot."""
    more = {f"m{n}": {"type": "memory.ram", "base": n << 30, "size": "1 GiB"} for n in (2, 3)}
    chip(components={"ram": {"size": "1 GiB"}, **more}, inputs={"rounds": 3_000_000})
    firmware = build(
        """volatile unsigned rounds;
        int main(void) {
          for (unsigned n = 0; n < rounds; ++n) *(volatile char*)(0x80000000 | n << 24) = 1;
        }"""
    )
    command = [*COMMAND, options[0], "chip.json", "--firmware", firmware, *options[1:]]
    assert int(subprocess.check_output([COMMAND[0], "-c", PEAK_KIB, *command])) < 100 * 1024
