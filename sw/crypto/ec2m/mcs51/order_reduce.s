; kernel_order_add and kernel_order_reduce, of kernels.h, and the multiplication's last step.

        .module order_reduce
        .include "order.inc"

x = 0
y = x + MAX_BYTES

        .area   CSEG (CODE)
begin_kernel _kernel_order_add
        mov     r5, dpl
        load_operand x, _kernel_a
        load_operand y, _kernel_b
        mov     r0, #x
        mov     r1, #y
        mov     r7, ar5
        clr     c
add_byte:
        movx    a, @r1
        mov     r2, a
        movx    a, @r0
        addc    a, r2
        movx    @r0, a
        inc     r0
        inc     r1
        djnz    r7, add_byte
        mov     r3, #1
        sjmp    reduce_x

        .area   XSEG (XDATA)
_kernel_order_reduce_PARM_2:: .ds 1

        .area   CSEG (CODE)
begin_kernel _kernel_order_reduce
        mov     r5, dpl
        mov     dptr, #_kernel_order_reduce_PARM_2
        movx    a, @dptr
        mov     r3, a
        load_operand x, _kernel_a
reduce_x:
        load_operand order, _kernel_modulus
        mov     r4, #x
        mov     r6, #y
again:
        lcall   order_reduce
        djnz    r3, again
        mov     r0, ar4
end_kernel

; Subtracts `order` from the R5 bytes at R4, unless they are below it. The difference goes to the
; spare bytes at R6, and then R4 and R6 trade places or not, without a branch.
order_reduce::
        point_at 0, order
        mov     r0, ar4
        mov     r1, ar6
        mov     r7, ar5
        clr     c
subtract_byte:
        movx    a, @dptr
        mov     r2, a
        movx    a, @r0
        subb    a, r2
        movx    @r1, a
        inc     dpl
        inc     r0
        inc     r1
        djnz    r7, subtract_byte

        cpl     c
        subb    a, acc
        mov     r2, a
        mov     a, r4
        xrl     a, r6
        anl     a, r2
        xrl     ar4, a
        xrl     ar6, a
        ret
