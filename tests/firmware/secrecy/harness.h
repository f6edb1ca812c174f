/* What the library's test programs share. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "r5.h"

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "line %d: %s\n", __LINE__, #condition);                                \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

static uint64_t generator;

static inline uint32_t next_random(void) {
    generator = generator * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(generator >> 32);
}

static inline int fill_random(void *context, uint8_t *out, size_t length) {
    (void)context;
    while (length--)
        *out++ = (uint8_t)next_random();
    return 0;
}

static inline r5_sizes sizes_of(r5_set set) {
    r5_sizes sizes;
    REQUIRE(r5_get_sizes(set, &sizes) == R5_OK);
    return sizes;
}

static inline int is_mlkem(r5_set set) {
#ifdef R5_ML_KEM_512_PK_BYTES
    return set >= R5_ML_KEM_512 && set <= R5_ML_KEM_1024;
#else
    return (void)set, 0;
#endif
}

static inline int can_encrypt(r5_sizes sizes) {
    return sizes.sk_bytes > sizes.ss_bytes;
}
