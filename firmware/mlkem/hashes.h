/* The hash functions of section 4.1. */
#ifndef R5_MLKEM_HASHES_H
#define R5_MLKEM_HASHES_H

#include "../symmetric/sponge.h"
#include "params.h"

#define SPONGE_RATE_SHA3_512 72

/* PRF is the same function as J, with a longer output. */
typedef enum { MLKEM_G, MLKEM_H, MLKEM_J, MLKEM_PRF = MLKEM_J, MLKEM_XOF } mlkem_function;

/* One operation's sponge. If the coprocessor fails, work goes on with useless data, and `status`
 * tells at the end. */
typedef struct {
    r5_hash sponge;
    r5_status status;
} mlkem_hasher;

/* Every input is 32 bytes and then `rest`. The output may lie over the input. */
void r5_mlkem_hash(mlkem_hasher *hasher, mlkem_function function, uint8_t *out, size_t out_bytes,
                   const uint8_t *first, const uint8_t *rest, size_t rest_bytes);

/* Further output of the last hash. */
R5_INLINE void mlkem_squeeze(mlkem_hasher *hasher, uint8_t *out, size_t out_bytes) {
    hasher->status |= r5_sponge_squeeze(&hasher->sponge, out, out_bytes);
}

#endif
