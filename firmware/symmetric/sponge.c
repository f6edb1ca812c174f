#include "sponge.h"

#include <string.h>

#include "../common/backend.h"
#include "keccak.h"

/* Whether the back end took a job. If it then failed, the sponge remembers. */
R5_INLINE bool was_taken(r5_hash *sponge, r5_status status) {
    if (r5_use_fallback(&status))
        return false;
    if (status != R5_OK)
        sponge->status = (uint8_t)status;
    return true;
}

static void permute(r5_hash *sponge) {
    /* Absorbing a block of zeros is just the permutation. As a variable, it is not in the image. */
    static _Alignas(4) uint8_t zeros[SPONGE_RATE_128] __attribute__((unused));
    sponge->position = 0;
    if (!was_taken(sponge, r5_backend_absorb_blocks(sponge->state, sponge->rate, zeros, 1)))
        r5_keccak_permute(sponge->state);
}

void r5_sponge_start(r5_hash *sponge, const uint32_t *state, unsigned rate, unsigned suffix) {
    if (state)
        memcpy(sponge->state, state, sizeof sponge->state);
    else
        memset(sponge->state, 0, sizeof sponge->state);
    sponge->rate = (uint8_t)rate;
    sponge->suffix = (uint8_t)suffix;
    sponge->position = 0;
    sponge->squeezing = false;
    sponge->status = R5_OK;
}

/* XORs in bytes that fit in the current block. Where it can, it reads whole aligned words, each of
 * which may straddle two of the state. */
R5_NOINLINE static void add_bytes(r5_hash *sponge, const uint8_t *in, size_t length) {
    uint8_t *bytes = (uint8_t *)sponge->state;
    size_t at = sponge->position;
    sponge->position = (uint8_t)(at + length);
    for (const uint8_t *end = in + length; in != end;) {
        if ((uintptr_t)in % 4 || end - in < 4) {
            bytes[at++] ^= *in++;
            continue;
        }
        uint32_t *to = sponge->state + at / 4, shift = at % 4 * 8, carried = 0;
        const uint8_t *words_end = end - (end - in) % 4;
        at += (size_t)(words_end - in);
        do {
            uint32_t word = R5_IN_ORDER(*(const r5_any_word *)in), sum = R5_IN_ORDER(*to);
            in = R5_IN_ORDER(in + 4);
            uint32_t low = R5_IN_ORDER(word << shift), half = R5_IN_ORDER(word >> 1);
            *to++ = sum ^ carried ^ low;
            carried = half >> (31 - shift);
        } while (in != words_end);
        *to ^= carried;
    }
}

R5_NOINLINE static void absorb_across_blocks(r5_hash *sponge, const uint8_t *in, size_t length) {
    size_t rate = sponge->rate, taken;
    for (; length; in += taken, length -= taken) {
        if (sponge->position == 0 && length >= rate &&
            was_taken(sponge, r5_backend_absorb_blocks(sponge->state, rate, in, length / rate))) {
            taken = length / rate * rate;
            continue;
        }
        taken = R5_MIN(length, rate - sponge->position);
        add_bytes(sponge, in, taken);
        if (sponge->position == rate)
            permute(sponge);
    }
}

void r5_sponge_absorb(r5_hash *sponge, const void *data, size_t length) {
    if (length < (size_t)(sponge->rate - sponge->position))
        add_bytes(sponge, data, length);
    else
        absorb_across_blocks(sponge, data, length);
}

void r5_sponge_end_block(r5_hash *sponge) {
    if (sponge->position)
        permute(sponge);
}

r5_status r5_sponge_squeeze(r5_hash *sponge, void *data, size_t length) {
    uint8_t *out = data, *bytes = (uint8_t *)sponge->state;
    size_t rate = sponge->rate, taken;
    if (!sponge->squeezing) {
        bytes[sponge->position] ^= sponge->suffix;
        bytes[rate - 1] ^= 0x80;
        sponge->position = sponge->rate;
        sponge->squeezing = true;
    }
    for (; length; out += taken, length -= taken) {
        if (sponge->position == rate)
            permute(sponge);
        if (sponge->position == 0 && length >= rate &&
            was_taken(sponge, r5_backend_squeeze_blocks(sponge->state, rate, out, length / rate))) {
            taken = length / rate * rate;
            continue;
        }
        taken = R5_MIN(length, rate - sponge->position);
        memcpy(out, bytes + sponge->position, taken);
        sponge->position += (uint8_t)taken;
    }
    return sponge->status;
}

static size_t big_endian(uint8_t *out, size_t value) {
    size_t length = 1;
    for (size_t rest = value >> 8; rest; rest >>= 8)
        length++;
    for (size_t i = length; i--; value >>= 8)
        out[i] = (uint8_t)value;
    return length;
}

size_t r5_left_encode(uint8_t out[ENCODED_BYTES], size_t value) {
    out[0] = (uint8_t)big_endian(out + 1, value);
    return out[0] + 1u;
}

size_t r5_right_encode(uint8_t out[ENCODED_BYTES], size_t value) {
    size_t length = big_endian(out, value);
    out[length] = (uint8_t)length;
    return length + 1;
}
