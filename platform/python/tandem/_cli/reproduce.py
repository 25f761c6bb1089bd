"""tandem reproduce"""

import argparse

from tandem._cli.command import Commands, Outcome, add_command
from tandem._cli.tables import print_table


def declare(commands: Commands) -> None:
    parser = add_command(commands, "reproduce", "show published figures beside ours", _reproduce)
    parser.add_argument(
        "studies", metavar="STUDY", nargs="*", help="such as parallel-ecdsa; by default, all"
    )


def _reproduce(options: argparse.Namespace) -> Outcome:
    # Late, so that the other commands start no slower.
    from dataclasses import asdict

    from tandem._studies import _page, reproduce

    studies = reproduce(options.studies)
    figures = [(study.name, each) for study in studies for each in study.figures]
    rows = [{"study": name, **asdict(each), "ok": each.ok} for name, each in figures]
    failures = [f"{name}: {_page.complaint(each)}" for name, each in figures if not each.ok]

    def show() -> None:
        for study in studies:
            cells, notes = _page.table(study)
            print(f"{study.name}: {study.source}")
            print_table(_page.HEADERS, cells, _page.NUMBERS)
            print("", *notes, "", sep="\n")
        print(f"{len(rows) - len(failures)} of {len(rows)} figures are ok")

    return Outcome({"rows": rows}, show, failures)
