; kernel_order_invert, of kernels.h. The time depends on the operand.
;
; u and v take the steps of Algorithm 4 of Aravamuthan and Rao. But where that halves a coefficient
; modulo n, this doubles the other one, and divides by the whole power of two at the end, as in
; Kaliski's Montgomery inverse. So the coefficients grow from one byte while u and v shrink to one,
; and a round passes over half as many bytes. After k halvings,
;
;     u * 2^k = A * a and v * 2^k = -C * a modulo n, and u * C + v * A = n.

        .module order_invert
        .include "order.inc"

; u and v are in page 1, and A and C at the same places in page 0. A pass that moves a number down
; writes to the byte below it too.
first = 1                               ; u and A
OTHER = 0x80                            ; From either place to the other.

; R4 is the place of the value last reduced, R5 the values' length and R6 the coefficients'.
        .area   OSEG (OVR, DATA)
length: .ds 1
k:      .ds 2
growth: .ds 1                           ; 2 to the power of this round's halvings.

.macro count_halvings
        add     a, k
        mov     k, a
        clr     a
        addc    a, k + 1
        mov     k + 1, a
.endm

.macro point_at_both
        mov     a, r4
        mov     r0, a
        xrl     a, #OTHER
        mov     r1, a
.endm

        .area   CSEG (CODE)
begin_kernel _kernel_order_invert
        mov     r5, dpl
        mov     length, r5
        mov     r4, #first
        mov     r6, #1
        point_at_both
        clr     a
        mov     k, a
        mov     k + 1, a
        movx    @r1, a
        inc     a
        movx    @r0, a
        inc     p2
        load_operand first, _kernel_a
        load_operand first+OTHER, _kernel_modulus

; Only the operand itself, and one difference in 128, is still even here.
make_odd:
        mov     r0, ar4
        movx    a, @r0
        jb      acc.0, compare
        lcall   halve_value
        dec     p2
        lcall   double_other_coefficient
        inc     p2
        sjmp    make_odd

shorten:
        dec     r5
compare:
        mov     a, r5
        mov     r7, a
        add     a, #first - 1
        mov     r0, a
        xrl     a, #OTHER
        mov     r1, a
        movx    a, @r1
        mov     b, a
        movx    a, @r0
        cjne    a, b, subtract
        jz      shorten
        sjmp    equal_so_far
compare_byte:
        dec     r0
        dec     r1
        movx    a, @r1
        mov     b, a
        movx    a, @r0
        cjne    a, b, subtract
equal_so_far:
        djnz    r7, compare_byte
        ljmp    divide                  ; Both are the gcd, 1.

; Subtracts the smaller value from the larger, and halves that up to 7 times by a multiplication.
subtract:
        mov     a, #first << 1
        rrc     a                       ; The carry says that v is the larger, and is now OTHER.
        mov     r4, a
        point_at_both
        movx    a, @r1
        mov     b, a
        movx    a, @r0
        xrl     a, b                    ; This ends in as many zeros as the difference.
        mov     dptr, #low_zeros
        movc    a, @a+dptr
        mov     r2, a
        count_halvings
        mov     dptr, #powers
        mov     a, r2
        movc    a, @a+dptr
        mov     growth, a
        mov     a, #8
        subb    a, r2
        movc    a, @a+dptr
        mov     r2, a

        mov     dph, p2
        mov     dpl, r4
        dec     dpl
        mov     r7, ar5
        clr     f0                      ; It keeps the carry, which MUL clears.
subtract_byte:
        movx    a, @r1
        mov     b, a
        movx    a, @r0
        mov     c, f0
        subb    a, b
        mov     f0, c
        mov     b, a
        mov     a, r2
        mul     ab
        orl     a, r3
        movx    @dptr, a
        mov     r3, b
        inc     dpl
        inc     r0
        inc     r1
        djnz    r7, subtract_byte
        mov     a, r3
        movx    @dptr, a

; Adds the smaller value's coefficient to the other, and then doubles it as often.
        dec     p2
        point_at_both
        mov     r3, #0
        mov     r7, ar6
add_byte:
        movx    a, @r1
        mov     b, a
        movx    a, @r0
        mov     c, f0
        addc    a, b
        mov     f0, c
        movx    @r0, a
        mov     a, growth
        mul     ab
        orl     a, r3
        movx    @r1, a
        mov     r3, b
        inc     r0
        inc     r1
        djnz    r7, add_byte
        mov     c, f0
        clr     a
        rlc     a
        movx    @r0, a
        xch     a, r3
        movx    @r1, a
        orl     a, r3
        jz      next_round
        inc     r6
next_round:
        inc     p2
        ljmp    make_odd

halve_value:
        mov     a, r4
        add     a, r5
        mov     r0, a
        mov     r7, ar5
halve_byte:
        dec     r0
        movx    a, @r0
        rrc     a
        movx    @r0, a
        djnz    r7, halve_byte
        ret

double_other_coefficient:
        mov     a, #1
        count_halvings
        point_at_both
        mov     r7, ar6
double_byte:
        movx    a, @r1
        rlc     a
        movx    @r1, a
        inc     r0
        inc     r1
        djnz    r7, double_byte
        clr     a
        movx    @r0, a
        rlc     a
        movx    @r1, a
        add     a, r6
        mov     r6, a
        ret

; The inverse is A / 2^k. Make k whole bytes, and A, now below 128n, one byte longer than n.
divide:
        dec     p2
        mov     r4, #first + OTHER
        sjmp    test_k
round_k:
        lcall   double_other_coefficient
test_k:
        mov     a, k
        anl     a, #7
        jnz     round_k
        mov     a, r6
        add     a, #first
        mov     r0, a
        mov     a, length
        add     a, #first + 1
        mov     b, a
        sjmp    test_extend
extend:
        clr     a
        movx    @r0, a
        inc     r0
test_extend:
        mov     a, r0
        cjne    a, b, extend

        mov     r5, length
        load_operand order, _kernel_modulus
        mov     r3, k
        mov     a, k + 1
        lcall   bytes_and_bits
        mov     r6, a

        ; R4 = -1/n modulo 256. -n is that modulo 8, and Newton's step doubles the bits.
        mov     r1, #order
        movx    a, @r1
        cpl     a
        inc     a
        mov     r4, a
    .rept 2
        movx    a, @r1
        mov     b, r4
        mul     ab
        add     a, #2
        mov     b, r4
        mul     ab
        mov     r4, a
    .endm

; Adds the multiple of n that clears the low byte of A, and drops that byte. A is then below 2n.
divide_by_256:
        point_at 0, first-1
        mov     r0, #first
        mov     r1, #order
        movx    a, @r0
        mov     b, r4
        mul     ab
        mov     r2, a
        mov     r3, #0
        mov     r7, ar5
add_multiple:
        movx    a, @r1
        mov     b, r2
        mul     ab
        add     a, r3
        xch     a, b
        addc    a, #0
        mov     r3, a
        movx    a, @r0
        add     a, b
        movx    @dptr, a
        clr     a
        addc    a, r3
        mov     r3, a
        inc     dpl
        inc     r0
        inc     r1
        djnz    r7, add_multiple
        movx    a, @r0
        add     a, r3
        movx    @dptr, a
        clr     a
        movx    @r0, a
        djnz    r6, divide_by_256

        mov     r0, #first              ; A was at most 2^k, so this is below n.
end_kernel

        .area   CONST (CODE)
powers:
        .db     1, 2, 4, 8, 16, 32, 64, 128

; How many zero bits a byte ends in, but at most 7.
low_zeros:
        byte = 0
    .rept 256
        zeros = 0
      .rept 7
       .ifeq byte & (1 << zeros)
        zeros = zeros + 1
       .endif
      .endm
        .db     zeros
        byte = byte + 1
    .endm
