"""The parts that a page is made of. Only templates make markup, and they escape all else."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from tandem import _core
from tandem._report.text import printable

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("tandem._report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Section(NamedTuple):
    title: str
    parts: Sequence[Markup]  # Empty ones are left out, and so is a section that has no other.


class Tile(NamedTuple):
    label: str
    value: str
    detail: str = ""


def render(template: str, **values: object) -> Markup:
    return Markup(_TEMPLATES.get_template(f"{template}.html").render(values))


def page(subject: str, answer: str, lead: Sequence[Markup], sections: Iterable[Section]) -> str:
    filled = [section for section in sections if any(section.parts)]
    return printable(
        render(
            "page",
            subject=subject,
            answer=answer,
            lead=lead,
            sections=filled,
            version=_core.version,
        )
    )


def paragraph(text: str, kind: str = "plain") -> Markup:
    """`kind` is plain, note, problem or console."""
    return render("paragraph", text=text, kind=kind) if text else Markup()


def with_code(text: str) -> Markup:
    """For a paragraph or a cell: what stands between backticks is set as code."""
    return render("with_code", parts=re.split("`([^`]+)`", text))


def tiles(figures: Sequence[Tile]) -> Markup:
    return render("tiles", tiles=figures) if figures else Markup()


def table(
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    numbers: Collection[str] = (),
    marked: Collection[int] = (),
) -> Markup:
    """Columns named in `numbers` align right. A cell that is a float is a share, with a bar."""
    cells = list(rows)
    if not cells:
        return Markup()
    return render("table", headers=headers, rows=cells, numbers=numbers, marked=marked)


def figure(
    body: Markup, caption: str = "", legend: Mapping[str, str] | None = None, title: str = ""
) -> Markup:
    """`legend` has colours by label."""
    return render("figure", body=body, caption=caption, legend=legend or {}, title=title)
