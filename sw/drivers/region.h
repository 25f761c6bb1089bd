// Marks a span of code that --region NAME can measure.
#ifndef DRIVERS_REGION_H_
#define DRIVERS_REGION_H_

// A mark is a labelled nop, which the span leaves out: a bare label would also catch every other
// path that joins there. The compiler moves no memory access across a mark, but it may move
// arithmetic.
#ifndef __SDCC
#define REGION_BEGIN(name) REGION_INNER_MARK("__tandem_begin." #name ".%=")
#define REGION_END(name) REGION_INNER_MARK("__tandem_end." #name ".%=")

#define REGION_INNER_MARK(label) \
  __asm__ volatile(label ": nop\n.size " label ", . - " label::: "memory")
#else
// The linker lists only global names, so the assembler numbers the copies of a mark. A true label
// would cut the compiler's local labels off from their jumps.
#define REGION_BEGIN(name) REGION_INNER_MARK("RB$" #name)
#define REGION_END(name) REGION_INNER_MARK("RE$" #name)

#define REGION_INNER_MARK(label) \
  __asm__("marks = marks + 1\n.irp count,\\marks\n" label "$'count == .\n.endm\nnop")

// This makes no code. SDCC takes assembly only within a function.
static void __tandem_marks(void) __naked { __asm__("marks = 0"); }
#endif

#endif  // DRIVERS_REGION_H_
