"""The drivers and the generated headers, as GCC sees them."""

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from support import ROOT
from surface.common import json_of
from tandem._header import write_headers


def lines():
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_headers(json_of("check", "smartcard"), folder)
        drivers = sorted((ROOT / "sw/drivers").glob("*.h"))
        (folder / "all.c").write_text("".join(f'#include "{each}"\n' for each in drivers))
        gcc = ["arm-none-eabi-gcc", "-I.", f"-I{ROOT / 'sw'}", "all.c"]
        subprocess.run([*gcc, "-fsyntax-only", "-aux-info", "functions"], cwd=folder, check=True)
        source = subprocess.check_output([*gcc, "-E", "-dD"], cwd=folder, text=True)
        found = [*_functions((folder / "functions").read_text()), *_definitions(source)]
    yield from (line for line in found if "inner" not in line.lower())


def _functions(listing):
    form = r"/(drivers/\w+\.h):.*? \*/ (?:static|extern) (.+?)(\w+) \((.*?)\);"
    for header, result, name, arguments in re.findall(form, listing):
        types = re.sub(r" ?\b(?!void\b)\w+(?=,|$)", "", arguments)
        yield f"firmware {header} {name}: {result.strip()} ({types})"


def _definitions(source):
    pieces = re.split(r'^# \d+ "(.*)".*\n', source, flags=re.MULTILINE)
    headers = {}
    for path, text in zip(pieces[1::2], pieces[2::2], strict=True):
        if ours := re.fullmatch(r"\./(\w+\.h)|.*/(drivers/\w+\.h)", path):
            header = ours[1] or ours[2]
            headers[header] = headers.get(header, "") + text
    for header, text in headers.items():
        subject = f"firmware {header}"
        for name, arguments in re.findall(r"^#define (\w+)\((.*?)\)", text, re.MULTILINE):
            yield f"{subject} {name}: macro with {len(re.findall('[^,]+', arguments))} arguments"
        for name, value in re.findall(r"^#define (\w+) (.+)", text, re.MULTILINE):
            yield f"{subject} {name}: {value}"
        for base, name in re.findall(r"^typedef (.+) (\w+);", text, re.MULTILINE):
            yield f"{subject} {name}: type {base}"
        for members in re.findall(r"enum \{(.*?)\}", text, re.DOTALL):
            for place, (name, value) in enumerate(re.findall(r"(\w+)(?: = (\w+))?", members)):
                yield f"{subject} {name}: {value or place}"
