#include "dot_product.h"

#include "../../common/compiler.h"

#define GROUP 8

R5_NOINLINE uint16_t r5_dot_product(const uint16_t *a, const uint16_t *b, size_t length) {
    uint32_t sum = 0;
    for (const uint16_t *end = a + length % GROUP; a != end;)
        sum += (uint32_t)*a++ * *b++;
    for (const uint16_t *end = a + length / GROUP * GROUP; a != end; a += GROUP, b += GROUP) {
        uint32_t left[GROUP], right[GROUP];
        /* Products run one step behind their loads, and additions one more. */
        R5_UNROLL
        for (int i = 0; i < GROUP + 2; i++) {
            if (i < GROUP) {
                left[i] = R5_IN_ORDER((uint32_t)a[i]);
                right[i] = R5_IN_ORDER((uint32_t)b[i]);
            }
            if (i >= 1 && i <= GROUP)
                left[i - 1] = R5_IN_ORDER(left[i - 1] * right[i - 1]);
            if (i >= 2)
                sum = R5_IN_ORDER(sum + left[i - 2]);
        }
    }
    return (uint16_t)sum;
}
