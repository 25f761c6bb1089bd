"""What all targets share, and what counts as a finding."""

import re
from abc import ABC, abstractmethod
from contextlib import contextmanager

import tandem
from fuzz import mutation
from support import FIRMWARE
from tandem._cli import main

# A tandem.Error may also pass on what was no refusal: C++'s, SystemC's or Python's exception.
_PASSED_ON = re.compile(r"has thrown an exception|\(E\d+\) |\b[A-Z][a-z]\w*Error: ")


class Target(ABC):
    """Some part of the product that takes bytes. Its files go in `folder`."""

    longest = 1 << 13

    def __init__(self, folder):
        self.folder = folder
        self.seeds = self.good_inputs()
        self.words = mutation.words_in(self.seeds)

    @abstractmethod
    def good_inputs(self):
        """The bytes that mutations start from."""

    @abstractmethod
    def use(self, data):
        """Raises tandem.Error if the product refuses `data`."""

    def mutated(self, data, draw):
        return mutation.of_text(data, draw.choice(self.seeds), self.words, draw)

    def mended(self, data, draw):
        """With what a mutation would never get right, such as checksums."""
        return data

    def accepts(self, data):
        """Any exception from here is a finding."""
        with may_be_refused():
            self.use(data)
            return True
        return False

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content)
        return path

    def build(self, source, config):
        image = self.folder / f"{config}.{'ihx' if config == 'mcs51' else 'elf'}"
        assert main(["build", config, str(FIRMWARE / source), "-o", str(image)]) == 0
        return image


def assert_is_refusal(message):
    assert not _PASSED_ON.search(message), message


@contextmanager
def may_be_refused():
    try:
        yield
    except tandem.Error as error:
        assert_is_refusal(str(error))
