#include "transform.h"

#include "modular.h"

static const int32_t twiddles[16][15] = NTT_TWIDDLES;

R5_INLINE unsigned reverse_4_bits(unsigned i) {
    return (i & 1) << 3 | (i & 2) << 1 | (i & 4) >> 1 | i >> 3;
}

R5_INLINE void load_16(int32_t v[16], const int32_t *in, unsigned stride) {
    R5_UNROLL
    for (unsigned i = 0; i < 16; i++)
        v[i] = R5_IN_ORDER(in[stride * i]);
}

/* Brings four values to between about 0 and the prime, which is nearly 2^25. */
R5_INLINE void reduce_4(int32_t v[4], int32_t prime) {
    int32_t excess[4];
    R5_UNROLL
    for (int i = 0; i < 4; i++)
        excess[i] = R5_IN_ORDER(v[i] >> 25);
    R5_UNROLL
    for (int i = 0; i < 4; i++)
        excess[i] = R5_IN_ORDER(excess[i] * prime);
    R5_UNROLL
    for (int i = 0; i < 4; i++)
        v[i] = R5_IN_ORDER(v[i] - excess[i]);
}

/* One of the 32 butterflies in the four layers of a 16-point transform. All of it is known when
 * compiling. A `twisted` transform has the factors that come between the two passes folded into its
 * twiddles. In an untwisted one the first twiddle of each layer is 1, and needs no product. */
typedef struct {
    int low, high, twiddle;
    bool exists, multiplies, is_first_of_twiddle;
} butterfly;

R5_INLINE butterfly butterfly_at(int index, bool twisted) {
    if (index < 0 || index >= 32)
        return (butterfly){0};
    int layer = index / 8, half = 8 >> layer, block = index % 8 / half;
    int low = index % 8 + block * half;
    bool multiplies = twisted || block;
    return (butterfly){low,  low + half, (1 << layer) - 1 + block,
                       true, multiplies, multiplies && index % half == 0};
}

/* A 16-point transform in registers, as a software pipeline. A butterfly takes four steps: load its
 * twiddle, estimate the quotient, multiply, and add and subtract. Each step of the loop does one of
 * these for each of four butterflies. */
R5_INLINE void transform_16(int32_t *out, const int32_t *in, unsigned in_stride,
                            const int32_t *twiddle, bool twisted, bool reduce, int32_t prime) {
    int32_t v[16];
    multiplier m[15];
    uint32_t excess[16];
    R5_UNROLL
    for (int step = 0; step < 32 + 3; step++) {
        /* The first four values are now sums of four inputs, and no product will reduce them. */
        if (step == 16 + 3 && R5_RARELY(reduce))
            reduce_4(v, prime);

        butterfly b = butterfly_at(step, twisted);
        if (b.is_first_of_twiddle)
            m[b.twiddle].fraction = R5_IN_ORDER(twiddle[b.twiddle]);
        if (step == 0)
            load_16(v, in, in_stride);

        b = butterfly_at(step - 1, twisted);
        if (b.multiplies)
            excess[b.high] = R5_IN_ORDER((uint32_t)high_product(v[b.high], m[b.twiddle].fraction));
        if (b.is_first_of_twiddle)
            m[b.twiddle].value = R5_IN_ORDER(high_product(m[b.twiddle].fraction, prime));

        b = butterfly_at(step - 2, twisted);
        if (b.multiplies) {
            excess[b.high] = R5_IN_ORDER(excess[b.high] * (uint32_t)prime);
            v[b.high] = R5_IN_ORDER((int32_t)((uint32_t)v[b.high] * (uint32_t)m[b.twiddle].value));
        }

        b = butterfly_at(step - 3, twisted);
        if (!b.exists)
            continue;
        int32_t term = v[b.high];
        if (b.multiplies)
            term = R5_IN_ORDER((int32_t)((uint32_t)term - excess[b.high]));
        bool is_last_layer = b.high == b.low + 1;
        v[b.high] = R5_IN_ORDER(v[b.low] - term);
        if (is_last_layer)
            out[reverse_4_bits(b.high) * 16] = v[b.high];
        v[b.low] = R5_IN_ORDER(v[b.low] + term);
        if (is_last_layer)
            out[reverse_4_bits(b.low) * 16] = v[b.low];
    }
}

/* Takes the points as a 16 x 16 array, and transforms its columns and then its rows. */
R5_NOINLINE void r5_transform(int32_t *out, int32_t *between, const int32_t *in, bool reduce) {
    int32_t prime = load_prime();
    const int32_t *twiddle = twiddles[0];
    R5_ROLLED
    for (int32_t *column = between; column != between + 16; column++, in++) {
        twiddle = R5_IN_ORDER(twiddle);
        transform_16(column, in, 16, twiddle, false, reduce, prime);
    }
    R5_ROLLED
    for (unsigned i = 0; i < 16; i++) {
        transform_16(out + i, between + 16 * i, 1, twiddles[i], true, false, prime);
    }
}
