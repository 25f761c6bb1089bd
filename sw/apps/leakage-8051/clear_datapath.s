        .module clear_datapath

        .area   CSEG (CODE)
_clear_datapath::
        clr     a
        add     a, #0                   ; For the latches and the carry.
        mov     r2, a
        mov     r3, a
        ret
