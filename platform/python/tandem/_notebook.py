"""A result as HTML tables."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

MOST_ROWS = 20
LONGEST_TEXT = 2000


def result_html(result: Mapping[str, Any]) -> str:
    summary = {key: result[key] for key in ("stop", "exit_code", "time_s", "area_ge")}
    if "energy_j" in result:
        summary["energy_j"] = result["energy_j"]
    if "fault" in result:
        summary["fault"] = result["fault"]["message"]
    tables = {
        "": {"run": summary},
        "output": {name: {"value": value} for name, value in result["outputs"].items()},
        "region": result["regions"],
        "component": result["components"],
        "function": result.get("profile", {}),
    }
    console = f"<pre>{_text(result['console'])}</pre>" if result["console"] else ""
    return "".join(_table(title, rows) for title, rows in tables.items() if rows) + console


def _table(title: str, rows: Mapping[str, Mapping[str, Any]]) -> str:
    shown = list(rows.items())[:MOST_ROWS]
    columns = dict.fromkeys(key for _, row in shown for key in row if key != "callees")
    lines = [_row("th", [title, *columns])]
    lines += [_row("td", [name, *(row.get(key) for key in columns)]) for name, row in shown]
    if len(rows) > len(shown):
        lines.append(_row("td", [f"and {len(rows) - len(shown)} more"]))
    # Jupyter would read the text between two dollar signs as a formula.
    return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</table>'


def _row(tag: str, cells: Sequence[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>"


def _text(value: object) -> str:
    text = "" if value is None else f"{value:,}" if type(value) is int else str(value)
    return escape(text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "...")
