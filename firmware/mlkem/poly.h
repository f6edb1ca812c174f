/* Polynomials, and arithmetic modulo q with no division and no branch.
 *
 * A coefficient is never negative, and is reduced only where it must be. Each function says how
 * large the coefficients that it takes and gives may be. */
#ifndef R5_MLKEM_POLY_H
#define R5_MLKEM_POLY_H

#include "../common/secret.h"
#include "params.h"

typedef union {
    uint16_t at[MLKEM_N];
    uint32_t pairs[MLKEM_N / 2];
} mlkem_poly;

/* Opaque, or the compiler would multiply by it with several shifts and additions. */
R5_INLINE uint32_t load_q(void) {
    return r5_opaque(MLKEM_Q);
}

R5_INLINE uint32_t high_word_of_product(uint32_t a, uint32_t b) {
    return (uint32_t)((uint64_t)a * b >> 32);
}

/* A constant c is stored as a multiplier: c / q as a 32-bit fraction, rounded up. The low word of x
 * times that is the fractional part of x * c / q, and q times this is the remainder. So two
 * multiplications give x * c mod q, fully reduced, for any x below 2^32 / q, which is 387 q.
 * The method is that of D. Lemire, O. Kaser and N. Kurz, "Faster Remainder by Direct Computation".
 */
typedef uint32_t mlkem_multiplier;

R5_INLINE mlkem_multiplier negated(mlkem_multiplier c) {
    return 1 - c;
}

/* Multiplies each of `count` values, at most 8, by its own constant. The two steps are taken for
 * all values in turn, so that the CPU need not wait for a product. */
R5_INLINE void multiply_each(uint32_t *x, const mlkem_multiplier *c, unsigned count, uint32_t q) {
    R5_UNROLL
    for (unsigned i = 0; i < count; i++)
        x[i] = R5_IN_ORDER(x[i] * c[i]);
    R5_UNROLL
    for (unsigned i = 0; i < count; i++)
        x[i] = high_word_of_product(x[i], q);
}

/* The same with one constant for all. */
R5_INLINE void multiply_all(uint32_t *x, mlkem_multiplier c, unsigned count, uint32_t q) {
    const mlkem_multiplier copies[8] = {c, c, c, c, c, c, c, c};
    multiply_each(x, copies, count, q);
}

/* sum += addend. No coefficient of the sum may reach 2^16, since two are added at a time. */
static inline void mlkem_add(mlkem_poly *sum, const mlkem_poly *addend) {
    for (size_t i = 0; i < MLKEM_N / 2; i += 2) {
        uint32_t first = sum->pairs[i] + addend->pairs[i];
        uint32_t second = sum->pairs[i + 1] + addend->pairs[i + 1];
        sum->pairs[i] = first;
        sum->pairs[i + 1] = second;
    }
}

/* difference += q - subtrahend, for a subtrahend that is reduced. */
static inline void mlkem_subtract(mlkem_poly *difference, const mlkem_poly *subtrahend) {
    for (size_t i = 0; i < MLKEM_N / 2; i++)
        difference->pairs[i] += (MLKEM_Q << 16 | MLKEM_Q) - subtrahend->pairs[i];
}

#endif
