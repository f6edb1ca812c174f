/* A fixed exchange whose result depends on every step of it. It is portable C, since the build
 * machine runs it too, to learn what the result must be. */
#ifndef SELF_TEST_H
#define SELF_TEST_H

#include "r5.h"

/* The second set is the larger, and runs only on a coprocessor with the matrix engine. */
#if R5_EDITION == R5_EDITION_2020
#define SELF_TEST_RING_SET R5ND_1CCA_5d
#define SELF_TEST_MATRIX(suffix) R5N1_1CCA_0d##suffix
#elif R5_EDITION == R5_EDITION_2018
#define SELF_TEST_RING_SET R5ND_1PKE
#define SELF_TEST_MATRIX(suffix) R5ND_5PKE##suffix
#else
#define SELF_TEST_RING_SET R5ND_1PKE_5d
#define SELF_TEST_MATRIX(suffix) R5N1_1PKE_0d##suffix
#endif
#define SELF_TEST_MATRIX_SET SELF_TEST_MATRIX()

/* ML-KEM's answer is the same in every build, since standards fix each step of it. */
#if R5_EDITION == R5_EDITION_2020
#define SELF_TEST_MLKEM_SET R5_ML_KEM_512
#define SELF_TEST_MLKEM_TAG                                                                        \
    {0xa8, 0x82, 0x69, 0x1c, 0x69, 0x77, 0xd7, 0x3b, 0x16, 0x4d, 0x74, 0x80, 0x4f, 0x3a, 0x60, 0xeb}
#endif

#define SELF_TEST_MESSAGE_BYTES 40
#define SELF_TEST_TAG_BYTES 16 /* the end of the ciphertext, which holds any edition's tag */

/* Room for any of these sets. */
typedef struct {
    uint8_t pk[SELF_TEST_MATRIX(_PK_BYTES)], sk[SELF_TEST_MATRIX(_SK_BYTES)];
    uint8_t sealed[SELF_TEST_MATRIX(_CT_BYTES) + SELF_TEST_MESSAGE_BYTES + R5_TAG_BYTES];
    uint8_t opened[SELF_TEST_MESSAGE_BYTES];
} self_test_buffers;

/* Makes a key pair, encrypts and decrypts. Returns the ciphertext's tag, or NULL if a step failed.
 * It leaves the library without a random source. */
const uint8_t *self_test_tag(r5_set set, self_test_buffers *buffers);

#endif
