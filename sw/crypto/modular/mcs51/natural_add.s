; In place of natural_add.c, in the large model. `to` and `a` must lie in external RAM, and `b`
; there or in code. There are from 1 to 64 words.

        .module natural_add

        .area   XSEG (XDATA)
_natural_add_PARM_2::
_natural_subtract_PARM_2::
        .ds     3                       ; a
_natural_add_PARM_3::
_natural_subtract_PARM_3::
        .ds     3                       ; b
_natural_add_PARM_4::
_natural_subtract_PARM_4::
        .ds     2                       ; words

        .area   CSEG (CODE)

.macro  take    register
        movx    a, @dptr
        inc     dptr
        mov     register, a
.endm

.macro  point   low, high
        mov     dpl, low
        mov     dph, high
.endm

.macro  advance low, high
        inc     dptr
        mov     low, dpl
        mov     high, dph
.endm

_natural_subtract::
        setb    f0
        sjmp    either
_natural_add::
        clr     f0
either:
        mov     r6, dpl
        mov     r7, dph
        mov     dptr, #_natural_add_PARM_2
        take    r2
        take    r3
        inc     dptr
        take    r4
        take    r5
        take    b                       ; The tag is 0x80 for code, and 0 for XDATA.
        movx    a, @dptr
        add     a, acc
        add     a, acc
        mov     r1, a
        clr     c
next_byte:
        point   r4, r5
        clr     a
        jb      b.7, from_code
        movx    a, @dptr
        sjmp    fetched
from_code:
        movc    a, @a+dptr
fetched:
        mov     r0, a
        advance r4, r5
        point   r2, r3
        movx    a, @dptr
        advance r2, r3
        jb      f0, subtract
        addc    a, r0
        sjmp    store
subtract:
        subb    a, r0
store:
        point   r6, r7
        movx    @dptr, a
        advance r6, r7
        djnz    r1, next_byte

        clr     a                       ; The result is in A, B, DPH and DPL.
        mov     b, a
        mov     dph, a
        rlc     a
        mov     dpl, a
        clr     a
        ret
