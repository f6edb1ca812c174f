/* The secret vectors of S and R (algorithms 1 and 2): d coefficients, of which h/2 are +1 and h/2
 * are -1. */
#ifndef R5_TERNARY_H
#define R5_TERNARY_H

#include "params.h"

#define R5_TERNARY_WORDS (4 * R5_DIVIDE_UP(R5_MAX_D, 128))

typedef struct {
    uint32_t nonzero[R5_TERNARY_WORDS], negative[R5_TERNARY_WORDS];
} r5_ternary;

/* Makes the vector that these hmax random words select. Before 2020, where the next vector starts
 * at the next word, it returns how many of them it needed. */
uint32_t r5_ternary_sample(const r5_params *p, r5_ternary *vector, const uint16_t *words);

/* One coefficient, mod 2^16. The index is public. */
R5_INLINE uint16_t r5_ternary_at(const r5_ternary *vector, size_t index) {
    uint32_t nonzero = vector->nonzero[index / 32] >> index % 32 & 1;
    uint32_t negative = vector->negative[index / 32] >> index % 32 & 1;
    return (uint16_t)(nonzero - 2 * negative);
}

/* Writes the d coefficients, mod 2^16, and up to R5_SPARE_VALUES zeros. */
void r5_ternary_unpack(const r5_params *p, uint16_t *values, const r5_ternary *vector);

#endif
