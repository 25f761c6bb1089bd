"""tandem --completion, and the answers to the shell's questions."""

import argparse
import os

from tandem import _core
from tandem._simulation import BUNDLED_CONFIGS

# How the help names a value that is a file, before any suffix.
_FILES = ("F", "OLD", "CONFIG", "SOURCE", "SET")


class PrintScript(argparse.Action):
    def __init__(self, option_strings: list[str], dest: str) -> None:
        purpose = "print the script that makes this shell complete commands, and exit"
        shells = ("bash", "fish", "zsh")
        super().__init__(option_strings, argparse.SUPPRESS, choices=shells, help=purpose)

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        import argcomplete

        print(argcomplete.shellcode(["tandem"], shell=str(values)))
        parser.exit()


def answer_if_asked(parser: argparse.ArgumentParser) -> None:
    """Ends the process if that script started it. No other pays for the import."""
    if "_ARGCOMPLETE" in os.environ:
        import argcomplete

        argcomplete.autocomplete(
            parser,
            always_complete_options=False,
            default_completer=_values,  # type: ignore[arg-type]  # Any callable is a completer.
        )


def _values(prefix: str, action: argparse.Action, **_: object) -> list[str]:
    from argcomplete.completers import FilesCompleter

    if action.dest == "type":
        return [*(each["name"] for each in _core.component_types([])), "probe"]
    if action.dest == "studies":
        from tandem._studies import names

        return names()
    if action.dest == "signal":
        from tandem._capture.request import SIGNALS

        return list(SIGNALS)
    if str(action.metavar).partition(".")[0] not in _FILES:
        return []
    files = FilesCompleter()(prefix)
    if action.dest == "config":
        return [*_core.bundled_configs(os.fsencode(BUNDLED_CONFIGS)), *files]
    return files
