"""What a Markdown page holds: blocks, links, anchors and quoted code."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from support import ROOT

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]

# The end of a paragraph that introduces a file: "`main.c`:" or "[`main.c`](../main.c):".
FILE_NAME = re.compile(r"\[?`(?P<name>[\w-]+\.\w+|Makefile)`(?:\]\((?P<link>\S+)\))?:\Z")


class Block(NamedTuple):
    place: str
    language: str
    text: str
    file_name: str | None
    excerpt_of: Path | None


class Page:
    def __init__(self, name):
        self.name = str(name)
        self.path = ROOT / name
        self.text = self.path.read_text("utf-8")
        self._tokens = MarkdownIt("commonmark").enable("table").parse(self.text)
        self._inline = [child for token in self._tokens for child in token.children or ()]

    @property
    def blocks(self):
        """Fenced and indented ones, so that none escapes."""
        found = []
        for index, token in enumerate(self._tokens):
            if token.type in ("fence", "code_block"):
                after_prose = index > 0 and self._tokens[index - 1].type == "paragraph_close"
                named = after_prose and FILE_NAME.search(self._tokens[index - 2].content)
                name, link = named.groups() if named else (None, None)
                original = (self.path.parent / link).resolve() if link else None
                place = f"{self.name}:{token.map[0] + 1}"
                found.append(Block(place, token.info, token.content, name, original))
        return found

    @property
    def files(self):
        return {block.file_name: block.text for block in self.blocks if block.file_name}

    @property
    def links(self):
        targets = (token.attrs.get("href") or token.attrs.get("src") for token in self._inline)
        return [target for target in targets if target]

    @property
    def code_spans(self):
        return [token.content for token in self._inline if token.type == "code_inline"]

    @property
    def anchors(self):
        """As GitHub makes them from the headings."""
        titles = Counter(
            re.sub(r"[^\w -]", "", "".join(part.content for part in title.children))
            .lower()
            .replace(" ", "-")
            for opening, title in pairwise(self._tokens)
            if opening.type == "heading_open"
        )
        return {*titles, *(f"{title}-{n}" for title in titles for n in range(1, titles[title]))}
