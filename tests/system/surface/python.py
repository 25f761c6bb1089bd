"""Python's names and arguments."""

import dis
import inspect

import pytest_tandem
import tandem
from surface.common import needs
from tandem._state import Registers, Variables
from tandem._traces.zarr_reader import StoredSamples

# Users get these, but have no name for their classes.
UNNAMED = {
    "tandem.Platform.registers": Registers,
    "tandem.Platform.variables": Variables,
    "tandem.Traces.traces": StoredSamples,
}
# Their constructors are not public.
MADE_BY_TANDEM = {
    *("Access", "Call", "Capture", "Leakage", "Listener", "PowerFit", "PowerTrace", "Recovery"),
    *("FaultCampaign", "Result", "Snapshot", "Traces"),
}
PROTOCOLS = {
    f"__{name}__"
    for name in ("array", "contains", "enter", "getitem", "iter", "len", "next", "setitem")
}


def lines():
    for name in {*tandem.__all__, *_public(vars(tandem))}:
        subject, item = f"python tandem.{name}", getattr(tandem, name)
        yield subject
        if inspect.isfunction(item):
            yield from _arguments(subject, item)
        elif inspect.isclass(item):
            yield from _members(subject, item)
            if name not in MADE_BY_TANDEM and inspect.isfunction(item.__init__):
                yield from _arguments(subject, item.__init__)
    for name, item in UNNAMED.items():
        yield from _members(f"python {name}", item)
    for name in pytest_tandem.__all__:
        yield f"pytest fixture {getattr(pytest_tandem, name).name}"
    yield f"pytest mark {pytest_tandem._MARK}"


def _public(names):
    return {name for name in names if not name.startswith("_")}


def _members(subject, owner):
    names = {*dir(owner), *inspect.get_annotations(owner)} - set(dir(Exception))
    if inspect.isfunction(owner.__init__):
        steps = dis.get_instructions(owner.__init__)
        names |= {step.argval for step in steps if step.opname == "STORE_ATTR"}
    for name in _public(names) | {each for each in names & PROTOCOLS if getattr(owner, each)}:
        member = inspect.getattr_static(owner, name, None)
        is_method = inspect.isfunction(member)
        yield f"{subject}.{name}{'()' if is_method else ''}"
        if is_method and name not in PROTOCOLS and member.__module__.startswith("tandem"):
            yield from _arguments(f"{subject}.{name}", member)
        if isinstance(member, property) and member.fset:
            yield f"{subject}.{name}: can be assigned"


def _arguments(subject, function):
    arguments = [a for a in inspect.signature(function).parameters.values() if a.name != "self"]
    required = []
    for place, each in enumerate(arguments, 1):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{subject}({each.replace(annotation=each.empty)})"
            continue
        argument = f"{subject}({each.name})"
        yield argument if each.kind == each.KEYWORD_ONLY else f"{argument}: at place {place}"
        if each.default is each.empty:
            required.append(each.name)
        else:
            yield f"{argument}: default {each.default!r}"
    yield needs(f"{subject}()", required)
