/* The public KEM calls. They check the arguments, call the set's scheme, and clean up.
 *
 * With the coprocessor, most of the CPU's time goes on cache misses. So the usual path is kept
 * short and straight, and what can be done while the program runs is done then. */
#include "backend.h"
#include "buffers.h"
#include "scheme.h"
#include "secret.h"

/* Otherwise the compiler holds the row's index and members apart, each in a register to be saved.
 * With one set in the build they are constants, which is better still. */
R5_INLINE const r5_set_row *held(const r5_set_row *row) {
    return R5_SET_ROW_COUNT > 1 ? R5_IN_ORDER(row) : row;
}

R5_NOINLINE static r5_status fail(r5_status status, uint8_t *out, size_t out_bytes, uint8_t *other,
                                  size_t other_bytes) {
    r5_wipe(out, out_bytes);
    r5_wipe(other, other_bytes);
    return r5_leave(status);
}

/* Ends a call that has these two outputs. As a tail call, it waits for a running program with the
 * caller's registers already restored. */
R5_NOINLINE static r5_status finish(r5_status status, uint8_t *out, size_t out_bytes,
                                    uint8_t *other, size_t other_bytes) {
    if (status == R5_RUNNING)
        status = r5_backend_wait();
    if (R5_RARELY(status != R5_OK))
        return fail(status, out, out_bytes, other, other_bytes);
    return r5_leave(R5_OK);
}

R5_NOINLINE R5_LINE_ALIGNED r5_status r5_kem_keypair(r5_set set, uint8_t *pk, uint8_t *sk) {
    const r5_set_row *row = r5_find_set(set);
    if (R5_RARELY(!row))
        return r5_leave(R5_ERROR_SET);
    row = held(row);
    if (r5_overlap(pk, row->pk_bytes, sk, row->sk_bytes))
        return r5_leave(R5_ERROR_OVERLAP);
    r5_status status = R5_CALL_SCHEME(keypair, row, pk, sk);
    return finish(status, pk, row->pk_bytes, sk, row->sk_bytes);
}

R5_NOINLINE R5_LINE_ALIGNED r5_status r5_kem_encaps(r5_set set, uint8_t *ct, uint8_t *ss,
                                                    const uint8_t *pk) {
    const r5_set_row *row = r5_find_set(set);
    if (R5_RARELY(!row))
        return r5_leave(R5_ERROR_SET);
    row = held(row);
    if (r5_overlap(ct, row->ct_bytes, pk, row->pk_bytes) ||
        r5_overlap(ct, row->ct_bytes, ss, row->ss_bytes))
        return r5_leave(R5_ERROR_OVERLAP);
    r5_status status = R5_CALL_SCHEME(encaps, row, ct, ss, pk);
    if (R5_RARELY(status != R5_OK))
        return fail(status, ct, row->ct_bytes, ss, row->ss_bytes);
    return r5_leave(R5_OK);
}

R5_NOINLINE R5_LINE_ALIGNED r5_status r5_kem_decaps(r5_set set, uint8_t *ss, const uint8_t *ct,
                                                    const uint8_t *sk) {
    const r5_set_row *row = r5_find_set(set);
    if (R5_RARELY(!row))
        return r5_leave(R5_ERROR_SET);
    row = held(row);
    r5_status status = R5_CALL_SCHEME(decaps, row, ss, ct, sk);
    return finish(status, ss, row->ss_bytes, ss, 0);
}

r5_status r5_check_public_key(r5_set set, const uint8_t *pk) {
    const r5_set_row *row = r5_find_set(set);
    return row ? R5_CALL_SCHEME(check_public_key, row, pk) : R5_ERROR_SET;
}

r5_status r5_check_ciphertext(r5_set set, const uint8_t *ct) {
    const r5_set_row *row = r5_find_set(set);
    return row ? R5_CALL_SCHEME(check_ciphertext, row, ct) : R5_ERROR_SET;
}
