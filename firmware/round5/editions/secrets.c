/* Secret vectors of the editions before 2020. Each starts at the word after the one that completed
 * its predecessor, so where it starts depends on the seed. */
#include <string.h>

#include "../../common/secret.h"
#include "columns.h"
#include "hashes.h"

typedef r5_any_word word_pair;

/* For each set, the stream length that m_bar vectors need. S has that many too if it is held. */
static const uint16_t stream_words[R5_ROW_COUNT] = R5_STREAM_WORDS;

/* If the mask says so, replaces up to four pairs with those that lie `step` further on. */
R5_INLINE void move_pairs(word_pair *pairs, const unsigned count, size_t step, uint32_t mask) {
    uint32_t here[4], further[4];
    R5_UNROLL
    for (unsigned i = 0; i < count; i++) {
        here[i] = R5_IN_ORDER((uint32_t)pairs[i]);
        further[i] = R5_IN_ORDER((uint32_t)pairs[step + i]);
    }
    R5_UNROLL
    for (unsigned i = 0; i < count; i++)
        pairs[i] = R5_IN_ORDER(here[i] ^ (mask & (here[i] ^ further[i])));
}

/* Shifts a stream of `length` words down by `skip`, which is secret and at most `most`. Only the
 * first `needed` words of the result are right. For each bit of `skip` it passes over all of them,
 * and a mask decides whether they move by that power of two. */
static void drop_words(word_pair *pairs, size_t length, size_t needed, uint32_t skip,
                       uint32_t most) {
    unsigned bit = 0;
    while (most >> bit > 1)
        bit++;
    for (; bit; bit--) {
        size_t step = (size_t)1 << (bit - 1);
        uint32_t moves = r5_mask_of_bit(skip, bit);
        word_pair *end = pairs + R5_MIN(length / 2 - step, R5_DIVIDE_UP(needed, 2) + step);
        word_pair *at = pairs;
        for (; end - at >= 4; at += 4)
            move_pairs(at, 4, step, moves);
        for (; at != end; at++)
            move_pairs(at, 1, step, moves);
    }
    uint32_t moves = r5_mask_of_bit(skip, 0);
    word_pair *end = pairs + R5_MIN(length / 2 - 1, R5_DIVIDE_UP(needed, 2));
    for (word_pair *at = pairs; at != end; at++)
        *at ^= moves & (*at ^ (*at >> 16 | at[1] << 16));
}

/* Samples `count` vectors from one stream. Time and addresses are the same for every seed. */
R5_NOINLINE static r5_status expand_vectors(const r5_params *p, r5_ternary *vectors, unsigned count,
                                            const uint8_t *seed) {
    size_t length = stream_words[p - r5_parameter_rows];
    _Alignas(word_pair) uint16_t stream[length];
    uint16_t *words = stream;
    r5_status status = r5_hash_seed(p, R5_STREAM, stream, sizeof stream, seed, NULL, 0);
    for (;;) {
        uint32_t used = r5_ternary_sample(p, vectors++, words);
        if (!R5_HAS_MATRIX_SETS || !--count)
            break;
        words += p->h; /* the fewest words that a vector can have used */
        length -= p->h;
        drop_words((word_pair *)words, length, count * p->hmax, used - p->h, p->hmax - p->h);
    }
    r5_wipe(stream, sizeof stream);
    r5_wipe_stack();
    return status;
}

r5_status r5_expand_secret(const r5_params *p, r5_ternary *vector, r5_secret_kind kind,
                           const uint8_t *seed, unsigned index) {
    (void)kind, (void)index;
    return expand_vectors(p, vector, 1, seed);
}

r5_status r5_expand_r(const r5_params *p, r5_ternary *r, const uint8_t *rho) {
    return expand_vectors(p, r, p->m_bar, rho);
}

static bool is_held(const r5_params *p) {
    return !R5_HAS_UNHELD_SETS || p->n_bar <= R5_HELD_COLUMNS;
}

r5_status r5_open_s(const r5_params *p, r5_columns *s, const uint8_t *seed) {
    if (is_held(p))
        return expand_vectors(p, s->all, p->n_bar, seed);
    r5_open_xof(p, &s->unheld.xof, R5_STREAM, seed);
    return r5_xof_read(&s->unheld.xof, s->unheld.words, p->hmax * sizeof(uint16_t));
}

r5_status r5_column_of_s(const r5_params *p, r5_columns *s, unsigned index,
                         const r5_ternary **column) {
    if (is_held(p)) {
        *column = &s->all[index];
        return R5_OK;
    }
    *column = &s->unheld.vector;
    uint16_t *words = s->unheld.words;
    uint32_t used = r5_ternary_sample(p, &s->unheld.vector, words);
    /* This is fixed for a key, and statistically independent of the vectors. */
    R5_DECLASSIFY(&used, sizeof used);
    size_t left = p->hmax - used;
    memmove(words, words + used, left * sizeof *words);
    return r5_xof_read(&s->unheld.xof, words + left, used * sizeof *words);
}
