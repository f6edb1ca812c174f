/* The step between the transforms: at each point y, a product of `rows` terms modulo x^rows - y. */
#ifndef R5_POINTWISE_H
#define R5_POINTWISE_H

#include "ntt.h"

/* The factor's values are between 0 and 15.6 times the prime, and the polynomial's within +-7.6
 * times. Each term of a sum then errs by at most 7.6 * 15.6 / 128 primes either way, and by one
 * more upwards. So the results are between -7.5 and 15.5 times the prime. They are -1 / 2^32 times
 * the true ones. */
void r5_pointwise_multiply(r5_polynomial poly, r5_polynomial factor);

#endif
