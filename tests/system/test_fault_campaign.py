"""tandem faults and tandem.inject_faults."""

import csv
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import tandem
from injection_support import ALL_CORES, cycles, options, platform, run_to_cycle, struck
from support import FIRMWARE, without

KINDS = ["flip", "stuck_at_0", "stuck_at_1", "skip"]
FAULT_KEYS = ("cycle", "target", "kind", "bits")
# Each variable decides one outcome.
FORKED = """#include <stdio.h>
volatile unsigned idle, checked, result, spoken, wild, spins, sleeps;
__attribute__((noipa)) void start(void) {}
int main(void) {
  start();
  if (spoken) puts("oh");
  if (wild) *(volatile int*)0x70000000 = 0;
  while (spins) idle++;
  if (sleeps) for (;;) {}
  return 3 + checked;
}"""


@pytest.fixture(scope="module")
def on_arm(build):
    return struck(build, "arm")


def campaign(arguments, faults, **more):
    return tandem.inject_faults(faults=faults, **{"jobs": 1, **arguments, **more})


def faults_of(found):
    return [{key: row[key] for key in FAULT_KEYS} for row in found.rows]


def judged(result, clean):
    """As the manual has it."""
    if result.stop == "fault":
        return "crash"
    if result.stop != "exit":
        return "hang"
    if result.exit_code != clean.exit_code:
        return "detected"
    same = (result.outputs, result.console) == (clean.outputs, clean.console)
    return "harmless" if same else "wrong"


@pytest.mark.parametrize("core", ALL_CORES)
def test_each_row_is_what_a_run_from_reset_gives(build, core):
    arguments = struck(build, core, rounds=20)
    found = campaign(arguments, 150, kinds=["flip", "skip", "stuck_at_1"], bit_count=2)
    chip = platform(arguments)
    clean = chip.run()
    assert found.clean == {"cycles": cycles(clean), "exit_code": 0, "outputs": clean.outputs}
    for fault, row in zip(faults_of(found), found.rows, strict=True):
        chip.reset()
        if row.cycle:
            assert run_to_cycle(chip, row.cycle).stopped_at.cpu == {
                key: row[key] for key in ("pc", "function", "file", "line")
            }
            chip.reset()
        chip.inject(**fault)
        result = run_to_cycle(chip, 4 * cycles(clean) + 10_000)
        assert (row.outcome, row.exit_code) == (judged(result, clean), result.exit_code), fault
        assert row.outputs == result.outputs, fault
    assert found.totals.harmless > 10 < found.totals.wrong


def test_each_outcome(build):
    arguments = {"config": "arm7tdmi", "firmware": build(FORKED), "set": {"outputs": ["result"]}}
    cycle = cycles(platform(arguments).run_until("start"))
    expected = {
        "idle": "harmless",
        "checked": "detected",
        "result": "wrong",
        "spoken": "wrong",
        "wild": "crash",
        "spins": "hang",
        "sleeps": "hang",
    }
    found = campaign(arguments, ({"cycle": cycle, "target": name, "bits": 1} for name in expected))
    assert {row.target: row.outcome for row in found.rows} == expected
    assert [row.exit_code for row in found.rows] == [3, 5, 3, 3, None, None, None]
    assert found.rows[2].outputs == {"result": "0x00000002"}
    assert found.totals == {"harmless": 1, "detected": 1, "wrong": 2, "crash": 1, "hang": 2}
    assert [(line.function, line.line, line.wrong) for line in found.lines] == [("start", 3, 2)]


def test_firmware_that_ends_in_a_halt_has_not_hung(build):
    image = build("int result; int main(void) { for (;;) {} }")
    arguments = {"config": "arm7tdmi", "firmware": image, "set": {"outputs": ["result"]}}
    cycle = cycles(platform(arguments).run_until("main"))
    faults = [{"cycle": cycle, "target": target, "bits": 0} for target in ("r7", "result")]
    assert [row.outcome for row in campaign(arguments, faults).rows] == ["harmless", "wrong"]


def test_the_rows_do_not_depend_on_the_workers(on_arm):
    alone = campaign(on_arm, 300, kinds=KINDS).to_dict()
    with ThreadPoolExecutor(2) as threads:
        for staffing in ({"jobs": 2}, {"executor": threads, "jobs": None}):
            found = campaign(on_arm, 300, kinds=KINDS, **staffing).to_dict()
            assert without(found, "host") == without(alone, "host")


def test_the_seed_decides_the_faults(on_arm):
    first = faults_of(campaign(on_arm, 40))
    assert faults_of(campaign(on_arm, 80))[:40] == first
    assert faults_of(campaign(on_arm, 40, set=on_arm["set"] | {"seed": 1})) != first


def test_listed_faults_give_the_rows_that_they_gave_when_drawn(on_arm):
    drawn = campaign(on_arm, 60, kinds=KINDS, targets=["key", "r2", "mix"])
    assert campaign(on_arm, faults_of(drawn)).rows == drawn.rows


def test_the_config_s_faults_are_in_every_run(on_arm):
    fault = {"cycle": cycles(platform(on_arm).run_until("mix")), "target": "key", "bits": 0}
    faulty = platform(on_arm, inject=[fault])
    found = tandem.inject_faults(faulty, [fault], jobs=1)
    assert found.clean.outputs == faulty.run().outputs
    assert found.rows[0].outputs == platform(on_arm).run().outputs
    assert found.rows[0].outcome == "wrong"


def test_faults_are_drawn_evenly_from_all_calls_of_a_region(build):
    image = build(
        "volatile int x; __attribute__((noipa)) void once(void) { x++; }\n"
        "int main(void) { for (int i = 0; i < 3; i++) once(); }"
    )
    chip = tandem.Platform("arm7tdmi", firmware=image, regions="once")
    length = chip.run().regions["once"].min_cycles
    starts = [cycles(chip.run_until("once")) for _ in range(3)]
    found = tandem.inject_faults(chip, 3000, region="once", jobs=1)
    counts = Counter(row.cycle for row in found.rows)
    assert set(counts) == {start + at for start in starts for at in range(length)}
    assert max(counts.values()) < 2 * min(counts.values())
    assert {row.target for row in found.rows} == set(chip.registers)


def test_a_region_may_be_unfinished_or_another_core_s(build):
    image = build("#include <stdlib.h>\nint main(void) { exit(0); }")
    chip = tandem.Platform("arm7tdmi", firmware=image)
    rows = tandem.inject_faults(chip, 50, region="main", jobs=1).rows
    assert min(row.cycle for row in rows) >= cycles(chip.run_until("main"))
    pair = tandem.Platform("parallel-ecdsa-dual", set={"cpu2.clock": "20 MHz"})
    found = tandem.inject_faults(pair, 20, region="cpu2:main", jobs=1)
    assert found.clean.cycles / 2 < max(row.cycle for row in found.rows) < found.clean.cycles


def test_how_bits_are_drawn(on_arm):
    def drawn(**how):
        return [row.bits for row in campaign(on_arm, 400, targets="key", **how).rows]

    assert {tuple(bits) for bits in drawn()} == {(bit,) for bit in range(64)}
    triples = drawn(bit_count=3, bit_range=range(8, 16))
    assert {len(set(bits)) for bits in triples} == {3}
    assert {bit for bits in triples for bit in bits} == set(range(8, 16))
    masks = Counter(map(tuple, drawn(bit_count="random", bit_range=range(4, 7))))
    assert len(masks) == 7
    assert () not in masks
    assert max(masks.values()) < 2 * min(masks.values())


def test_the_lines_add_up_to_the_totals(on_arm):
    found = campaign(on_arm, 500, region="mix")
    assert Counter(row.outcome for row in found.rows) == +Counter(dict(found.totals))
    for outcome, total in found.totals.items():
        assert sum(line[outcome] for line in found.lines) == total
    wrong = [line.wrong for line in found.lines]
    assert wrong == sorted(wrong, reverse=True)
    worst = found.lines[0]
    assert (worst.function, worst.file) == ("mix", str(FIRMWARE / "struck.c"))
    assert worst.wrong == sum(r.outcome == "wrong" and r.line == worst.line for r in found.rows)


def test_the_command(cli, on_arm, tmp_path):
    draw = ["--faults=90", "--region=mix", "--target=key", "--target=r3", "--kind=flip"]
    draw += ["--kind=skip", "--bit-count=2", "--bit-range=0:7", "--jobs=1"]
    ended = cli("faults", *options(on_arm), *draw, "--csv=rows.csv", "--json=all.json")
    expected = campaign(
        on_arm,
        90,
        region="mix",
        targets=["key", "r3"],
        kinds=["flip", "skip"],
        bit_count=2,
        bit_range=range(8),
    )
    fields = json.loads((tmp_path / "all.json").read_text())
    assert without(fields, "host") == without(expected.to_dict(), "host")
    assert ended.status == 1
    assert f"{expected.totals.wrong} of 90 faults gave a wrong result" in ended.err
    assert "90 faults in mix" in ended.out
    assert f"struck.c:{expected.lines[0].line}" in ended.out
    table = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert [(int(row["cycle"]), row["outcome"], row["outputs.total"]) for row in table] == [
        (row.cycle, row.outcome, row.outputs.total) for row in expected.rows
    ]


def test_the_command_succeeds_if_no_result_is_wrong(cli, on_arm, write):
    listed = write("faults.json", '[{"cycle": 0, "target": "r9", "bits": 1}, /* more */]')
    ended = cli("faults", *options(on_arm), "--list", listed, "--json", "-")
    assert (ended.status, ended.err, ended.json["totals"]["harmless"]) == (0, "", 1)
    blind = cli("faults", *options(on_arm), "--set=outputs=[]", "--list", listed)
    assert blind.status == 0
    assert 'no "outputs"' in blind.err


@pytest.mark.parametrize(
    ("flags", "part"),
    [
        (["--set=limit=10us"], "still running"),
        (["--set=expect.total=1"], "not as expected"),
        (["--set=inputs.rounds=0", "--region=abort"], "abort"),
    ],
)
def test_the_clean_run_must_succeed(cli, build, on_arm, flags, part):
    image = build("struck.c", flags="-Wl,--undefined=abort")
    ended = cli("faults", *options(on_arm | {"firmware": image}), *flags)
    assert (ended.status, ended.out) == (1, "")
    assert "the run without faults has failed" in ended.err
    assert part in ended.err


@pytest.mark.parametrize(
    ("flags", "parts"),
    [
        (["--faults=0"], ["--faults", "1 to 1,000,000"]),
        (["--target=kee"], ["--target", 'did you mean "key"?']),
        (["--kind=skipp"], ["--kind", 'did you mean "skip"?']),
        (["--region=mux"], ["--region", "mix"]),
        (["--bit-count=0"], ["--bit-count", '"random"']),
        (["--bit-count=some"], ["--bit-count", '"random"']),
        (["--bit-count=17", "--target=total"], ["--bit-count", '"total" has only 16 bits']),
        (["--bit-range=0:32"], ["--bit-range", "no bit 32"]),
        (["--bit-range=7:0"], ["--bit-range", "0:7"]),
        (["--kind=skip", "--target=r0"], ["--target means nothing to a skip"]),
        (["--target=0@65536", "--bit-count=random"], ["too many to list"]),
        (["--list=late.json"], ["late.json: [0].cycle", "the run is over"]),
        (["--list=bad.json"], ["bad.json:", "[0].bits", "use 0 to 31"]),
        (["--list=none.json"], ["there are 0 faults"]),
        (["--list=missing.json"], ["--list", "missing.json"]),
        (["--list=late.json", "--kind=skip"], ["--kind is for faults that are drawn"]),
        (["--list=late.json", "--faults=3"], ["not allowed with"]),
        (["--list=late.json", "--csv=late.json"], ["late.json"]),
        (["--jobs=0"], ["--jobs"]),
    ],
)
def test_what_the_command_refuses(cli, on_arm, write, flags, parts):
    write("late.json", [{"cycle": 10**9, "kind": "skip"}])
    write("bad.json", [{"cycle": 1, "target": "r0", "bits": 32}])
    write("none.json", [])
    cli("faults", *options(on_arm), *flags).assert_refused(*parts)


@pytest.mark.parametrize(
    ("faults", "more", "message"),
    [
        (2.5, {}, "faults: 2.5 will not do"),
        (True, {}, "faults: True will not do"),
        ("many", {}, "faults: .*a list of faults"),
        ({"cycle": 1, "kind": "skip"}, {}, "faults: .*a list of faults"),
        (5, {"bit_range": (0, 8)}, "bit_range: .*range"),
        (5, {"bit_range": range(-1, 8)}, "bit_range: .*range"),
        (5, {"targets": [3]}, "targets: give text"),
        (5, {"region": ["mix"]}, "region: a list will not do"),
        (5, {"executor": 3}, "executor: 3 will not do"),
    ],
)
def test_what_python_refuses(on_arm, faults, more, message):
    with pytest.raises(tandem.Error, match=message):
        campaign(on_arm, faults, **more)
