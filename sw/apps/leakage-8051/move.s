; Moves a byte into a register and over the bus, after Mayer-Sommer's test loop. Each place
; holds `previous` first: a write over zero would show the weight under any model.

        .module move
        .globl  _value, _previous, _result

        .area   XSEG (XDATA)
port:   .ds     1

        .area   CSEG (CODE)
_move::
        mov     dptr, #port
        mov     a, _previous
        mov     _result, a
        movx    @dptr, a
        mov     a, _value
_move_to_register::
        mov     _result, a
_move_over_bus::
        movx    @dptr, a
        ret
