"""Matplotlib figures as SVG inside a page."""

import io
import re
import warnings
import zlib
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

import matplotlib.style
from markupsafe import Markup
from matplotlib.figure import Figure

from tandem._report.text import printable, shortened

# Okabe and Ito's colours, which the colour-blind can tell apart.
BLUE, ORANGE, GREEN, PINK = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, RED = "#56b4e9", "#d55e00"
INK, GREY, PALE = "#1c2530", "#98a2ad", "#dde3e9"

WIDTH = 10.4  # Inches, which fill the page at 96 pixels each.

_STYLE: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9.5,
    "grid.color": "#eceff3",
    "svg.hashsalt": "tandem",  # Else each use of a shape gets an id of its own.
    "svg.fonttype": "none",  # Text stays text, which can be searched and copied.
    "text.color": INK,
    "text.parse_math": False,  # A name may hold dollar signs.
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}
_REFERENCE = re.compile(r"#([^)]+)")


def label(text: str, longest: int = 60) -> str:
    return shortened(" ".join(printable(text).split()), longest)


def plot(title: str, height: float, draw: Callable[[Figure], None]) -> Markup:
    """`title` is for screen readers, and must differ between the plots of a page.

    What has thousands of points should be drawn with `rasterized=True`, to keep the page small.
    """
    return _inline(rendered(height, draw, "svg", 192).decode(), printable(title))


def rendered(height: float, draw: Callable[[Figure], None], form: str, dpi: int) -> bytes:
    image = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser's fonts draw it.
        figure = Figure(figsize=(WIDTH, height), layout="constrained")
        draw(figure)
        figure.savefig(image, format=form, dpi=dpi)
    return image.getvalue()


def _inline(document: str, title: str) -> Markup:
    """Drops what only a file of its own needs, and the ids that every plot would repeat."""
    root = ElementTree.fromstring(document)
    # Matplotlib hashes coordinates into its ids, and their last digits vary from run to run.
    prefix = f"p{zlib.crc32(title.encode()):08x}"
    used: dict[str, str] = {}
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
        for key in ("href", "clip-path"):
            for old in _REFERENCE.findall(element.get(key, "")[:100]):
                new = used.setdefault(old, f"{prefix}-{len(used)}")
                element.set(key, element.attrib[key].replace(old, new))
    for element in root.iter():
        element[:] = [child for child in element if child.tag not in ("metadata", "style")]
        element.tail = None
        if (old := element.attrib.pop("id", "")) in used:
            element.set("id", used[old])
    root.attrib = {
        "viewBox": root.attrib["viewBox"],
        "class": "plot",
        "role": "img",
        "aria-label": title,
    }
    return Markup(ElementTree.tostring(root, encoding="unicode"))
