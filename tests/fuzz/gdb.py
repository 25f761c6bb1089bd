"""A session with the GDB stub. Each line is a packet, or after a `!`, bytes as they are."""

import io
import os
import re
from contextlib import redirect_stderr, suppress

from fuzz.target import Target, assert_is_refusal
from support import symbols
from tandem import _gdb
from tandem._gdb.packets import frame, parse
from tandem._simulation import Option, Override, Simulation

SESSION = """{chip}
qSupported:multiprocess+;swbreak+
qXfer:features:read:target.xml:0,ffb
qfThreadInfo
qThreadExtraInfo,1
Hg{last}
T1
?
g
!-
Z0,{add:x},4
c
m{total:x},4
z0,{add:x},4
s
Z2,{total:x},4
vCont;c
vCont;s:{last}
z2,{total:x},4
Z3,40001000,14
Z1,{square:x},2
M{total:x},4:01020304
X{square:x},2:ab
P0=07000000
P{pc:x}={main}
G{registers}
vCont;S05:1;c
!+$m0,4#00$g#67\x03
QStartNoAckMode
qRcmd,6379636c6573
qRcmd,656e65726779
qRcmd,7265676973746572732074696d6572
m40001000,14
M40001004,4:20000000
c
D"""
CHIPS = {
    b"arm": ("arm7tdmi", {}),
    b"rv32": ("rv32", {"energy": "true"}),
    b"two": (
        "arm7tdmi",
        {
            "ram.owner": "cpu",
            "intc.owner": "cpu",
            "cpu2": '{"type": "cpu.arm7tdmi", "firmware": "IMAGE"}',
            "ram2": '{"type": "memory.ram", "owner": "cpu2", "base": 0, "size": "16 MiB"}',
        },
    ),
}
SETTINGS = {"limit": "1 ms", "inputs": '{"period": 200, "rounds": 40}'}


class Script:
    """Stands in for the socket, and hands over one line at a time."""

    def __init__(self, lines, always_ready):
        self.sent = (line[1:] if line.startswith(b"!") else frame(line) for line in lines)
        self.fileno, self.answers = always_ready.fileno, []
        self.setsockopt = self.settimeout = lambda *_: None

    def recv(self, _):
        return next(filter(None, self.sent), b"")

    def sendall(self, content):
        if content not in (b"", b"+", b"-"):
            payload, rest = parse(content)
            assert (type(payload), rest) == (bytes, b""), content
            self.answers.append(payload)


class Gdb(Target):
    longest = 1 << 11

    def good_inputs(self):
        self.images = {config: self.build("debugged.c", config) for config in ("arm7tdmi", "rv32")}
        sessions = []
        for chip, (config, _) in CHIPS.items():
            places = symbols(self.images[config])
            main = places["main"].to_bytes(4, "little").hex()
            pc, registers = (32, "00" * 128 + main) if chip == b"rv32" else (15, "10000000" * 17)
            more = {"main": main, "pc": pc, "registers": registers, "last": 1 + (chip == b"two")}
            text = SESSION.format(chip=chip.decode(), **places | more)
            sessions += [text.encode(), re.sub(r"\n[GX].*", "", text).encode()]
        return sessions

    def use(self, data):
        chip, *lines = data.split(b"\n")
        config, settings = CHIPS.get(chip, CHIPS[b"arm"])
        image = str(self.images[config])
        overrides = [
            Override(path, value.replace("IMAGE", image), path)
            for path, value in (SETTINGS | settings).items()
        ]
        target = _gdb.Target(Simulation(config, overrides, Option(image, "firmware")))
        with open(os.devnull) as null, redirect_stderr(io.StringIO()) as log:  # noqa: PTH123
            script = Script(lines, null)
            with suppress(_gdb.Vanished):
                _gdb.Session(_gdb.Link(script), target).serve()
        # The stub outlives any exception, and shows it in one of these ways.
        assert (log.getvalue(), target.failure) == ("", None)
        for answer in script.answers:
            if answer.startswith(b"O") and answer != b"OK":
                assert_is_refusal(bytes.fromhex(answer[1:].decode()).decode(errors="replace"))
        target.run_to_the_end()
        target.simulation.result()
