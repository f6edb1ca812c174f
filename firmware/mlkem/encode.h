/* Polynomials as bytes (section 4.2.1). With d bits a coefficient, one takes 32 d bytes. */
#ifndef R5_MLKEM_ENCODE_H
#define R5_MLKEM_ENCODE_H

#include "poly.h"

/* Eight coefficients of d bits are d whole bytes, so they are handled in such groups. */
#define MLKEM_GROUP 8
/* The d of keys, which are not compressed. */
#define MLKEM_KEY_BITS 12

R5_INLINE size_t mlkem_encoded_bytes(unsigned d) {
    return MLKEM_N / MLKEM_GROUP * d;
}

/* With a constant `d` this unrolls into loads and shifts alone. */
R5_INLINE void mlkem_unpack_group(uint32_t values[MLKEM_GROUP], const uint8_t *in, unsigned d) {
    uint32_t bytes[MLKEM_KEY_BITS];
    R5_UNROLL
    for (unsigned i = 0; i < d; i++)
        bytes[i] = R5_IN_ORDER((uint32_t)in[i]);
    R5_UNROLL
    for (unsigned i = 0; i < MLKEM_GROUP; i++) {
        unsigned first = i * d / 8, skipped = i * d % 8;
        uint32_t value = bytes[first] >> skipped;
        if (skipped + d > 8)
            value |= bytes[first + 1] << (8 - skipped);
        if (skipped + d > 16)
            value |= bytes[first + 2] << (16 - skipped);
        values[i] = (skipped + d) % 8 ? value & ((1u << d) - 1) : value;
    }
}

/* ByteEncode_12 (algorithm 5). Takes any coefficients. */
void r5_mlkem_encode(uint8_t *out, const mlkem_poly *f);
/* ByteDecode_12 (algorithm 6), but for its reduction: coefficients are below 2^12. */
void r5_mlkem_decode(mlkem_poly *f, const uint8_t *in);
/* Whether all that was decoded is below q, as the modulus check asks (section 7.2). */
bool r5_mlkem_is_reduced(const mlkem_poly *f);

/* ByteEncode_d(Compress_d(f)), for a `d` of 1, 4, 5, 10 or 11. Takes any coefficients. */
void r5_mlkem_compress(uint8_t *out, const mlkem_poly *f, unsigned d);
/* Decompress_d(ByteDecode_d(in)). Gives reduced coefficients. */
void r5_mlkem_decompress(mlkem_poly *f, const uint8_t *in, unsigned d);

#endif
