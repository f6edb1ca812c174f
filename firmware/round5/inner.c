#include "inner.h"

#include <string.h>

#include "../common/secret.h"
#include "products/products.h"
#include "xef.h"

/* Symbols are handled this many at a time: a multiple of 8, so that each batch starts on a byte. */
#define BATCH 256

/* r5_cpa_pke_keygen (algorithm 1). */
r5_status r5_inner_keygen(const r5_params *p, uint8_t *pk, const uint8_t *seed) {
    return r5_is_ring(p) ? r5_ring_keygen(p, pk, seed) : r5_matrix_keygen(p, pk, seed);
}

/* Writes v: the mask rounded from p to t, plus the symbols of m's codeword. A symbol is added
 * before the rounding, which comes to the same, since it lies above the bits that are dropped. */
R5_NOINLINE static void hide_message(const r5_params *p, r5_writer *ct, uint16_t *mask,
                                     const uint8_t *m) {
    uint32_t codeword[R5_CODEWORD_WORDS] = {0};
    uint16_t symbols[BATCH];
    memcpy(codeword, m, p->kappa);
    r5_xef_encode(p, codeword);
    for (size_t first = 0; first < p->mu; first += BATCH) {
        size_t count = R5_MIN(BATCH, p->mu - first);
        r5_unpack(symbols, (const uint8_t *)codeword, (r5_slice){first, 1, count}, p->b_bits);
        for (size_t i = 0; i < count; i++)
            mask[first + i] += (uint16_t)(symbols[i] << (p->p_bits - p->b_bits));
    }
    uint8_t shift = (uint8_t)(p->p_bits - p->t_bits);
    uint16_t constant = R5_EDITION == R5_EDITION_2018 ? (uint16_t)(1u << shift >> 1) : p->h2;
    r5_write(ct, mask, p->mu, (r5_rounding){constant, shift, p->t_bits});
    r5_write_padding(ct);
}

/* r5_cpa_pke_encrypt (algorithm 2). */
R5_NOINLINE r5_status r5_inner_encrypt(const r5_params *p, r5_writer *ct, const uint8_t *pk,
                                       const uint8_t *m, const uint8_t *rho) {
    uint16_t mask[p->mu];
    r5_status status = r5_is_ring(p) ? r5_ring_encrypt(p, ct, mask, pk, rho)
                                     : r5_matrix_encrypt(p, ct, mask, pk, rho);
    r5_write_padding(ct);
    hide_message(p, ct, mask, m);
    r5_wipe(mask, sizeof mask);
    r5_wipe_stack();
    return status;
}

/* Takes the mask from v, rounds what is left to symbols, and corrects their errors. */
R5_NOINLINE static void recover_message(const r5_params *p, uint8_t *m, uint16_t *mask,
                                        const uint8_t *packed_v) {
    uint32_t codeword[R5_CODEWORD_WORDS] = {0};
    uint16_t v[BATCH];
    for (size_t first = 0; first < p->mu; first += BATCH) {
        size_t count = R5_MIN(BATCH, p->mu - first);
        r5_unpack(v, packed_v, (r5_slice){first, 1, count}, p->t_bits);
        for (size_t i = 0; i < count; i++)
            mask[first + i] = (uint16_t)((v[i] << (p->p_bits - p->t_bits)) - mask[first + i]);
    }
    r5_writer writer = r5_write_to((uint8_t *)codeword);
    r5_write(&writer, mask, p->mu,
             (r5_rounding){p->h3, (uint8_t)(p->p_bits - p->b_bits), p->b_bits});
    r5_write_padding(&writer);
    r5_xef_decode(p, codeword);
    memcpy(m, codeword, p->kappa);
}

/* r5_cpa_pke_decrypt (algorithm 3). */
R5_NOINLINE r5_status r5_inner_decrypt(const r5_params *p, uint8_t *m, const uint8_t *seed,
                                       const uint8_t *ct) {
    uint16_t mask[p->mu];
    r5_status status =
        r5_is_ring(p) ? r5_ring_decrypt(p, mask, seed, ct) : r5_matrix_decrypt(p, mask, seed, ct);
    recover_message(p, m, mask, ct + p->u_bytes);
    r5_wipe(mask, sizeof mask);
    r5_wipe_stack();
    return status;
}
