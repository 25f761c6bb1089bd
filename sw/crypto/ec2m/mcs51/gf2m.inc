; What the multiplication and the squaring in GF(2^m) share. Both work on whole words.

        .include "pages.inc"

; In page 0.
product = 0
operand = product + (2 * MAX_BYTES)

; Sets R5 to the bytes of an element.
.macro load_length
        mov     dptr, #_kernel_words
        movx    a, @dptr
        rl      a
        rl      a
        mov     r5, a
.endm
