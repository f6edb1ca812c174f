/* The ML-KEM sets of this build, and the layout of their keys. */
#ifndef R5_MLKEM_PARAMS_H
#define R5_MLKEM_PARAMS_H

#include "../common/sets.h"
#include "mlkem_constants.h"

#define MLKEM_ETA2 2

/* Generated from MlKemSet in parameters.py, which explains each member. */
typedef struct {
    uint8_t k, eta1, du, dv, hpke_id;
} mlkem_params;

extern const mlkem_params r5_mlkem_rows[];

R5_INLINE const mlkem_params *mlkem_params_of(const r5_set_row *set) {
    return &r5_mlkem_rows[set->number - MLKEM_FIRST_ROW];
}

/* ek is the vector t and then rho. dk is the vector s, ek, H(ek) and z (algorithm 16). */
R5_INLINE size_t mlkem_vector_bytes(const mlkem_params *p) {
    return (size_t)p->k * MLKEM_POLY_BYTES;
}

R5_INLINE size_t mlkem_hash_offset(const r5_set_row *set) {
    return set->sk_bytes - 2 * MLKEM_SEED_BYTES;
}

R5_INLINE size_t mlkem_z_offset(const r5_set_row *set) {
    return set->sk_bytes - MLKEM_SEED_BYTES;
}

#endif
