; What the kernels share. They follow SDCC's large model, and are called in register bank 0.
;
; Numbers of up to 72 bytes do not fit internal RAM. So a kernel copies them to pages of external
; RAM, where R0 and R1 serve as pointers beside DPTR, and P2 chooses the page. Interrupts stay
; enabled, but a handler must neither call a kernel nor use __pdata.
;
; Numbers have their least significant byte first.

MAX_BYTES = 72
PAGES     = 17                          ; The field multiplication needs the most.

.macro load_page to, page
        mov     to, #((pages + 255 + (256 * (page))) >> 8)
.endm

.macro point_at page, offset
        load_page dph, page
        mov     dpl, #offset
.endm

; Starts a kernel on page 0.
.macro begin_kernel symbol
symbol::
        push    p2
        load_page p2, 0
.endm

; Copies R5 bytes of one of the operands of kernels.h to the page.
.macro load_operand to, operand
        mov     dptr, #operand
        mov     r0, #to
        lcall   page_load
.endm

; Returns, with the R5 bytes at R0 as the result.
.macro end_kernel
        lcall   page_store_result
        pop     p2
        ret
.endm

; With bank 0, these are the registers' direct addresses.
ar0 = 0
ar1 = 1
ar2 = 2
ar3 = 3
ar4 = 4
ar5 = 5
ar6 = 6
ar7 = 7
