#include "plain.h"

#include <string.h>

#include "inner.h"

/* Everything that an operation must wipe, apart from its callees' small frames. */
typedef struct {
    mlkem_workspace inner;
    uint8_t ek_hash[MLKEM_SEED_BYTES], m[MLKEM_SEED_BYTES], rejection_key[MLKEM_SEED_BYTES];
    uint8_t halves[2 * MLKEM_SEED_BYTES]; /* the output of G: rho and sigma, or K and r */
} variables;

R5_INLINE mlkem_hasher *hasher_of(variables *v) {
    return &v->inner.sampler.hasher;
}

R5_INLINE const uint8_t *second_half(const variables *v) {
    return v->halves + MLKEM_SEED_BYTES;
}

static void hash_public_key(variables *v, const mlkem_params *p, uint8_t *out, const uint8_t *ek) {
    r5_mlkem_hash(hasher_of(v), MLKEM_H, out, MLKEM_SEED_BYTES, ek, ek + MLKEM_SEED_BYTES,
                  mlkem_vector_bytes(p));
}

/* ML-KEM.KeyGen_internal (algorithm 16), and the first step of K-PKE.KeyGen. */
R5_NOINLINE static void generate(variables *v, const r5_set_row *set, uint8_t *ek, uint8_t *dk) {
    const mlkem_params *p = mlkem_params_of(set);
    const uint8_t *d = dk;
    r5_mlkem_hash(hasher_of(v), MLKEM_G, v->halves, sizeof v->halves, d, &p->k, 1);
    R5_DECLASSIFY(v->halves, MLKEM_SEED_BYTES);
    memcpy(ek + mlkem_vector_bytes(p), v->halves, MLKEM_SEED_BYTES);
    r5_mlkem_inner_keygen(&v->inner, p, ek, dk, second_half(v));
    R5_DECLASSIFY(ek, set->pk_bytes);
    memcpy(dk + mlkem_vector_bytes(p), ek, set->pk_bytes);
    hash_public_key(v, p, dk + mlkem_hash_offset(set), ek);
}

/* The steps that algorithms 17 and 18 share: (K, r) = G(m || H(ek)), and m is encrypted with r.
 * Returns whether `ek` passes the modulus check. */
static bool encrypt(variables *v, const mlkem_params *p, uint8_t *ct, const uint8_t *ek,
                    const uint8_t *m) {
    r5_mlkem_hash(hasher_of(v), MLKEM_G, v->halves, sizeof v->halves, m, v->ek_hash,
                  sizeof v->ek_hash);
    return r5_mlkem_inner_encrypt(&v->inner, p, ct, ek, m, second_half(v));
}

/* ML-KEM.Encaps_internal (algorithm 17). Returns the verdict of the modulus check (section 7.2). */
R5_NOINLINE static bool encapsulate(variables *v, const r5_set_row *set, uint8_t *ct, uint8_t *ss,
                                    const uint8_t *ek, const uint8_t *m) {
    const mlkem_params *p = mlkem_params_of(set);
    hash_public_key(v, p, v->ek_hash, ek);
    bool is_reduced = encrypt(v, p, ct, ek, m);
    memcpy(ss, v->halves, MLKEM_SEED_BYTES);
    return is_reduced;
}

/* ML-KEM.Decaps_internal (algorithm 18). Returns the verdict of the hash check (section 7.3).
 * `ct_again` is room for a ciphertext. */
R5_NOINLINE static bool decapsulate(variables *v, const r5_set_row *set, uint8_t *ss,
                                    const uint8_t *ct, const uint8_t *dk, uint8_t *ct_again) {
    const mlkem_params *p = mlkem_params_of(set);
    const uint8_t *ek = dk + mlkem_vector_bytes(p), *z = dk + mlkem_z_offset(set);
    hash_public_key(v, p, v->ek_hash, ek);
    if (r5_difference(v->ek_hash, dk + mlkem_hash_offset(set), sizeof v->ek_hash))
        return false;

    r5_mlkem_hash(hasher_of(v), MLKEM_J, v->rejection_key, MLKEM_SEED_BYTES, z, ct, set->ct_bytes);
    r5_mlkem_inner_decrypt(&v->inner, p, v->m, dk, ct);
    encrypt(v, p, ct_again, ek, v->m);
    uint32_t rejected = r5_mask_if_nonzero(r5_difference(ct, ct_again, set->ct_bytes));
    for (unsigned i = 0; i < MLKEM_SEED_BYTES; i++)
        ss[i] = (uint8_t)(v->halves[i] ^ (rejected & (v->halves[i] ^ v->rejection_key[i])));
    return true;
}

/* The functions below hold the variables, and leave all work on secrets to those above. So nothing
 * secret is spilled into their large frames, of which r5_wipe_stack would reach only a part. */

/* A failed hash comes first, since it also makes a good key fail the hash check. */
R5_INLINE r5_status wipe_and_conclude(variables *v, bool passed_checks) {
    r5_status status = hasher_of(v)->status;
    r5_wipe(v, sizeof *v);
    r5_wipe_stack();
    return status == R5_OK && !passed_checks ? R5_ERROR_MALFORMED : status;
}

R5_NOINLINE r5_status r5_mlkem_plain_keypair(const r5_set_row *set, uint8_t *ek, uint8_t *dk) {
    variables v;
    hasher_of(&v)->status = R5_OK;
    generate(&v, set, ek, dk);
    return wipe_and_conclude(&v, true);
}

R5_NOINLINE r5_status r5_mlkem_plain_encaps(const r5_set_row *set, uint8_t *ct, uint8_t *ss,
                                            const uint8_t *ek, const uint8_t *m) {
    variables v;
    hasher_of(&v)->status = R5_OK;
    return wipe_and_conclude(&v, encapsulate(&v, set, ct, ss, ek, m));
}

R5_NOINLINE r5_status r5_mlkem_plain_decaps(const r5_set_row *set, uint8_t *ss, const uint8_t *ct,
                                            const uint8_t *dk) {
    variables v;
    uint8_t ct_again[MLKEM_MAX_CT_BYTES];
    hasher_of(&v)->status = R5_OK;
    bool passed_check = decapsulate(&v, set, ss, ct, dk, ct_again);
    r5_wipe(ct_again, set->ct_bytes);
    return wipe_and_conclude(&v, passed_check);
}
