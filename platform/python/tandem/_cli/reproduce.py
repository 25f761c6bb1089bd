"""tandem reproduce"""

import argparse

from tandem._cli.command import Commands, Outcome, add_command, output_files
from tandem._cli.tables import print_table


def declare(commands: Commands) -> None:
    parser = add_command(commands, "reproduce", "show published figures beside ours", _reproduce)
    parser.add_argument(
        "studies", metavar="STUDY", nargs="*", help="such as parallel-ecdsa; by default, all"
    )
    parser.add_argument("--full", action="store_true", help="run the leakage studies at full size")
    parser.add_argument("--report", metavar="F.html", help="write a page with tables and plots")


def _reproduce(options: argparse.Namespace) -> Outcome:
    # Late, so that the other commands start no slower.
    from dataclasses import asdict

    from tandem._studies import _page, reproduce

    files = output_files(options, ["report"])
    studies = reproduce(options.studies, full=options.full)
    figures = [(study.name, each) for study in studies for each in study.figures]
    rows = [{"study": name, **asdict(each), "ok": each.ok} for name, each in figures]
    failures = [f"{name}: {_page.complaint(each)}" for name, each in figures if not each.ok]
    verdict = f"{len(rows) - len(failures)} of {len(rows)} figures are ok"
    if "report" in files:
        from tandem._cli.study_page import study_page

        files["report"].write([study_page(studies, verdict)])

    def show() -> None:
        for study in studies:
            cells, notes = _page.table(study)
            print(f"{study.name}: {study.source}")
            print_table(_page.HEADERS, cells, _page.NUMBERS)
            print("", *notes, "", sep="\n")
        print(verdict)

    return Outcome({"rows": rows}, show, failures)
