/* Key generation from a given seed, which takes the random source's place for one call. */
#include <string.h>

#include "buffers.h"
#include "random.h"
#include "secret.h"
#include "sets.h"

/* The set's draws add up to its seed, so this never runs out. */
static int read_seed(void *context, uint8_t *out, size_t length) {
    const uint8_t **next = context;
    memcpy(out, *next, length);
    *next += length;
    return 0;
}

R5_NOINLINE r5_status r5_kem_keypair_from_seed(r5_set set, uint8_t *pk, uint8_t *sk,
                                               const uint8_t *seed, size_t seed_bytes) {
    const r5_set_row *row = r5_find_set(set);
    if (!row)
        return r5_leave(R5_ERROR_SET);
    if (seed_bytes != row->seed_bytes)
        return r5_leave(R5_ERROR_LENGTH);
    if (r5_overlap(pk, row->pk_bytes, seed, seed_bytes) ||
        r5_overlap(sk, row->sk_bytes, seed, seed_bytes))
        return r5_leave(R5_ERROR_OVERLAP);
    const r5_random_state saved = r5_random;
    r5_set_random_source(read_seed, &seed);
    r5_status status = r5_kem_keypair(set, pk, sk);
    r5_random = saved;
    return r5_leave(status);
}
