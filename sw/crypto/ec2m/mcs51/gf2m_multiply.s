; kernel_gf2m_multiply, of kernels.h: the left-to-right comb of Lopez and Dahab, by four bits.

        .module gf2m_multiply
        .include "gf2m.inc"

; Page 1 + u begins with u * b, for each polynomial u of four bits.

        .area   CSEG (CODE)
begin_kernel _kernel_gf2m_multiply
        load_length
        load_operand operand, _kernel_b
        lcall   tabulate
        load_operand operand, _kernel_a
        mov     r0, #product
        mov     r7, ar5
        clr     a
clear:
    .rept 2
        movx    @r0, a
        inc     r0
    .endm
        djnz    r7, clear

        lcall   comb
        lcall   shift_product
        lcall   comb
        ljmp    gf2m_reduce_and_return

; Fills the table a byte of b at a time. From u * b to (u + 1) * b, it adds b times 1, x + 1,
; x^2 + x + 1 or x^3 + x^2 + x + 1, whose bytes are in B, R2, R4 and R6.
tabulate:
        mov     r0, #operand
        mov     r7, ar5
        mov     r3, #0                  ; The byte of b below this one.
        mov     dpl, #0
tabulate_byte:
        movx    a, @r0
        mov     b, a
        mov     r1, a
    .irp sum, r2, r4, r6
        xch     a, r1                   ; Shift R1 and R3 left as one, and add R1 to the sum in A.
        xch     a, r3
        rlc     a
        xch     a, r3
        rlc     a
        xch     a, r1
        xrl     a, r1
        mov     sum, a
    .endm
        mov     r3, b

        load_page dph, 1
        clr     a
        movx    @dptr, a
    .irp step, b, r2, b, r4, b, r2, b, r6, b, r2, b, r4, b, r2, b
        xrl     a, step
        inc     dph
        movx    @dptr, a
    .endm
        inc     dpl
        inc     r0
        djnz    r7, tabulate_byte
        ret

; Adds the multiple for the high nibble of each byte of the operand, at that byte's place in the
; product. It swaps the nibbles, so that a second call takes the low ones.
comb:
        mov     a, r5
        rr      a
        rr      a
        mov     r3, a
        mov     r1, #operand
        mov     r4, #product
        mov     r6, ar5
add_multiple:
        movx    a, @r1
        swap    a
        movx    @r1, a
        anl     a, #0x0f
        point_at 1, 0
        add     a, dph
        mov     dph, a
        mov     r0, ar4
        mov     r7, ar3
add_word:
    .rept 4
        movx    a, @dptr
        mov     r2, a
        movx    a, @r0
        xrl     a, r2
        movx    @r0, a
        inc     dpl
        inc     r0
    .endm
        djnz    r7, add_word
        inc     r1
        inc     r4
        djnz    r6, add_multiple
        ret

; Multiplies the product by x^4. The low nibble of R3 carries from byte to byte.
shift_product:
        mov     r0, #product
        mov     r1, #ar3
        mov     r3, #0
        mov     r7, ar5
shift_bytes:
    .rept 2
        movx    a, @r0
        swap    a
        xchd    a, @r1
        movx    @r0, a
        inc     r0
    .endm
        djnz    r7, shift_bytes
        ret
