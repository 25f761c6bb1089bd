"""Runs a block of commands in Bash."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

# The block stops at the first command that fails, and tells where it has gone with `cd`.
SCRIPT = """set -e -o pipefail
tandem() {{ python -P -m tandem "$@"; }}
exits() {{ [ "$1" = "$2" ] || {{ echo "exit status $1, but the page says $2"; exit 1; }}; }}
{commands}
wait
pwd >'{last_folder}'
"""
# Python starts many times: let it keep its bytecode, and spare it threads that only spin.
QUICKER = {"PYTHONDONTWRITEBYTECODE": "", "OPENBLAS_NUM_THREADS": "1"}
FAILING = re.compile(r"^((?:.*\\\n)*.*?) +# exits (\d+)\b.*$", re.MULTILINE)
GDB_PORT = re.compile(r"(?<=--gdb )3333\b|(?<=127\.0\.0\.1:)3333\b")


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def run(commands, folder, variables):
    """Gives what the commands printed, and the folder that they ended in, or None if one failed."""
    commands = FAILING.sub(r"\1 && exits 0 \2 || exits $? \2", commands)
    commands = GDB_PORT.sub(_free_port(), commands)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with TemporaryDirectory() as scratch:
        last_folder, printed = Path(scratch, "folder"), Path(scratch, "printed")
        with printed.open("w") as output:
            bash = subprocess.Popen(
                ["bash", "-c", SCRIPT.format(commands=commands, last_folder=last_folder)],
                cwd=folder,
                env=os.environ | QUICKER | {"PATH": path} | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            passed = bash.wait(timeout=600) == 0
        finally:
            # What a failed block has left in the background.
            with suppress(ProcessLookupError):
                os.killpg(bash.pid, signal.SIGKILL)
        return printed.read_text(), Path(last_folder.read_text()[:-1]) if passed else None
