"""The reader of the docs notices each way in which a page can be wrong."""

import pytest

from manual import Page, follow
from support import ROOT

SPECK = f"[`speck.cpp`]({ROOT}/examples/plugin/speck.cpp):\n"
WRONG = {
    "a command failed": [
        "```sh\nfalse\ntrue\n```",
        "```sh\nfalse | cat\n```",
        "```sh\ncat unshown.c\n```",
        "```sh\ntrue  # exits 1\n```",
        "```sh\n(exit 2)  # exits 1\n```",
    ],
    "but this was printed": [
        "```sh\necho 12\n```\n```text\n2\n```",
        "```sh\necho 12\n```\n```text\n1\n```",
        "```python\nprint(1)\nprint(2)\n```\n```text\n2\n1\n```",
    ],
    "it warns": ["```sh\necho '#warning' | cc -E -\n```"],
    "nothing has run": ["```text\n1\n```"],
    "no treatment": ["```c\nint x;\n```", "```\nls\n```", "Type:\n\n    ls"],
    "nothing uses a.c": ["`a.c`:\n```c\nint x;\n```"],
    "the file differs": [SPECK + "```cpp\nint x;\n```"],
    "no command builds": [SPECK + "```cpp\n#include <bit>\n```"],
}
RIGHT = """
```sh
mkdir inner
cd inner
```
Save this as `a.txt`:
```text
one
two
simulated in 5 ms
```
```sh
cat a.txt \\
  absent.txt  # exits 1, since one is missing
```
```text
o...
simulated in 1.25 s
```
```python
lines = open("a.txt").readlines()
```
```python
open("count", "w").write(str(len(lines)))
```
"""


@pytest.mark.parametrize(
    ("complaint", "text"), [(complaint, text) for complaint in WRONG for text in WRONG[complaint]]
)
def test_a_wrong_page_fails(write, tmp_path, complaint, text):
    with pytest.raises(pytest.fail.Exception, match=rf"(?s)page\.md:\d+: .*{complaint}"):
        follow(Page(write("page.md", text + "\n")), tmp_path)


def test_files_the_folder_and_pythons_names_carry_on(write, tmp_path):
    follow(Page(write("page.md", RIGHT)), tmp_path)
    assert (tmp_path / "inner/count").read_text() == "3"


def test_anchors_are_githubs(write):
    page = Page(write("page.md", "# k·G\n## `extends` and --set\n## Who waits?\n## Who waits?\n"))
    assert page.anchors == {"kg", "extends-and---set", "who-waits", "who-waits-1"}
