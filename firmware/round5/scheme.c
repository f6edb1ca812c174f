/* Round5 behind common/scheme.h: draws the random bytes, and runs a program or else plain C.
 *
 * Here and in the rest of this folder, sections and algorithms are numbered as in the submission
 * document, "Round5: KEM and PKE based on (Ring) Learning with Rounding", of 28 March 2019. */
#include "../common/scheme.h"

#include "../common/backend.h"
#include "../common/random.h"
#include "../common/secret.h"
#include "editions/edition.h"
#include "plain.h"

/* A shared secret is kappa bytes. Taking it from here spares an accelerated call a cache line. */
R5_INLINE size_t kappa_of(const r5_set_row *set) {
    return set->ss_bytes;
}

/* Draws one seed, or two end to end. The hint keeps the second draw on the straight path, where
 * skipping it costs less than a jump to it would. */
R5_INLINE bool draw_seeds(const r5_set_row *set, uint8_t *out, bool two) {
    return r5_draw(out, kappa_of(set)) &&
           (R5_RARELY(!two) || r5_draw(out + kappa_of(set), kappa_of(set)));
}

/* Draws sigma and the seed of S (algorithm 1), and for a CCA set y (algorithm 7), each into its
 * place in the keys. */
r5_status r5_round5_keypair(const r5_set_row *set, uint8_t *pk, uint8_t *sk) {
    if (!r5_draw(pk, kappa_of(set)) || !draw_seeds(set, sk, set->cca))
        return R5_ERROR_RANDOM;
    r5_status status = r5_backend_keypair(set, pk, sk);
    if (R5_RARELY(r5_use_fallback(&status))) {
        status = r5_plain_keypair(r5_params_of(set), pk, sk);
        r5_wipe_stack();
    }
    return status;
}

/* Draws m, and for a CPA set rho (algorithm 5). A CCA set derives rho instead (algorithm 8). */
r5_status r5_round5_encaps(const r5_set_row *set, uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint32_t coin_words[2 * R5_MAX_KAPPA / 4];
    uint8_t *coins = (uint8_t *)coin_words;
    r5_status status = R5_ERROR_RANDOM;
    if (draw_seeds(set, coins, !set->cca))
        status = r5_backend_encaps(set, ct, ss, pk, coins);
    if (R5_RARELY(r5_use_fallback(&status))) {
        status = r5_plain_encaps(r5_params_of(set), ct, ss, pk, coins);
        r5_wipe_stack();
    }
    r5_wipe_words(coin_words, sizeof coin_words / 4);
    return status;
}

r5_status r5_round5_decaps(const r5_set_row *set, uint8_t *ss, const uint8_t *ct,
                           const uint8_t *sk) {
    r5_status status = r5_backend_decaps(set, ss, ct, sk);
    if (R5_RARELY(r5_use_fallback(&status))) {
        status = r5_plain_decaps(r5_params_of(set), ss, ct, sk);
        r5_wipe_stack();
    }
    return status;
}

/* The key of the data encapsulation in r5_cca_pke (section 2.4.6, algorithms 11 and 12). */
r5_status r5_round5_message_key(const r5_set_row *set, r5_cipher_key *key, const uint8_t *ss) {
    key->key_bytes = (uint32_t)kappa_of(set);
    return r5_derive_message_key(r5_params_of(set), key->bytes, ss);
}
