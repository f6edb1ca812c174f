/* K-PKE, the encryption scheme inside ML-KEM (section 5). */
#ifndef R5_MLKEM_INNER_H
#define R5_MLKEM_INNER_H

#include "sample.h"

/* All the large variables of an operation, so that they are wiped in one place. The matrix is never
 * held whole: each row is sampled when it is needed. */
typedef struct {
    mlkem_poly vector[MLKEM_MAX_K]; /* s, y or u, transformed */
    mlkem_poly row[MLKEM_MAX_K];    /* what that is multiplied by */
    mlkem_poly product;
    mlkem_sampler sampler;
} mlkem_workspace;

/* K-PKE.KeyGen (algorithm 13) from its second step. `rho` is already at the end of `ek`. */
void r5_mlkem_inner_keygen(mlkem_workspace *work, const mlkem_params *p, uint8_t *ek, uint8_t *dk,
                           const uint8_t *sigma);

/* K-PKE.Encrypt (algorithm 14). Returns whether `ek` passes the modulus check. */
bool r5_mlkem_inner_encrypt(mlkem_workspace *work, const mlkem_params *p, uint8_t *ct,
                            const uint8_t *ek, const uint8_t *m, const uint8_t *r);

/* K-PKE.Decrypt (algorithm 15). */
void r5_mlkem_inner_decrypt(mlkem_workspace *work, const mlkem_params *p, uint8_t *m,
                            const uint8_t *dk, const uint8_t *ct);

#endif
