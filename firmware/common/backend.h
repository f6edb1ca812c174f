/* The back end: all that the library may hand to the coprocessor.
 *
 * Each function returns R5_OK or R5_RUNNING, R5_ERROR_HARDWARE, or R5_DECLINED if the engines for
 * the job are missing or not allowed. It has then done nothing, and the caller does the job in C:
 *
 *     r5_status status = r5_backend_decaps(set, ss, ct, sk);
 *     if (r5_use_fallback(&status))
 *         status = decaps_in_c(set, ss, ct, sk);
 */
#ifndef R5_BACKEND_H
#define R5_BACKEND_H

#include "../symmetric/aes_gcm/gcm.h"
#include "secret.h"
#include "sets.h"

/* Beyond the values of r5_status. No public call returns them. */
#define R5_DECLINED ((r5_status)0x1f)
#define R5_RUNNING ((r5_status)0x1e)

/* Whether the back end declined and C must do the job. In a build without the fallback it never
 * must, so that C is not linked, and declining becomes an error. */
R5_INLINE bool r5_use_fallback(r5_status *status) {
#ifdef R5_WITHOUT_FALLBACK
    if (*status == R5_DECLINED)
        *status = R5_ERROR_HARDWARE;
#endif
    return *status == R5_DECLINED;
}

#ifdef R5_WITH_COPROCESSOR
#include "../../drivers/r5cop.h"

extern const uint32_t r5_programs[];

/* A job that names no engines has no program. */
R5_INLINE bool r5_backend_lacks(uint32_t engines) {
    return R5_RARELY(!engines) || R5_RARELY(engines & ~r5cop_engines);
}

R5_INLINE r5_status r5_status_of_driver(int result) {
    return R5_RARELY(result) ? R5_ERROR_HARDWARE : R5_OK;
}

R5_INLINE void r5_backend_start(const r5_set_row *set, unsigned program) {
    r5cop_start(r5_programs, set->entries[program]);
    /* The call will return through this. Running it now, for free, brings it into the cache. */
    r5_leave(R5_OK);
}

/* Waits for the end of a program that was left R5_RUNNING. It may have refused a key. */
R5_INLINE r5_status r5_backend_wait(void) {
    int result = r5cop_wait();
    if (R5_RARELY(result))
        return result == R5COP_STATUS_REJECTED ? R5_ERROR_MALFORMED : R5_ERROR_HARDWARE;
    return R5_OK;
}

/* The set's programs, as backend.py describes them. The scheme has drawn the random bytes, into
 * `pk` and `sk` or into `coins`, wherever its programs expect them.
 *
 * Key generation and decapsulation return R5_RUNNING in place of R5_OK. The scheme passes that on
 * without touching the buffers again, and the public call waits. Encapsulation itself waits, since
 * the scheme must then wipe the coins. */
R5_INLINE r5_status r5_backend_keypair(const r5_set_row *set, uint8_t *pk, uint8_t *sk) {
    if (r5_backend_lacks(set->engines))
        return R5_DECLINED;
    r5cop_set_pointer(R5_KEM_POINTER_PK, pk);
    r5cop_set_pointer(R5_KEM_POINTER_SK, sk);
    r5cop_set_pointer(R5_KEM_POINTER_EXTRA, pk);
    r5_backend_start(set, R5_PROGRAM_KEYPAIR);
    return R5_RUNNING;
}

R5_INLINE r5_status r5_backend_encaps(const r5_set_row *set, uint8_t *ct, uint8_t *ss,
                                      const uint8_t *pk, const uint8_t *coins) {
    if (r5_backend_lacks(set->engines))
        return R5_DECLINED;
    r5cop_set_pointer(R5_KEM_POINTER_PK, pk);
    r5cop_set_pointer(R5_KEM_POINTER_CT, ct);
    r5cop_set_pointer(R5_KEM_POINTER_SS, ss);
    r5cop_set_pointer(R5_KEM_POINTER_EXTRA, coins);
    r5_backend_start(set, R5_PROGRAM_ENCAPS);
    return r5_backend_wait();
}

R5_INLINE r5_status r5_backend_decaps(const r5_set_row *set, uint8_t *ss, const uint8_t *ct,
                                      const uint8_t *sk) {
    if (r5_backend_lacks(set->engines))
        return R5_DECLINED;
    r5cop_set_pointer(R5_KEM_POINTER_SK, sk);
    r5cop_set_pointer(R5_KEM_POINTER_CT, ct);
    r5cop_set_pointer(R5_KEM_POINTER_SS, ss);
    r5cop_set_pointer(R5_KEM_POINTER_EXTRA, ct);
    r5_backend_start(set, R5_PROGRAM_DECAPS);
    return R5_RUNNING;
}

/* `program` is R5_PROGRAM_SEAL, or R5_PROGRAM_UNSEAL, which may also return R5_ERROR_TAG. */
r5_status r5_backend_message(const r5_set_row *set, unsigned program, uint8_t *out,
                             const uint8_t *in, size_t message_bytes, const uint8_t *ss);

/* The symmetric primitives, as the driver's calls of the same names describe them. */
typedef r5cop_piece r5_piece;
r5_status r5_backend_absorb_blocks(uint32_t *state, unsigned rate, const uint8_t *in,
                                   size_t blocks);
r5_status r5_backend_squeeze_blocks(uint32_t *state, unsigned rate, uint8_t *out, size_t blocks);
r5_status r5_backend_tuplehash(unsigned rate, const r5_piece *pieces, size_t count, uint8_t *out,
                               size_t out_length);
r5_status r5_backend_sneik(uint32_t *state, unsigned domain, unsigned rounds);
r5_status r5_backend_gcm(r5_gcm *gcm, r5_gcm_job job, uint8_t *out, const uint8_t *in,
                         size_t length);

#elif defined(R5_WITHOUT_FALLBACK)
#error "R5_WITHOUT_FALLBACK needs R5_WITH_COPROCESSOR"
#else

typedef struct {
    const uint8_t *data;
    size_t length;
} r5_piece;

#define r5_backend_wait() R5_ERROR_HARDWARE
#define r5_backend_keypair(...) R5_DECLINED
#define r5_backend_encaps(...) R5_DECLINED
#define r5_backend_decaps(...) R5_DECLINED
#define r5_backend_message(...) R5_DECLINED
#define r5_backend_absorb_blocks(...) R5_DECLINED
#define r5_backend_squeeze_blocks(...) R5_DECLINED
#define r5_backend_tuplehash(...) R5_DECLINED
#define r5_backend_sneik(...) R5_DECLINED
#define r5_backend_gcm(...) R5_DECLINED

#endif
#endif
