/* The random source that the application has set. */
#ifndef R5_RANDOM_H
#define R5_RANDOM_H

#include <stdbool.h>

#include "compiler.h"
#include "r5.h"

typedef struct {
    r5_random_source source;
    void *context;
} r5_random_state;

extern r5_random_state r5_random;

/* Makes one of the draws that the set declares, and returns whether it succeeded. `out` lies a
 * whole number of words into a caller's buffer or a word-aligned variable. */
R5_INLINE R5_MUST_USE bool r5_draw(uint8_t *out, size_t length) {
    r5_random_state random = r5_random;
    return !R5_RARELY(!random.source) && !R5_RARELY(random.source(random.context, out, length));
}

#endif
