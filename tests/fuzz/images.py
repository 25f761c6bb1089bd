"""Firmware as Intel HEX, as S-records and as ELF with DWARF."""

import re
import subprocess

import tandem
from fuzz import mutation
from fuzz.target import Target, may_be_refused
from support import FIRMWARE

CODE = bytes.fromhex("0100a0e3 010080e2 fdffffea") * 6


class Records(Target):
    """Each record is a mark, a length, some bytes and a checksum."""

    longest = 1 << 11

    def by_binutils(self, address, *options):
        raw, made = self.write("code.bin", CODE), self.folder / "made"
        placed = ["-I", "binary", f"--change-addresses={address}"]
        subprocess.run(["arm-none-eabi-objcopy", *placed, *options, raw, made], check=True)
        return made.read_bytes()

    def mutated(self, data, draw):
        if draw.random() < 0.3:
            return super().mutated(data, draw)
        at, removed = draw.randint(0, len(data)), draw.choice([0, 2, 2, 4])
        digits = b"%04X" % (mutation.edge(draw) % (1 << 16))
        return data[:at] + digits[: draw.choice([0, removed, removed, 4])] + data[at + removed :]

    def mended(self, data, draw):
        def sealed(record):
            mark, body = record[1], bytes.fromhex(record[2].decode())
            body = bytes([(len(body) + self.added_to_length) % 256]) + body
            return mark + (body + bytes([(self.sum - sum(body)) % 256])).hex().upper().encode()

        pattern = rb"(?m)^(%s)\w\w((?:[0-9a-fA-F]{2})*)\w\w\b" % self.mark
        return re.sub(pattern, sealed, data) if draw.random() < 0.9 else data

    def use(self, data):
        image = self.write("image", data)
        with may_be_refused():
            tandem.Platform("mcs51", firmware=image).run_until("100 us")
        tandem.Platform("arm7tdmi", firmware=image).run_until("10 us")


class IntelHex(Records):
    mark, added_to_length, sum = b":", -3, 0

    def good_inputs(self):
        return [self.by_binutils(address, "-O", "ihex") for address in (0, 0x1_FFF0, 0xFF_FF00)]


class SRecords(Records):
    mark, added_to_length, sum = rb"S\d", 1, 0xFF

    def good_inputs(self):
        forms = [(0,), (0x1_FFF0,), (0xFF_FF00, "--srec-forceS3")]
        # The header would name the folder.
        texts = [self.by_binutils(*form, "-O", "srec").partition(b"\n")[2] for form in forms]
        return [*texts, b"S00600004844521B\n" + texts[0].replace(b"S9", b"S5030005F7\nS9")]


class Elf(Target):
    longest = 1 << 15

    def good_inputs(self):
        image, images = self.folder / "built.elf", []
        for compiler in [
            "arm-none-eabi-gcc -mcpu=arm7tdmi -O2 -gdwarf-5",
            "arm-none-eabi-gcc -mcpu=arm7tdmi -mthumb -O1 -gdwarf-3",
            "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -O2 -g -Ttext=0x10000000",
        ]:
            flags = ["-ffreestanding", "-nostdlib", "-Wl,-N,--no-warn-rwx-segments"]
            command = [*compiler.split(), *flags, "fuzzed.c", f"-fdebug-prefix-map={FIRMWARE}=."]
            subprocess.run([*command, "-o", image], cwd=FIRMWARE, check=True)
            images.append(image.read_bytes())
        return images

    def mutated(self, data, draw):
        """In place, since the file is full of offsets."""
        changed = bytearray(data)
        for _ in range(draw.choice([1, 2, 4])):
            size = draw.choice([1, 1, 2, 4])
            at = draw.randint(0, len(data) // size) * size
            number = draw.choice([mutation.edge(draw), draw.randrange(64), draw.getrandbits(32)])
            changed[at : at + size] = (number % 256**size).to_bytes(size, "little")
        return bytes(changed)

    def use(self, data):
        config = "rv32" if data[18:19] == b"\xf3" else "arm7tdmi"
        settings = {"limit": "100 us", "profile": True}
        look_into(tandem.Platform(config, firmware=self.write("image", data), set=settings))


def look_into(chip, source="fuzzed.c"):
    """Asks for all that the symbols of firmware/fuzzed.c should tell."""
    for name in ("key", "hidden", "grid", "record", "pointer", "real", "colour", "table"):
        with may_be_refused():
            chip.variables[name] = chip.variables[name]
    for place in ("inner", f"{source}:24"):
        with may_be_refused():
            point = chip.break_at(place)
            chip.run()
            chip._native.backtrace()
            point.remove()
    with may_be_refused():
        chip.run({"key": "0x0102", "grid": [[1, 2], [3, 4]]})
    for call in [("inner", b"ab", 2), ("widen", 7), ("same", 1.5)]:
        with may_be_refused():
            chip.call(*call)
