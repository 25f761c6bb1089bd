"""What all public-key units share: refusals, power, snapshots and the interrupt."""

import numpy as np
import pytest

import tandem
from pk_support import (
    GF_MULTIPLY,
    JOBS,
    MULTIPLY,
    MULTIPLY_MANY,
    NUMBERS,
    POWER,
    POWER_PAIR,
    PRODUCT,
    X25519,
    M,
    Unit,
    command,
    facts,
)
from support import without
from tandem import _core
from tandem._studies._kummer import LADDER

each_job = pytest.mark.parametrize(
    ("kind", "settings", "commands", "inputs"), JOBS.values(), ids=JOBS
)


@each_job
def test_tracing_changes_no_result_and_shows_the_data(kind, settings, commands, inputs):
    plain, traced = (Unit(kind, energy, **settings) for energy in (False, True))
    plain.run(*commands, **inputs)
    trace = traced.chip.power({**inputs, "commands": commands}, detail=True)
    assert facts(trace.result) == facts(plain.result)

    current = trace.components["pk"]
    assert np.count_nonzero(current > 3 * np.median(current[:100])) == plain.counts.busy_cycles
    other = {**inputs, "operands": [inputs["operands"][0] ^ 6, *inputs["operands"][1:]]}
    changed = traced.chip.power({**other, "commands": commands}, detail=True).components["pk"]
    shorter = min(len(current), len(changed))
    assert np.ptp(np.sort(current)[-shorter:] - np.sort(changed)[-shorter:]) > 0


@each_job
@pytest.mark.parametrize("energy", [False, True])
def test_a_snapshot_within_a_command_changes_nothing(kind, settings, commands, inputs, energy):
    pk = Unit(kind, energy, **settings)
    pk.run(*commands, **inputs)
    whole = without(pk.result, "host")
    entered = pk.chip.run_until("run_commands").time_s
    pk.chip.run_until(entered + 0.6 * pk.result.regions["run_commands"].time_s)
    saved = pk.chip.snapshot()
    assert without(pk.chip.resume(), "host") == whole
    pk.chip.run({"commands": []})
    pk.chip.restore(saved)
    assert without(pk.chip.resume(), "host") == whole


def test_a_long_command_has_the_energy_of_its_slots():
    """Its trace is made in several windows."""

    def switching(product_cycles):
        free = {f"power.{name}": "0 J" for name in ("clock", "idle", "access", "data.energy")}
        free["power.static"] = "0 W"
        pk = Unit("kato", True, product_cycles=product_cycles, circuit="right-to-left", **free)
        pk.run(command(POWER), moduli=[2**1024 - 105], operands=[3**600], exponents=[3**30])
        return pk.counts.busy_cycles, pk.counts.energy_j

    (short, little), (long, much) = switching(5000), switching(100_000)
    assert short < 2**22 < long
    assert much == pytest.approx(little, rel=1e-9)


@pytest.mark.parametrize(
    ("kind", "given", "inputs", "cause", "advice"),
    [
        ("savas", command(POWER), {}, "command", "tandem describe pk.savas"),
        ("savas", command(MULTIPLY, 4), {}, "operand", "use 0 to 3"),
        ("savas", PRODUCT, {"length": 1025}, "length", "max_length"),
        ("savas", PRODUCT, {"length": 2**32 - 1}, "length", "max_length"),
        ("savas", PRODUCT, {"moduli": [M - 1]}, "modulus", "odd"),
        ("savas", PRODUCT, {"operands": [M]}, "value", "operand 0"),
        ("savas", command(GF_MULTIPLY), {"moduli": [M - 1]}, "modulus", "odd"),
        ("knezevic", PRODUCT, {"moduli": [M - 1]}, "modulus", "odd"),
        ("goodman", command(POWER, 4, 0, 1), {}, "constant", "2^254"),
        ("goodman", command(21, c=13), {}, "operand", "use 0 to 12"),
        ("goodman", command(29, 7), {}, "operand", "use 0 to 7"),
        ("goodman", command(8, c=4095), {}, "length", "4096"),
        ("grossschaedl", PRODUCT, {"length": 200}, "modulus", "127 bits"),
        ("grossschaedl", command(POWER_PAIR), {"length": 513}, "length", "512"),
        ("kato", command(POWER_PAIR, 3), {}, "operand", "operand 4"),
        ("kato", command(POWER), {"exponents": []}, "length", "EXPONENT_LENGTH"),
        ("kato", command(POWER_PAIR), {"moduli": [M]}, "modulus", "below 2"),
        ("mersenne", PRODUCT, {"moduli": [M - 2]}, "modulus", "2^127 - 1"),
        ("mersenne", command(MULTIPLY_MANY, c=17), {}, "operand", "operand 16"),
        ("wu", command(GF_MULTIPLY), {}, "length", "x^233 + x^159 + 1"),
        (
            "x25519",
            command(X25519, b=1),
            {"moduli": [], "operands": [9, 2**255 - 19]},
            "value",
            "random",
        ),
        ("kummer", command(LADDER), {}, "value", "bit 128"),
    ],
)
def test_a_refused_command_changes_nothing(cli, kind, given, inputs, cause, advice):
    inputs = {**NUMBERS, **inputs}
    pk = Unit(kind).try_run(given, **inputs)
    assert (pk.cause, pk.result.exit_code, pk.counts.busy_cycles) == (cause, 1, 0)
    assert pk.operand(0) == inputs["operands"][0]
    changes = [f"--set=inputs.{name}={value}" for name, value in inputs.items()]
    ended = cli(
        "run", "pk", f"--set=pk.type=pk.{kind}", f"--set=inputs.commands=[{given}]", *changes
    )
    assert advice in ended.err


@pytest.mark.parametrize(
    ("kind", "settings", "advice"),
    [
        ("savas", {"check": 16}, "odd"),
        ("knezevic", {"method": "tripartite"}, "single"),
        ("wu", {"k": 233}, "below m"),
    ],
)
def test_parameters_that_do_not_fit(kind, settings, advice):
    with pytest.raises(tandem.Error, match=advice):
        Unit(kind, **settings)


def test_the_config_refuses_an_operand_that_the_length_would_cut():
    result = Unit("savas").try_run(PRODUCT, moduli=[101], operands=[300, 5]).result
    assert result.exit_code == 1
    assert "operands has 9 bits, and only 7 fit" in result.console


DRIVEN = """
#include "drivers/cpu.h"
#include "drivers/intc.h"
#include "drivers/pk.h"
uint32_t refused_constant, hidden, refused_write, product, status;
int main(void) {
  const uint32_t modulus = 65521, three = 3;
  if (!pk_has(PK_BASE, PK_MULTIPLY) || pk_has(PK_BASE, PK_POWER)) return 1;
  pk_set_length(PK_BASE, 16);
  if (pk_has(PK_BASE, PK_GF_MULTIPLY) || pk_gf_shift(PK_BASE) != 0) return 2;
  pk_copy(pk_modulus(PK_BASE, 0), &modulus, 16);
  pk_copy(pk_operand(PK_BASE, 0), &three, 16);
  pk_start(PK_BASE, PK_MULTIPLY, 1, 0, 0, 0);
  refused_constant = pk_status(PK_BASE);
  pk_acknowledge(PK_BASE);

  *pk_reciprocal(PK_BASE, 0) = (1ul << pk_reciprocal_shift(PK_BASE)) / modulus;
  pk_set_length(PK_BASE, 16);
  pk_start(PK_BASE, PK_MULTIPLY, 1, 0, 0, 0);
  hidden = *pk_operand(PK_BASE, 0);
  *pk_operand(PK_BASE, 0) = 5;
  refused_write = pk_status(PK_BASE);
  pk_acknowledge(PK_BASE);

  pk_enable_interrupt(PK_BASE);
  intc_enable(INTC_BASE, PK_IRQ);
  cpu_sleep();
  status = pk_status(PK_BASE);
  product = *pk_operand(PK_BASE, 1);
  return 0;
}
"""


def test_the_driver_sleeps_until_the_interrupt(cli, write):
    settings = {"type": "pk.knezevic", "method": "barrett", "datapath": "single", "digit": 2}
    outputs = ["refused_constant", "hidden", "refused_write", "product", "status"]
    components = {"pk": {**settings, "base": "0x4002_0000", "irq": 4}}
    write("chip.json", {"extends": "arm7tdmi", "components": components, "outputs": outputs})
    assert cli("build", "chip.json", write("main.c", DRIVEN), "-o", "main.elf").status == 0
    result = cli("run", "chip.json", "--firmware", "main.elf", "--json", "-").json
    assert [int(result["outputs"][name], 16) for name in outputs] == [0x604, 0, 0x505, 9, 2]
    assert result["components"]["cpu"]["sleep_cycles"] > 0


def test_an_operations_number_means_one_thing_on_every_unit():
    meanings = {}
    for declared in _core.component_types():
        if declared["name"].startswith("pk."):
            for each in declared["registers"][0]["fields"][-1]["values"]:
                assert meanings.setdefault(each["value"], each["help"]) == each["help"]
    assert MULTIPLY == min(meanings) < max(meanings) < 64
