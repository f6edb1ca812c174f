#include "pointwise.h"

#include "modular.h"

#define ROW_WORDS (int)(sizeof(r5_ntt_row) / sizeof(int32_t))

/* A product of up to this many terms is unrolled, and held in registers. */
#define IN_REGISTERS 6

static const int32_t points[NTT_POINT_COUNT] = NTT_POINTS;

/* Turns the factor's terms into multipliers without dividing. For a positive term s, s times the
 * prime's inverse mod 2^32 is the fraction of the residue -s / 2^32, too large by only s / prime.
 * So every product gains the factor -1 / 2^32, which r5_ntt_read takes out again. */
R5_INLINE void load_terms(multiplier *terms, const int32_t *factor, const int count,
                          int32_t prime) {
    uint32_t inverse = R5_IN_ORDER(NTT_PRIME_INVERSE);
    R5_UNROLL
    for (int j = 0; j < count; j++)
        terms[j].fraction = R5_IN_ORDER(factor[j * ROW_WORDS]);
    R5_UNROLL
    for (int j = 0; j < count; j++)
        terms[j].fraction = R5_IN_ORDER((int32_t)((uint32_t)terms[j].fraction * inverse));
    R5_UNROLL
    for (int j = 0; j < count; j++)
        terms[j].value = R5_IN_ORDER(high_product(terms[j].fraction, prime));
}

/* `sum` + `term`, where step 0 begins the sum. */
R5_INLINE uint32_t accumulate(uint32_t sum, uint32_t term, int step) {
    return step == 0 ? term : R5_IN_ORDER(sum + term);
}

/* The sum of terms[j] * x[-j], with one reduction for all. Each addition runs one step behind its
 * product. Unless `wrapped` is NULL it takes x[0] * y, whose steps fill the remaining gaps. */
R5_INLINE int32_t sum_in_registers(const multiplier *terms, const int32_t *x, const int count,
                                   int32_t *wrapped, multiplier y, int32_t prime) {
    uint32_t quotient = 0, sum = 0, pending = 0, excess = 0, unreduced = 0;
    if (wrapped)
        excess = R5_IN_ORDER((uint32_t)high_product(x[0], y.fraction));
    R5_UNROLL
    for (int j = 0; j < count; j++) {
        uint32_t next = R5_IN_ORDER((uint32_t)high_product(x[-j], terms[j].fraction));
        if (j == 1 && wrapped)
            excess = R5_IN_ORDER(excess * (uint32_t)prime);
        if (j > 0)
            quotient = accumulate(quotient, pending, j - 1);
        pending = next;
    }
    sum = R5_IN_ORDER((uint32_t)x[0] * (uint32_t)terms[0].value);
    quotient = R5_IN_ORDER(quotient + pending);
    quotient = R5_IN_ORDER(quotient * (uint32_t)prime);
    if (wrapped)
        unreduced = R5_IN_ORDER((uint32_t)x[0] * (uint32_t)y.value);
    R5_UNROLL
    for (int j = 1; j < count; j++) {
        uint32_t next = R5_IN_ORDER((uint32_t)x[-j] * (uint32_t)terms[j].value);
        sum = R5_IN_ORDER(j == 1 ? sum - quotient : sum + pending);
        pending = next;
    }
    if (wrapped)
        *wrapped = R5_IN_ORDER((int32_t)(unreduced - excess));
    return (int32_t)(sum + pending);
}

/* The same sum, with each operand fetched one step ahead of its products. */
R5_INLINE int32_t sum_from_memory(const multiplier *terms, const int32_t *x, const int count,
                                  int32_t prime) {
    uint32_t quotient = 0, sum = 0, low = 0;
    int32_t next = R5_IN_ORDER(x[0]);
    R5_UNROLL
    for (int j = 0; j < count; j++) {
        int32_t operand = next;
        if (j + 1 < count)
            next = R5_IN_ORDER(x[-j - 1]);
        uint32_t high = R5_IN_ORDER((uint32_t)high_product(operand, terms[j].fraction));
        if (j > 0)
            sum = accumulate(sum, low, j - 1);
        low = R5_IN_ORDER((uint32_t)operand * (uint32_t)terms[j].value);
        quotient = accumulate(quotient, high, j);
    }
    quotient = R5_IN_ORDER(quotient * (uint32_t)prime);
    return (int32_t)(sum + low - quotient);
}

/* Both products are poly = poly * factor modulo x^count - y, where each has one term in each of
 * `count` rows. Their `window` holds the polynomial's terms times y, for wrapping, then its terms.
 */
R5_INLINE void short_product(int32_t *poly, const int32_t *factor, const int32_t *point,
                             const int count, int32_t prime) {
    int32_t window[2 * IN_REGISTERS], fraction = R5_IN_ORDER(*point);
    multiplier terms[IN_REGISTERS];
    load_terms(terms, factor, count, prime);
    multiplier y = {R5_IN_ORDER(high_product(fraction, prime)), fraction};
    R5_UNROLL
    for (int r = count - 1; r >= 0; r--)
        window[count + r] = R5_IN_ORDER(poly[r * ROW_WORDS]);
    R5_UNROLL
    for (int r = count - 1; r >= 0; r--)
        poly[r * ROW_WORDS] =
            sum_in_registers(terms, window + count + r, count, r ? &window[r] : NULL, y, prime);
}

R5_INLINE void long_product(int32_t *poly, const int32_t *factor, const int32_t *point,
                            const int count, int32_t prime) {
    int32_t window[2 * NTT_MAX_ROWS], x[NTT_MAX_ROWS], fraction = R5_IN_ORDER(*point);
    uint32_t excess[NTT_MAX_ROWS], low[NTT_MAX_ROWS];
    R5_UNROLL
    for (int r = 0; r < count; r++)
        x[r] = R5_IN_ORDER(poly[r * ROW_WORDS]);
    uint32_t y = R5_IN_ORDER((uint32_t)high_product(fraction, prime));
    R5_UNROLL
    for (int r = 0; r < count; r++) {
        window[count + r] = x[r];
        if (r)
            excess[r] = R5_IN_ORDER((uint32_t)high_product(x[r], fraction));
    }
    R5_UNROLL
    for (int r = 1; r < count; r++) {
        low[r] = R5_IN_ORDER((uint32_t)x[r] * y);
        excess[r] = R5_IN_ORDER(excess[r] * (uint32_t)prime);
    }
    R5_UNROLL
    for (int r = 1; r < count; r++)
        window[r] = R5_IN_ORDER((int32_t)(low[r] - excess[r]));
    multiplier terms[NTT_MAX_ROWS];
    load_terms(terms, factor, count, prime);
    const int32_t *last = window + count, *end = R5_IN_ORDER(last + count);
    R5_ROLLED
    for (r5_ntt_row *out = (r5_ntt_row *)poly; last != end; last++, out++)
        **out = sum_from_memory(terms, last, count, prime);
}

/* The outer loop is unrolled into a copy of the code for each number of rows, so that the factor's
 * terms stay in registers. */
R5_NOINLINE void r5_pointwise_multiply(r5_polynomial poly, r5_polynomial factor) {
    int32_t prime = load_prime();
    R5_UNROLL
    for (int rows = NTT_MIN_ROWS; rows <= NTT_MAX_ROWS; rows++) {
        if ((int)poly.rows != rows)
            continue;
        R5_ROLLED
        for (unsigned point = 0; point < NTT_POINT_COUNT; point++) {
            int32_t *terms = R5_IN_ORDER(&poly.row[0][point]);
            const int32_t *factor_terms = R5_IN_ORDER(&factor.row[0][point]);
            if (rows <= IN_REGISTERS)
                short_product(terms, factor_terms, &points[point], rows, prime);
            else
                long_product(terms, factor_terms, &points[point], rows, prime);
        }
    }
}
