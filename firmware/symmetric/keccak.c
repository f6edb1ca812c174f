/* Written for a 32-bit processor with no rotation and a small instruction cache: one unrolled
 * round in a loop.
 *
 * Two techniques are from "Keccak implementation overview", by G. Bertoni, J. Daemen, M. Peeters,
 * G. Van Assche and R. Van Keer: the lane complementing transform, with its choice of six lanes,
 * and plane-per-plane processing. Its bit interleaving is not used. That would save 18 instructions
 * a round, less than it costs to convert each block. */
#include "keccak.h"

#include "../common/secret.h"
#include "keccak_constants.h"

typedef struct {
    uint32_t half[2]; /* low, then high */
} lane;

/* A zero follows the last one, and ends the loop: there is no register for a count. */
static const uint32_t round_constants[2 * 24 + 1] = KECCAK_ROUND_CONSTANTS;
static const uint8_t rotations[25] = KECCAK_ROTATIONS;

/* Between rounds these lanes are held inverted, so that most of chi's NOTs cancel. */
#define INVERTED_LANES (1u << 1 | 1u << 2 | 1u << 8 | 1u << 12 | 1u << 17 | 1u << 20)

R5_INLINE unsigned is_inverted(unsigned index) {
    return INVERTED_LANES >> index & 1;
}

/* Whether the parity of column x comes out inverted. */
R5_INLINE unsigned column_is_inverted(unsigned x) {
    return is_inverted(x) ^ is_inverted(x + 5) ^ is_inverted(x + 10) ^ is_inverted(x + 15) ^
           is_inverted(x + 20);
}

/* The lane that the step pi moves to place x of plane y. */
R5_INLINE unsigned source_of(unsigned x, unsigned y) {
    return (x + 3 * y) % 5 + 5 * x;
}

R5_INLINE lane load(const uint32_t *state, unsigned index) {
    uint32_t low = R5_IN_ORDER(state[2 * index]), high = R5_IN_ORDER(state[2 * index + 1]);
    return (lane){{low, high}};
}

R5_INLINE lane add(lane a, lane b) {
    uint32_t low = R5_IN_ORDER(a.half[0] ^ b.half[0]), high = R5_IN_ORDER(a.half[1] ^ b.half[1]);
    return (lane){{low, high}};
}

R5_INLINE lane rotate(lane a, unsigned by) {
    if (by >= 32)
        a = (lane){{a.half[1], a.half[0]}};
    by %= 32;
    if (by == 0)
        return a;
    uint32_t into_low = R5_IN_ORDER(a.half[1] >> (32 - by)),
             into_high = R5_IN_ORDER(a.half[0] >> (32 - by));
    uint32_t low = R5_IN_ORDER(a.half[0] << by), high = R5_IN_ORDER(a.half[1] << by);
    low = R5_IN_ORDER(low | into_low);
    return (lane){{low, R5_IN_ORDER(high | into_high)}};
}

/* Opaque, so that two results share one NOT. The compiler would move it behind their XORs. */
R5_INLINE uint32_t invert(uint32_t word) {
    return r5_opaque(~word);
}

/* The step chi, a ^ (~b & c), in the form that needs the fewest NOTs. The flags are constants:
 * `b_inverted` and `c_inverted` say that these operands arrive inverted, and `inverts_a` that the
 * result must be stored the other way up from how `a` arrives. */
R5_INLINE uint32_t chi(uint32_t a, uint32_t b, uint32_t c, unsigned inverts_a, unsigned b_inverted,
                       unsigned c_inverted) {
    if (b_inverted != c_inverted) {
        uint32_t term = b_inverted ? b & c : b | c;
        return (inverts_a == c_inverted ? a : invert(a)) ^ term;
    }
    if (inverts_a)
        return a ^ (b_inverted ? invert(b) | c : b | invert(c));
    return a ^ (b_inverted ? b & invert(c) : invert(b) & c);
}

/* Makes plane y of a round's output (FIPS 202, section 3.2), from the five lanes that pi brings to
 * it. `theta` holds what the step theta adds to each column. Then come rho, chi and iota. The
 * plane goes to `out`, and its share to `parity`, which r5_keccak_permute describes. */
R5_INLINE void make_plane(uint32_t *out, lane parity[5], lane moved[5], const lane theta[5],
                          const uint32_t *constant, unsigned y) {
    unsigned inverted[5];
    R5_UNROLL
    for (unsigned x = 0; x < 5; x++) {
        unsigned source = source_of(x, y), column = source % 5;
        moved[x] = rotate(add(moved[x], theta[column]), rotations[source]);
        inverted[x] = is_inverted(source) ^ column_is_inverted((column + 4) % 5) ^
                      column_is_inverted((column + 1) % 5);
    }
    R5_UNROLL
    for (unsigned half = 0; half < 2; half++) {
        uint32_t iota = y == 0 ? R5_IN_ORDER(constant[half]) : 0;
        R5_UNROLL
        for (unsigned x = 5; x--;) {
            unsigned b = (x + 1) % 5, c = (x + 2) % 5, index = x + 5 * y;
            uint32_t word = chi(moved[x].half[half], moved[b].half[half], moved[c].half[half],
                                inverted[x] ^ is_inverted(index), inverted[b], inverted[c]);
            out[2 * index + half] = word = R5_IN_ORDER(x == 0 ? word ^ iota : word);
            if (x == 0 && y > 0)
                word = R5_IN_ORDER(word ^ parity[0].half[half]);
            if (x == 0 || y == 4)
                parity[x].half[half] = word;
        }
    }
}

R5_INLINE void invert_lanes(uint32_t *state) {
    R5_UNROLL
    for (unsigned index = 0; index < 25; index++) {
        if (is_inverted(index)) {
            state[2 * index] = ~state[2 * index];
            state[2 * index + 1] = ~state[2 * index + 1];
        }
    }
}

R5_NOINLINE void r5_keccak_permute(uint32_t state[KECCAK_WORDS]) {
    uint32_t other[KECCAK_WORDS], *in = state, *out = other;
    /* Between rounds, the registers hold the parity of column 0, and the last lane of each other
     * column. There is no room to sum more columns as they are stored. */
    lane parity[5];
    invert_lanes(state);
    in = R5_IN_ORDER(in);
    R5_UNROLL
    for (unsigned x = 0; x < 5; x++)
        parity[x] = load(in, 20 + x);
    R5_UNROLL
    for (unsigned y = 0; y < 4; y += 2) {
        lane first = load(in, 5 * y), second = load(in, 5 * y + 5);
        parity[0] = add(add(parity[0], first), second);
    }

    R5_ROLLED
    for (const uint32_t *constant = round_constants; *constant; constant += 2) {
        lane theta[5], moved[5];
        /* Forces fresh loads. Otherwise the compiler keeps the lanes that it has just stored, in
         * copies on the stack. */
        in = R5_IN_ORDER(in);
        /* The first plane is made from the diagonal, so its lanes are kept as they come by. */
        moved[4] = parity[4];
        R5_UNROLL
        for (unsigned y = 0; y < 4; y++) {
            lane plane[5];
            R5_UNROLL
            for (unsigned x = 1; x < 5; x++)
                plane[x] = load(in, x + 5 * y);
            R5_UNROLL
            for (unsigned x = 1; x < 5; x++)
                parity[x] = add(parity[x], plane[x]);
            if (y > 0)
                moved[y] = plane[y];
        }
        R5_UNROLL
        for (unsigned i = 0; i < 5; i++) {
            unsigned x = 3 * i % 5; /* so each step frees the registers of the parity it rotates */
            if (i == 4)
                moved[0] = load(in, 0);
            theta[x] = add(rotate(parity[(x + 1) % 5], 1), parity[(x + 4) % 5]);
        }
        in = R5_IN_ORDER(in);
        R5_UNROLL
        for (unsigned y = 0; y < 5; y++) {
            R5_UNROLL
            for (unsigned x = 0; x < 5; x++)
                if (y > 0)
                    moved[x] = load(in, source_of(x, y));
            make_plane(out, parity, moved, theta, constant, y);
        }
        uint32_t *next = out;
        out = in;
        in = next;
    }
    invert_lanes(state);
}
