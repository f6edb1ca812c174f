/* Key encapsulation and public-key encryption, with the sets of the edition that R5_EDITION names.
 *
 * Initialization. Call r5_init once before anything else; until then everything runs in plain C.
 * Key generation, encapsulation and encryption also need r5_set_random_source.
 *
 * Interrupts and threads. The coprocessor is one shared resource, so calls are not reentrant: make
 * one at a time, and none from a handler that may interrupt one. Other handlers may run at any
 * time. What they push on the stack can hold secrets, and is theirs to wipe.
 *
 * Buffers may have any alignment. An output or context that overlaps another buffer of the call is
 * refused, unless the call says otherwise. With a coprocessor they must be in RAM that its DMA
 * reaches. There is no heap. A call wipes what it put on the stack and in the registers.
 *
 * If a call fails, its outputs are zeros, or untouched if it was refused before it began. A message
 * that is worked on in place is never zeroed: it is intact unless the hardware failed within it. */
#ifndef R5_H
#define R5_H

#include <stddef.h>
#include <stdint.h>

/* Generated: enum r5_set (R5ND_1CPA_5d, ..., R5_ML_KEM_1024, R5_SET_COUNT) and the size macros
 * (R5ND_1CPA_5d_PK_BYTES, _SK_BYTES, _CT_BYTES, _SS_BYTES, _SEED_BYTES;
 * R5_MAX_SS_BYTES, R5_TAG_BYTES). */
#include "r5_sets.h"
/* Generated: enum r5_status, which is R5_OK (zero) or an R5_ERROR_ code. */
#include "r5_status.h"

/* Fills `out` with `length` random bytes. Returns 0 on success. It may use the hash calls. */
typedef int (*r5_random_source)(void *context, uint8_t *out, size_t length);

/* Finds the coprocessor. Of the engines present, only those in `allowed_engines` are used. */
#define R5_ALL_ENGINES 0xffffffffu
#define R5_NO_ENGINES 0u
void r5_init(uint32_t allowed_engines);

void r5_set_random_source(r5_random_source source, void *context);

typedef struct {
    uint32_t pk_bytes, sk_bytes, ct_bytes, ss_bytes;
} r5_sizes;

r5_status r5_get_sizes(r5_set set, r5_sizes *sizes);

r5_status r5_kem_keypair(r5_set set, uint8_t *pk, uint8_t *sk);
/* The key pair that r5_kem_keypair makes from these random bytes; for ML-KEM they are d and z.
 * `seed_bytes` must be the set's _SEED_BYTES. It needs no random source. */
r5_status r5_kem_keypair_from_seed(r5_set set, uint8_t *pk, uint8_t *sk, const uint8_t *seed,
                                   size_t seed_bytes);
/* In these two, `ss` may lie over an input. With ML-KEM they make the input checks of FIPS 203, and
 * return R5_ERROR_MALFORMED for a key that fails. */
r5_status r5_kem_encaps(r5_set set, uint8_t *ct, uint8_t *ss, const uint8_t *pk);
r5_status r5_kem_decaps(r5_set set, uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

/* Writes ct_bytes + message_bytes + R5_TAG_BYTES bytes. `message` may be at out + ct_bytes. */
r5_status r5_pke_encrypt(r5_set set, uint8_t *out, const uint8_t *message, size_t message_bytes,
                         const uint8_t *pk);
/* Writes in_bytes - ct_bytes - R5_TAG_BYTES bytes, and no plaintext unless the tag is right.
 * `message` may be at in + ct_bytes. */
r5_status r5_pke_decrypt(r5_set set, uint8_t *message, const uint8_t *in, size_t in_bytes,
                         const uint8_t *sk);

/* A message in pieces. The caller owns the context; its contents are private. Finishing, aborting
 * and any error wipe it. */
typedef struct {
    uint32_t private_words[32];
} r5_stream;

/* `ct` is the first ct_bytes of the ciphertext. */
r5_status r5_encrypt_begin(r5_stream *stream, r5_set set, uint8_t *ct, const uint8_t *pk);
r5_status r5_decrypt_begin(r5_stream *stream, r5_set set, const uint8_t *ct, const uint8_t *sk);
/* Pieces may have any length, and `out` may be `in`. */
r5_status r5_stream_update(r5_stream *stream, uint8_t *out, const uint8_t *in, size_t length);
r5_status r5_encrypt_finish(r5_stream *stream, uint8_t tag[R5_TAG_BYTES]);
/* Decrypted pieces are unverified until this returns R5_OK. */
r5_status r5_decrypt_finish(r5_stream *stream, const uint8_t tag[R5_TAG_BYTES]);
void r5_stream_abort(r5_stream *stream);

/* For Round5, the statistical test for malformed keys and ciphertexts, which the other calls do not
 * run. For ML-KEM, the modulus check; every ciphertext passes. */
r5_status r5_check_public_key(r5_set set, const uint8_t *pk);
r5_status r5_check_ciphertext(r5_set set, const uint8_t *ct);

/* SHA-3 and SHAKE (FIPS 202) and cSHAKE (SP 800-185), on the coprocessor's sponge if there is one.
 * The whole state is in the context, so hashes may be interleaved with each other and with KEM
 * calls, and copied. A failed call wipes the context. */
typedef enum {
    R5_SHA3_224,
    R5_SHA3_256,
    R5_SHA3_384,
    R5_SHA3_512,
    R5_SHAKE128,
    R5_SHAKE256,
} r5_hash_function;

/* The caller owns the context; its contents are private. */
typedef struct {
    uint32_t state[50];
    uint8_t rate, position, suffix, squeezing, digest_bytes, status;
} r5_hash;

r5_status r5_hash_begin(r5_hash *hash, r5_hash_function function);
/* `shake` is R5_SHAKE128 or R5_SHAKE256. */
r5_status r5_cshake_begin(r5_hash *hash, r5_hash_function shake, const uint8_t *name,
                          size_t name_bytes, const uint8_t *customization,
                          size_t customization_bytes);
r5_status r5_hash_absorb(r5_hash *hash, const uint8_t *in, size_t length);
/* SHA-3: one call for the whole digest, which also ends the hash. Others: any number of calls. */
r5_status r5_hash_squeeze(r5_hash *hash, uint8_t *out, size_t length);
/* Wipes the context. */
void r5_hash_end(r5_hash *hash);

#endif
