/* Exact cyclic convolutions of length 256 * rows, by a number-theoretic transform.
 *
 * Coefficient i of a polynomial is in row i mod rows. Each row is a polynomial in y = x^rows and
 * has a 256-point transform of its own, which fits a small data cache. At each point, what
 * remains is a product of `rows` terms modulo x^rows - y. */
#ifndef R5_NTT_H
#define R5_NTT_H

#include <stddef.h>

#include "transform.h"

#define NTT_MIN_ROWS 2
#define NTT_MAX_ROWS 8

/* One cache line longer than its points. Otherwise the same point of different rows would share a
 * cache line, and they would evict each other. */
typedef int32_t r5_ntt_row[NTT_POINT_COUNT + 8];

typedef struct {
    r5_ntt_row *row;
    unsigned rows;
} r5_polynomial;

/* Every product is of one of each. A factor serves for any number of products. */
typedef enum { R5_NTT_OPERAND, R5_NTT_FACTOR } r5_ntt_role;

/* Transforms the polynomial whose coefficients are the `count` values, as signed numbers. */
void r5_ntt_load(r5_polynomial poly, r5_ntt_role role, const uint16_t *values, size_t count);
/* Transforms the one whose coefficient i is values[(first + i) mod period], mod 2^bits. */
void r5_ntt_load_periodic(r5_polynomial poly, r5_ntt_role role, const uint16_t *values,
                          size_t period, size_t first, unsigned bits);
/* Transforms an operand whose coefficients the caller has put in the rows. */
void r5_ntt_transform_operand(r5_polynomial operand);

/* Turns the operand into its product with the factor. The product's coefficients must lie within
 * +-(2^24 - 2^12), as those of a secret vector and values of up to 15 bits do. */
void r5_ntt_multiply(r5_polynomial operand, r5_polynomial factor);
/* Adds signed amounts to a run of a product's coefficients, which must stay within those bounds. */
void r5_ntt_add(r5_polynomial product, size_t first, const uint16_t *amounts, size_t count);
/* Coefficients of a product, mod 2^16. */
void r5_ntt_read(uint16_t *values, r5_polynomial product, size_t first, size_t count);

#endif
