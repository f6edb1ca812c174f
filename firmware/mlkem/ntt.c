/* Each transform makes two passes over its polynomial. A pass loads 8 or 16 coefficients into
 * registers, and takes them through three or four of the seven layers. */
#include "ntt.h"

static const mlkem_multiplier zetas[MLKEM_N / 2] = MLKEM_ZETAS;

/* The long layers pair coefficients 128, 64 and 32 apart. The short ones pair those 16 to 2 apart,
 * and so stay within a block of 32. */
#define LONG_LAYERS 3
#define SHORT_LAYERS 4
#define BLOCK 32
#define BLOCKS (MLKEM_N / BLOCK)

/* Butterflies whose products are computed together. */
#define BATCH 4

R5_INLINE void load_values(uint32_t *x, const uint16_t *from, unsigned count, unsigned stride) {
    R5_UNROLL
    for (unsigned i = 0; i < count; i++)
        x[i] = R5_IN_ORDER((uint32_t)from[i * stride]);
}

R5_INLINE void store_values(uint16_t *to, const uint32_t *x, unsigned count, unsigned stride) {
    R5_UNROLL
    for (unsigned i = 0; i < count; i++)
        to[i * stride] = (uint16_t)x[i];
}

/* The first of the two values of a layer's butterfly. The second is `distance` after it. */
R5_INLINE unsigned first_of(unsigned butterfly, unsigned distance) {
    return butterfly / distance * 2 * distance + butterfly % distance;
}

/* One layer of algorithm 9 on `count` values. Each group of butterflies takes the next root. */
R5_INLINE void forward_layer(uint32_t *x, unsigned count, unsigned distance,
                             const mlkem_multiplier *roots, uint32_t q) {
    R5_UNROLL
    for (unsigned start = 0; start < count / 2; start += BATCH) {
        uint32_t t[BATCH];
        mlkem_multiplier zeta[BATCH];
        R5_UNROLL
        for (unsigned i = 0; i < BATCH; i++) {
            t[i] = x[first_of(start + i, distance) + distance];
            zeta[i] = roots[(start + i) / distance];
        }
        multiply_each(t, zeta, BATCH, q);
        R5_UNROLL
        for (unsigned i = 0; i < BATCH; i++) {
            unsigned j = first_of(start + i, distance);
            x[j + distance] = x[j] - t[i];
            x[j] += t[i];
        }
    }
}

/* The first layer uses zetas[root]. After zetas[i] come zetas[2i] and zetas[2i + 1]. */
R5_INLINE void forward_layers(uint32_t *x, unsigned layers, unsigned root, uint32_t q) {
    R5_UNROLL
    for (unsigned layer = 0; layer < layers; layer++)
        forward_layer(x, 1 << layers, 1 << (layers - 1 - layer), &zetas[root << layer], q);
}

R5_NOINLINE void r5_mlkem_ntt(mlkem_poly *f) {
    /* Each layer adds or subtracts less than q, so with this much added nothing goes negative. */
    const uint32_t q = load_q(), margin = r5_opaque(7 * MLKEM_Q);
    uint32_t x[1 << SHORT_LAYERS];
    R5_ROLLED
    for (uint16_t *at = f->at; at != f->at + BLOCK; at++) {
        load_values(x, at, BLOCKS, BLOCK);
        R5_UNROLL
        for (unsigned i = 0; i < BLOCKS / 2; i++)
            x[i] += margin;
        forward_layers(x, LONG_LAYERS, 1, q);
        store_values(at, x, BLOCKS, BLOCK);
    }
    /* No layer mixes even and odd coefficients, so each block is two runs of 16. */
    R5_ROLLED
    for (unsigned run = 0; run < 2 * BLOCKS; run++) {
        uint16_t *at = &f->at[run / 2 * BLOCK + run % 2];
        load_values(x, at, BLOCK / 2, 2);
        forward_layers(x, SHORT_LAYERS, BLOCKS + run / 2, q);
        store_values(at, x, BLOCK / 2, 2);
    }
}

/* One layer of algorithm 10. Each group of butterflies takes the root before the last one's.
 * `margin` is a multiple of q that no value exceeds. */
R5_INLINE void inverse_layer(uint32_t *x, unsigned count, unsigned distance,
                             const mlkem_multiplier *last_root, uint32_t q, uint32_t margin) {
    R5_UNROLL
    for (unsigned start = 0; start < count / 2; start += BATCH) {
        uint32_t t[BATCH];
        mlkem_multiplier zeta[BATCH];
        R5_UNROLL
        for (unsigned i = 0; i < BATCH; i++) {
            unsigned j = first_of(start + i, distance);
            zeta[i] = *(last_root - (start + i) / distance);
            t[i] = x[j + distance] + margin - x[j];
            x[j] += x[j + distance];
        }
        multiply_each(t, zeta, BATCH, q);
        R5_UNROLL
        for (unsigned i = 0; i < BATCH; i++)
            x[first_of(start + i, distance) + distance] = t[i];
    }
}

/* The last layer uses zetas[root]. */
R5_INLINE void inverse_layers(uint32_t *x, unsigned layers, unsigned root, uint32_t q,
                              uint32_t margin) {
    R5_UNROLL
    for (unsigned layer = 0; layer < layers; layer++) {
        const mlkem_multiplier *last_root = &zetas[(root + 1) << (layers - 1 - layer)] - 1;
        inverse_layer(x, 1 << layers, 1 << layer, last_root, q, margin);
    }
}

R5_NOINLINE void r5_mlkem_inverse_ntt(mlkem_poly *f) {
    /* Each layer at most doubles the values. They fit 16 bits between the passes, and are below
     * 2^18, which is less than 80q, before the last layer. */
    const uint32_t q = load_q(), margin = r5_opaque(80 * MLKEM_Q);
    uint32_t x[1 << SHORT_LAYERS];
    R5_ROLLED
    for (unsigned run = 0; run < 2 * BLOCKS; run++) {
        uint16_t *at = &f->at[run / 2 * BLOCK + run % 2];
        load_values(x, at, BLOCK / 2, 2);
        inverse_layers(x, SHORT_LAYERS, 2 * BLOCKS - 1 - run / 2, q, margin);
        store_values(at, x, BLOCK / 2, 2);
    }
    R5_ROLLED
    for (uint16_t *at = f->at; at != f->at + BLOCK; at++) {
        load_values(x, at, BLOCKS, BLOCK);
        inverse_layers(x, LONG_LAYERS, 1, q, margin);
        multiply_all(x, MLKEM_OVER_128, BLOCKS, q);
        store_values(at, x, BLOCKS, BLOCK);
    }
}

/* Takes values below 2^31 to below 2^12, by Barrett's method. */
R5_INLINE void shrink(uint32_t *x, unsigned count, uint32_t q, uint32_t reciprocal) {
    uint32_t multiples[4];
    R5_UNROLL
    for (unsigned i = 0; i < count; i++)
        multiples[i] = R5_IN_ORDER(high_word_of_product(x[i], reciprocal));
    R5_UNROLL
    for (unsigned i = 0; i < count; i++)
        multiples[i] = R5_IN_ORDER(multiples[i] * q);
    R5_UNROLL
    for (unsigned i = 0; i < count; i++)
        x[i] -= multiples[i];
}

/* Two pairs of coefficients at a time, since their gammas are a root and its negative. Products
 * are summed over the whole vector before anything is reduced or multiplied by gamma. */
R5_NOINLINE void r5_mlkem_dot_product(mlkem_poly *result, const mlkem_poly *a, const mlkem_poly *b,
                                      size_t k) {
    const uint32_t q = load_q(), reciprocal = r5_opaque(UINT32_MAX / MLKEM_Q);
    for (size_t i = 0; i < MLKEM_N; i += 4) {
        uint32_t sums[4] = {0}, to_twist[2] = {0};
        R5_ROLLED
        for (size_t j = 0; j < k; j++) {
            uint32_t x[4], y[4];
            load_values(x, &a[j].at[i], 4, 1);
            load_values(y, &b[j].at[i], 4, 1);
            R5_UNROLL
            for (unsigned even = 0, odd = 1; even < 4; even += 2, odd += 2) {
                uint32_t even_even = R5_IN_ORDER(x[even] * y[even]);
                uint32_t even_odd = R5_IN_ORDER(x[even] * y[odd]);
                uint32_t odd_odd = R5_IN_ORDER(x[odd] * y[odd]);
                uint32_t odd_even = R5_IN_ORDER(x[odd] * y[even]);
                sums[even] = R5_IN_ORDER(sums[even] + even_even);
                sums[odd] = R5_IN_ORDER(sums[odd] + even_odd);
                to_twist[even / 2] = R5_IN_ORDER(to_twist[even / 2] + odd_odd);
                sums[odd] = R5_IN_ORDER(sums[odd] + odd_even);
            }
        }
        const mlkem_multiplier gamma = zetas[MLKEM_N / 4 + i / 4];
        const mlkem_multiplier gammas[2] = {gamma, negated(gamma)};
        shrink(to_twist, 2, q, reciprocal);
        multiply_each(to_twist, gammas, 2, q);
        sums[0] += to_twist[0];
        sums[2] += to_twist[1];
        shrink(sums, 4, q, reciprocal);
        store_values(&result->at[i], sums, 4, 1);
    }
}
