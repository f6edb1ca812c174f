#include "inner.h"

#include "encode.h"
#include "ntt.h"

/* The vector s or y, transformed. It takes the PRF's numbers from 0 to k - 1. */
static void sample_secret_vector(mlkem_workspace *work, const mlkem_params *p,
                                 const uint8_t *seed) {
    for (unsigned i = 0; i < p->k; i++)
        r5_mlkem_sample_noise(&work->sampler, &work->vector[i], seed, i, p->eta1);
    for (unsigned i = 0; i < p->k; i++)
        r5_mlkem_ntt(&work->vector[i]);
}

/* Multiplies the row by the vector. Afterwards the row's polynomials are free for other uses. */
R5_INLINE void multiply_row(mlkem_workspace *work, const mlkem_params *p) {
    r5_mlkem_dot_product(&work->product, work->row, work->vector, p->k);
}

static void decode_row(mlkem_workspace *work, const mlkem_params *p, const uint8_t *key) {
    for (unsigned j = 0; j < p->k; j++)
        r5_mlkem_decode(&work->row[j], key + j * MLKEM_POLY_BYTES);
}

R5_NOINLINE void r5_mlkem_inner_keygen(mlkem_workspace *work, const mlkem_params *p, uint8_t *ek,
                                       uint8_t *dk, const uint8_t *sigma) {
    const uint8_t *rho = ek + mlkem_vector_bytes(p);
    mlkem_poly *e = &work->row[0];
    sample_secret_vector(work, p, sigma);
    for (unsigned i = 0; i < p->k; i++) {
        for (unsigned j = 0; j < p->k; j++)
            r5_mlkem_sample_matrix(&work->sampler, &work->row[j], rho, i, j);
        multiply_row(work, p);
        r5_mlkem_sample_noise(&work->sampler, e, sigma, p->k + i, p->eta1);
        r5_mlkem_ntt(e);
        mlkem_add(&work->product, e);
        r5_mlkem_encode(ek + i * MLKEM_POLY_BYTES, &work->product);
        r5_mlkem_encode(dk + i * MLKEM_POLY_BYTES, &work->vector[i]);
    }
}

/* What u and v have in common: the product of the row and y, transformed back, plus noise. */
static void noisy_product(mlkem_workspace *work, const mlkem_params *p, const uint8_t *r,
                          unsigned noise_number) {
    mlkem_poly *e = &work->row[0];
    multiply_row(work, p);
    r5_mlkem_sample_noise(&work->sampler, e, r, noise_number, MLKEM_ETA2);
    r5_mlkem_inverse_ntt(&work->product);
    mlkem_add(&work->product, e);
}

R5_NOINLINE bool r5_mlkem_inner_encrypt(mlkem_workspace *work, const mlkem_params *p, uint8_t *ct,
                                        const uint8_t *ek, const uint8_t *m, const uint8_t *r) {
    const uint8_t *rho = ek + mlkem_vector_bytes(p);
    sample_secret_vector(work, p, r);
    for (unsigned i = 0; i < p->k; i++, ct += mlkem_encoded_bytes(p->du)) {
        /* A row of the transposed matrix. */
        for (unsigned j = 0; j < p->k; j++)
            r5_mlkem_sample_matrix(&work->sampler, &work->row[j], rho, j, i);
        noisy_product(work, p, r, p->k + i);
        r5_mlkem_compress(ct, &work->product, p->du);
    }

    decode_row(work, p, ek);
    bool is_reduced = true;
    for (unsigned j = 0; j < p->k; j++)
        is_reduced &= r5_mlkem_is_reduced(&work->row[j]);
    noisy_product(work, p, r, 2u * p->k);
    mlkem_poly *mu = &work->row[0];
    r5_mlkem_decompress(mu, m, 1);
    mlkem_add(&work->product, mu);
    r5_mlkem_compress(ct, &work->product, p->dv);
    return is_reduced;
}

R5_NOINLINE void r5_mlkem_inner_decrypt(mlkem_workspace *work, const mlkem_params *p, uint8_t *m,
                                        const uint8_t *dk, const uint8_t *ct) {
    for (unsigned i = 0; i < p->k; i++, ct += mlkem_encoded_bytes(p->du)) {
        r5_mlkem_decompress(&work->vector[i], ct, p->du);
        r5_mlkem_ntt(&work->vector[i]);
    }
    decode_row(work, p, dk);
    multiply_row(work, p);
    r5_mlkem_inverse_ntt(&work->product);
    mlkem_poly *w = &work->row[0];
    r5_mlkem_decompress(w, ct, p->dv);
    mlkem_subtract(w, &work->product);
    r5_mlkem_compress(m, w, 1);
}
