; What the kernels modulo n share. Each gets the length of its numbers in DPL, in bytes. That leaves
; at least three bits above n.

        .include "pages.inc"

; In page 0.
order = 148
