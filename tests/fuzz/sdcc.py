"""The files that SDCC leaves beside an image, each after a line such as `==> fw.map <==`."""

import re
import subprocess

import tandem
from fuzz.images import look_into
from fuzz.target import Target
from support import FIRMWARE
from tandem._cli import main

_HEADING = re.compile(rb"==> (plain|debug|sealed)\.(map|cdb|rst) <==\n")


class SdccSymbols(Target):
    longest = 1 << 16

    def good_inputs(self):
        built, text = self.folder / "built", (FIRMWARE / "fuzzed.c").read_text()
        built.mkdir()
        for name in ("plain", "debug", "sealed"):
            (built / f"{name}.c").write_text(text)
        for name, flags in {"plain": [], "debug": ["--debug", "--peep-return"]}.items():
            subprocess.run(["sdcc", *flags, f"{name}.c"], cwd=built, check=True)
        sealed = ["build", "mcs51", str(built / "sealed.c"), "-o", str(built / "sealed.ihx")]
        assert main(sealed) == 0
        for image in built.glob("*.ihx"):
            self.write(image.name, image.read_bytes())

        def together(*names):
            files = [(name.encode(), (built / name).read_bytes()) for name in names]
            return b"".join(b"==> %s <==\n%s" % each for each in files)

        return [
            together("plain.map"),
            together("plain.map", "plain.rst"),
            together("debug.cdb"),
            together("debug.map", "debug.cdb"),
            together("sealed.cdb"),
            together("sealed.map", "sealed.cdb"),
        ]

    def use(self, data):
        _, *parts = _HEADING.split(data)
        for old in self.folder.glob("*.[mcr]??"):
            old.unlink()
        for build, suffix, content in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            self.write(f"{build.decode()}.{suffix.decode()}", content)
        image = self.folder / f"{parts[0].decode() if parts else 'plain'}.ihx"
        settings = {"limit": "3 ms", "profile": True}
        chip = tandem.Platform("mcs51", firmware=image, set=settings, regions="inner")
        look_into(chip, f"{image.stem}.c")
