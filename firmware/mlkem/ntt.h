/* The number-theoretic transform, and products of transformed polynomials (section 4.3). */
#ifndef R5_MLKEM_NTT_H
#define R5_MLKEM_NTT_H

#include "poly.h"

/* NTT (algorithm 9), in place. Takes coefficients below 2q, and gives them below 16q. */
void r5_mlkem_ntt(mlkem_poly *f);

/* Its inverse (algorithm 10). Takes coefficients below 2^12, and gives them reduced. */
void r5_mlkem_inverse_ntt(mlkem_poly *f);

/* The sum of MultiplyNTTs(a[j], b[j]) over j < k (algorithms 11 and 12). Coefficients are below
 * 2^12 in `a` and in the result, and below 16q in `b`. */
void r5_mlkem_dot_product(mlkem_poly *result, const mlkem_poly *a, const mlkem_poly *b, size_t k);

#endif
