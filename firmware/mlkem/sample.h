/* Polynomials from seeds (section 4.2.2). */
#ifndef R5_MLKEM_SAMPLE_H
#define R5_MLKEM_SAMPLE_H

#include "hashes.h"
#include "poly.h"

typedef struct {
    mlkem_hasher hasher;
    /* Three blocks of SHAKE128 are enough for 99 % of the matrix's entries. */
    _Alignas(4) uint8_t stream[3 * SPONGE_RATE_128];
} mlkem_sampler;

/* SampleNTT (algorithm 7) of rho, `column` and `row`. Gives reduced coefficients. Its time and its
 * addresses depend on rho, which is public. */
void r5_mlkem_sample_matrix(mlkem_sampler *sampler, mlkem_poly *entry, const uint8_t *rho,
                            unsigned row, unsigned column);

/* SamplePolyCBD (algorithm 8) of PRF(seed, number), for an `eta` of 2 or 3. Gives coefficients from
 * q - eta to q + eta. */
void r5_mlkem_sample_noise(mlkem_sampler *sampler, mlkem_poly *f, const uint8_t *seed,
                           unsigned number, unsigned eta);

#endif
