#include "backend.h"

#include <string.h>

#include "secret.h"

#ifndef R5_WITH_COPROCESSOR

void r5_init(uint32_t allowed_engines) {
    (void)allowed_engines;
}

#else

const uint32_t r5_programs[] = R5_PROGRAM_WORDS;

void r5_init(uint32_t allowed_engines) {
    r5cop_init(allowed_engines);
}

r5_status r5_backend_message(const r5_set_row *set, unsigned program, uint8_t *out,
                             const uint8_t *in, size_t message_bytes, const uint8_t *ss) {
    if (r5_backend_lacks(set->message_engines) || message_bytes > R5_PROGRAM_MAX_MESSAGE_BYTES)
        return R5_DECLINED;
    r5cop_set_pointer(R5_MESSAGE_POINTER_SECRET, ss);
    r5cop_set_pointer(R5_MESSAGE_POINTER_IN, in);
    r5cop_set_pointer(R5_MESSAGE_POINTER_OUT, out);
    r5cop_set_pointer(R5_MESSAGE_POINTER_LENGTH, (const void *)message_bytes);
    int result = r5cop_run(r5_programs, set->entries[program]);
    return result == R5COP_STATUS_REJECTED ? R5_ERROR_TAG : r5_status_of_driver(result);
}

r5_status r5_backend_absorb_blocks(uint32_t *state, unsigned rate, const uint8_t *in,
                                   size_t blocks) {
    if (r5_backend_lacks(R5COP_SPONGE))
        return R5_DECLINED;
    return r5_status_of_driver(r5cop_absorb_blocks(state, rate, in, blocks));
}

r5_status r5_backend_squeeze_blocks(uint32_t *state, unsigned rate, uint8_t *out, size_t blocks) {
    if (r5_backend_lacks(R5COP_SPONGE))
        return R5_DECLINED;
    return r5_status_of_driver(r5cop_squeeze_blocks(state, rate, out, blocks));
}

R5_NOINLINE r5_status r5_backend_tuplehash(unsigned rate, const r5_piece *pieces, size_t count,
                                           uint8_t *out, size_t out_length) {
    if (r5_backend_lacks(R5COP_SPONGE))
        return R5_DECLINED;
    return r5_status_of_driver(r5cop_tuplehash(rate, pieces, count, out, out_length));
}

r5_status r5_backend_sneik(uint32_t *state, unsigned domain, unsigned rounds) {
    if (r5_backend_lacks(R5COP_SNEIK))
        return R5_DECLINED;
    return r5_status_of_driver(r5cop_sneik(state, domain, rounds));
}

_Static_assert((int)GCM_ENCRYPT == R5COP_GCM_ENCRYPT && (int)GCM_DECRYPT == R5COP_GCM_DECRYPT &&
                   (int)GCM_HASH == R5COP_GCM_HASH && (int)GCM_XOR == R5COP_GCM_XOR,
               "the jobs have the driver's numbers");

r5_status r5_backend_gcm(r5_gcm *gcm, r5_gcm_job job, uint8_t *out, const uint8_t *in,
                         size_t length) {
    if (r5_backend_lacks(R5COP_AES_GCM))
        return R5_DECLINED;
    r5cop_gcm_state state;
    int result = 0;
    memcpy(state.ghash, gcm->ghash, sizeof state.ghash);
    for (size_t done = 0, count; done < length && !result; done += count) {
        for (unsigned i = 0; i < sizeof state.counter; i++)
            state.counter[i] = (uint8_t)(gcm->counter >> (24 - 8 * i));
        count = R5_MIN(length - done, R5COP_MAX_BYTES / 2);
        result = r5cop_gcm((r5cop_gcm_job)job, gcm->key.bytes, gcm->key.key_bytes, &state,
                           job == GCM_HASH ? NULL : out + done, in + done, count);
        if (job != GCM_HASH)
            gcm->counter += R5_DIVIDE_UP(count, GCM_BLOCK_BYTES);
    }
    memcpy(gcm->ghash, state.ghash, sizeof state.ghash);
    r5_wipe(&state, sizeof state);
    return r5_status_of_driver(result);
}

#endif
