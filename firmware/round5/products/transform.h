/* The 256-point number-theoretic transform. */
#ifndef R5_TRANSFORM_H
#define R5_TRANSFORM_H

#include <stdbool.h>
#include <stdint.h>

#define NTT_POINT_COUNT 256

/* In natural order. `between` is room for the points half way, and `in` may be either that or
 * `out`.
 *
 * Done twice, it gives 256 times the values, with their indices negated. Values of 16 bits give
 * results within +-7.6 times the prime. Larger ones need `reduce`: they may lie between -8 and 15.9
 * times the prime, and give results within +-57 times it. */
void r5_transform(int32_t *out, int32_t *between, const int32_t *in, bool reduce);

#endif
