"""A type's declaration as tables: for `tandem describe`, and as docs/components.md."""

from collections.abc import Iterator
from typing import Any

from tandem import _core

Row = tuple[str, ...]


def probe() -> dict[str, Any]:
    """It is no component, but is looked up as a type is."""
    return {
        "name": "probe",
        "help": "What samples a power trace. It is a top-level key of a config, and no component.",
        "parameters": _core.probe_parameters(),
        **{key: [] for key in ("ports", "registers", "power", "counters")},
    }


def tables(declared: dict[str, Any]) -> Iterator[tuple[Row, list[Row]]]:
    """Headers and rows. A table may have no rows."""
    yield (
        ("parameter", "unit", "default", "range", "meaning"),
        [_parameter(parameter) for parameter in declared["parameters"]],
    )
    yield (
        ("power coefficient", "default", "spent on"),
        [(each["name"], each["default"], each["help"]) for each in declared["power"]],
    )
    yield (
        ("register", "offset", "access", "meaning"),
        [row for register in declared["registers"] for row in _register(register)],
    )
    mnemonics = declared.get("instructions", {}).get("mnemonics", [])
    yield ("instruction", "code", "meaning"), [_mnemonic(each) for each in mnemonics]
    for header, key in (("port", "ports"), ("result field", "counters")):
        yield (header, "meaning"), [(each["name"], each["help"]) for each in declared[key]]


def _parameter(parameter: dict[str, Any]) -> Row:
    default = "required" if parameter["required"] else parameter["default"]
    if "minimum" in parameter:
        allowed = f"{parameter['minimum']} to {parameter['maximum']}"
    else:
        allowed = ", ".join(parameter.get("choices", []))
    unit = parameter["unit"] or ""
    return (
        parameter["name"],
        unit,
        str("none" if default is None else default),
        allowed,
        parameter["help"],
    )


def _register(register: dict[str, Any]) -> Iterator[Row]:
    name = register["name"] + (f"[{register['words']}]" if register["words"] > 1 else "")
    yield name, f"{register['offset']:#05x}", register["access"], register["help"]
    for field in register["fields"]:
        low, high = field["low_bit"], field["low_bit"] + field["width"] - 1
        bits = f"bit {low}" if low == high else f"bits {high}:{low}"
        yield f"{name}.{field['name']}", bits, "", field["help"]
        for value in field["values"]:
            yield "", f"= {value['value']}", "", f"{value['name']}: {value['help']}"


def _mnemonic(mnemonic: dict[str, Any]) -> Row:
    arguments = ", ".join(each["name"] for each in mnemonic["arguments"])
    return f"{mnemonic['name']}({arguments})", str(mnemonic["code"]), mnemonic["help"]


def markdown() -> str:
    lines = [
        "# Components",
        "",
        "`./dev docs` generates this page from the models' declarations.",
        "`tandem describe TYPE` prints the same.",
        "",
        "Registers are 32 bits wide, and any of their bytes can be accessed. Those that can be",
        "written reset to zero. An offset with no register, or a write to a read-only one, is a",
        "bus error.",
        "",
        "Power coefficients hold at 5 V; see [Power](power.md).",
    ]
    firsts: dict[str, dict[str, Any]] = {}
    for declared in [*_core.component_types(), probe()]:
        lines += ["", f"## {declared['name']}", "", declared["help"]]
        # A family's types share most of their registers.
        first = firsts.setdefault(declared["name"].partition(".")[0], declared)
        own = [each for each in declared["registers"] if each not in first["registers"]]
        shown = declared
        if first is not declared and own != declared["registers"]:
            anchor = first["name"].replace(".", "")
            lines[-1] += f" Registers not shown are those of [{first['name']}](#{anchor})."
            shown = {**declared, "registers": own}
        for headers, rows in tables(shown):
            if rows:
                rule = ("---",) * len(headers)
                lines += ["", *(f"| {' | '.join(row)} |" for row in [headers, rule, *rows])]
    return "\n".join(lines) + "\n"
