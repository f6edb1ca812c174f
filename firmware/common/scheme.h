/* What a scheme gives the library in C. Its declaration in Python is firmware/scheme.py.
 *
 * The public calls have found the set and refused overlapping buffers before they come here, and
 * afterwards they zero the outputs of a failed call and clear the registers. The scheme wipes what
 * it put on the stack. It writes `ss` last, since that may lie over an input.
 * Key generation and decapsulation may pass on the back end's R5_RUNNING; see backend.h. */
#ifndef R5_SCHEME_H
#define R5_SCHEME_H

#include "../symmetric/cipher.h"
#include "sets.h"

typedef r5_status r5_keypair_function(const r5_set_row *set, uint8_t *pk, uint8_t *sk);
typedef r5_status r5_encaps_function(const r5_set_row *set, uint8_t *ct, uint8_t *ss,
                                     const uint8_t *pk);
typedef r5_status r5_decaps_function(const r5_set_row *set, uint8_t *ss, const uint8_t *ct,
                                     const uint8_t *sk);
/* Returns R5_OK or R5_ERROR_MALFORMED. */
typedef r5_status r5_check_function(const r5_set_row *set, const uint8_t *data);
/* Derives the key that encrypts a message from a shared secret. Only sets that can encrypt come. */
typedef r5_status r5_message_key_function(const r5_set_row *set, r5_cipher_key *key,
                                          const uint8_t *ss);

/* The scheme named `toy` defines r5_toy_keypair, r5_toy_encaps, and so on. */
#define R5_DECLARE_SCHEME(name, ...)                                                               \
    r5_keypair_function r5_##name##_keypair;                                                       \
    r5_encaps_function r5_##name##_encaps;                                                         \
    r5_decaps_function r5_##name##_decaps;                                                         \
    r5_check_function r5_##name##_check_public_key, r5_##name##_check_ciphertext;                  \
    r5_message_key_function r5_##name##_message_key;

/* The generated R5_FOR_EACH_SCHEME(visit, ...) is visit(name, index, ...) for each in the build. */
R5_FOR_EACH_SCHEME(R5_DECLARE_SCHEME, )

/* Calls that function of the set's scheme. These are direct calls, where a table of pointers would
 * cost cycles and link every function, used or not. With one scheme there is not even a test, and
 * with more the first scheme's call is on the straight path. */
#define R5_CALL_SCHEME(function, set, ...)                                                         \
    (R5_FOR_EACH_SCHEME(R5_CALL_IF_OWNER, function, set, __VA_ARGS__) R5_ERROR_SET)
#define R5_CALL_IF_OWNER(name, index, function, set, ...)                                          \
    index == R5_SCHEME_COUNT - 1 || !R5_RARELY((set)->scheme != index)                             \
        ? r5_##name##_##function(set, __VA_ARGS__)                                                 \
        :

#endif
