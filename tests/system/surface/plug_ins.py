"""The C++ names that the manual gives to plug-ins, as far as their headers have them."""

import re

from support import ROOT


def lines():
    page = (ROOT / "docs/models-cpp.md").read_text("utf-8")
    table = page.partition("## What a plug-in may rely on")[2]
    for left, right in re.findall(r"^\| (`.+?) \| (.+) \|$", table, re.MULTILINE):
        headers = re.findall("`(.+?)`", left)
        text = "".join((ROOT / "models/base" / each).read_text("utf-8") for each in headers)
        words = set(re.findall(r"\w+", re.sub("//.*", "", text)))
        for name in re.findall("(?<!but for )`([\\w:]+)`", right):
            if words.issuperset(name.split("::")):
                yield f"c++ {' '.join(headers)} {name}"
