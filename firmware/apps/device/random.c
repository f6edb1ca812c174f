#include "random.h"

#include "../../common/sets.h"

#include <stdbool.h>
#include <string.h>

#define MAX_CALL_WORDS 24
_Static_assert(R5_MAX_RANDOM_BYTES <= 4 * MAX_CALL_WORDS, "one step serves any call");

/* Each step replaces the key, so the state does not tell what was drawn before. It is aligned so
 * that a timed call reads the fewest cache lines. */
static _Alignas(32) struct {
    uint32_t key[8];
    uint32_t drawn[MAX_CALL_WORDS];
} generator;
static bool seeded;

/* The part of `drawn` that is still to be taken. */
static struct {
    const uint32_t *next, *end;
} prepared;

/* key || drawn = SHAKE256(key || entropy) */
static bool advance_generator(const uint8_t *entropy, size_t length) {
    r5_hash hash;
    bool done = r5_hash_begin(&hash, R5_SHAKE256) == R5_OK &&
                r5_hash_absorb(&hash, (uint8_t *)generator.key, sizeof generator.key) == R5_OK &&
                r5_hash_absorb(&hash, entropy, length) == R5_OK &&
                r5_hash_squeeze(&hash, (uint8_t *)&generator, sizeof generator) == R5_OK;
    r5_hash_end(&hash);
    return done;
}

void random_mix(const uint8_t *entropy, size_t length) {
    seeded = advance_generator(entropy, length);
    random_discard();
}

void random_prepare(const uint32_t *injected, size_t words) {
    if (words) {
        words = R5_MIN(words, MAX_CALL_WORDS);
        memcpy(generator.drawn, injected, words * sizeof *injected);
    } else if (seeded) {
        seeded = advance_generator((const uint8_t *)"", 0);
        words = seeded ? MAX_CALL_WORDS : 0;
    }
    prepared.next = generator.drawn;
    prepared.end = generator.drawn + words;
}

void random_discard(void) {
    memset(generator.drawn, 0, sizeof generator.drawn);
    prepared.end = prepared.next;
}

/* This runs inside the timed call, so it copies words. The library draws into the request buffer or
 * onto the stack, and `out` is word-aligned either way. No draw is empty. */
R5_LINE_ALIGNED int random_take(void *context, uint8_t *out, size_t length) {
    (void)context;
    const uint32_t *from = prepared.next, *end = from + length / 4;
    if (R5_RARELY(end > prepared.end))
        return 1;
    prepared.next = end;
    r5_any_word *to = (r5_any_word *)out;
    do {
        uint32_t low = from[0], high = from[1];
        from = R5_IN_ORDER(from + 2);
        to[0] = low;
        to[1] = high;
        to += 2;
    } while (from < end);
    return 0;
}
