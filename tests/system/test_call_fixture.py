"""The pytest plug-in."""

import shutil
import subprocess
import sys

MISTAKES = """
import pytest

def test_unmarked(tandem_chip): ...

@pytest.mark.tandem("rv23")
def test_misspelt(tandem_chip): ...

@pytest.mark.tandem("rv32", image="crc.elf")
def test_wrong_keyword(tandem_chip): ...

@pytest.mark.tandem("rv32", firmware="called.elf")
def test_failing(tandem_chip):
    tandem_chip.call("say", "LAST words".lower() + "\\n")
    assert False
"""


def run_pytest(folder):
    command = [sys.executable, "-m", "pytest", "--strict-markers", "-p", "no:hypothesispytest"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def test_mistakes_are_explained(build, write, tmp_path):
    write("tests/test_mistakes.py", MISTAKES)
    shutil.copy(build("called.c", config="rv32"), tmp_path / "tests/called.elf")
    report = run_pytest(tmp_path)
    assert "1 failed, 3 errors" in report
    for part in ("needs a platform", '"rv32"', "arguments will not do", "last words"):
        assert part in report


def test_other_peoples_tests_do_not_import_tandem(tmp_path, write):
    check = "assert 'pytest_tandem' in sys.modules and 'tandem' not in sys.modules"
    write("test_other.py", f"import sys\ndef test_it(): {check}\n")
    assert "1 passed" in run_pytest(tmp_path)
