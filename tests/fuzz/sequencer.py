"""A program for the coprocessors' sequencer. Its first commands are run, on either design."""

import re
import zlib

import ecc_command
from fuzz.target import Target
from support import BUNDLED
from tandem import _core

EACH_STATEMENT = b"""routine twice(p, q)  # and a comment
  let t = r12
  t = p * q
  p = t^2
end
command 16
  TO = convert A
  repeat m - 2
    twice(TO, B)
  end
  TO = restore TO
  r5 = 1
  while not r5 == 0
    r5 = r5 + r5
  end
end
command 255
  for bit in SCALAR with signs in r6
    let t = bit ? r7 : r8
    if negative
      t = 0
    else
      t = r1 if r2 == 0
    end
    for exponent_bit in m - 1
      repeat exponent_above
        r3 = r3^2
      end
    end
  end
  infinity if r3 == 0
end
"""
FIELD = ecc_command.Field(2**17 + 2**3 + 1)
DESIGNS = [
    {"ecc.w1": 9, "ecc.w2": 7},
    {"ecc.type": "ecc.orlando-paar", "ecc.polynomial": "x^17 + x^3 + 1"},
]


class Sequencer(Target):
    longest = 1 << 14

    def good_inputs(self):
        self.image = self.build("ecc_command.c", "okada-fpga")
        operations = _core.describe(b"ecc.okada")["registers"][0]["fields"][-1]["values"]
        self.numbers = {each["name"].encode(): each["value"] for each in operations}
        self.numbers |= {b"%d" % number: number for number in range(16, 256)}
        built_in = (BUNDLED.parent / "sequencer/built-in.seq").read_bytes()
        return [EACH_STATEMENT, b"command ADD\n  TO = A + B\nend\n", re.sub(rb"#.*", b"", built_in)]

    def use(self, data):
        choice = zlib.crc32(data)
        settings = DESIGNS[choice & 1] | {"energy": choice & 6 == 0, "limit": "300 us"}
        chip = ecc_command.platform(self.image, settings | {"ecc.program": self.program(data)})
        for name in re.findall(rb"command\s+(\w+)", data)[-2:]:
            operation = self.numbers.get(name, 1)
            chip.run(ecc_command.inputs_for(FIELD, operation, range(9), 0b10110, (3, 1, 2)))

    def program(self, data):
        return str(self.write("program.seq", data))
