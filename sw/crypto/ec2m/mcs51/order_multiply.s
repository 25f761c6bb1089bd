; kernel_order_multiply, of kernels.h. The time is the same for all operands.
;
; The cofactor is a power of two, so by Hasse's bound n = 2^t + c or 2^t - c, with a tail c half as
; long. Modulo n, 2^t is thus -c or c, and two products with c reduce a * b:
;
;     a * b     = high * 2^t + low
;     high * c  = high2 * 2^t + low2
;     a * b     = high2 * c + low + low2, or for n > 2^t, high2 * c + low + (n - low2)
;
; As c^2 < 2n, that sum is below 4n.

        .module order_multiply
        .include "order.inc"

; In page 0.
x    = 0
y    = x + MAX_BYTES
tail = order + MAX_BYTES
; In page 1.
product  = 0
product2 = product + (2 * MAX_BYTES)

        .area   OSEG (OVR, DATA)
length:   .ds 1
half:     .ds 1                         ; The length of c.
below:    .ds 1                         ; 0xff if n < 2^t, or else 0.
t_bytes:  .ds 1
t_bits:   .ds 1                         ; t modulo 8

; Writes the product of x and another factor to DPTR. x must not be the shorter.
.macro multiply_x x_length, factor, factor_length
        mov     r1, #factor
        mov     r6, factor_length
        mov     a, x_length
        lcall   multiply
.endm

; Moves the bits from t up of a product to x, and clears them.
.macro split number, high_length
        mov     r4, #number
        mov     r7, high_length
        lcall   split_at_t
.endm

; Adds (ADDC) or subtracts (SUBB) the number at DPTR to or from y.
.macro combine_with_y operation, ?next
        mov     r0, #y
        mov     r7, length
        clr     c
next:
        movx    a, @dptr
        mov     r2, a
        movx    a, @r0
        operation a, r2
        movx    @r0, a
        inc     dpl
        inc     r0
        djnz    r7, next
.endm

        .area   CSEG (CODE)
begin_kernel _kernel_order_multiply
        mov     r5, dpl
        mov     length, r5
        load_operand x, _kernel_a
        load_operand y, _kernel_b
        load_operand order, _kernel_modulus
        lcall   find_tail

        point_at 1, product
        multiply_x length, y, length
        split   product, length
        point_at 1, product2
        multiply_x length, tail, half
        split   product2, half
        point_at 0, y
        multiply_x half, tail, half

        point_at 1, product
        lcall   add_to_y
        point_at 1, product2
        mov     a, below
        jnz     last_term
        combine_with_y subb
        point_at 0, order
last_term:
        lcall   add_to_y

        mov     r4, #y
        mov     r5, length
        mov     r6, #x
    .rept 3
        lcall   order_reduce
    .endm
        mov     r0, ar4
end_kernel

add_to_y:
        combine_with_y addc
        ret

; Sets `below`, t, `half` and `tail` from `order`.
find_tail:
        mov     a, length
        add     a, #order - 4           ; Between the tail and the top, each byte is 0 or 0xff.
        mov     r0, a
        movx    a, @r0
        mov     below, a
        cpl     a
        mov     r2, a

        mov     dptr, #_kernel_bits     ; t is the same, or for n > 2^t one less.
        movx    a, @dptr
        add     a, r2
        mov     r3, a
        inc     dptr
        movx    a, @dptr
        addc    a, r2
        lcall   bytes_and_bits
        mov     t_bytes, a
        mov     t_bits, r3

        mov     a, length
        inc     a
        clr     c
        rrc     a
        mov     half, a
        mov     r7, a
        mov     r0, #order
        mov     r1, #tail
        movx    a, @r0
        xrl     a, below
        orl     a, #1                   ; n is odd, so this completes the negation.
        sjmp    store_tail
next_of_tail:
        movx    a, @r0
        xrl     a, below
store_tail:
        movx    @r1, a
        inc     r0
        inc     r1
        djnz    r7, next_of_tail
        ret

; For `split`. Of the number at R4 in page 1, only the first `length` bytes count afterwards.
split_at_t:
        mov     a, #8
        clr     c
        subb    a, t_bits
        lcall   power_of_two
        mov     r2, a
        mov     a, r4
        add     a, t_bytes
        mov     r4, a
        load_page dph, 1
        mov     dpl, r4
        mov     r0, #x
        lcall   page_load_shifted

        mov     dpl, r4
        mov     a, t_bits
        lcall   power_of_two
        dec     a
        mov     r2, a
        movx    a, @dptr
        anl     a, r2
        movx    @dptr, a
        inc     dptr
        clr     a
        movx    @dptr, a
        ret

; For `multiply_x`, with A bytes of x and R6 at R1. It goes a column at a time. A column has R5
; terms, from @R0 up and from @R1 down; their number first grows, then stays, and then shrinks.
multiply:
        clr     c
        subb    a, r6
        push    acc
        clr     a
        mov     r2, a
        mov     r3, a
        mov     r4, a
        mov     r5, a
        mov     r0, #x
        dec     r1
grow:
        inc     r1
        inc     r5
        lcall   column
        djnz    r6, grow
        pop     ar6
        inc     r6
        sjmp    test_stay
stay:
        inc     r0
        lcall   column
test_stay:
        djnz    r6, stay
        sjmp    test_shrink
shrink:
        inc     r0
        lcall   column
test_shrink:
        djnz    r5, shrink
        mov     a, r2
        movx    @dptr, a
        ret

; Adds B * @R1 to a sum of three bytes, and fetches the next @R0 into B. The upper two bytes trade
; registers, as that saves a move.
.macro add_term middle, top
        movx    a, @r1
        mul     ab
        add     a, r2
        mov     r2, a
        inc     r0
        dec     r1
        movx    a, @r0
        xch     a, b
        addc    a, middle
        xch     a, top
        addc    a, #0
        mov     middle, a
.endm

; Adds a column to the sum in R2 to R4, and shifts its low byte out to DPTR. Keeps R0 and R1.
column:
        movx    a, @r0
        mov     b, a
        mov     a, r5
        inc     a
        clr     c
        rrc     a
        mov     r7, a
        jc      two_terms
        xch     a, r3
        xch     a, r4
        xch     a, r3
        sjmp    one_term
two_terms:
        add_term r3, r4
one_term:
        add_term r4, r3
        djnz    r7, two_terms

        clr     a
        xch     a, r4
        xch     a, r3
        xch     a, r2
        movx    @dptr, a
        inc     dpl
        mov     a, r0                   ; The last term left no carry.
        subb    a, r5
        mov     r0, a
        mov     a, r1
        add     a, r5
        mov     r1, a
        ret
