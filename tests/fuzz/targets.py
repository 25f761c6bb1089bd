"""Each target, by its name on the command line."""

from fuzz.config import Config
from fuzz.firmware import Firmware
from fuzz.gdb import Gdb
from fuzz.images import Elf, IntelHex, SRecords
from fuzz.sdcc import SdccSymbols
from fuzz.sequencer import Sequencer

TARGETS = {
    "config": Config,
    "hex": IntelHex,
    "srec": SRecords,
    "elf": Elf,
    "sdcc": SdccSymbols,
    "sequencer": Sequencer,
    "gdb": Gdb,
    "firmware": Firmware,
}
