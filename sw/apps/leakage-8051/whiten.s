; Messerges's routines W1 and W2. His lines A, B and C each end in a move, which has a sample to
; itself: that of an XRL also holds the ALU's operands.

        .module whiten
        .globl  _value, _key, _mask, _result

        .area   CSEG (CODE)
_whiten::
        mov     a, _value
        xrl     a, _key
_whiten_line_a::
        mov     _result, a
        ret

_whiten_masked::
_whiten_line_b::
        mov     a, _mask
        xrl     a, _value
        xrl     a, _key
_whiten_line_c::
        mov     _result, a
        ret
