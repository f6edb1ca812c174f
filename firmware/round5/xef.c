#include "xef.h"

#define MESSAGE_WORDS (R5_MAX_KAPPA / 4)

/* XORs `count` bits of one string into another. Each string has a spare word at its end. */
R5_NOINLINE static void add_bits(uint32_t *to, unsigned to_bit, const uint32_t *from,
                                 unsigned from_bit, unsigned count) {
    to += to_bit / 32, from += from_bit / 32;
    for (;; count -= 32, to++, from++) {
        uint32_t bits = from[0] >> from_bit % 32 | (from[1] + from[1]) << ~from_bit % 32;
        if (!R5_RARELY(count >= 32))
            bits &= ~(UINT32_MAX << count);
        to[0] ^= bits << to_bit % 32;
        to[1] ^= bits >> 1 >> ~to_bit % 32;
        if (!R5_RARELY(count > 32))
            return;
    }
}

/* In a grouped register, bit i is the parity of the i-th group of adjacent message bits. Only the
 * first can be one. In the others, message bit k belongs to bit k mod the register's length. */
static bool is_grouped(const r5_params *p, unsigned index) {
    return index == 0 && p->xef_group > 1;
}

/* Message bits that belong to consecutive bits of a register, from `place` on. */
typedef struct {
    unsigned place, count;
} bit_run;

/* The run that starts at message bit `k`, which is 0 or the end of another run. In 2018, each word
 * of the message starts 32 places earlier in the register than the word before it did. */
R5_INLINE bit_run run_from(unsigned k, unsigned length, unsigned message_bits) {
    if (R5_EDITION != R5_EDITION_2018)
        return (bit_run){0, R5_MIN(length, message_bits - k)};
    unsigned place = (k % 32 + (length - 1) * (k - k % 32)) % length;
    return (bit_run){place, R5_MIN(length - place, 32 - k % 32)};
}

void r5_xef_encode(const r5_params *p, uint32_t codeword[R5_CODEWORD_WORDS]) {
    unsigned message_bits = 8u * p->kappa, start = message_bits, group = p->xef_group;
    for (unsigned index = 0; index < 2u * p->f; start += p->xef_lengths[index++]) {
        unsigned length = p->xef_lengths[index];
        if (is_grouped(p, index)) {
            for (unsigned i = 0; i < length; i++) {
                uint32_t parity = codeword[i * group / 32] >> i * group % 32;
                for (unsigned half = group / 2; half; half /= 2)
                    parity ^= parity >> half;
                codeword[start / 32] ^= (parity & 1) << i;
            }
        } else {
            for (unsigned k = 0; k < message_bits;) {
                bit_run run = run_from(k, length, message_bits);
                add_bits(codeword, start + run.place, codeword, k, run.count);
                k += run.count;
            }
        }
    }
}

/* Sets a message bit's vote if its bit is set in register `index`, which begins at bit `start`. */
static void collect_votes(const r5_params *p, uint32_t *votes, const uint32_t *codeword,
                          unsigned index, unsigned start) {
    unsigned message_bits = 8u * p->kappa, length = p->xef_lengths[index], group = p->xef_group;
    if (is_grouped(p, index)) {
        for (unsigned i = 0; i < length; i++) {
            uint32_t bit = codeword[start / 32] >> i & 1;
            votes[i * group / 32] |= ((bit << group) - bit) << i * group % 32;
        }
    } else {
        for (unsigned k = 0; k < message_bits;) {
            bit_run run = run_from(k, length, message_bits);
            add_bits(votes, k, codeword, start + run.place, run.count);
            k += run.count;
        }
    }
}

void r5_xef_decode(const r5_params *p, uint32_t codeword[R5_CODEWORD_WORDS]) {
    /* A message bit is flipped if more than f registers vote for that. Each has a four-bit counter,
     * bit-sliced over four words. It starts at 7 - f, so that its top bit gives the verdict. */
    uint32_t counters[MESSAGE_WORDS][4];
    unsigned words = p->kappa / 4u, start = 8u * p->kappa;
    for (unsigned w = 0; w < words; w++)
        for (unsigned plane = 0; plane < 4; plane++)
            counters[w][plane] = 0 - ((7u - p->f) >> plane & 1);

    r5_xef_encode(p, codeword); /* the registers now show where they disagree */
    for (unsigned index = 0; index < 2u * p->f; start += p->xef_lengths[index++]) {
        uint32_t votes[MESSAGE_WORDS + 1] = {0};
        collect_votes(p, votes, codeword, index, start);
        for (unsigned w = 0; w < words; w++) {
            uint32_t carry = votes[w];
            R5_UNROLL
            for (unsigned plane = 0; plane < 4; plane++) {
                counters[w][plane] ^= carry;
                carry &= ~counters[w][plane];
            }
        }
    }
    for (unsigned w = 0; w < words; w++)
        codeword[w] ^= counters[w][3];
}
