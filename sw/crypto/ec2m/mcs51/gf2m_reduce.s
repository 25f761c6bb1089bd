; The end of a kernel in GF(2^m): the reduction modulo x^m + low terms. These must be below both
; x^96 and x^(m/2), as they are in every field of curve.h.

        .module gf2m_reduce
        .include "gf2m.inc"

TERM_BYTES = 12

high  = operand
terms = high + MAX_BYTES

        .area   OSEG (OVR, DATA)
length:    .ds 1
m_bytes:   .ds 1
m_bits:    .ds 1                        ; m modulo 8
term_bits: .ds 1                        ; Those still to do in a byte of the terms.
overflow:  .ds 1                        ; How many bytes a fold can leave above x^m.

        .area   CSEG (CODE)

; Returns from the kernel, with the product of two elements of R5 bytes as the result.
gf2m_reduce_and_return::
        mov     length, r5
        mov     r5, #TERM_BYTES
        load_operand terms, _kernel_modulus
        mov     dptr, #_kernel_bits
        movx    a, @dptr
        mov     r3, a
        inc     dptr
        movx    a, @dptr
        lcall   bytes_and_bits
        mov     m_bytes, a
        mov     m_bits, r3

        mov     r5, length
        lcall   fold
        mov     r5, overflow
        lcall   fold
        mov     r5, length
        mov     r0, #product
end_kernel

; Takes R5 bytes from x^m up off the product, and adds them back once for each low term.
fold:
        mov     a, #8
        clr     c
        subb    a, m_bits
        lcall   power_of_two
        mov     r2, a
        mov     dph, p2
        mov     dpl, m_bytes
        mov     r0, #high
        mov     r7, ar5
        lcall   page_load_shifted

        mov     r0, m_bytes
        mov     a, m_bits
        lcall   power_of_two
        dec     a
        mov     r2, a
        movx    a, @r0
        anl     a, r2
        movx    @r0, a
        clr     a
    .rept TERM_BYTES + 4                ; The rest of this word, and all that the next fold reads.
        inc     r0
        movx    @r0, a
    .endm

        mov     r4, #0                  ; The term is x^(8 * R4) * R2.
        point_at 0, terms
next_byte:
        movx    a, @dptr
        jnz     next_term
byte_done:
        inc     dpl
        inc     r4
        cjne    r4, #TERM_BYTES, next_byte
        ret
next_term:
        mov     r2, a
        dec     a
        anl     a, r2
        mov     term_bits, a
        xrl     ar2, a
        mov     overflow, r4
        inc     overflow

        mov     r0, ar4
        mov     r1, #high
        mov     r3, #0
        mov     r7, ar5
add_byte:
        movx    a, @r1
        mov     b, r2
        mul     ab
        orl     a, r3
        mov     r6, a
        mov     r3, b
        movx    a, @r0
        xrl     a, r6
        movx    @r0, a
        inc     r0
        inc     r1
        djnz    r7, add_byte
        movx    a, @r0
        xrl     a, r3
        movx    @r0, a
        mov     a, term_bits
        jnz     next_term
        sjmp    byte_done
