"""The JSON Schema of a config, from the declarations of its keys and types.

It judges one file, which may extend another. So nothing is required, and anything may be null.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from tandem import _core

Schema = dict[str, Any]
Declared = dict[str, Any]


def _any_case(*words: str) -> str:
    """A schema's patterns have no flags."""
    spelt = ("".join(f"[{each.lower()}{each.upper()}]" for each in word) for word in words)
    return f"({'|'.join(spelt)})"


_NUMBER = r"(0[xX][0-9a-fA-F_]+|[-+._]*[0-9][-+0-9._eE]*)"
_MICRO = "uU\N{MICRO SIGN}\N{GREEK SMALL LETTER MU}"
_PREFIX = f"[fFpPnN{_MICRO}mkKM]?"
# What may follow the number, and an example.
_QUANTITIES = {
    "bytes": ("(B|[kKmMgG][iI]B|[kmg]ib)?", "32 KiB"),
    "hertz": (_any_case("Hz", "kHz", "MHz", "GHz"), "12.5 MHz"),
    "time": (f"[pPnN{_MICRO}mM]?[sS]", "2.5 ms"),
}
_REALS = {
    "volts": ("[vV]", "3.3 V"),
    "amperes": ("[aA]", "50 uA"),
    "ohms": (f"({_any_case('ohm')}s?|[\N{GREEK CAPITAL LETTER OMEGA}\N{OHM SIGN}])", "10 ohm"),
    "farads": ("[fF]", "100 nF"),
    "seconds": ("[sS]", "1 ns"),
    "joules": ("[jJ]", "5 pJ"),
    "watts": ("[wW]", "1.5 mW"),
}


def _written(unit: str = "") -> str:
    return rf"^\s*{_NUMBER}\s*{unit}\s*$" if unit else rf"^\s*{_NUMBER}\s*$"


def _defined(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _object(properties: dict[str, Schema]) -> Schema:
    return {
        "type": ["object", "null"],
        "properties": properties,
        # To remove what is not there does no harm.
        "additionalProperties": {"description": "There is no such key.", "type": "null"},
    }


_WHOLE: Schema = {"type": ["integer", "string", "null"], "pattern": _written(), "minimum": 0}
_FACTOR: Schema = {"type": ["number", "string", "null"], "pattern": _written(), "minimum": 0}
_TEXT: Schema = {"type": ["string", "null"]}
_VARIABLE: Schema = {
    "type": ["number", "string", "boolean", "array", "object", "null"],
    "items": _defined("variable"),
    "properties": {
        "hex": {"description": "Exact bytes, with two digits for each.", "type": "string"},
        "text": {"description": "Exact bytes, with no closing NUL.", "type": "string"},
        "file": {"description": "The bytes of this file.", "type": "string"},
    },
    "additionalProperties": False,
    "minProperties": 1,
    "maxProperties": 1,
}
_BIT: Schema = {**_WHOLE, "type": ["integer", "string"]}
_FAULT: Schema = {
    "type": "object",
    "properties": {
        "cycle": {"description": 'Of "cpu", since reset.', **_BIT},
        "target": {
            "description": "A register, a variable, a function, an address or a datapath's part.",
            "type": ["string", "integer", "null"],
        },
        "kind": {"default": "flip", "enum": [*_core.fault_kinds, None]},
        "bits": {
            "description": "One of the target's, or a list. The lowest is 0.",
            **_WHOLE,
            "type": ["integer", "string", "array", "null"],
            "items": _BIT,
            "minItems": 1,
        },
    },
    "required": ["cycle"],
    "additionalProperties": False,
}
_SHAPES: dict[str, Schema] = {
    "faults": {"type": ["array", "null"], "items": _FAULT},
    "path": {**_TEXT, "minLength": 1},
    "text": _TEXT,
    "name": _TEXT,
    "boolean": {"type": ["boolean", "null"]},
    "names": {"type": ["array", "null"], "items": {"type": "string"}},
    "variables": {"type": ["object", "null"], "additionalProperties": _defined("variable")},
    "table": {
        "type": ["object", "null"],
        "propertyNames": {"pattern": _written()},
        "additionalProperties": _WHOLE,
    },
}


def config_schema(plugins: Sequence[bytes] = ()) -> Schema:
    """With the types of these plug-ins too."""
    types = {each["name"]: _component(each) for each in _core.component_types(plugins)}
    keys = {key["name"]: key for key in _core.config_keys()["top_level"]}
    own = {
        "components": _each_component(_defined("component")),
        "probe": _object(_members(_core.probe_parameters())),
        "$schema": {"examples": ["config.schema.json"]},  # Ignored, so of any type.
    }
    schema: Schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"A config for Tandem {_core.version}",
        **_object({name: _described(key, own.get(name)) for name, key in keys.items()}),
        "type": "object",
        "definitions": {
            "component": _by_type(types),
            "known_component": _known(types),
            "variable": _VARIABLE,
            **types,
        },
    }
    only_known = {"properties": {"components": _each_component(_defined("known_component"))}}
    # A config's plug-ins may declare any type, unless this schema was made with them.
    if plugins:
        return schema | {"allOf": [only_known]}
    return schema | {"if": {"not": {"required": ["plugins"]}}, "then": only_known}


def _each_component(component: Schema) -> Schema:
    return {
        "type": ["object", "null"],
        "propertyNames": {"pattern": "^[A-Za-z][A-Za-z0-9_-]*$"},
        "additionalProperties": component,
    }


def _has_type(*names: str) -> Schema:
    return {"required": ["type"], "properties": {"type": {"enum": list(names)} if names else {}}}


def _by_type(types: dict[str, Schema]) -> Schema:
    return {
        "type": ["object", "null"],
        "properties": {"type": {**_TEXT, "examples": list(types)}},
        "allOf": [{"if": _has_type(name), "then": _defined(name)} for name in types],
    }


def _known(types: dict[str, Schema]) -> Schema:
    """One without a type extends another, so it may have the parameters of any."""
    by_key: dict[str, dict[str, Schema]] = {}
    for name, declared in types.items():
        for key, schema in declared["properties"].items():
            by_key.setdefault(key, {}).setdefault(
                repr(schema), _defined(f"{name}/properties/{key}")
            )
    of_any_type = {key: {"anyOf": list(each.values())} for key, each in by_key.items()}
    return {
        "if": _has_type(),
        "then": {"properties": {"type": {"enum": list(types)}}},
        "else": _object(of_any_type),
    }


def _component(declared: Declared) -> Schema:
    members = {"type": {"description": declared["help"]}, **_members(declared["parameters"])}
    members |= _members(_with_sources(declared["power"]))
    return {"description": declared["help"], **_object(members)}


def _with_sources(coefficients: list[Declared]) -> Iterable[Declared]:
    shapes = {"weights": {"type": ["array", "null"], "items": _FACTOR}, "coupling": _FACTOR}
    for coefficient in coefficients:
        # Its default may be "for each GE", which no config can say.
        help_ = f"{coefficient['help']} By default {coefficient['default']}."
        yield {**coefficient, "help": help_, "default": None}
        source, _, last = coefficient["name"].rpartition(".")
        if last == "energy":
            for each in _core.config_keys()["source"]:
                yield {**each, "name": f"{source}.{each['name']}", "own": shapes.get(each["name"])}


def _members(parameters: Iterable[Declared]) -> dict[str, Schema]:
    """A name with dots is that of a member of a table."""
    members: dict[str, Schema] = {}
    for parameter in parameters:
        *tables, name = parameter["name"].split(".")
        within = members
        for table in tables:
            within = within.setdefault(table, _object({}))["properties"]
        within[name] = _described(parameter, parameter.get("own"))
    return members


def _described(parameter: Declared, own: Schema | None) -> Schema:
    notes = [parameter["help"]]
    if "minimum" in parameter:
        unit = (
            parameter["unit"] if parameter["unit"] in ("bits", "bytes", "cycles", "hertz") else ""
        )
        notes.append(f"From {parameter['minimum']} to {parameter['maximum']} {unit}".strip() + ".")
    if parameter.get("required"):
        notes.append("It has no default.")
    default = {} if parameter["default"] is None else {"default": parameter["default"]}
    return {"description": " ".join(notes), **default, **(own or _value(parameter))}


def _value(parameter: Declared) -> Schema:
    """A pattern holds for text alone, and a range for a number."""
    unit = parameter["unit"]
    if unit in _SHAPES:
        return _SHAPES[unit]
    if unit == "choice":
        return {"enum": [*parameter["choices"], None]}
    if unit in _REALS:
        symbol, example = _REALS[unit]
        # Zero needs no unit.
        pattern = rf"{_written(_PREFIX + symbol)}|^\s*-?(0[xX])?[0._]+([eE][-+0-9_]+)?\s*$"
        return {**_FACTOR, "pattern": pattern, "maximum": 0, "examples": [example]}
    bounds: dict[str, int] = {
        key: int(str(parameter[key]), 0) for key in ("minimum", "maximum") if key in parameter
    }
    if unit in _QUANTITIES:
        symbol, example = _QUANTITIES[unit]
        plain = {**_WHOLE, **bounds} if unit == "bytes" else _TEXT
        return {**plain, "pattern": _written(symbol), "examples": [example]}
    return {**_WHOLE, **bounds}
