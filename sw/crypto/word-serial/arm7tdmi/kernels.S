// See kernels.h.

#include "crypto/arm7tdmi/function.inc"

// The frame holds the next word of a, the end of a, and the top bit of the sum.
#define NEXT_OF_A 0
#define TOP_BIT 8
#define FRAME 12
#define INVERSE (FRAME + 36)
#define WORDS (FRAME + 40)

// carry:sum = sum + carry + factor * word, with 0 in r10. The multiplier ends early on a small
// `word`, which makes the columns of the extra words cheap.
.macro column sum, carry, factor, word
        adds    \sum, \sum, \carry
        adc     \carry, r10, #0
        umlal   \sum, \carry, \factor, \word
.endm

// A row adds r8 * b and r9 * modulus, with the carries r11 and r12, and stores each word one place
// lower. r0 walks the sum, r2 b and r3 the modulus; lr has the words.
begin_function word_serial_rows, FRAME
        ldr     lr, [sp, #WORDS]
        add     r4, r1, lr, lsl #2
        mov     r10, #0
        stmia   sp, {r1, r4, r10}
        mov     r4, lr
1:      subs    r4, r4, #1
        str     r10, [r0, r4, lsl #2]
        bne     1b

2:      ldr     r8, [r1], #4
        str     r1, [sp, #NEXT_OF_A]
        ldr     r4, [r0]
        ldr     r5, [sp, #INVERSE]
        ldr     r6, [r2], #4
        ldr     r7, [r3], #4
        mov     r11, #0
        mov     r12, #0
        umlal   r4, r11, r8, r6
        mul     r9, r4, r5
        umlal   r4, r12, r9, r7

        tst     lr, #1                  // One column alone, if that leaves pairs.
        bne     3f
        ldr     r4, [r0, #4]
        ldr     r6, [r2], #4
        ldr     r7, [r3], #4
        column  r4, r11, r8, r6
        column  r4, r12, r9, r7
        str     r4, [r0], #4
3:      sub     r1, lr, #1
        movs    r1, r1, lsr #1
        beq     5f
4:      ldmib   r0, {r4, r5}
        ldmia   r2!, {r6, r7}
        column  r4, r11, r8, r6
        column  r5, r11, r8, r7
        ldmia   r3!, {r6, r7}
        column  r4, r12, r9, r6
        column  r5, r12, r9, r7
        stmia   r0!, {r4, r5}
        subs    r1, r1, #1
        bne     4b

5:      ldmia   sp, {r1, r4, r5}
        adds    r11, r11, r5
        adc     r5, r10, #0
        adds    r11, r11, r12
        adc     r5, r5, #0
        str     r11, [r0], #4
        str     r5, [sp, #TOP_BIT]
        sub     r0, r0, lr, lsl #2
        sub     r2, r2, lr, lsl #2
        sub     r3, r3, lr, lsl #2
        cmp     r1, r4
        bne     2b
        mov     r0, r5
end_function word_serial_rows, FRAME

// Each way has one jump that the other lacks, and five no-ops last as long as a load and a store.
begin_function word_serial_copy_or_wait
        cmp     r2, #0
        beq     2f
1:      ldr     r4, [r1], #4
        str     r4, [r0], #4
        subs    r3, r3, #1
        bne     1b
        b       3f
2:
    .rept 5
        nop
    .endr
        subs    r3, r3, #1
        bne     2b
        nop
3:
end_function word_serial_copy_or_wait
