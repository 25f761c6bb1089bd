"""Config keys, component types and the bundled configs."""

from surface.common import CHIP, json_of, needs
from tandem import _core, _reference, _schema


def lines():
    yield from (f"key {key}" for key in json_of("check", CHIP)["config"])
    for key, value in json_of("check", "arm7tdmi")["config"].items():
        if not isinstance(value, dict | list):
            yield f"key {key}: default {value}"
    fault = _schema.config_schema()["properties"]["inject"]["items"]
    yield from (f"key inject[].{key}" for key in fault["properties"])
    yield from (f"key inject[].kind: choice {kind}" for kind in _core.fault_kinds)
    for declared in [*_core.component_types(), _reference.probe()]:
        yield from _type(f"type {declared['name']}", declared)
    for each in json_of("list")["configs"]:
        yield from _config(f"config {each['name']}", json_of("check", each["name"]))


def _type(subject, declared):
    yield needs(subject, [each["name"] for each in declared["parameters"] if each["required"]])
    for each in declared["parameters"]:
        parameter = f"{subject} parameter {each['name']}"
        yield f"{parameter}: in {each['unit']}" if each["unit"] else parameter
        if each["default"] is not None:
            yield f"{parameter}: default {each['default']}"
        if "minimum" in each:
            yield f"{parameter}: from {each['minimum']} to {each['maximum']}"
        yield from (f"{parameter}: choice {choice}" for choice in each.get("choices", ()))
    yield from (f"{subject} parameter {each['name']}" for each in declared["power"])
    yield from (f"{subject} port {each['name']}" for each in declared["ports"])
    yield from (f"{subject} counter {each['name']}" for each in declared["counters"])
    for each in declared["registers"]:
        register = f"{subject} register {each['name']}"
        yield f"{register}: {4 * each['words']} bytes at {each['offset']:#05x}, {each['access']}"
        for field in each["fields"]:
            yield f"{register}.{field['name']}: {_bits(field)}"
            for value in field["values"]:
                yield f"{register}.{field['name']} = {value['name']}: {value['value']}"
    for each in declared.get("instructions", {}).get("mnemonics", ()):
        arguments = "".join(f", {_bits(argument)}" for argument in each["arguments"])
        yield f"{subject} instruction {each['name']}: code {each['code']}{arguments}"


def _bits(field):
    return f"bits {field['low_bit'] + field['width'] - 1}:{field['low_bit']}"


def _config(subject, chip):
    config = chip["config"]
    # One line for all, since a config that extends it may have taken any free name or address.
    types = sorted(f"{name}={each['type']}" for name, each in config["components"].items())
    yield f"{subject}: has only {' '.join(types)}"
    yield f"{subject}: clock {chip['clock_hz']} Hz"
    for each in chip["memory_map"]:
        irq = "" if each["irq"] is None else f", irq {each['irq']}"
        owner = f", of {each['owner']}" if each["owner"] else ""
        yield f"{subject} {each['name']}: {each['size']} bytes at {each['base']}{irq}{owner}"
    for kind in ("input", "output", "region"):
        yield from (f"{subject} {kind} {name}" for name in config[f"{kind}s"])
