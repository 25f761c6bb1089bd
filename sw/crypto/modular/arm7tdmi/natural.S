// In place of natural_add.c, natural_multiply.c and montgomery_clear.c. Each loop takes single
// words until the rest is a multiple of four, which LDM and STM move in half the time.

#include "crypto/arm7tdmi/function.inc"

// Saves only r4 to r10, for the calls that are short.
.macro begin_leaf name
        .section .text.\name, "ax", %progbits
        .balign 4
        .global \name
        .type   \name, %function
\name:
        .cfi_startproc
        push    {r4-r10}
        .cfi_def_cfa_offset 28
    .irp number, 4, 5, 6, 7, 8, 9, 10
        .cfi_rel_offset r\number, 4 * (\number - 4)
    .endr
.endm

.macro end_leaf name
        pop     {r4-r10}
        .cfi_def_cfa_offset 0
        bx      lr
        .cfi_endproc
        .size   \name, . - \name
.endm

// r0 = r1 `operation` r2, over r3 words. TST and TEQ leave the carry alone.
.macro carry_chain operation
        tst     r3, #3
        beq     2f
1:      ldr     r4, [r1], #4
        ldr     r8, [r2], #4
        \operation r4, r4, r8
        str     r4, [r0], #4
        sub     r3, r3, #1
        tst     r3, #3
        bne     1b
2:      teq     r3, #0
        beq     4f
3:      ldmia   r1!, {r4-r7}
        ldmia   r2!, {r8-r10, r12}
        \operation r4, r4, r8
        \operation r5, r5, r9
        \operation r6, r6, r10
        \operation r7, r7, r12
        stmia   r0!, {r4-r7}
        sub     r3, r3, #4
        teq     r3, #0
        bne     3b
4:
.endm

begin_leaf natural_add
        cmn     r0, #0                  // Clears the carry.
        carry_chain adcs
        adc     r0, r3, #0
end_leaf natural_add

begin_leaf natural_subtract
        cmp     r0, #0                  // Sets it: no borrow.
        carry_chain sbcs
        movcs   r0, #0
        movcc   r0, #1
end_leaf natural_subtract

// r12:sum = sum + r12 + word * r2, with 0 in r10. The multiplier ends early on a small r2.
.macro column sum, word
        adds    \sum, \sum, r12
        adc     r12, r10, #0
        umlal   \sum, r12, \word, r2
.endm

// Adds r2 times the r3 words at r1 to those at r0. Leaves the carry in r12, and both past the end.
.macro row
        mov     r12, #0
        tst     r3, #3
        beq     2f
        tst     r3, #1
        beq     1f
        ldr     r4, [r0]
        ldr     r8, [r1], #4
        umlal   r4, r12, r8, r2
        str     r4, [r0], #4
1:      tst     r3, #2
        beq     2f
        ldmia   r0, {r4, r5}
        ldmia   r1!, {r8, r9}
        column  r4, r8
        column  r5, r9
        stmia   r0!, {r4, r5}
2:      bics    r3, r3, #3
        beq     4f
3:      ldmia   r0, {r4-r7}
        ldmia   r1!, {r8, r9}
        column  r4, r8
        column  r5, r9
        ldmia   r1!, {r8, r9}
        column  r6, r8
        column  r7, r9
        stmia   r0!, {r4-r7}
        subs    r3, r3, #4
        bne     3b
4:
.endm

begin_leaf natural_multiply_add
        mov     r10, #0
        row
        mov     r0, r12
end_leaf natural_multiply_add

// lr has a_words, r11 walks b, and the frame holds b's end.
begin_function natural_multiply, 4
        ldr     r4, [sp, #40]
        add     r4, r3, r4, lsl #2
        str     r4, [sp]
        mov     r11, r3
        mov     lr, r2
        mov     r10, #0
5:      subs    r2, r2, #1
        strpl   r10, [r0, r2, lsl #2]
        bgt     5b
6:      ldr     r2, [r11], #4
        mov     r3, lr
        row
        str     r12, [r0], #4
        sub     r0, r0, lr, lsl #2
        sub     r1, r1, lr, lsl #2
        ldr     r4, [sp]
        cmp     r11, r4
        bne     6b
end_function natural_multiply, 4

// lr has the words, r11 the inverse, and the frame the end of the low half.
begin_function montgomery_clear, 4
        add     r4, r0, r3, lsl #2
        str     r4, [sp]
        mov     r11, r2
        mov     lr, r3
        mov     r10, #0
5:      ldr     r4, [r0]
        mul     r2, r4, r11
        mov     r3, lr
        row
        sub     r0, r0, lr, lsl #2
        sub     r1, r1, lr, lsl #2
        str     r12, [r0], #4
        ldr     r4, [sp]
        cmp     r0, r4
        bne     5b
end_function montgomery_clear, 4
