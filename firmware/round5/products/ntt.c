#include "ntt.h"

#include "modular.h"
#include "pointwise.h"

/* Copies values[0], values[step], and so on, each sign-extended and then ANDed with `mask`. */
R5_NOINLINE static void copy_run(int32_t *out, size_t count, const uint16_t *values, size_t step,
                                 int32_t mask) {
    size_t at = 0;
    for (const int32_t *end = out + count % 8; out != end; at += step)
        *out++ = (int16_t)values[at] & mask;
    for (const int32_t *end = out + count / 8 * 8; out != end;) {
        int32_t eight[8];
        R5_UNROLL
        for (int i = -2; i < 8; i++) {
            if (i + 2 < 8)
                eight[i + 2] = R5_IN_ORDER((int32_t)(int16_t)values[at + (size_t)(i + 2) * step]);
            if (i >= 0)
                out[i] = R5_IN_ORDER(eight[i] & mask);
        }
        at += 8 * step;
        out += 8;
    }
}

/* Rows are loaded into one buffer, `coefficients`, which therefore stays in the data cache. */
R5_INLINE void transform_loaded(int32_t *row, int32_t *coefficients, r5_ntt_role role) {
    /* The pointwise step needs a positive factor. A multiple of the prime that is added to the
     * constant term is added to every point. */
    if (role == R5_NTT_FACTOR)
        coefficients[0] += 8 * NTT_PRIME;
    r5_transform(row, coefficients, coefficients, false);
}

R5_NOINLINE void r5_ntt_load(r5_polynomial poly, r5_ntt_role role, const uint16_t *values,
                             size_t count) {
    int32_t coefficients[NTT_POINT_COUNT];
    for (unsigned r = 0; r < poly.rows; r++) {
        size_t run = R5_DIVIDE_UP(count - r, poly.rows);
        copy_run(coefficients, run, values + r, poly.rows, -1);
        r5_wipe(coefficients + run, (NTT_POINT_COUNT - run) * sizeof *coefficients);
        transform_loaded(poly.row[r], coefficients, role);
    }
}

R5_NOINLINE void r5_ntt_load_periodic(r5_polynomial poly, r5_ntt_role role, const uint16_t *values,
                                      size_t period, size_t first, unsigned bits) {
    int32_t coefficients[NTT_POINT_COUNT];
    for (unsigned r = 0; r < poly.rows; r++) {
        for (size_t column = 0, at = first + r, run; column < NTT_POINT_COUNT; column += run) {
            while (at >= period)
                at -= period;
            run = R5_MIN(NTT_POINT_COUNT - column, R5_DIVIDE_UP(period - at, poly.rows));
            copy_run(coefficients + column, run, values + at, poly.rows, (1 << bits) - 1);
            at += run * poly.rows;
        }
        transform_loaded(poly.row[r], coefficients, role);
    }
}

R5_NOINLINE static void transform_rows(r5_polynomial poly, bool reduce) {
    int32_t between[NTT_POINT_COUNT];
    for (unsigned r = 0; r < poly.rows; r++)
        r5_transform(poly.row[r], between, poly.row[r], reduce);
}

void r5_ntt_transform_operand(r5_polynomial operand) {
    transform_rows(operand, false);
}

void r5_ntt_multiply(r5_polynomial operand, r5_polynomial factor) {
    r5_pointwise_multiply(operand, factor);
    transform_rows(operand, true);
    /* The forward transform served as the inverse, so column c is now at 256 - c. */
    for (unsigned r = 0; r < operand.rows; r++)
        operand.row[r][NTT_POINT_COUNT] = operand.row[r][0];
}

R5_INLINE int32_t *place_in_product(r5_polynomial product, size_t index) {
    return &product.row[index % product.rows][NTT_POINT_COUNT - index / product.rows];
}

void r5_ntt_add(r5_polynomial product, size_t first, const uint16_t *amounts, size_t count) {
    int32_t prime = load_prime();
    multiplier unscale = from_fraction((int32_t)r5_opaque((uint32_t)NTT_UNSCALE), prime);
    for (size_t start = 0; start < R5_MIN(product.rows, count); start++) {
        int32_t *x = place_in_product(product, first + start);
        for (size_t i = start; i < count; i += product.rows)
            *x-- += times((int16_t)amounts[i], unscale, prime);
    }
}

/* Multiplies by the final scale and reduces fully, by T. Plantard's method. It takes the fractional
 * part of x * scale / prime, to 32 bits. Times the prime and rounded, that is the exact signed
 * coefficient. Each step is done for all `count` of them, which run down from `x`. */
R5_INLINE void read_run(uint16_t *values, size_t step, const int32_t *x, const int count,
                        int32_t prime) {
    uint32_t high[4], fraction[4];
    R5_UNROLL
    for (int j = 0; j < count; j++)
        fraction[j] = R5_IN_ORDER((uint32_t)x[-j]);
    R5_UNROLL
    for (int j = 0; j < count; j++) {
        high[j] = R5_IN_ORDER((uint32_t)high_product((int32_t)fraction[j], NTT_SCALE_LOW));
        fraction[j] = R5_IN_ORDER(fraction[j] * r5_opaque(NTT_SCALE_HIGH));
    }
    R5_UNROLL
    for (int j = 0; j < count; j++) {
        int32_t rounded = (int32_t)(fraction[j] + high[j] + (1u << 31) / NTT_PRIME);
        high[j] = R5_IN_ORDER((uint32_t)high_product(rounded, prime));
    }
    R5_UNROLL
    for (int j = 0; j < count; j++)
        values[j * step] = (uint16_t)high[j];
}

R5_NOINLINE void r5_ntt_read(uint16_t *values, r5_polynomial product, size_t first, size_t count) {
    int32_t prime = load_prime();
    size_t rows = product.rows;
    for (size_t start = 0; start < R5_MIN(rows, count); start++) {
        const int32_t *x = place_in_product(product, first + start);
        size_t i = start;
        for (; i + 3 * rows < count; i += 4 * rows, x -= 4)
            read_run(values + i, rows, x, 4, prime);
        for (; i < count; i += rows, x--)
            read_run(values + i, rows, x, 1, prime);
    }
}
