/* Sampling a secret vector in constant time. Each random word is a candidate position, which is
 * skipped if it is out of range or taken. The accepted ones get +1, -1, +1, ... until h are set.
 *
 * The vector is two bit maps, and a position is secret, so setting a bit takes a pass over a whole
 * map. A map is rows of four words, so that a word's mask is one AND of a row mask and a column
 * mask. A candidate is new if setting its bit changes the sum of all the words. */
#include "ternary.h"

#include "../common/secret.h"

#define COLUMNS 4
#define ROW_BITS (32 * COLUMNS)
/* A position that lies in no row. ORing a mask of ones into any position gives it. */
#define NOWHERE UINT32_MAX
/* As many as fit the registers. */
#define NEGATIVES_PER_PASS 3

/* A position in a map, as masks. */
typedef struct {
    uint32_t row;              /* one bit is set: the top one for row 0, and so on down */
    uint32_t columns[COLUMNS]; /* the position's bit in its column's word; the others are zero */
} place;

/* Bits 0 to 4 of a position give its bit, 5 and 6 its column, and the rest its row. */
R5_INLINE place place_of(uint32_t position) {
    uint32_t bit_5 = R5_IN_ORDER(position << 26), bit_6 = R5_IN_ORDER(position << 25);
    uint32_t row = R5_IN_ORDER(position / ROW_BITS), bit = R5_IN_ORDER(1u << position % 32);
    uint32_t in_upper_half = R5_IN_ORDER(r5_mask_of_bit(bit_6, 31));
    uint32_t in_odd_column = R5_IN_ORDER(r5_mask_of_bit(bit_5, 31));
    uint32_t upper = R5_IN_ORDER(bit & in_upper_half), lower = R5_IN_ORDER(bit ^ upper);
    uint32_t second = R5_IN_ORDER(lower & in_odd_column);
    uint32_t fourth = R5_IN_ORDER(upper & in_odd_column);
    return (place){R5_IN_ORDER(0x80000000u >> row % 32),
                   {lower ^ second, second, upper ^ fourth, fourth}};
}

/* Sets `count` places in one pass. Unless `sums` is NULL, sums[i] gains the sum of all the map's
 * words as they are once place i is set. */
R5_INLINE void set_places(uint32_t *map, const uint32_t *end, place *places, const unsigned count,
                          uint32_t *sums) {
    R5_ROLLED
    do {
        uint32_t words[COLUMNS];
        R5_UNROLL
        for (unsigned c = 0; c < COLUMNS; c++)
            words[c] = R5_IN_ORDER(map[c]);
        R5_UNROLL
        for (unsigned i = 0; i < count; i++) {
            uint32_t in_row = R5_IN_ORDER((uint32_t)((int32_t)places[i].row >> 31));
            places[i].row = R5_IN_ORDER(places[i].row << 1);
            R5_UNROLL
            for (unsigned c = 0; c < COLUMNS; c++) {
                words[c] = R5_IN_ORDER(words[c] | (in_row & places[i].columns[c]));
                if (sums)
                    sums[i] = R5_IN_ORDER(sums[i] + words[c]);
                if (i == count - 1)
                    map[c] = words[c];
            }
        }
    } while ((map += COLUMNS) != end);
}

/* Inverts the map's bits from position d on, and returns the sum of those words. */
R5_NOINLINE static uint32_t invert_padding(uint32_t *map, const uint32_t *end, unsigned d) {
    uint32_t sum = 0, bits = UINT32_MAX << d % 32;
    for (map += d / 32; map != end; map++, bits = UINT32_MAX)
        sum += *map ^= bits;
    return sum;
}

R5_INLINE void set_negatives(uint32_t *map, const uint32_t *end, const uint32_t *positions) {
    place places[NEGATIVES_PER_PASS];
    uint32_t loaded[NEGATIVES_PER_PASS];
    R5_UNROLL
    for (unsigned i = 0; i < NEGATIVES_PER_PASS; i++)
        loaded[i] = R5_IN_ORDER(positions[i]);
    R5_UNROLL
    for (unsigned i = 0; i < NEGATIVES_PER_PASS; i++)
        places[i] = place_of(loaded[i]);
    set_places(map, end, places, NEGATIVES_PER_PASS, NULL);
}

/* Two candidates share a pass over the map of nonzero positions. Since signs alternate, at most one
 * of them is negative, and it waits for others with which to share a pass over the second map. */
R5_NOINLINE uint32_t r5_ternary_sample(const r5_params *p, r5_ternary *vector,
                                       const uint16_t *words) {
    r5_wipe(vector, sizeof *vector);
    uint32_t *map = vector->nonzero;
    uint32_t *map_end = map + COLUMNS * R5_DIVIDE_UP((size_t)p->d, ROW_BITS);
    /* Setting one of these a second time does no harm. */
    uint32_t negatives[NEGATIVES_PER_PASS] = {NOWHERE, NOWHERE, NOWHERE}, *negative = negatives;
    /* Multiplying by this divides a 16-bit word exactly, in a time that cannot vary. */
    uint32_t reciprocal = UINT32_MAX / (65536u / p->d) + 1;
    uint32_t missing = p->h; /* positions still to be accepted; -1 after one too many */
    /* Candidates that are out of range then seem to be taken. */
    uint32_t sum = invert_padding(map, map_end, p->d), surplus = 0;
    /* With an odd hmax the first word is read twice, which does no harm. */
    uint32_t used = 0 - p->hmax % 2u, first_word = *words;
    const uint16_t *second_word = words + 1 - p->hmax % 2, *last_word = words + p->hmax - 1;
    for (;; second_word += 2, first_word = second_word[-1]) {
        uint32_t finished = r5_mask_of_bit(missing - 1, 31), sums[2] = {0, 0};
        uint32_t first = (uint32_t)((uint64_t)first_word * reciprocal >> 32) | finished;
        uint32_t second = (uint32_t)((uint64_t)*second_word * reciprocal >> 32) | finished;
        place pair[2] = {place_of(first), place_of(second)};
        set_places(map, map_end, pair, 2, sums);

        /* A sum grows by one bit or not at all. These are masks, so adding one subtracts 1. */
        uint32_t first_new = r5_mask_of_bit(sum - sums[0], 31);
        uint32_t second_new = r5_mask_of_bit(sums[0] - sums[1], 31);
        sum = sums[1];
        /* A word counts as used if a position was still missing when its turn came. */
        if (R5_EDITION != R5_EDITION_2020)
            used += 2 + finished + r5_mask_of_bit(missing + first_new - 1, 31);
        /* Since h is even, the next sign is negative while `missing` is odd. */
        uint32_t odd = r5_mask_of_bit(missing, 0);
        uint32_t first_negative = first_new & odd, second_negative = second_new & (odd ^ first_new);
        *negative++ = (first | ~first_negative) & (second | ~second_negative);
        missing += first_new + second_new;
        surplus |= second & second_new & r5_mask_of_bit(missing, 31);
        if (negative == negatives + NEGATIVES_PER_PASS || second_word == last_word) {
            set_negatives(vector->negative, vector->negative + (map_end - map), negatives);
            negative = negatives;
        }
        if (second_word == last_word)
            break;
    }
    invert_padding(map, map_end, p->d);
    /* If both of a pair were accepted when only one position was missing, clear the second. It is
     * the one in `surplus`, and its sign was +1. */
    uint32_t bit = 1u << surplus % 32 & r5_mask_of_bit(missing, 31);
    for (uint32_t distance = surplus / 32; map != map_end; distance = r5_opaque(distance - 1))
        *map++ ^= bit & ~r5_mask_if_nonzero(distance);
    return used;
}

/* Bits i and i + 16 of a word become coefficients together, one in each half of `two`. */
void r5_ternary_unpack(const r5_params *p, uint16_t *values, const r5_ternary *vector) {
    uint32_t minus_one = r5_opaque(UINT16_MAX); /* or the product takes two instructions */
    for (unsigned j = 0; 32 * j < p->d; j++, values += 16) {
        uint32_t nonzero = vector->nonzero[j], negative = vector->negative[j];
        for (uint16_t *end = values + 16; values != end; values++) {
            uint32_t minus = R5_IN_ORDER((negative & 0x10001) * minus_one);
            uint32_t two = R5_IN_ORDER(nonzero & 0x10001);
            nonzero = R5_IN_ORDER(nonzero >> 1);
            two = R5_IN_ORDER(two | minus);
            uint32_t upper = R5_IN_ORDER(two >> 16);
            values[0] = (uint16_t)two;
            negative = R5_IN_ORDER(negative >> 1);
            values[16] = (uint16_t)upper;
        }
    }
}
