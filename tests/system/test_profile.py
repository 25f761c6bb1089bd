"""--profile and --callgrind."""

import re
import subprocess

import pytest

import tandem
from support import BUNDLED

FIELDS = ("calls", "own_cycles", "total_cycles", "stack_bytes")
PROFILE = {"profile": True}
TARGETS = {
    "arm": ("arm7tdmi", "-marm"),
    "thumb": ("arm7tdmi", "-mthumb -Os"),
    "rv32": ("rv32", "-msave-restore"),
}


def figures(profile, name):
    return tuple(profile[name][field] for field in FIELDS)


@pytest.fixture(scope="module")
def counted(build):
    image = build("regions.c", "counted.S")
    return tandem.Platform("arm7tdmi", firmware=image, set=PROFILE).run().to_dict()["profile"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("straight", (1, 13, 13, 0)),
        ("countdown", (3, 4 * 16 + 3, 4 * 16 + 3, 0)),  # Its loop begins at its entry.
        ("recurse", (5, 5 * 14 - 2, 5 * 14 - 2, 40)),
        ("tail_caller", (1, 4, 8, 0)),
        ("tail_callee", (1, 4, 4, 0)),
        ("big_frame", (1, 5, 5, 1024)),
        ("thumb_caller", (1, 18, 22, 24)),
        ("swi_handler", (1, 4, 4, 0)),
        ("irq_handler", (3, 27, 27, 0)),
    ],
)
def test_figures_equal_those_counted_by_hand(counted, name, expected):
    assert figures(counted, name) == expected


def test_a_function_that_never_ran_is_left_out(counted):
    assert "never_called" not in counted
    assert counted["never_returns"]["calls"] == 1


@pytest.mark.parametrize("config", [path.stem for path in sorted(BUNDLED.glob("parallel-*.json"))])
def test_it_accounts_for_every_cycle_and_agrees_with_regions(config):
    names = ["sign", "modn_invert", "modn_multiply", "sha1"]
    plain = tandem.Platform(config, set={"regions": names}).run().to_dict()
    result = tandem.Platform(config, set=PROFILE).run().to_dict()
    assert "profile" not in plain
    assert result["components"] == plain["components"]

    profile = result["profile"]
    for core in result["firmware_sha256"]:
        own = (each for name, each in profile.items() if (name.rpartition(":")[0] or "cpu") == core)
        assert sum(each["own_cycles"] for each in own) == result["components"][core]["cycles"]
    for name, each in profile.items():
        callees = sum(edge["total_cycles"] for edge in each["callees"].values())
        assert each["total_cycles"] == each["own_cycles"] + callees, name
    for name, region in plain["regions"].items():
        calls, _, total, stack = figures(profile, name)
        assert (calls, total, stack) == (region["count"], region["cycles"], region["stack_bytes"])


AWKWARD = """
#include <setjmp.h>
#define KEPT __attribute__((noinline, noclone))
jmp_buf back;
volatile int sink;
KEPT int odd(unsigned n);
KEPT int even(unsigned n) { return n == 0 ? 1 : odd(n - 1); }
KEPT int odd(unsigned n) { return n == 0 ? 0 : even(n - 1); }
KEPT void leap(int depth) { if (depth == 0) longjmp(back, 1); leap(depth - 1); sink++; }
KEPT void leaf(void) { sink++; }
KEPT void choose(int n) {
  switch (n) {
    case 0: sink += 3; break;
    case 1: sink ^= 5; break;
    case 2: leaf(); break;
    case 3: sink *= 7; break;
    case 4: sink -= 9; break;
    case 5: sink |= 1; break;
  }
  for (int i = 0; i < 1000; i++) sink++;
}
int main(void) {
  sink = even(2000);
  if (setjmp(back) == 0) leap(3);
  for (int n = 0; n < 6; n++) choose(n);
}
"""


@pytest.mark.parametrize("target", TARGETS)
def test_it_follows_tail_recursion_longjmp_and_the_compilers_helpers(build, target):
    config, flags = TARGETS[target]
    image = build(AWKWARD, flags=f"{flags} -Wno-infinite-recursion", config=config)
    profile = tandem.Platform(config, firmware=image, set=PROFILE).run().to_dict()["profile"]
    calls = {name: profile[name]["calls"] for name in ("even", "odd", "leap", "choose", "leaf")}
    assert calls == {"even": 1001, "odd": 1000, "leap": 4, "choose": 6, "leaf": 1}
    assert profile["main"]["callees"]["choose"]["calls"] == 6
    assert profile["leap"]["total_cycles"] < 300
    assert profile["choose"]["own_cycles"] > 0.99 * profile["choose"]["total_cycles"]
    assert profile["choose"]["file"].endswith("inline0.c")


CROWDED = """
#define KEPT __attribute__((noipa, aligned(4096)))
volatile int sink;
KEPT void one(void) { sink += 1; }
KEPT void two(void) { sink += 2; }
KEPT void three(void) { sink += 3; }
void (*volatile const all[])(void) = {one, two, three, two};
KEPT void left(void) { for (int i = 0; i < 400; i++) all[i % 4](); }
KEPT void right(void) { for (int i = 0; i < 200; i++) all[i % 2](); }
int main(void) { left(); right(); left(); }
"""


@pytest.mark.parametrize("target", TARGETS)
def test_functions_that_share_a_line_of_the_caches_stay_apart_even_over_a_restore(build, target):
    config, flags = TARGETS[target]
    image = build(CROWDED, flags=flags, config=config)
    chip = tandem.Platform(config, firmware=image, set={**PROFILE, "regions": ["left", "two"]})
    whole = chip.run().to_dict()
    edges = {
        caller: {name: edge["calls"] for name, edge in whole["profile"][caller]["callees"].items()}
        for caller in ("left", "right")
    }
    assert edges == {
        "left": {"one": 200, "two": 400, "three": 200},
        "right": {"one": 100, "two": 100},
    }
    assert [region["count"] for region in whole["regions"].values()] == [2, 500]

    chip.reset()
    chip.run_until("two")  # With a region open, and most calls yet unseen.
    saved = chip.snapshot()
    for _ in range(2):
        rest = chip.resume().to_dict()
        assert (rest["profile"], rest["regions"]) == (whole["profile"], whole["regions"])
        chip.restore(saved)


def test_the_table_leads_with_the_costliest_function(cli):
    ended = cli("run", "parallel-ecdsa", "--profile")
    assert re.search(r"^function .*\ngf163_multiply +\d\d\.\d%", ended.out, re.MULTILINE)


def test_callgrind_annotate_reads_the_export(cli):
    result = cli("run", "parallel-ecdsa-dual", "--callgrind", "out", "--json=-").json
    for field, inclusive in (("own_cycles", "no"), ("total_cycles", "yes")):
        options = ["--auto=no", "--threshold=100", "--show-percs=no", f"--inclusive={inclusive}"]
        text = subprocess.check_output(["callgrind_annotate", *options, "out"], text=True)
        rows = re.findall(r"^ *([\d,]+) +[^ :]+:(\S+)$", text, re.MULTILINE)
        assert {name: int(cycles.replace(",", "")) for cycles, name in rows} == {
            name: each[field] for name, each in result["profile"].items()
        }


def test_the_export_spells_each_name_once_as_speedscope_requires(cli, tmp_path):
    cli("run", "parallel-ecdsa-dual", "--callgrind", "out")
    spelt = re.findall(r"^c?f[lin]=\((\d+)\) ", (tmp_path / "out").read_text(), re.MULTILINE)
    assert len(spelt) == len(set(spelt)) > 40


def test_an_image_without_symbols_is_refused(cli, echo):
    subprocess.run(["arm-none-eabi-objcopy", "-O", "ihex", echo, "echo.hex"], check=True)
    cli("run", "arm7tdmi", "--firmware=echo.hex", "--profile").assert_refused("no symbols")


@pytest.mark.parametrize("option", ["--json", "--callgrind"])
@pytest.mark.parametrize("victim", ["parent.json", "child.json", "text.bin"])
def test_no_output_replaces_a_file_that_the_run_reads(cli, write, echo, option, victim):
    write("parent.json", {"extends": "arm7tdmi", "inputs": {"text": {"file": "text.bin"}}})
    write("child.json", {"extends": "parent.json"})
    path = write("text.bin", "hello").with_name(victim)
    before = path.read_bytes()
    cli("run", "child.json", "--firmware", echo, option, victim).assert_refused("files to read")
    assert path.read_bytes() == before


def test_the_two_outputs_need_a_file_each(cli):
    cli("run", "parallel-ecdsa", "--json=a", "--callgrind=./a").assert_refused("its own file")
