"""Commands, flags and studies."""

import argparse
from unittest import mock

from surface.common import needs
from tandem import _cli, _studies
from tandem._gdb import monitor


def lines():
    with mock.patch.object(argparse.ArgumentParser, "parse_known_args", autospec=True) as parse:
        parse.return_value = None, []
        _cli._parse([])
    yield from _command("command tandem", parse.call_args.args[0])
    yield from (f"study {name}" for name in _studies.names())
    yield from (f"gdb {line.partition('  ')[0]}" for line in monitor.HELP.splitlines())


def _command(subject, parser):
    # An abbreviation would be a flag too, until a new one began the same way.
    assert not parser.allow_abbrev, subject
    required = []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from _command(f"{subject} {name}", command)
        elif not isinstance(action, argparse._HelpAction):
            names = action.option_strings or [action.metavar or action.dest]
            required += names[:1] if action.required and action.nargs != "*" else []
            for name in names:
                yield from _argument(f"{subject} {name}", action)
    order = [each.metavar or each.dest for each in parser._get_positional_actions()]
    yield from (f"{subject} {name}: at place {place}" for place, name in enumerate(order, 1))
    yield needs(subject, required)


def _argument(subject, action):
    if action.option_strings:
        yield f"{subject}: {'alone' if action.nargs == 0 else 'with a value'}"
    if isinstance(action, argparse._AppendAction) or action.nargs in ("*", "+"):
        yield f"{subject}: repeats"
    if action.default and action.default != argparse.SUPPRESS:
        yield f"{subject}: default {action.default}"
    yield from (f"{subject}: choice {choice}" for choice in action.choices or ())
