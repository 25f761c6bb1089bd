"""`tandem run --gdb`, with a real GDB and with a client that misbehaves."""

import json
import re
import signal
import socket
import subprocess
from contextlib import contextmanager

import hypothesis
import pytest
from hypothesis import strategies

import tandem
from chips import SHARED
from debug_support import line_of, rivals
from support import COMMAND, ROOT, figures
from tandem._gdb import LOOPBACK, monitor
from tandem._gdb.link import Link
from tandem._gdb.packets import LONGEST, Mark, frame, parse
from tandem._gdb.session import Session
from tandem._gdb.target import Target
from tandem._simulation import Simulation

PATIENCE = 60
CHIPS = {"arm": ("arm7tdmi", "-marm"), "thumb": ("arm7tdmi", "-mthumb"), "rv32": ("rv32", "")}


class Run:
    """A `tandem run` that waits for its debugger."""

    def __init__(self, process, config, image, settings):
        self.process, self.config, self.image, self.settings = process, config, image, settings
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[1])

    def gdb_command(self, commands):
        script = [f"target remote {LOOPBACK}:{self.port}", *commands.split(";")]
        options = [part for each in script for part in ("-ex", each.strip())]
        return ["gdb-multiarch", "-nx", "-batch", str(self.image), *options]

    def gdb(self, commands):
        return subprocess.run(
            self.gdb_command(commands),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PATIENCE,
            check=False,
        ).stdout

    def connect(self):
        return socket.create_connection((LOOPBACK, self.port), PATIENCE)

    def end(self, status=0):
        out, self.err = self.process.communicate(timeout=PATIENCE)
        assert "Traceback" not in self.err
        assert self.process.returncode == status, self.err
        return json.loads(out or "null")

    def assert_undisturbed(self, status=0):
        plain = tandem.Platform(self.config, firmware=self.image, set=self.settings).run()
        assert figures(self.end(status)) == figures(plain.to_dict())


@contextmanager
def waiting(config, image, settings, *flags):
    options = [f"--set={path}={json.dumps(value)}" for path, value in settings.items()]
    command = [*COMMAND, "run", config, "--firmware", image, "--gdb=0", "--json=-"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *options, *flags], **pipes) as process:
        try:
            yield Run(process, config, image, settings)
        finally:
            process.kill()


@pytest.fixture
def start(build):
    def on(chip, *flags, settings=None, **inputs):
        config, instructions = CHIPS[chip]
        image = build("debugged.c", config=config, flags=f"-Og {instructions}".strip())
        return waiting(config, image, {"inputs": inputs, **(settings or {})}, *flags)

    return on


def assert_in_order(text, *patterns):
    assert re.search(".*".join(patterns), text, re.DOTALL), text


def ask(connection, payload):
    connection.sendall(frame(payload))
    received = b""
    while not isinstance((parsed := parse(received))[0], bytes):
        more = connection.recv(1 << 16)
        assert more
        received = parsed[1] + more
    return parsed[0]


@pytest.mark.parametrize("chip", CHIPS)
def test_a_session_changes_no_cycle(start, chip):
    # So short a period that many steps meet an interrupt.
    with start(
        chip, period=130, rounds=2000, settings={"profile": True, "engine": "translator"}
    ) as run:
        said = run.gdb(
            "break square if n == 7; continue; p $cpsr & 32; bt; finish; delete;"
            "tbreak add; continue; next; next; monitor cycles; monitor registers timer;"
            "watch total; continue; delete; break add; ignore 4 20; continue;"
            "delete; finish; next 20; bt; stepi 100;"
            f"break {line_of('done')}; continue; p total; continue"
        )
        assert_in_order(
            said,
            r"Breakpoint 1, square \(n=(n@entry=)?7\)",
            "= 32" if chip == "thumb" else "",
            r"#1 .* in add .*#2 .* in main ",
            r"Value returned is \$\d+ = 49",
            r"// first\n\d+\s+total \+= term; +// second\n",
            r"cpu: \d+ cycles.*CONTROL: 0x",
            r"Old value = 140\nNew value = 204\n[^\n]+\n[^\n]+// third",
            r"Breakpoint 4, add \(n=(n@entry=)?29\).*#0  (0x\w+ in )?main ",
            "Breakpoint 5, main .*= 2668667000.*exited normally",
        )
        assert "irq_handler" not in said
        run.assert_undisturbed()


@pytest.mark.parametrize("chip", ["thumb", "rv32"])
def test_writes_calls_and_the_exit_code(start, chip):
    with start(chip, "--energy") as run:
        said = run.gdb(
            "break main; continue; set var bonus = 9; p square(12); monitor energy;"
            "x/x 0x70000000; rwatch bonus; continue; continue"
        )
        assert_in_order(
            said, "= 144", r"energy: [\d.]+ .J", "Cannot access", "Value = 9", "with code 011"
        )
        assert run.end(1)["exit_code"] == 9


@pytest.mark.parametrize("chip", ["arm", "rv32"])
def test_a_fault_stops_in_the_debugger(start, chip):
    with start(chip, crashes=1) as run:
        said = run.gdb("break *crash; continue; stepi; stepi; p total; continue")
        assert_in_order(
            said, "undefined instruction", "signal SIGILL", "= 9045050", "terminated with signal"
        )
        run.assert_undisturbed(1)


@pytest.mark.parametrize("last", ["continue", "detach"])
def test_a_models_exception_stops_in_the_debugger(build, write, last):
    folder = ROOT / "examples/python_model"
    image = build((folder / "main.c").read_text(), config=folder / "chip.json")
    plugin = write("crc.py", (folder / "crc.py").read_text().replace("^= self.DATA", "//= 0"))
    with waiting(folder / "chip.json", image, {"plugins": [str(plugin)]}) as run:
        said = run.gdb(f"continue; bt; p/x message[0]; monitor cycles; {last}")
        message = "crc.py:20: ZeroDivisionError"
        ending = "terminated with signal SIGABRT" if last == "continue" else "detached"
        assert_in_order(said, message, "SIGABRT", "checksum", "0x20656854", "cpu: ", ending)
        assert run.end(2) is None
        assert message in run.err


def test_an_exception_while_looking_is_told_and_the_session_goes_on(monkeypatch, capsys):
    def fail(*_):
        raise RuntimeError("broken model")

    monkeypatch.setattr(monitor, "answer", fail)
    monkeypatch.setattr(Target, "read", fail)
    with (
        socket.create_server((LOOPBACK, 0)) as server,
        socket.create_connection(server.getsockname(), PATIENCE) as client,
    ):
        client.sendall(b"".join(map(frame, [b"qRcmd,00", b"m0,4", b"D"])))
        with server.accept()[0] as connection:
            Session(Link(connection), Target(Simulation("aes"))).serve()
        told, *replies = messages(iter(lambda: client.recv(LONGEST), b""))
    assert b"broken model" in bytes.fromhex(told[1:].decode())
    assert replies == [b"OK", b"E01", b"OK"]
    assert "broken model" in capsys.readouterr().err


def test_load_replaces_the_firmware_even_after_a_fault(start, build):
    other = build("int main(void) { return 5; }")
    with start("arm", crashes=1) as run:
        assert_in_order(run.gdb(f"continue; load {other}; continue"), "SIGILL", "with code 05")
        result = run.end(1)
        assert (result["exit_code"], result.get("restarts")) == (5, None)


@pytest.mark.parametrize(
    ("inputs", "hot"),
    [({"rounds": 0xFFFF_FFFF}, "square"), ({"period": 5000, "naps": 1 << 31}, "irq_handler")],
    ids=["busy", "asleep"],
)
def test_ctrl_c_and_then_a_breakpoint_in_translated_code(start, inputs, hot):
    with start(
        "rv32", settings={"limit": "3600 s", "clock": "1 GHz", "engine": "translator"}, **inputs
    ) as run:
        command = run.gdb_command(
            "set debug remote 1; continue; set debug remote 0; monitor cycles;"
            f"break {hot}; continue; kill"
        )
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, **pipes) as gdb:
            next(line for line in gdb.stdout if "wait: enter" in line)
            gdb.send_signal(signal.SIGINT)
            assert_in_order(
                gdb.stdout.read(),
                "signal SIGINT",
                r"cpu: [1-9]\d+ cycles",
                rf"Breakpoint 1[.\d]*, {hot}",
            )
        assert run.end(1) is None
        assert "killed" in run.err


@pytest.mark.parametrize("core", ["cpu.arm7tdmi", "cpu.rv32"])
def test_two_cores_are_threads(build, tmp_path, core):
    with waiting(*rivals(build, tmp_path, core), {}) as run:
        said = run.gdb(
            "info threads; break main; continue; continue; delete;"
            "break bump thread 2 if n == 30; continue; p own; stepi; delete;"
            "watch own; continue; delete; continue"
        )
        assert_in_order(
            said,
            r"Thread 1 \(cpu\).*Thread 2 \(cpu2\)",
            "Thread 1 hit Breakpoint 1.*Thread 2 hit Breakpoint 1",
            r"Thread 2 hit Breakpoint 2, bump \(n=(n@entry=)?30\).*= 29",
            "Old value = 29\nNew value = 30",
            "exited normally",
        )
        run.assert_undisturbed()


def test_two_cores_in_step_lose_no_hit(build, tmp_path):
    with waiting(*rivals(build, tmp_path), {}) as run:
        said = run.gdb(
            f"break bump; ignore 1 999; awatch *(int*){SHARED}; ignore 2 999; continue; info break"
        )
        assert_in_order(said, "already hit 100 times", "already hit 200 times")
        run.assert_undisturbed()


def test_another_cores_fault_stops_in_its_thread(build, tmp_path):
    config, image = rivals(build, tmp_path)
    with waiting(config, image, {}) as run:
        said = run.gdb("thread 2; set $pc = 0x70000000; continue; continue")
        assert_in_order(said, 'fault on "cpu2"', "Thread 2 received signal SIGSEGV", "terminated")
        assert run.end(1)["stopped_by"] == "cpu2"


def test_the_other_flags_work_and_detaching_runs_on(start, tmp_path):
    with start("arm", "--power", tmp_path / "power.npz", "--region=add") as run:
        assert_in_order(run.gdb("break add; continue; stepi; detach"), "Breakpoint 1, add")
        assert run.end()["regions"]["add"]["count"] == 300
    assert (tmp_path / "power.npz").exists()


def test_bad_packets_are_refused(start):
    with start("arm") as run:
        with run.connect() as connection:
            for damaged in (b"$g#00", b"$g#zz", b"$" + b"m" * (3 * LONGEST) + b"#00"):
                connection.sendall(damaged)
                assert connection.recv(1) == b"-"
            for packet in (
                *(b"m", b"m0", b"mzz,4", b"m70000000,4", b"m100000000,4", b"M0,4:00", b"M0,1:0"),
                *(b"X0,9:a", b"Xffffffff,2:ab", b"G00", b"P63=00000000", b"Hg9", b"T9"),
                *(b"Z9,0,4", b"Z2,ffffffff,2", b"Z2,0,0", b"Z0,70000000,4", b"qRcmd,f"),
                *(b"vCont;x", b"vCont;s:9", b"qXfer:features:read:../x:0,9"),
            ):
                assert ask(connection, packet) == b"E01", packet
            assert ask(connection, b"") == ask(connection, b"\xff") == b""
            assert len(ask(connection, b"m0,ffffffff")) == LONGEST
            assert ask(connection, b"G" + ask(connection, b"g")) == b"OK"
        run.assert_undisturbed()


@pytest.mark.parametrize("last_words", [b"$m0,", frame(b"c")])
def test_a_debugger_that_vanishes_leaves_no_breakpoint(start, last_words):
    with start("rv32", rounds=1_000_000) as run:
        with run.connect() as connection:
            assert ask(connection, b"Z2,40000000,1000") == b"OK"
            connection.sendall(last_words)
        run.assert_undisturbed()


def test_refusals(cli):
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        cli("run", "aes", "--gdb", port).assert_refused(f"port {port}", "in use")
    cli("run", "aes", "--gdb", 65536).assert_refused("no port")
    cli("run", "ecdsa-8051", "--gdb", 0).assert_refused("Python", "break_at")
    cli("run", "arm7tdmi", "--gdb", 0).assert_refused("no firmware")


def messages(pieces):
    rest, found = b"", []
    for piece in pieces:
        message, rest = parse(rest + piece)
        while message is not None:
            found.append(message)
            message, rest = parse(rest)
        assert len(rest) <= LONGEST + 3
    return found


NOISE = strategies.lists(
    strategies.sampled_from([b"$", b"#", b"}", b"\x03", b"-", b"00", b"a" * LONGEST])
    | strategies.binary(max_size=4),
    max_size=12,
)


@hypothesis.settings(max_examples=100)
@hypothesis.given(noise=NOISE, payload=strategies.binary(), cut=strategies.integers(0, 9))
def test_the_parser_finds_a_packet_after_any_noise(noise, payload, cut):
    packet = frame(payload)
    found = messages([*noise, packet[:cut], packet[cut:]])
    assert found[-1] == payload
    assert found == messages([b"".join(noise) + packet])


def test_the_longest_packet():
    assert messages([frame(b"a" * LONGEST)]) == [b"a" * LONGEST]
    assert messages([frame(b"a" * (LONGEST + 1))]) == [Mark.DAMAGED]
