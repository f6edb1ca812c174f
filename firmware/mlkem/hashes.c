#include "hashes.h"

static const struct {
    uint8_t rate, suffix;
} functions[] = {
    [MLKEM_G] = {SPONGE_RATE_SHA3_512, SPONGE_SHA3},
    [MLKEM_H] = {SPONGE_RATE_256, SPONGE_SHA3},
    [MLKEM_J] = {SPONGE_RATE_256, SPONGE_SHAKE},
    [MLKEM_XOF] = {SPONGE_RATE_128, SPONGE_SHAKE},
};

void r5_mlkem_hash(mlkem_hasher *hasher, mlkem_function function, uint8_t *out, size_t out_bytes,
                   const uint8_t *first, const uint8_t *rest, size_t rest_bytes) {
    r5_sponge_start(&hasher->sponge, NULL, functions[function].rate, functions[function].suffix);
    r5_sponge_absorb(&hasher->sponge, first, MLKEM_SEED_BYTES);
    r5_sponge_absorb(&hasher->sponge, rest, rest_bytes);
    mlkem_squeeze(hasher, out, out_bytes);
}
