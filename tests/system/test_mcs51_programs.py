"""Whole programs on the 8051: beside ucsim, through the serial port, and how they end."""

import binascii
import math

import pytest

import tandem
from mcs51_support import assemble, bare, compile_c, framed, on_tandem, on_ucsim, run

MIXED = r"""
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static volatile __xdata __at(0xf000) char interface;
static __idata uint8_t near[12];
static __pdata uint8_t paged[12];
static __xdata char text[40];
static const char message[] = "123456789";
static volatile float seven = 7;
static __bit odd;

int putchar(int c) {
  interface = 'w', interface = 0x40 | c >> 4 & 15;
  interface = 'w', interface = 0x40 | c & 15;
  return c;
}

static uint16_t crc(const uint8_t* bytes, uint8_t count) {
  uint16_t sum = 0;
  while (count--) {
    sum ^= *bytes++ << 8;
    for (uint8_t i = 0; i < 8; i++) sum = sum & 0x8000 ? sum << 1 ^ 0x1021 : sum << 1;
  }
  return sum;
}

static uint32_t factorial(uint8_t n) __reentrant { return n ? n * factorial(n - 1) : 1; }
static uint32_t (*volatile function)(uint8_t) __reentrant = factorial;

void main(void) {
  memcpy(near, message, 9);
  memcpy(paged, near, 9);
  strcpy(text, message);
  printf("%x %x %x %x ", crc(message, 9), crc(near, 9), crc(paged, 9), crc(text, 9));
  printf("%lu %ld %ld", function(12), -(int32_t)function(11) / 1009, (int32_t)(1e6 / seven));
  for (uint8_t i = 0; i < 9; i++) odd ^= text[i] & 1;
  printf(" %d", (int)odd);
  interface = 's';
  while (1);
}
"""


@pytest.mark.parametrize("flags", ["--model-small", "--model-large", "--model-large --stack-auto"])
def test_a_compiled_program_matches_ucsim(tmp_path, flags):
    image = compile_c(tmp_path, MIXED, *flags.split())
    report = on_tandem(image)
    assert report == on_ucsim(image)
    crc = f"{binascii.crc_hqx(b'123456789', 0):x} "
    numbers = f"{math.factorial(12)} {-(math.factorial(11) // 1009)} {10**6 // 7} 1"
    assert bytes(report.notes).decode() == 4 * crc + numbers


WAIT_AFTER = "SBUF = c; while (!TI); TI = 0;"
WAIT_BEFORE = "while (!TI); TI = 0; SBUF = c;"
BAUD_RATE = "SCON = 0x50; TMOD = 0x20; TH1 = 0xFD; TR1 = 1;"


def hello(folder, put, set_up):
    source = f"""
        #include <8052.h>
        #include <stdio.h>
        int putchar(int c) {{ {put} return c; }}
        void main(void) {{ {set_up} printf("hello %d!", 51); while (1); }}"""
    return compile_c(folder, source)


@pytest.mark.parametrize("set_up", ["", BAUD_RATE])
@pytest.mark.parametrize(("put", "primed"), [(WAIT_AFTER, ""), (WAIT_BEFORE, "TI = 1;")])
def test_a_default_program_prints_and_halts(cli, tmp_path, put, primed, set_up):
    image = hello(tmp_path, put, set_up + primed)
    ended = cli("run", "mcs51", "--firmware", image, "--json", "-")
    assert (ended.status, ended.json["stop"], ended.json["console"]) == (0, "halt", "hello 51!")


@pytest.mark.parametrize(
    ("put", "set_up"), [(WAIT_BEFORE, BAUD_RATE), (WAIT_AFTER, "SCON = 0x50;")]
)
def test_a_wait_for_a_ti_that_never_comes_hangs_as_on_the_chip(tmp_path, put, set_up):
    result = run(hello(tmp_path, put, set_up), limit="100 ms")
    assert (result.stop, result.console) == ("limit", "")


def test_a_byte_waits_for_its_baud_clock(tmp_path):
    body = """mov scon,#0x40 | mov sbuf,#0x62 | mov dpl,#0x61 | .db 0xa5,0xa5,1
        setb tr1 | sjmp ."""
    assert run(bare(tmp_path, body)).console == "ab"


@pytest.mark.parametrize("code", [0, 300, -2])
def test_the_host_calls(tmp_path, code):
    body = f"mov dptr,#0x41 | .db 0xa5,0xa5,1 | mov dptr,#{code} | .db 0xa5,0xa5,0"
    result = run(bare(tmp_path, body))
    assert (result.stop, result.exit_code, result.console) == ("exit", code, "A")
    assert (result.components.cpu.instructions, result.components.cpu.cycles) == (4, 4 * 24)


@pytest.mark.parametrize("rest", ["0,0", "0xa5,3", "0,0xa5"])
def test_any_other_use_of_the_reserved_opcode_is_a_fault(tmp_path, rest):
    fault = run(bare(tmp_path, f"mov psw,#0x98 | mov r2,#7 | mov a,r2 | .db 0xa5,{rest}")).fault
    assert (fault.cause, int(fault.pc, 16)) == ("undefined_instruction", 6)
    assert fault.message == "undefined instruction 0xa5 at 0x00000006"
    registers = {name: int(fault.registers[name], 16) for name in ("a", "r2", "psw", "sp")}
    assert registers == {"a": 7, "r2": 7, "psw": 0x99, "sp": 7}


@pytest.mark.parametrize(("access", "cause"), [("a,@dptr", "load"), ("@dptr,a", "store")])
def test_movx_to_nothing_is_a_fault(tmp_path, access, cause):
    fault = run(bare(tmp_path, f"mov dptr,#0xe000 | movx {access}")).fault
    assert (fault.cause, int(fault.address, 16), int(fault.pc, 16)) == (cause, 0xE000, 3)


def test_a_jump_beyond_the_code_is_a_fault(tmp_path):
    fault = run(bare(tmp_path, "nop | ljmp 0x2000"), code__size="4 KiB").fault
    assert (fault.cause, int(fault.address, 16), int(fault.pc, 16)) == ("fetch", 0x1_2000, 1)


def test_the_program_counter_wraps(tmp_path):
    body = (
        "inc dptr | cpl c | jc last | .db 0xa5,0xa5,0 | last: ljmp 0xfffe | .org 0xfffe | inc dptr"
    )
    assert run(bare(tmp_path, body + " | inc dptr")).exit_code == 4


def test_code_and_xdata_can_be_one_memory(tmp_path):
    """The second pass runs the operand that the first has stored."""
    body = """again: mov dptr,#5 | jbc f0,end | setb f0
        mov dptr,#again+2 | mov a,#9 | movx @dptr,a | sjmp again | end: .db 0xa5,0xa5,0"""
    assert run(bare(tmp_path, body), cpu__code_base=0, code=None).exit_code == 9


def test_a_code_base_within_a_page_is_refused(tmp_path):
    with pytest.raises(tandem.Error, match="multiple of 4096"):
        run(bare(tmp_path, "nop"), cpu__code_base="0x1_0100")


@pytest.mark.parametrize("clocks", [1, 4, 6])
def test_instructions_timers_and_baud_rates_scale_with_the_machine_cycle(tmp_path, clocks):
    body = """mov tmod,#0x21 | mov th1,#0xfd | mov tcon,#0x50 | mov scon,#0x40
        mov sbuf,#0 | jnb ti,. | mul ab | movx @dptr,a | movc a,@a+pc | clr tr0
        mov dpl,tl0 | mov dph,th0 | .db 0xa5,0xa5,0"""
    image = bare(tmp_path, body)
    classic, fast = run(image), run(image, cpu__clocks_per_machine_cycle=clocks)
    assert fast.exit_code == classic.exit_code > 900
    assert fast.components.cpu.cycles * 12 == classic.components.cpu.cycles * clocks


@pytest.mark.parametrize(
    ("settings", "added"),
    [
        ({"xram__wait_states": 5}, 2 * 5),
        # 11 bytes are fetched, and MOVC reads one.
        ({"code__wait_states": 2}, 12 * 2),
        # Only MOVC and the jump's target are not sequential.
        ({"code__wait_states": 3, "code__sequential_wait_states": 0}, 2 * 3),
    ],
)
def test_each_wait_state_adds_a_clock(tmp_path, settings, added):
    body = "movx @dptr,a | movx a,@dptr | movc a,@a+dptr | mov b,#1 | sjmp .+2 | .db 0xa5,0xa5,0"
    image = bare(tmp_path, body)
    cycles = [run(image, **each).components.cpu.cycles for each in ({}, settings)]
    assert cycles == [6 * 24, 6 * 24 + added]


def test_the_bus_timer_counts_the_clocks_of_movx(tmp_path):
    body = "mov dptr,#0xf110 | movx a,@dptr | note acc | movx a,@dptr | note acc"
    first, second = on_tandem(framed(tmp_path, body)).notes
    assert second - first == (3 + 2) * 12


def test_reset_pc_is_a_code_address(tmp_path):
    source = ".area CODE (ABS) | .org 0 | inc dptr | inc dptr | .db 0xa5,0xa5,0"
    assert run(assemble(tmp_path, source), cpu__reset_pc=1).exit_code == 1
