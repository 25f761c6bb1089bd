; The pages of pages.inc, and the way to and from them.

        .module pages
        .include "pages.inc"

        .area   XSEG (XDATA)
pages::
        .ds     255 + (256 * PAGES)     ; The linker cannot align.

        .area   CSEG (CODE)

; Replaces DPTR, the address of a C pointer, with that pointer, and puts its tag in A and B.
follow:
        movx    a, @dptr
        mov     r7, a
        inc     dptr
        movx    a, @dptr
        mov     b, a
        inc     dptr
        movx    a, @dptr
        mov     dph, b
        mov     dpl, r7
        mov     b, a
        ret

; Copies R5 bytes to @R0 from the C pointer that lies at DPTR. Overwrites R7.
page_load::
        lcall   follow
        mov     r7, ar5
        jb      acc.7, load_code        ; The tag is 0x80 for code, and 0 for XDATA.
        jnz     load_internal
load_external:
        movx    a, @dptr
        movx    @r0, a
        inc     dptr
        inc     r0
        djnz    r7, load_external
        ret
load_code:
        clr     a
        movc    a, @a+dptr
        movx    @r0, a
        inc     dptr
        inc     r0
        djnz    r7, load_code
        ret
load_internal:
        lcall   __gptrget
        movx    @r0, a
        inc     dptr
        inc     r0
        djnz    r7, load_internal
        ret

; Copies R5 bytes from @R0 to kernel_result, and fills up its kernel_words with zeros.
page_store_result::
        mov     dptr, #_kernel_words
        movx    a, @dptr
        rl      a
        rl      a
        clr     c
        subb    a, r5
        mov     r6, a
        mov     dptr, #_kernel_result
        lcall   follow
        jnz     store_internal
store_external:
        movx    a, @r0
        movx    @dptr, a
        inc     dptr
        inc     r0
        djnz    r5, store_external
        sjmp    pad
store_internal:
        movx    a, @r0
        lcall   __gptrput
        inc     dptr
        inc     r0
        djnz    r5, store_internal
        sjmp    pad
pad_byte:
        clr     a
        lcall   __gptrput
        inc     dptr
        dec     r6
pad:
        cjne    r6, #0, pad_byte
        ret

; Copies R7 bytes to @R0 from the number at DPTR, shifted right by 8 - s bits, where R2 is 2^s and
; s is 1 to 7; or not shifted, where R2 is 0. It reads one byte more. Overwrites R3.
page_load_shifted::
        cjne    r2, #0, shift
        sjmp    load_external
shift:
        movx    a, @dptr
        mov     b, r2
        mul     ab
shift_byte:
        mov     r3, b
        inc     dptr
        movx    a, @dptr
        mov     b, r2
        mul     ab
        orl     a, r3
        movx    @r0, a
        inc     r0
        djnz    r7, shift_byte
        ret

; Gives 2^A modulo 256, for A from 0 to 8.
power_of_two::
        inc     a
        movc    a, @a+pc
        ret
        .db     1, 2, 4, 8, 16, 32, 64, 128, 0

; Parts a number of bits, with its high byte in A and its low one in R3, into bytes in A and bits
; in R3.
bytes_and_bits::
        xrl     a, r3                   ; Put the high byte, at most 7, in place of the low 3 bits.
        anl     a, #7
        xrl     a, r3
        swap    a
        rl      a
        anl     ar3, #7
        ret
