/* The products of the non-ring sets. Row i of A is the public vector rotated by offset i, so both
 * large products are cyclic convolutions with that vector. The masks are dot products. */
#include <string.h>

#include "../../common/secret.h"
#include "../editions/columns.h"
#include "dot_product.h"
#include "ntt.h"
#include "products.h"

#define ROWS (R5_OFFSET_RANGE / NTT_POINT_COUNT)

typedef struct {
    r5_ntt_row a[ROWS], work[ROWS];
    /* The other way round, values[i] and offsets[i] would share a line of a 4 KiB cache. */
    uint16_t offsets[R5_MAX_D], values[R5_OFFSET_RANGE];
} matrix;

/* Draws d distinct offsets. They are public. */
static r5_status expand_offsets(const r5_params *p, uint16_t *offsets, const uint8_t *sigma) {
    uint32_t taken[R5_OFFSET_RANGE / 32] = {0};
    r5_xof xof;
    r5_open_offsets(p, &xof, sigma);
    /* The products index by these, so they must be in range even if hashing fails. */
    r5_wipe(offsets, p->d * sizeof *offsets);
    r5_status status = R5_OK;
    for (size_t found = 0; found < p->d && status == R5_OK;) {
        /* Candidates are read into the part of the array that is still empty. */
        size_t next = found;
        status = r5_xof_read(&xof, offsets + found, (p->d - found) * sizeof *offsets);
        for (; next < p->d; next++) {
            unsigned offset = offsets[next] %= R5_OFFSET_RANGE;
            offsets[found] = (uint16_t)offset;
            found += ~taken[offset / 32] >> offset % 32 & 1;
            taken[offset / 32] |= 1u << offset % 32;
        }
    }
    return status;
}

/* The public matrix of section 2.4.2, for tau = 2. */
static r5_status expand_matrix(const r5_params *p, matrix *m, const uint8_t *sigma) {
    r5_polynomial a = {m->a, ROWS};
    r5_status status = expand_offsets(p, m->offsets, sigma);
    status |= r5_expand_uniform(p, m->values, R5_OFFSET_RANGE, sigma);
    r5_ntt_load_periodic(a, R5_NTT_FACTOR, m->values, R5_OFFSET_RANGE, 0, p->q_bits);
    return status;
}

/* Coefficient t of the result is the sum over i of a[t + places[i]] * secret[i], with NULL for
 * places[i] = i. That is a convolution with the secret in reverse order. */
static r5_polynomial correlate(const r5_params *p, matrix *m, const r5_ternary *secret,
                               const uint16_t *places) {
    r5_polynomial work = {m->work, ROWS};
    r5_ternary_unpack(p, m->values, secret);
    r5_wipe(m->work, sizeof m->work);
    for (unsigned i = 0; i < p->d; i++) {
        unsigned reversed = (0u - (places ? places[i] : i)) % R5_OFFSET_RANGE;
        m->work[reversed % ROWS][reversed / ROWS] = (int16_t)m->values[i];
    }
    r5_ntt_transform_operand(work);
    r5_ntt_multiply(work, (r5_polynomial){m->a, ROWS});
    return work;
}

static void wipe_secrets(matrix *m) {
    r5_wipe(m->work, sizeof m->work);
    r5_wipe(m->values, sizeof m->values);
}

R5_NOINLINE static r5_status write_b(const r5_params *p, uint8_t *pk, r5_columns *s) {
    matrix m;
    r5_status status = expand_matrix(p, &m, pk);
    memset(pk + p->kappa, 0, p->pk_bytes - p->kappa);
    for (unsigned l = 0; l < p->n_bar; l++) {
        const r5_ternary *column;
        status |= r5_column_of_s(p, s, l, &column);
        r5_ntt_read(m.values, correlate(p, &m, column, NULL), 0, R5_OFFSET_RANGE);
        r5_pack_slice(pk + p->kappa, (r5_slice){l, p->n_bar, p->d}, m.values, m.offsets,
                      r5_round_to_p(p, p->h1));
    }
    wipe_secrets(&m);
    r5_wipe_stack();
    return status;
}

R5_NOINLINE r5_status r5_matrix_keygen(const r5_params *p, uint8_t *pk, const uint8_t *seed) {
    r5_columns s;
    r5_status status = r5_open_s(p, &s, seed);
    status |= write_b(p, pk, &s);
    r5_wipe(&s, sizeof s);
    r5_wipe_stack();
    return status;
}

R5_NOINLINE static r5_status write_u(const r5_params *p, r5_writer *u, const r5_ternary *r,
                                     const uint8_t *sigma) {
    matrix m;
    r5_status status = expand_matrix(p, &m, sigma);
    for (unsigned k = 0; k < p->m_bar; k++) {
        r5_ntt_read(m.values, correlate(p, &m, &r[k], m.offsets), 0, p->d);
        r5_write(u, m.values, p->d, r5_round_to_p(p, p->h2));
    }
    wipe_secrets(&m);
    r5_wipe_stack();
    return status;
}

/* The mask's values for column l of B or S: its dot products with the m_bar vectors of R or U. */
static void mask_column(const r5_params *p, uint16_t *mask, size_t l, const uint16_t *column,
                        const uint16_t *vectors) {
    for (size_t k = 0; k < p->m_bar && l * p->m_bar + k < p->mu; k++)
        mask[l * p->m_bar + k] = r5_dot_product(column, vectors + k * p->d, p->d);
}

R5_NOINLINE static void encrypting_mask(const r5_params *p, uint16_t *mask, const r5_ternary *r,
                                        const uint8_t *pk) {
    uint16_t vectors[p->m_bar * p->d + R5_SPARE_VALUES], column[p->d];
    for (size_t k = 0; k < p->m_bar; k++)
        r5_ternary_unpack(p, vectors + k * p->d, &r[k]);
    for (size_t l = 0; l * p->m_bar < p->mu; l++) {
        r5_unpack_b_column(p, column, pk, l);
        mask_column(p, mask, l, column, vectors);
    }
    r5_wipe(vectors, sizeof vectors);
    r5_wipe_stack();
}

R5_NOINLINE r5_status r5_matrix_encrypt(const r5_params *p, r5_writer *u, uint16_t *mask,
                                        const uint8_t *pk, const uint8_t *rho) {
    r5_ternary r[p->m_bar];
    r5_status status = r5_expand_r(p, r, rho);
    status |= write_u(p, u, r, pk);
    encrypting_mask(p, mask, r, pk);
    r5_wipe(r, sizeof r);
    r5_wipe_stack();
    return status;
}

R5_NOINLINE static r5_status decrypting_mask(const r5_params *p, uint16_t *mask, r5_columns *s,
                                             const uint8_t *ct) {
    uint16_t vectors[p->m_bar * p->d], column[p->d + R5_SPARE_VALUES];
    for (size_t k = 0; k < p->m_bar; k++)
        r5_unpack_u_row(p, vectors + k * p->d, ct, k);
    r5_status status = R5_OK;
    for (unsigned l = 0; l * p->m_bar < p->mu; l++) {
        const r5_ternary *secret;
        status |= r5_column_of_s(p, s, l, &secret);
        r5_ternary_unpack(p, column, secret);
        mask_column(p, mask, l, column, vectors);
    }
    r5_wipe(column, sizeof column);
    r5_wipe_stack();
    return status;
}

R5_NOINLINE r5_status r5_matrix_decrypt(const r5_params *p, uint16_t *mask, const uint8_t *seed,
                                        const uint8_t *ct) {
    r5_columns s;
    r5_status status = r5_open_s(p, &s, seed);
    status |= decrypting_mask(p, mask, &s, ct);
    r5_wipe(&s, sizeof s);
    r5_wipe_stack();
    return status;
}
