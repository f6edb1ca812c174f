/* Handling secrets: masks in place of branches, and wiping. */
#ifndef R5_SECRET_H
#define R5_SECRET_H

#include <stddef.h>
#include <stdint.h>

#include "compiler.h"
#include "r5.h"

/* Marks the place where data computed from secrets becomes public. */
#ifdef R5_VALGRIND
#include <valgrind/memcheck.h>
#define R5_DECLASSIFY(data, length) ((void)VALGRIND_MAKE_MEM_DEFINED(data, length))
#else
#define R5_DECLASSIFY(data, length) ((void)0)
#endif

/* A value that the compiler cannot reason about, and so cannot turn into a branch. */
R5_INLINE uint32_t r5_opaque(uint32_t value) {
    __asm__("" : "+r"(value));
    return value;
}

/* All ones if bit `index` is set, else zero. */
R5_INLINE uint32_t r5_mask_of_bit(uint32_t value, unsigned index) {
    return r5_opaque((uint32_t)((int32_t)(value << (31 - index)) >> 31));
}

R5_INLINE uint32_t r5_mask_if_nonzero(uint32_t value) {
    return r5_mask_of_bit(r5_opaque(value | (0 - value)), 31);
}

/* All ones if a < b, else zero. Both must be below 2^31. */
R5_INLINE uint32_t r5_mask_if_less(uint32_t a, uint32_t b) {
    return r5_mask_of_bit(r5_opaque(a - b), 31);
}

/* Zero if and only if the two are equal. */
uint32_t r5_difference(const uint8_t *a, const uint8_t *b, size_t length);

/* Zeroes memory, even if nothing reads it afterwards. */
void r5_wipe(void *data, size_t length);

/* The same for a few words, without a call. */
R5_INLINE void r5_wipe_words(volatile uint32_t *words, size_t count) {
    uint32_t zero = r5_opaque(0); /* RISC-V has a short store of any register but its zero */
    R5_UNROLL
    for (size_t i = 0; i < count; i++)
        words[i] = zero;
}

/* Zeroes the stack just below the caller, where its callees left small buffers and spilled
 * registers. A function with a large frame ends by wiping its own buffers and calling this. */
void r5_wipe_stack(void);

/* The macro prevents a tail call, which would run after the caller's frame is gone and so wipe too
 * shallow a part of the stack. */
#define r5_wipe_stack()                                                                            \
    do {                                                                                           \
        r5_wipe_stack();                                                                           \
        __asm__ volatile("");                                                                      \
    } while (0)

/* Gives `status` back with the scratch registers cleared, since the caller's next printf or an
 * interrupt would store them. Every public call that handles a secret returns through this. Such a
 * call is also R5_NOINLINE, or link-time optimization could put its secrets in the caller's frame
 * and saved registers. */
r5_status r5_leave(r5_status status);

#endif
