#include "encode.h"

/* n / q is n times this, shifted right by 32 + QUOTIENT_SHIFT, for every n below 2^31. */
#define QUOTIENT_SHIFT 11
#define RECIPROCAL ((uint32_t)R5_DIVIDE_UP(UINT64_C(1) << (32 + QUOTIENT_SHIFT), MLKEM_Q))

R5_NOINLINE void r5_mlkem_encode(uint8_t *out, const mlkem_poly *f) {
    const uint32_t q = load_q(), one = r5_opaque(MLKEM_TIMES_ONE);
    for (const uint16_t *at = f->at; at != f->at + MLKEM_N; at += 4) {
        uint32_t x[4] = {at[0], at[1], at[2], at[3]};
        multiply_all(x, one, 4, q);
        R5_UNROLL
        for (unsigned i = 0; i < 4; i += 2) {
            uint32_t pair = x[i] | x[i + 1] << MLKEM_KEY_BITS;
            *out++ = (uint8_t)pair;
            *out++ = (uint8_t)(pair >> 8);
            *out++ = (uint8_t)(pair >> 16);
        }
    }
}

R5_NOINLINE void r5_mlkem_decode(mlkem_poly *f, const uint8_t *in) {
    for (uint16_t *at = f->at; at != f->at + MLKEM_N; at += MLKEM_GROUP, in += MLKEM_KEY_BITS) {
        uint32_t values[MLKEM_GROUP];
        mlkem_unpack_group(values, in, MLKEM_KEY_BITS);
        R5_UNROLL
        for (unsigned i = 0; i < MLKEM_GROUP; i++)
            at[i] = (uint16_t)values[i];
    }
}

R5_NOINLINE bool r5_mlkem_is_reduced(const mlkem_poly *f) {
    /* Adding 2^15 - q to a coefficient sets its top bit if it is q or more. */
    const uint32_t both_halves = 0x10001, gap = (0x8000 - MLKEM_Q) * both_halves;
    uint32_t sums = 0;
    for (size_t i = 0; i < MLKEM_N / 2; i += 2)
        sums |= (f->pairs[i] + gap) | (f->pairs[i + 1] + gap);
    return !(sums & 0x8000 * both_halves);
}

/* Equation 4.7. A multiple of q in x adds a multiple of 2^d, which the mask drops. */
R5_INLINE uint32_t compressed(uint32_t x, unsigned d, uint32_t reciprocal) {
    return high_word_of_product((x << d) + MLKEM_Q / 2, reciprocal) >> QUOTIENT_SHIFT &
           ((1u << d) - 1);
}

R5_NOINLINE void r5_mlkem_compress(uint8_t *out, const mlkem_poly *f, unsigned d) {
    const uint32_t reciprocal = r5_opaque(RECIPROCAL);
    uint32_t pending = 0, pending_bits = 0;
    for (const uint16_t *at = f->at; at != f->at + MLKEM_N; at += 2) {
        uint32_t pair = compressed(at[0], d, reciprocal) | compressed(at[1], d, reciprocal) << d;
        pending |= pair << pending_bits;
        for (pending_bits += 2 * d; pending_bits >= 8; pending_bits -= 8, pending >>= 8)
            *out++ = (uint8_t)pending;
    }
}

R5_NOINLINE void r5_mlkem_decompress(mlkem_poly *f, const uint8_t *in, unsigned d) {
    const uint32_t q = load_q(), mask = (1u << d) - 1, half = 1u << (d - 1);
    uint32_t pending = 0, pending_bits = 0;
    for (uint16_t *at = f->at; at != f->at + MLKEM_N; at += 2) {
        for (; pending_bits < 2 * d; pending_bits += 8)
            pending |= (uint32_t)*in++ << pending_bits;
        /* Equation 4.8. */
        at[0] = (uint16_t)(((pending & mask) * q + half) >> d);
        at[1] = (uint16_t)(((pending >> d & mask) * q + half) >> d);
        pending >>= 2 * d;
        pending_bits -= 2 * d;
    }
}
