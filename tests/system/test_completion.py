"""Shell completion, through the scripts that `tandem --completion` prints."""

import os
import shlex
import subprocess

import pytest

from support import COMMAND, run_process

# As bash calls the function that `complete` has registered.
BASH = """
eval "$(tandem --completion bash)"
COMP_LINE=$0 COMP_POINT=${#0}
$(complete -p tandem | sed 's/.*-F //; s/ .*//') tandem
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.fixture
def complete(tmp_path, write):
    program = write("bin/tandem", f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    program.chmod(0o755)
    write("parallel-mine.json", {})
    environment = os.environ | {"PATH": f"{program.parent}:{os.environ['PATH']}"}

    def offers(line):
        command = ["bash", "-c", BASH, line]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    return offers


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("tandem sw", ["sweep"]),
        ("tandem run aes --firm", ["--firmware"]),
        ("tandem run aes --firmware par", ["parallel-mine.json"]),
        ("tandem describe cpu.r", ["cpu.rv32"]),
        ("tandem reproduce hank", ["hankerson"]),
        ("tandem leak aes --signal ", ["chip_a", "pin_a"]),
        ("tandem capture aes --signal p", ["pin_a"]),
        ("tandem leak aes --region par", []),
        ("tandem run aes --baseline par", ["parallel-mine.json"]),
        ("tandem build aes par", ["parallel-mine.json"]),
        ("tandem export par", ["parallel-mine.json"]),
        ("tandem list --plugin par", ["parallel-mine.json"]),
    ],
)
def test_commands_options_files_types_and_studies(complete, line, offered):
    assert complete(line) == offered


def test_a_config_is_a_bundled_one_or_a_file(complete):
    offered = complete("tandem run par")
    assert {"parallel-ecdsa", "parallel-ecdsa-rv32", "parallel-mine.json"} <= set(offered)
    assert "aes" not in offered


@pytest.mark.parametrize(
    ("shell", "line"), [("zsh", "#compdef tandem"), ("fish", "--command tandem")]
)
def test_the_other_shells_get_their_own_script(cli, shell, line):
    assert line in cli("--completion", shell).out


def test_an_unknown_shell_is_refused(cli):
    cli("--completion", "csh").assert_refused("bash", "fish", "zsh")


def test_a_run_does_not_import_the_library():
    ended = run_process("run", "aes", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "argparse" in ended.err
    assert "argcomplete" not in ended.err
