/* Stands in for the coprocessor's driver. Its sponges give noise, and one chosen call fails. */
#include "r5cop.h"

uint32_t mock_registers[16];
uint32_t r5cop_engines;
unsigned calls_made, failing_call;

static int answer(void *out, size_t length) {
    static uint64_t noise;
    for (size_t i = 0; i < length; i++) {
        noise = noise * 6364136223846793005u + 1442695040888963407u;
        ((uint8_t *)out)[i] = (uint8_t)(noise >> 56);
    }
    return ++calls_made == failing_call ? R5COP_STATUS_ILLEGAL : 0;
}

void r5cop_init(uint32_t allowed_engines) {
    r5cop_engines = allowed_engines;
}

int r5cop_wait(void) {
    return answer(NULL, 0);
}

int r5cop_run(const uint32_t *program, unsigned entry) {
    return answer(NULL, 0);
}

int r5cop_tuplehash(unsigned rate, const r5cop_piece *pieces, size_t count, uint8_t *out,
                    size_t out_length) {
    return answer(out, out_length);
}

int r5cop_absorb_blocks(void *state, unsigned rate, const uint8_t *in, size_t blocks) {
    return answer(state, 200);
}

int r5cop_squeeze_blocks(void *state, unsigned rate, uint8_t *out, size_t blocks) {
    return answer(out, rate * blocks);
}

int r5cop_sneik(void *state, unsigned domain, unsigned rounds) {
    return answer(state, 64);
}

int r5cop_gcm(r5cop_gcm_job job, const uint8_t *key_and_nonce, unsigned key_bytes,
              r5cop_gcm_state *state, uint8_t *out, const uint8_t *in, size_t length) {
    return answer(state->ghash, sizeof state->ghash);
}
