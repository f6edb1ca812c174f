#include "sample.h"

#include "encode.h"

/* Appends those 12-bit candidates of the stream that are below q, up to `end`. Returns where the
 * next one would go. */
R5_INLINE uint16_t *take_candidates(uint16_t *next, const uint16_t *end, const uint8_t *stream,
                                    size_t stream_bytes) {
    const uint32_t q = load_q();
    for (const uint8_t *in = stream; in != stream + stream_bytes; in += MLKEM_KEY_BITS) {
        uint32_t candidates[MLKEM_GROUP];
        mlkem_unpack_group(candidates, in, MLKEM_KEY_BITS);
        R5_UNROLL
        for (unsigned i = 0; i < MLKEM_GROUP; i++) {
            if (R5_RARELY(candidates[i] >= q))
                continue;
            *next++ = (uint16_t)candidates[i];
            if (R5_RARELY(next == end))
                return next;
        }
    }
    return next;
}

R5_NOINLINE void r5_mlkem_sample_matrix(mlkem_sampler *sampler, mlkem_poly *entry,
                                        const uint8_t *rho, unsigned row, unsigned column) {
    const uint8_t place[] = {(uint8_t)column, (uint8_t)row};
    uint16_t *next = entry->at, *end = next + MLKEM_N;
    size_t length = sizeof sampler->stream;
    r5_mlkem_hash(&sampler->hasher, MLKEM_XOF, sampler->stream, length, rho, place, sizeof place);
    /* A failed sponge may never give enough candidates. */
    while ((next = take_candidates(next, end, sampler->stream, length)) != end &&
           sampler->hasher.status == R5_OK) {
        length = SPONGE_RATE_128;
        mlkem_squeeze(&sampler->hasher, sampler->stream, length);
    }
}

/* `eta` bytes give four coefficients. Each is the count of ones in a field of `eta` bits, less that
 * in the next field. All eight fields are counted at once. */
R5_INLINE void count_bits(mlkem_poly *f, const uint8_t *in, unsigned eta) {
    const uint32_t field = (1u << eta) - 1, lowest_bits = ((1u << 8 * eta) - 1) / field;
    const uint32_t even_fields = ((1u << 8 * eta) - 1) / ((1u << 2 * eta) - 1) * field;
    for (uint16_t *at = f->at; at != f->at + MLKEM_N; at += 4) {
        uint32_t bits = 0, counts = 0;
        R5_UNROLL
        for (unsigned i = 0; i < eta; i++)
            bits |= (uint32_t)*in++ << 8 * i;
        R5_UNROLL
        for (unsigned i = 0; i < eta; i++)
            counts += bits >> i & lowest_bits;
        /* Each difference has `field` added, so that it does not borrow from the next. */
        uint32_t differences = (counts & even_fields) + (~counts >> eta & even_fields);
        R5_UNROLL
        for (unsigned i = 0; i < 4; i++, differences >>= 2 * eta)
            at[i] = (uint16_t)((differences & ((1u << 2 * eta) - 1)) + MLKEM_Q - field);
    }
}

R5_NOINLINE void r5_mlkem_sample_noise(mlkem_sampler *sampler, mlkem_poly *f, const uint8_t *seed,
                                       unsigned number, unsigned eta) {
    const uint8_t last_byte = (uint8_t)number;
    r5_mlkem_hash(&sampler->hasher, MLKEM_PRF, sampler->stream, 64 * eta, seed, &last_byte, 1);
    if (eta == 2)
        count_bits(f, sampler->stream, 2);
    else
        count_bits(f, sampler->stream, 3);
}
