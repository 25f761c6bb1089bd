"""A program that works with one release works with every later one."""

import re

import pytest

import surface
from support import ROOT


def test_the_surface_is_as_promised():
    promised, present = surface.promised(), surface.present()
    problems = []
    if broken := surface.broken(promised, present):
        problems += ["Users rely on these, which are gone or have changed. Bring them back:"]
        problems += broken
    if unlisted := sorted(present - promised):
        problems += ["These would be public for ever. Make them private, or run ./dev promise:"]
        problems += unlisted
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)


def test_the_manual_names_what_is_promised():
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    words = set(re.findall(r"\w+|-[\w-]+", manual))
    forms = (
        r"python tandem\S*[.(]([a-z]\w*)|command .* (-\S+):|firmware drivers\S+ (\w+):|key (\w+)"
    )
    found = (re.match(forms, line, re.IGNORECASE) for line in surface.promised())
    missing = {each[each.lastindex] for each in found if each} - words
    assert not missing, f"docs/ does not name {sorted(missing)}"


def test_the_manuals_table_has_the_promised_fields_of_a_result():
    table = (ROOT / "docs/running.md").read_text("utf-8").partition("| field |")[2].split("\n\n")[0]
    promised = re.findall(r"^json run (\w+):", "\n".join(surface.promised()), re.MULTILINE)
    assert set(re.findall(r"^\| `(.*?)`", table, re.MULTILINE)) == set(promised)


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("a w1: from 1 to 576", "a w1: from 0 to 1024", True),
        ("a w1: from 1 to 576", "a w1: from 1 to 99", False),
        ("a w1: from 1 to 576", "a w1: from 2 to 576", False),
        ("a w1: from 1 to 576", "a w2: from 1 to 576", False),
        ("a c: from 1 pF to 10 mF", "a c: from 900 fF to 1 F", True),
        ("a c: from 1 pF to 1 F", "a c: from 1 pF to 10 mF", False),
        ("a base: from 0x00 to 0xfc", "a base: from 0x00 to 0x100", True),
        ("f(): needs a b", "f(): needs a", True),
        ("f(): needs a", "f(): needs nothing", True),
        ("f(): needs a", "f(): needs a b", False),
        ("f(): needs nothing", "f(): needs a", False),
        ("f(a): default 1", "f(a): default 2", False),
    ],
)
def test_what_counts_as_kept(old, new, is_kept):
    assert surface.broken({old}, {new}) == ([] if is_kept else [old])


def test_adding_takes_nothing_out(write):
    path = write("promised.txt", "gone\nkept\n")
    assert surface.add({"kept", "added"}, path) == ["added"]
    assert path.read_text() == "added\ngone\nkept\n"
