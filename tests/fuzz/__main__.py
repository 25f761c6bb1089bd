"""Fuzzes each target in a process of its own, or replays one input."""

import argparse
import multiprocessing
import shutil
import sys
from pathlib import Path

from fuzz.targets import TARGETS
from support import ROOT

STORE = ROOT / "build/fuzz"


def made(name):
    # Its path is in some inputs, so it is the same each time.
    folder = STORE / f"{name}.files"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return TARGETS[name](folder)


def fuzz(name, seconds, seed):
    from fuzz import guided

    guided.fuzz(name, made(name), STORE, seconds, seed)


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=60, help="of CPU time, for each target")
    parser.add_argument("--seed", type=int, default=0, help="by default, a new one")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="an input that was saved")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(TARGETS):
        parser.error(f"{min(unknown)} is no target; use {', '.join(TARGETS)}")
    if arguments.replay:
        name = arguments.replay.name.partition("-")[0]
        if name not in TARGETS:
            parser.error("the name of a saved input begins with its target's, and a hyphen")
        print("accepted" if made(name).accepts(arguments.replay.read_bytes()) else "refused")
        return 0
    failed = []
    for name in arguments.targets or TARGETS:
        process = multiprocessing.get_context("fork").Process(
            target=fuzz, args=(name, arguments.seconds, arguments.seed)
        )
        process.start()
        process.join()
        failed += [name] * (process.exitcode != 0)
    for name in failed:
        print(f"{name}: FAILED; see it again with ./dev fuzz --replay build/fuzz/{name}-…")
    return int(bool(failed))


sys.exit(main())
