// void hardened_field_multiply(gf163 result, const gf163 a, const gf163 b), as in field.h.
//
// Adds a shifted b for every bit of a, masked by that bit. An element is five whole words and three
// bits. r0-r4 hold the whole words of one factor, r12 a word of the other, and r6-r11 a window on
// the product.

#include "crypto/arm7tdmi/function.inc"
#include "crypto/arm7tdmi/gf163_reduce.inc"

// The stack frame. Words 0 to 4 of the product come first.
        .set    .Lresult, 5 * 4
        .set    .La, .Lresult + 4
        .set    .Lb, .La + 4
        .set    .Lframe, .Lb + 4

// Adds `word`, shifted left by .Lbit, if the top bit of r12 is set.
.macro add_masked word, low, high
        and     r5, \word, r12, asr #31
        eor     \low, \low, r5, lsl #.Lbit
    .if .Lbit
        eor     \high, \high, r5, lsr #32 - .Lbit
    .endif
.endm

// Adds r0-r4 times the top `bits` of r12 to the window.
.macro add_row bits
        .set    .Lbit, \bits
    .rept \bits
        .set    .Lbit, .Lbit - 1
        add_masked r0, r6, r7
        add_masked r1, r7, r8
        add_masked r2, r8, r9
        add_masked r3, r9, r10
        add_masked r4, r10, r11
        mov     r12, r12, lsl #1
    .endr
.endm

begin_function hardened_field_multiply, .Lframe
        add     r12, sp, #.Lresult
        stm     r12, {r0-r2}
        ldm     r2, {r0-r4}
    .irp word, r6, r7, r8, r9, r10, r11, lr
        mov     \word, #0
    .endr

1:      ldr     r12, [sp, #.La]         // lr is the offset of this word of a.
        ldr     r12, [r12, lr]
        add_row 32
        str     r6, [sp, lr]
        mov     r6, r7
        mov     r7, r8
        mov     r8, r9
        mov     r9, r10
        mov     r10, r11
        mov     r11, #0
        add     lr, lr, #4
        cmp     lr, #5 * 4
        bne     1b

        // Each factor's three bits times the other's words, and then times each other.
        ldr     lr, [sp, #.La]
        ldr     r12, [lr, #5 * 4]
        mov     r12, r12, lsl #29
        add_row 3
        ldm     lr, {r0-r4, lr}
        ldr     r12, [sp, #.Lb]
        ldr     r12, [r12, #5 * 4]
        mov     r12, r12, lsl #29
    .irp bit, 2, 1, 0
        mov     r5, r12, lsl #2 - \bit
        and     r5, lr, r5, asr #31
        eor     r11, r11, r5, lsl #\bit
    .endr
        add_row 3

        ldm     sp, {r0-r4, lr}         // The result's address follows the low words.
        reduce  r0, r1, r2, r3, r4, r6, r7, r8, r9, r10, r11
        stm     lr, {r0-r4, r6}
end_function hardened_field_multiply, .Lframe
