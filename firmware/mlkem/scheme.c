/* ML-KEM behind common/scheme.h: draws the random bytes, and runs a program or else plain C.
 *
 * Here and in the rest of this folder, sections, equations and algorithms are numbered as in FIPS
 * 203, of August 2024. The functions here are never inlined, so that they add nothing to the path
 * of another scheme's calls. */
#include "../common/scheme.h"

#include "../common/backend.h"
#include "../common/random.h"
#include "encode.h"
#include "hashes.h"
#include "plain.h"

/* ML-KEM.KeyGen (algorithm 19). z is drawn into its place in the secret key, and d into the start
 * of that key, which is overwritten once d is hashed. */
R5_NOINLINE r5_status r5_mlkem_keypair(const r5_set_row *set, uint8_t *pk, uint8_t *sk) {
    if (!r5_draw(sk, MLKEM_SEED_BYTES) || !r5_draw(sk + mlkem_z_offset(set), MLKEM_SEED_BYTES))
        return R5_ERROR_RANDOM;
    r5_status status = r5_backend_keypair(set, pk, sk);
    if (R5_RARELY(r5_use_fallback(&status))) {
        status = r5_mlkem_plain_keypair(set, pk, sk);
        r5_wipe_stack();
    }
    return status;
}

/* ML-KEM.Encaps (algorithm 20). */
R5_NOINLINE r5_status r5_mlkem_encaps(const r5_set_row *set, uint8_t *ct, uint8_t *ss,
                                      const uint8_t *pk) {
    uint32_t m_words[MLKEM_SEED_BYTES / 4];
    uint8_t *m = (uint8_t *)m_words;
    r5_status status = R5_ERROR_RANDOM;
    if (r5_draw(m, sizeof m_words))
        status = r5_backend_encaps(set, ct, ss, pk, m);
    if (R5_RARELY(r5_use_fallback(&status))) {
        status = r5_mlkem_plain_encaps(set, ct, ss, pk, m);
        r5_wipe_stack();
    }
    r5_wipe_words(m_words, sizeof m_words / 4);
    return status;
}

/* ML-KEM.Decaps (algorithm 21). */
R5_NOINLINE r5_status r5_mlkem_decaps(const r5_set_row *set, uint8_t *ss, const uint8_t *ct,
                                      const uint8_t *sk) {
    r5_status status = r5_backend_decaps(set, ss, ct, sk);
    if (R5_RARELY(r5_use_fallback(&status))) {
        status = r5_mlkem_plain_decaps(set, ss, ct, sk);
        r5_wipe_stack();
    }
    return status;
}

/* The modulus check of section 7.2, which encapsulation also makes. */
R5_NOINLINE r5_status r5_mlkem_check_public_key(const r5_set_row *set, const uint8_t *pk) {
    mlkem_poly t;
    for (unsigned i = 0; i < mlkem_params_of(set)->k; i++) {
        r5_mlkem_decode(&t, pk + i * MLKEM_POLY_BYTES);
        if (!r5_mlkem_is_reduced(&t))
            return R5_ERROR_MALFORMED;
    }
    return R5_OK;
}

/* Any bytes of the right length are a ciphertext (section 7.3). */
r5_status r5_mlkem_check_ciphertext(const r5_set_row *set, const uint8_t *ct) {
    (void)set, (void)ct;
    return R5_OK;
}

/* HPKE's key schedule, as parameters.py describes it. The key and the nonce begin its output. */
R5_NOINLINE r5_status r5_mlkem_message_key(const r5_set_row *set, r5_cipher_key *key,
                                           const uint8_t *ss) {
    static const uint8_t before_ss[] = MLKEM_HPKE_BEFORE_SECRET;
    static const uint8_t before_kem[] = MLKEM_HPKE_BEFORE_ID, after_kem[] = MLKEM_HPKE_AFTER_ID;
    r5_hash sponge;
    r5_sponge_start(&sponge, NULL, SPONGE_RATE_256, SPONGE_SHAKE);
    r5_sponge_absorb(&sponge, before_ss, sizeof before_ss);
    r5_sponge_absorb(&sponge, ss, MLKEM_SEED_BYTES);
    r5_sponge_absorb(&sponge, before_kem, sizeof before_kem);
    r5_sponge_absorb(&sponge, &mlkem_params_of(set)->hpke_id, 1);
    r5_sponge_absorb(&sponge, after_kem, sizeof after_kem);
    key->key_bytes = sizeof key->bytes - R5_NONCE_BYTES;
    return r5_sponge_squeeze(&sponge, key->bytes, sizeof key->bytes);
}
