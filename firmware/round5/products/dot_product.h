#ifndef R5_DOT_PRODUCT_H
#define R5_DOT_PRODUCT_H

#include <stddef.h>
#include <stdint.h>

/* The sum of a[i] * b[i], mod 2^16. */
uint16_t r5_dot_product(const uint16_t *a, const uint16_t *b, size_t length);

#endif
