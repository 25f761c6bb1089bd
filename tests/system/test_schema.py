"""The JSON Schema of configs, as the library jsonschema reads it."""

import json
import random
import re
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

import tandem
from support import BUNDLED, ROOT
from tandem import _core
from tandem._simulation import resolve
from test_config_as_saved import SPELLINGS, config_with

SHIPPED = Path(tandem.__file__).parent / "config.schema.json"
CONFIGS = [*BUNDLED.glob("*.json"), *ROOT.glob("examples/*/chip.json")]


@pytest.fixture(scope="module")
def schema():
    return Draft7Validator(json.loads(SHIPPED.read_text()))


def nested(path, value):
    for key in reversed(path.split(".")):
        value = {key: value}
    return value


def test_the_package_has_what_the_command_prints(cli, schema):
    assert cli("schema").json == schema.schema
    Draft7Validator.check_schema(schema.schema)


def test_an_editor_finds_help_defaults_units_and_choices(schema):
    ecc = schema.schema["definitions"]["ecc.okada"]["properties"]
    for declared in _core.describe(b"ecc.okada")["parameters"]:
        assert ecc[declared["name"]]["description"].startswith(declared["help"])
        assert ecc[declared["name"]].get("default") == declared["default"]
    assert ecc["w1"]["description"].endswith(" bits.")
    assert "stepped" in ecc["arithmetic"]["enum"]
    assert schema.schema["properties"]["clock"]["default"] == "10 MHz"


def test_the_manual_lists_the_same_keys(schema):
    table = (ROOT / "docs/config.md").read_text("utf-8").partition("| key |")[2].split("\n\n")[0]
    assert set(re.findall(r"^\| `(.*?)`", table, re.MULTILINE)) == set(schema.schema["properties"])


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_our_configs_are_valid(schema, path):
    schema.validate(json.loads(re.sub(r"(?m)^\s*//.*", "", path.read_text("utf-8"))))
    if path.parent == BUNDLED:
        schema.validate(resolve(path, [], None, [])[0])


def test_every_spelling_is_valid(schema):
    for path, value in SPELLINGS:
        config = config_with(path, value)
        del config["plugins"], config["components"]["gates"]
        schema.validate(config)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("clok", "1 MHz"),
        ("clock", 10),
        ("clock", "10 ms"),
        ("clock", "1,5 MHz"),
        ("seed", -1),
        ("seed", 1.5),
        ("profile", "yes"),
        ("engine", "fast"),
        ("outputs", "r"),
        ("inputs.key", {"hexa": "00"}),
        ("inputs.key", [{"hex": "00", "text": ""}]),
        ("probe.nois", "1 uA"),
        ("probe.noise", "1 uV"),
        ("probe.noise", 5),
        ("components.2nd", {}),
        ("components.ecc", 5),
        ("components.ecc.type", "ecc.okado"),
        ("components.ecc.w3", 1),
        ("components.ecc.w1", "wide"),
        ("components.ecc.irq", 32),
        ("components.ecc", {"type": "ecc.okada", "size": 64}),
        ("components.ecc", {"type": "ecc.okada", "arithmetic": "steped"}),
        ("components.ram.size", "32 kB"),
        ("components.ram.size", "32 b"),
        ("components.ram.size", "32 Mib"),
        ("components.cpu.power.static", "1 nJ"),
        ("components.cpu.power.registers.modell", "weight"),
        ("components.cpu.power.registers.weights", [1, "heavy"]),
    ],
    ids=str,
)
def test_a_mistake_is_invalid(schema, path, value):
    assert not schema.is_valid(nested(path, value))


def test_a_config_s_plug_ins_are_included(cli):
    ended = cli("schema", ROOT / "examples/python_model/chip.json", "--json", "my schema.json")
    assert 'in this folder: "$schema": "./my%20schema.json"' in ended.out
    schema = Draft7Validator(json.loads(Path("my schema.json").read_text()))
    for crc, is_valid in [
        ({"type": "acme.crc", "width": 32}, True),
        ({"type": "acme.crc", "width": 33}, False),
        ({"type": "acme.crc", "widht": 8}, False),
        ({"type": "acme.cr"}, False),
    ]:
        assert schema.is_valid({"plugins": ["crc.py"], "components": {"crc": crc}}) == is_valid


def declared_paths():
    """Each key, after what must be set with it."""
    yield from (({}, key["name"]) for key in _core.config_keys()["top_level"][1:])
    yield from (({}, f"probe.{each['name']}") for each in _core.probe_parameters())
    for declared in _core.component_types():
        parameters = declared["parameters"]
        required = (each for each in parameters if each["required"])
        needed = {each["name"]: each.get("maximum", "main") for each in required}
        name = "supply" if declared["name"].startswith("supply.") else "x"
        start = {"components": {name: {"type": declared["name"], **needed}}}
        keys = [each["name"] for each in parameters + declared["power"]]
        sources = [key.removesuffix("energy") for key in keys if key.endswith(".energy")]
        keys += [source + key for source in sources for key in ("model", "weights", "coupling")]
        yield from ((start, f"components.{name}.{key}") for key in keys)


def random_value(draw):
    number = draw.choice(["0", "1", "4", "32", "0X10", "1_0", "8.0", ".5", "2e1", "-0", "0e0"])
    prefix = draw.choice(["", "", "", "f", "p", "N", "u", "\N{MICRO SIGN}", "m", "k", "M", "Ki"])
    unit = draw.choice(["Hz", "HZ", "s", "S", "B", "V", "a", "ohm", "Ohms", "Ω", "F", "J", "w"])
    space = draw.choice(["", " ", "\N{NO-BREAK SPACE}", "\t"])
    others = [None, True, 0, 4, 4.0, 0.5, "auto", "weight", ["a"], [1, "2"], {}, {"0x4": "1"}]
    return draw.choice([*[number + space + prefix + unit] * 6, space + number, draw.choice(others)])


def merged(first, second):
    both = (key for key in second if isinstance(first.get(key), dict) and second[key])
    return first | second | {key: merged(first[key], second[key]) for key in both}


def test_whatever_the_loader_accepts_is_valid(schema, tmp_path):
    draw, path, accepted = random.Random(11), tmp_path / "chip.json", 0
    places = list(declared_paths())
    for start, key in places:
        for _ in range(40):
            config = {"extends": "arm7tdmi", **merged(start, nested(key, random_value(draw)))}
            path.unlink(missing_ok=True)  # Truncating would make ext4 flush it.
            path.write_text(json.dumps(config))
            try:
                resolve(path, [], None, [])
            except tandem.Error:
                continue
            schema.validate(config)
            accepted += 1
            break
    assert accepted > len(places) / 2
