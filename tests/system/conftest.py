import functools
import hashlib
import json
import signal
import subprocess

import hypothesis
import pytest

pytest.register_assert_rewrite("chips", "dsp_script", "support", "sweep_support")

import dsp_script  # noqa: E402
from support import FIRMWARE, Ended  # noqa: E402
from tandem._cli import main  # noqa: E402

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the tests' children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    """A file's tests share its fixtures, so they go to one worker."""
    if not item.get_closest_marker("any_worker"):
        item.add_marker(pytest.mark.xdist_group(item.path.name))


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, request, monkeypatch):
    """A sweep must neither resume another test's nor leave rows in the user's cache."""
    name = hashlib.sha256(request.node.nodeid.encode()).hexdigest()[:12]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / f"cache-{name}"))


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Runs the command line in this process, with tmp_path as the working directory."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capfd.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Ended(status, *capfd.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Writes bytes, text or else JSON to a file in tmp_path, and gives its path."""

    def write_file(name, content):
        if not isinstance(content, bytes | str):
            content = json.dumps(content, indent=2)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


def _compiler(tmp_path_factory, compile_to):
    """Each source is C text or the name of a file in firmware/. Nothing is compiled twice."""

    @functools.cache
    def compile_once(*sources, flags="", **options):
        folder = tmp_path_factory.mktemp("firmware")
        paths = []
        for index, source in enumerate(sources):
            if source.endswith((".c", ".S")):
                paths.append(FIRMWARE / source)
            else:
                paths.append(folder / f"inline{index}.c")
                paths[-1].write_text(source + "\n")
        image = folder / "firmware.elf"
        compile_to(str(image), [str(path) for path in paths], flags.split(), **options)
        return image

    return compile_once


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compiles with `tandem build`."""

    def compile_to(image, sources, flags, config="arm7tdmi", core="cpu"):
        options = ["-o", image, "--core", core, "--", "-Werror", *flags]
        assert main(["build", str(config), *sources, *options]) == 0

    return _compiler(tmp_path_factory, compile_to)


@pytest.fixture(scope="session")
def gcc(tmp_path_factory):
    """Compiles with none of Tandem's help."""

    def compile_to(image, sources, flags, compiler="arm-none-eabi-gcc"):
        subprocess.run([compiler, "-O2", *sources, *flags, "-o", image], check=True)

    return _compiler(tmp_path_factory, compile_to)


@pytest.fixture(scope="session")
def echo(build):
    """Firmware that prints its input `text`, and exits with its input `code`."""
    return build("echo.c")


@pytest.fixture(scope="session")
def rom_and_ram(tmp_path_factory):
    """The config of a chip with code in ROM and data in a small RAM."""
    path = tmp_path_factory.mktemp("config") / "rom-and-ram.json"
    components = {
        "rom": {"type": "memory.rom", "base": 0, "size": "128 KiB", "wait_states": 2},
        "ram": {"base": "0x2000_0000", "size": "32 KiB", "wait_states": 1},
    }
    path.write_text(json.dumps({"extends": "arm7tdmi", "components": components}))
    return path


@pytest.fixture(scope="session")
def dsp_chip(build, tmp_path_factory):
    """Makes a platform with the DSP unit, and by default the firmware that replays a Script."""
    return functools.partial(dsp_script.platform, build, tmp_path_factory.mktemp("config"))
