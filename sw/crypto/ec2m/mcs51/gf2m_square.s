; kernel_gf2m_square, of kernels.h.
;
; Squaring is linear in characteristic 2: bit i moves to bit 2i. A table does that four bits at a
; time.

        .module gf2m_square
        .include "gf2m.inc"

.macro spread_low_nibble
        anl     a, #0x0f
        movc    a, @a+dptr
        movx    @r0, a
        inc     r0
.endm

        .area   CSEG (CODE)
begin_kernel _kernel_gf2m_square
        load_length
        load_operand operand, _kernel_a
        mov     dptr, #nibble_squares
        mov     r0, #product
        mov     r1, #operand
        mov     r7, ar5
spread_byte:
        movx    a, @r1
        mov     r2, a
        spread_low_nibble
        mov     a, r2
        swap    a
        spread_low_nibble
        inc     r1
        djnz    r7, spread_byte
        ljmp    gf2m_reduce_and_return

        .area   CONST (CODE)
nibble_squares:
        .db     0x00, 0x01, 0x04, 0x05, 0x10, 0x11, 0x14, 0x15
        .db     0x40, 0x41, 0x44, 0x45, 0x50, 0x51, 0x54, 0x55
