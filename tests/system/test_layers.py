"""Dependencies point one way, in the Python package and in the C++."""

import ast
import graphlib
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import tandem
from support import ROOT

PACKAGE = ROOT / "platform/python/tandem"


def imports_of(file):
    """Those within functions and those for types count too."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from (f"{node.module}.{each.name}" for each in node.names)


def part_of(name):
    """A module or a folder of the package, __init__ for its public names, or else a library."""
    library, part, *_ = *name.split("."), "__init__"
    if library != "tandem":
        return library
    return "__init__" if part in tandem.__all__ else part


USES = {}
for path in PACKAGE.rglob("*.py"):
    part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    USES.setdefault(part, set()).update({part_of(name) for name in imports_of(path)} - {part})


def users_of(used):
    return {part for part in USES if used in USES[part]}


def test_no_parts_depend_on_each_other():
    graphlib.TopologicalSorter(USES).prepare()  # Its error names the cycle.


def test_nothing_builds_on_the_command_line():
    assert users_of("_cli") == {"__main__"}


def test_only_the_attacks_need_scalib():
    assert users_of("scalib") == {"_attack"}


def test_each_library_is_declared():
    def plain(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lists = [project["dependencies"], *project["optional-dependencies"].values()]
    declared = {plain(requirement) for each in lists for requirement in each}
    libraries = set().union(*USES.values()) - {*USES, "_core", *sys.stdlib_module_names}
    providers = packages_distributions()
    assert {
        name for name in libraries if declared.isdisjoint(map(plain, providers.get(name, [name])))
    } == set()


def test_studies_do_what_a_user_can():
    names = {name for file in PACKAGE.glob("_studies/*.py") for name in imports_of(file)}
    assert {
        name for name in names if part_of(name) in {*USES, "_core"} - {"__init__", "_studies"}
    } <= {
        "tandem._attack.extra.INSTALL",
        "tandem._attack.extra.MissingExtra",
        "tandem._simulation.BUNDLED_CONFIGS",
    }


def layer_of(path):
    """A folder below models/ or platform/. Those of cores and coprocessors lie one deeper."""
    folders = path.split("/")[:-1]
    return "/".join(folders[: 3 if folders[1] in ("cpu", "crypto", "peripherals") else 2])


INCLUDES = {}
for path in [*ROOT.glob("models/**/*.?pp"), *ROOT.glob("platform/**/*.?pp")]:
    layer = layer_of(str(path.relative_to(ROOT)))
    INCLUDES.setdefault(layer, set()).update(
        layer_of(name) if name.startswith(("models/", "platform/")) else re.split("[/.]", name)[0]
        for name in re.findall(r'^#include ["<](.*)[">]', path.read_text(), re.MULTILINE)
    )
    INCLUDES[layer].discard(layer)


def includers_of(*beginnings):
    return {layer for layer in INCLUDES if any(x.startswith(beginnings) for x in INCLUDES[layer])}


def test_no_cpp_folders_include_each_other():
    graphlib.TopologicalSorter(INCLUDES).prepare()


def test_models_know_nothing_of_the_platform_or_of_files():
    users = includers_of("platform/", "rapidjson", "filesystem", "fstream", "libelf", "elfutils")
    assert {layer.partition("/")[0] for layer in users} == {"platform"}


def test_the_arithmetic_is_plain_cpp():
    assert "models/crypto/math" in INCLUDES.keys() - includers_of("models/", "systemc", "tlm")


def test_only_the_bindings_know_python():
    assert includers_of("pybind11", "Python") == {"platform/python"}
