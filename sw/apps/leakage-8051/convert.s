; From the Boolean share x ^ r to the arithmetic share x - r.

        .module convert
        .globl  _masked, _mask, _blind, _result

        .area   CSEG (CODE)

; The conversion that Coron and Goubin criticise. C is 0 or 0xFF at random, and
; x - r = (((x ^ C) - (r ^ C)) + C) ^ C.
_convert::
        mov     a, _blind
        rlc     a
        subb    a, acc
        mov     r2, a                   ; C
        xrl     a, _mask
        mov     r3, a                   ; r ^ C
        xrl     a, _masked
_convert_unmasked::
        mov     _result, a              ; x ^ C, with a sample to itself
        clr     c
        subb    a, r3
        add     a, r2
        xrl     a, r2
        mov     _result, a
        ret

; Goubin's later conversion. With x' = x ^ r, f(g) = (x' ^ g) - g is affine over GF(2), so
; x - r = f(r) = f(g) ^ f(0) ^ f(g ^ r) for a random g. No byte on the way depends on x,
; and in this order neither does any transition of a register or of the ALU's latches.
_convert_blinded::
        mov     a, _mask
        xrl     a, _blind
        mov     r3, a                   ; g ^ r
        xrl     a, _masked
        clr     c
        subb    a, r3
        mov     r2, a                   ; f(g ^ r)
        clr     a
        add     a, #0                   ; Keeps the two halves apart, and clears the carry.
        mov     a, _masked
        xrl     a, _blind
        subb    a, _blind
        xrl     a, _masked              ; f(g) ^ f(0)
        xrl     a, r2
        mov     _result, a
        ret
