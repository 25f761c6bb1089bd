"""The stub, UART and GPIO, on the chip of docs/firmware.md."""

import pytest

import tandem
from manual import Page

SOURCE = """
    #include <stdint.h>
    #define BYTE(address) (*(volatile uint8_t*)(address))
    #define WORD(address) (*(volatile uint32_t*)(address))
    uint32_t seen[5];
    int main(void) {
      WORD(0x50001008) = 7;
      seen[0] = WORD(0x50001008);
      seen[1] = BYTE(0x50001009);
      seen[2] = WORD(0x500010FC);

      BYTE(0x50000003) = 'x';
      for (const char* text = "hi"; *text; text++) {
        while (!(BYTE(0x50000005) & 0x20)) continue;
        BYTE(0x50000000) = *text;
      }
      seen[3] = WORD(0x50000004);

      WORD(0x50002000) = 0x0103;  // Three edges.
      BYTE(0x50002001) = 0x02;    // Two.
      WORD(0x50002004) = 0x11;    // One.
      WORD(0x50002008) = 0x22;    // One.
      WORD(0x5000200C) = 0x81;    // Two, if this toggles.
      seen[4] = WORD(0x50002000);
    }"""


@pytest.fixture
def config(write):
    return write("chip.json", Page("docs/firmware.md").files["chip.json"])


def test_each_answers_at_its_offsets_and_counts(config, build):
    settings = {"outputs": ["seen"], "pll.value": 9, "port.toggle_offset": "0xC"}
    chip = tandem.Platform(config, firmware=build(SOURCE, config="rv32"), set=settings)
    for result in (chip.run(), chip.run()):
        assert result.console == "hi"
        assert [int(word, 16) for word in result.outputs.seen] == [0x400, 4, 9, 0x6000, 0x290]
        assert result.components.pll == {"reads": 3, "writes": 1}
        assert result.components.uart == {"reads": 3, "writes": 3}
        assert result.components.port == {"reads": 1, "writes": 5, "pins": 0x290, "edges": 9}


def test_the_resolved_config_reads_back(cli, config, write):
    resolved = cli("check", config, "--json", "-").json["config"]
    assert resolved["components"]["pll"]["values"] == {"0x8": "0x00000400"}
    assert cli("check", write("again.json", resolved), "--json", "-").json["config"] == resolved


@pytest.mark.parametrize(
    ("setting", "fix"),
    [
        ("pll.values.6=1", "multiple of 4"),
        ("pll.values.8=1", "given twice"),
        ("pll.values.0x100=1", "enlarge"),
        ("pll.values.ready=1", "not a number"),
        ("pll.values.4=0x100000000", "out of range"),
        ("pll.values=[1]", "by their offsets"),
        ("uart.size=4", "enlarge"),
        ("port.toggle_offset=4", "give each its own"),
    ],
)
def test_a_bad_offset_is_refused(cli, config, setting, fix):
    cli("check", config, "--set", setting).assert_refused(setting.partition(".")[0], fix)
