"""Follows a page from top to bottom."""

import doctest
import io
import re
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from manual import shell
from manual.exempt import is_exempt
from support import ROOT

HOST_TIME = re.compile(r"(?<=simulated in )[\d.]+ \w+")
COMPILERS_WARNING = re.compile(r":\d+: warning\b")
READ_UNNAMED_BY = {"Makefile": "make", "CMakeLists.txt": "cmake"}


def follow(page, folder, **variables):
    """Does what each block says, beginning in `folder`. `variables` are for the shell."""
    reader = _Reader(page, folder, {"TANDEM": str(ROOT)} | variables)
    for block in page.blocks:
        if not is_exempt(page, block):
            reader.read(block)


def _require(condition, block, complaint):
    if not condition:
        pytest.fail(f"{block.place}: {complaint}", pytrace=False)


class _Reader:
    def __init__(self, page, folder, variables):
        self.page, self.folder, self.variables = page, folder, variables
        self.python_names = {"__name__": "__main__"}
        self.printed = None

    def read(self, block):
        by_language = {
            "sh": self.run_commands,
            "python": self.run_python,
            "text": self.compare,
            "diagram": lambda block: None,
        }
        if block.excerpt_of:
            self.find_in_original(block)
        elif block.file_name:
            self.save(block)
        else:
            _require(block.language in by_language, block, "no treatment; see docs/writing-docs.md")
            by_language[block.language](block)

    def mentions(self, words, but):
        others = (block for block in self.page.blocks if block != but and block.language != "text")
        return any(words in block.text for block in others if not is_exempt(self.page, block))

    def find_in_original(self, block):
        _require(block.text in block.excerpt_of.read_text("utf-8"), block, "the file differs")
        example = str(block.excerpt_of.parent.relative_to(ROOT))
        _require(self.mentions(example, but=block), block, f"no command builds {example}")

    def save(self, block):
        name = block.file_name
        used = self.mentions(READ_UNNAMED_BY.get(name, name), but=block)
        _require(used, block, f"nothing uses {name}")
        Path(self.folder, name).write_text(block.text, "utf-8")

    def run_commands(self, block):
        self.printed, self.folder = shell.run(block.text, self.folder, self.variables)
        _require(self.folder, block, f"a command failed:\n{block.text}\n{self.printed}")
        _require(not COMPILERS_WARNING.search(self.printed), block, f"it warns:\n{self.printed}")

    def run_python(self, block):
        with (
            pytest.MonkeyPatch.context() as patch,
            redirect_stdout(io.StringIO()) as out,
        ):
            patch.chdir(self.folder)
            patch.syspath_prepend(self.folder)
            exec(compile(block.text, block.place, "exec"), self.python_names)
        self.printed = out.getvalue()

    def compare(self, block):
        """The block is a run of whole lines of the output, in which "..." stands for anything."""
        _require(self.printed is not None, block, "nothing has run that could print this")
        shown, printed = (
            "\n".join(["", *map(str.rstrip, HOST_TIME.sub("", text).splitlines()), ""])
            for text in (block.text, self.printed)
        )
        same = doctest.OutputChecker().check_output(f"...{shown}...", printed, doctest.ELLIPSIS)
        _require(same, block, f"the page has\n{block.text}\nbut this was printed:\n{self.printed}")
