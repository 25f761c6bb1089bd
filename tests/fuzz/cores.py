"""For each instruction set: machine code that survives traps, and that reaches any address."""

import itertools
import struct

import random_code


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def halves(*numbers):
    return struct.pack(f"<{len(numbers)}H", *numbers)


def elf(machine, flags, code, functions):
    """An executable at address 0, with nothing but the symbols that a profile needs."""
    code += bytes(-len(code) % 4)
    names = b"\0" + b"".join(b"f%04x\0" % start for start in functions)
    symbols = bytes(16) + b"".join(
        words(1 + 6 * index, start, end - start, 0x1_0012)
        for index, (start, end) in enumerate(itertools.pairwise([*functions, len(code)]))
    )
    at = 52 + 32 + 4 * 40
    return b"".join(
        [
            b"\x7fELF\1\1\1".ljust(16, b"\0") + halves(2, machine) + words(1, 0, 52, 84, flags),
            halves(52, 32, 1, 40, 4, 3),
            words(1, at, 0, 0, len(code), len(code), 7, 4) + bytes(40),
            words(0, 1, 7, 0, at, len(code), 0, 0, 4, 0),
            words(0, 2, 0, 0, at + len(code), len(symbols), 3, 1, 4, 16),
            words(0, 3, 0, 0, at + len(code) + len(symbols), len(names), 0, 0, 1, 0),
            code + symbols + names,
        ]
    )


class Arm:
    type, writer, alignment = "cpu.arm7tdmi", random_code.Arm, 4
    # Each handler goes on after the instruction, and an interrupt's masks further ones.
    start = words(
        *(0xEA00_0009, 0xE1B0_F00E, 0xE1B0_F00E, 0xEA00_0007, 0xE25E_F004, 0, 0xEAFF_FFFF),
        *(0xE14F_D000, 0xE38D_D0C0, 0xE16F_F00D, 0xE25E_F004),
        0xE321_F01F,  # System mode, with interrupts on.
    )

    def image(self, code, functions):
        return elf(40, 0x500_0000, code, functions)

    def set(self, register, value):
        return words(0xE59F_0000 | register % 15 << 12, 0xEA00_0000, value)

    def store(self, size, address, value):
        access = {1: 0xE5C0_1000, 2: 0xE1C0_10B0, 4: 0xE580_1000}[size]
        return self.set(0, address) + self.set(1, value) + words(access)

    def load(self, size, address):
        return self.set(0, address) + words({1: 0xE5D0_1000, 2: 0xE1D0_10B0, 4: 0xE590_1000}[size])

    def jump(self, at, to):
        return words(0xEA00_0000 | (to - at - 8) >> 2 & 0xFF_FFFF)

    def special(self, draw):
        """For the coprocessor, for semihosting or to change the mode."""
        coprocessor = 0xEE00_0400 | draw.getrandbits(24) & draw.choice([0xFF_F1FF, 0x17_F11F])
        return words(
            draw.choice([*[coprocessor] * 4, 0xEF12_3456, 0xE321_F010 | draw.getrandbits(4)])
        )


class Thumb(Arm):
    writer = random_code.Thumb
    start = Arm.start + words(0xE28F_0001, 0xE12F_FF10)

    def set(self, register, value):
        return halves(0x4800 | register % 8 << 8, 0xE001) + words(value)

    def store(self, size, address, value):
        access = {1: 0x7001, 2: 0x8001, 4: 0x6001}[size]
        return self.set(0, address) + self.set(1, value) + halves(access)

    def load(self, size, address):
        return self.set(0, address) + halves({1: 0x7801, 2: 0x8801, 4: 0x6801}[size])

    def jump(self, at, to):
        return self.set(0, to | 1) + halves(0x4700)

    def special(self, draw):
        return halves(draw.choice([0xDFAB, 0xB400 | draw.getrandbits(12) & 0x9FF]))


class Rv32:
    type, writer, alignment = "cpu.rv32", random_code.Rv32, 2
    start = words(
        0x01C0_006F,
        # The handler goes on four bytes later, with interrupts off.
        *(0x3410_2273, 0x0042_0213, 0x3412_1073, 0x0800_0213, 0x3002_3073, 0x3020_0073),
        *(0x3052_5073, 0xFFF0_0213, 0x3042_1073, 0x3004_6073),  # mtvec, mie and mstatus.
    )

    def image(self, code, functions):
        return elf(243, 1, code, functions)

    def set(self, register, value):
        to = register % 32
        upper = (value + 0x800) & 0xFFFF_F000 | to << 7 | 0x37
        return words(upper, (value & 0xFFF) << 20 | to << 15 | to << 7 | 0x13)

    def store(self, size, address, value):
        return self.set(10, address) + self.set(11, value) + words(0x00B5_0023 | size // 2 << 12)

    def load(self, size, address):
        return self.set(10, address) + words(0x0005_0583 | size // 2 << 12)

    def jump(self, at, to):
        n = to - at
        return words(
            (n & 1 << 20) << 11 | (n & 0x7FE) << 20 | (n & 0x800) << 9 | n & 0xFF000 | 0x6F
        )

    def special(self, draw):
        """For the coprocessor, for a CSR, to sleep or for semihosting."""
        bits = draw.getrandbits(32)
        csr = draw.choice([0x300, 0x320, 0x340, 0xB00, 0xB80, 0xC00, 0xF10]) + draw.randrange(7)
        return draw.choice(
            [
                words(bits & 0xFFFF_F000 | 0x0B),
                words(bits & draw.choice([0x07FF_9000, 0x07F0_1F80]) | 0x2B),
                *[words(csr << 20 | bits & 0xF_FF80 | 0x73)] * 3,
                words(0x1050_0073),
                words(0x01F0_1013, 0x0010_0073, 0x4070_5013),
            ]
        )


class Mcs51:
    type, writer, alignment = "cpu.mcs51", random_code.Mcs51, 1
    start = bytes([0x02, 0x00, 0x30]) + b"\x32" * 0x2D  # Each handler only returns.

    def image(self, code, functions):
        return code

    def set(self, register, value):
        return bytes([0x75, register % 256, value % 256])

    def store(self, size, address, value):
        moves = (bytes([0x74, byte, 0xF0, 0xA3]) for byte in words(value)[:size])
        return self.load(0, address) + b"".join(moves)

    def load(self, size, address):
        return struct.pack(">BH", 0x90, address % (1 << 16)) + b"\xe0\xa3" * size

    def jump(self, at, to):
        return struct.pack(">BH", 0x02, to)

    def special(self, draw):
        """Sets a register of the timers, the serial port or the interrupts."""
        register = draw.choice([*range(0x87, 0x8E), 0x98, 0x99, 0xA8, 0xB8, *range(0xC8, 0xCE)])
        return self.set(register, draw.getrandbits(8))


CORES = {"arm": Arm(), "thumb": Thumb(), "rv32": Rv32(), "8051": Mcs51()}
