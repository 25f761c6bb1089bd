"""Studies as tables, for the terminal and for docs/results.md."""

from tandem._studies import Study
from tandem._studies._figure import Figure

HEADERS = ("figure", "unit", "published", "ours", "basis", "tolerance", "ok", "note")
NUMBERS = ("published", "ours")


def number(value: float | None) -> str:
    if value is None:
        return "none"
    if abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:.4g}"


def tolerance(figure: Figure) -> str:
    bounds = {"above": figure.above, "below": figure.below}
    if named := [f"{side} {number(each)}" for side, each in bounds.items() if each is not None]:
        return ", ".join(named)
    if figure.tolerance is None:
        return "no slower"
    share = f"{100 * figure.tolerance:g}%" if figure.tolerance else "exact"
    if figure.exact is None:
        return share
    return (
        f"{share} of {number(figure.exact)}"
        if figure.tolerance
        else f"exactly {number(figure.exact)}"
    )


def complaint(figure: Figure) -> str:
    ours = f"{figure.figure} is off: {number(figure.measured)} {figure.unit}"
    if figure.published is None:
        return f"{ours} is not {tolerance(figure)}"
    return f"{ours} against {number(figure.published)} (tolerance: {tolerance(figure)})"


def table(study: Study) -> tuple[list[tuple[str, ...]], list[str]]:
    """The rows, and the numbered notes that they refer to."""
    notes = list(dict.fromkeys(figure.note for figure in study.figures if figure.note))
    rows: list[tuple[str, ...]] = [
        (
            each.figure,
            each.unit,
            number(each.published),
            number(each.measured),
            each.basis,
            tolerance(each),
            "ok" if each.ok else "OFF",
            str(notes.index(each.note) + 1) if each.note else "",
        )
        for each in study.figures
    ]
    return rows, [f"{index}. {note}" for index, note in enumerate(notes, 1)]


def markdown(studies: list[Study]) -> str:
    lines = [
        "# Results",
        "",
        "`tandem reproduce [STUDY…]` runs the platforms and prints these tables, and exits with 1",
        "if a figure is off. `./dev docs` generates this page from the same runs.",
        "`--report F.html` writes them with their plots, and `--full` makes the leakage studies",
        "take the papers' own numbers of keys and traces, for far longer.",
        "",
        "| basis | our figure |",
        "| --- | --- |",
        "| derived | follows from a published structure or formula, with nothing fitted |",
        "| calibrated | depends on a constant fitted to the source, which the note names |",
        "| firmware | measures our own code. A time is `ok` when no slower than published |",
        "| cited | is taken from the source |",
        "",
        "`--json` gives `rows`, each with `study`, `figure`, `unit`, `published`, `measured`,",
        "`basis`, `tolerance`, `note`, `above`, `below`, `exact` and `ok`. The tolerance is a",
        "fraction of the published figure, either way, or `null` for no slower. Where the paper",
        "has approximated or slipped, it is a fraction of the `exact` value instead. A row with",
        "bounds must lie between `above` and `below`; its `published` may be `null`.",
        "",
        "A study is one file in [`_studies`](../platform/python/tandem/_studies/__init__.py).",
    ]
    rule = tuple("---:" if header in NUMBERS else "---" for header in HEADERS)
    for study in studies:
        rows, notes = table(study)
        lines += ["", f"## {study.name}", "", study.source, ""]
        if study.plots:
            titles = ". ".join(each.title for each in study.plots)
            lines += [f"![{titles}](plots/{study.name}.png)", ""]
        lines += [f"| {' | '.join(row)} |" for row in [HEADERS, rule, *rows]]
        lines += ["", *notes] if notes else []
    return "\n".join(lines) + "\n"
