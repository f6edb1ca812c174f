#include "secret.h"

/* What r5_wipe_stack clears. It exceeds the deepest chain of frames that do not wipe themselves,
 * which ends in a transform or in Keccak. */
#define SMALL_FRAMES_WORDS (80 * sizeof(void *))

uint32_t r5_difference(const uint8_t *a, const uint8_t *b, size_t length) {
    uint32_t difference = 0;
    for (const uint8_t *end = a + length; a != end;) {
        uint32_t left = R5_IN_ORDER((uint32_t)*a), right = R5_IN_ORDER((uint32_t)*b);
        a = R5_IN_ORDER(a + 1), b = R5_IN_ORDER(b + 1);
        difference = r5_opaque(difference | (left ^ right));
    }
    return difference;
}

R5_INLINE void wipe_eight_words(volatile r5_any_word *words) {
    R5_UNROLL
    for (unsigned i = 0; i < 8; i++)
        words[i] = 0;
}

void r5_wipe(void *data, size_t length) {
    uint8_t *at = data, *end = at + length;
    while (at != end && (uintptr_t)at % 4)
        *(volatile uint8_t *)at++ = 0;
    for (; end - at >= 32; at += 32)
        wipe_eight_words((r5_any_word *)at);
    while (at != end)
        *(volatile uint8_t *)at++ = 0;
}

R5_NOINLINE R5_CLEAR_REGISTERS void(r5_wipe_stack)(void) {
    r5_any_word frames[SMALL_FRAMES_WORDS];
    for (r5_any_word *at = frames; at != frames + SMALL_FRAMES_WORDS; at += 8)
        wipe_eight_words(at);
}

/* Holds 32 zeros at once, so that the compiler has to put one in every register for `type`. They
 * are separate variables, since not every level of optimization keeps an array in registers. */
#define FILL_REGISTERS(type)                                                                       \
    do {                                                                                           \
        volatile type zero = {0};                                                                  \
        type THIRTY_TWO(TAKE_ZERO);                                                                \
        THIRTY_TWO(GIVE_BACK);                                                                     \
    } while (0)
#define TAKE_ZERO(name) name = zero
#define GIVE_BACK(name) zero = name
#define FOUR(step, name) step(name##0), step(name##1), step(name##2), step(name##3)
#define SIXTEEN(step, name)                                                                        \
    FOUR(step, name##0), FOUR(step, name##1), FOUR(step, name##2), FOUR(step, name##3)
#define THIRTY_TWO(step) SIXTEEN(step, low), SIXTEEN(step, high)

R5_NOINLINE R5_CLEAR_REGISTERS R5_LINE_ALIGNED r5_status r5_leave(r5_status status) {
#if defined(__SSE2__) || defined(__ARM_NEON)
    typedef uint32_t vector __attribute__((vector_size(16)));
    FILL_REGISTERS(vector);
#endif
#ifdef __clang__
    FILL_REGISTERS(uintptr_t);
#endif
    return status;
}
