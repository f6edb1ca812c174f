/* The products of the ring sets.
 *
 * Each is a run of coefficients of c, the cyclic convolution of length d + 1 of a public vector
 * and the secret. The public vector is repeated to fill a longer transform. All but the first
 * d - 1 coefficients of that product are then coefficients of c, starting wherever we like.
 *
 * The coefficients just before those are wrong in only a few terms, which have wrapped round.
 * Mending them can cost less than a longer transform. */
#include "../../common/secret.h"
#include "../editions/edition.h"
#include "dot_product.h"
#include "ntt.h"
#include "products.h"

/* Keeps the stack below 20 kB. More coefficients than these rows give are made in two products,
 * which costs little more. */
#define MAX_RING_ROWS 7
/* Mending n coefficients takes n^2 / 2 products. Beyond this, one more row costs less. */
#define MAX_MENDED 104
/* In 2018 a secret is a polynomial in 1/x, which is x^2 times that of the reversed vector. */
#define MIRRORED (R5_EDITION == R5_EDITION_2018)
/* Coefficients are rounded and packed this many at a time. */
#define BATCH 448

typedef struct {
    const r5_params *p;
    const r5_ternary *secret;
    r5_polynomial transformed_secret, work;
    uint16_t *values; /* the public vector, with room for its padding */
} ring_product;

/* The fewest rows that give `count` coefficients in one product, or failing that in two. */
R5_NOINLINE static unsigned rows_for(const r5_params *p, size_t count) {
    size_t length = p->d - 1 + count - MAX_MENDED;
    if (p->d - 1 + count > MAX_RING_ROWS * NTT_POINT_COUNT + MAX_MENDED)
        length = p->d - 1 + R5_DIVIDE_UP(count, 2);
    size_t rows = R5_DIVIDE_UP(length, NTT_POINT_COUNT);
    return rows < NTT_MIN_ROWS ? NTT_MIN_ROWS : (unsigned)rows;
}

/* Mends the product's `count` coefficients before d - 1. The transform was loaded from the public
 * vector's value at `first` on. These coefficients wanted some of the values before that one, and
 * took those at the transform's end instead. Only the secret's last few coefficients met them. */
R5_NOINLINE static void mend(const ring_product *ring, size_t first, size_t count) {
    size_t d = ring->p->d, length = ring->work.rows * NTT_POINT_COUNT;
    size_t wanted = first, taken = (first + length) % (d + 1);
    uint16_t tail[MAX_MENDED], errors[MAX_MENDED];
    for (size_t i = 0; i < count; i++) {
        wanted = wanted ? wanted - 1 : d;
        taken = taken ? taken - 1 : d;
        errors[i] = (uint16_t)(ring->values[wanted] - ring->values[taken]);
        tail[count - 1 - i] = r5_ternary_at(ring->secret, MIRRORED ? i : d - 1 - i);
    }
    /* Each amount takes the place of a coefficient of the secret that is no longer needed. */
    for (size_t i = 0; i < count; i++)
        tail[i] = r5_dot_product(errors, tail + i, count - i);
    r5_ntt_add(ring->work, d - 1 - count, tail, count);
}

/* Multiplies for c_index, c_index+1, ..., of which `count` are wanted, and returns the coefficient
 * of `work` from which they run. They may end early, with `work`. Indices of c count mod d + 1. */
static size_t convolve(const ring_product *ring, size_t index, size_t count, unsigned bits) {
    size_t period = ring->p->d + 1u, start = ring->p->d - 1u;
    size_t room = ring->work.rows * NTT_POINT_COUNT - start;
    size_t mended = count > room && count - room <= MAX_MENDED ? count - room : 0;
    size_t first = (index + mended + (MIRRORED ? 0 : 2)) % period;
    ring->values[ring->p->d] = 0;
    r5_ntt_load_periodic(ring->work, R5_NTT_OPERAND, ring->values, period, first, bits);
    r5_ntt_multiply(ring->work, ring->transformed_secret);
    if (mended)
        mend(ring, first, mended);
    return start - mended;
}

R5_NOINLINE static uint16_t read_one(const ring_product *ring, size_t at) {
    uint16_t value;
    r5_ntt_read(&value, ring->work, at, 1);
    return value;
}

R5_NOINLINE static void write_batch(r5_writer *writer, r5_polynomial product, size_t first,
                                    size_t count, r5_rounding rounding) {
    uint16_t batch[BATCH];
    r5_ntt_read(batch, product, first, count);
    r5_write(writer, batch, count, rounding);
}

/* Writes B or U. Taking c_d from each coefficient reduces the product mod 1 + x + ... + x^d. */
static r5_status write_rounded_product(const ring_product *ring, r5_writer *writer,
                                       const uint8_t *sigma, uint16_t rounding_constant) {
    const r5_params *p = ring->p;
    r5_status status = r5_expand_uniform(p, ring->values, p->d, sigma);
    size_t end = ring->work.rows * NTT_POINT_COUNT, at = convolve(ring, p->d, p->d + 1u, p->q_bits);
    uint16_t c_d = read_one(ring, at++);
    r5_rounding rounding = r5_round_to_p(p, (uint16_t)(rounding_constant - c_d));
    for (size_t done = 0, count; done < p->d; done += count, at += count) {
        if (at == end)
            at = convolve(ring, done, p->d - done, p->q_bits);
        count = R5_MIN(BATCH, R5_MIN(p->d - done, end - at));
        write_batch(writer, ring->work, at, count, rounding);
    }
    return status;
}

/* With error correction the mask is c_1 to c_mu, unreduced. Otherwise it is the mu coefficients
 * after c_d, reduced as B is. In 2018 it is those before c_d, also reduced. */
static void make_mask(const ring_product *ring, uint16_t *mask, const uint8_t *packed) {
    const r5_params *p = ring->p;
    r5_unpack(ring->values, packed, (r5_slice){0, 1, p->d}, p->p_bits);
    bool reduced = !p->f || MIRRORED;
    size_t index = reduced ? p->d : 0;
    if (MIRRORED)
        index -= p->mu;
    size_t at = convolve(ring, index, p->mu + 1u, p->p_bits);
    r5_ntt_read(mask, ring->work, at + !MIRRORED, p->mu);
    if (reduced) {
        uint16_t c_d = read_one(ring, at + (MIRRORED ? p->mu : 0));
        for (const uint16_t *end = mask + p->mu; mask != end; mask++)
            *mask -= c_d;
    }
}

/* One operation's products with its secret. Either may be absent. */
typedef struct {
    r5_writer *rounded; /* takes the product with the vector of `sigma` */
    const uint8_t *sigma;
    uint16_t rounding_constant;
    uint16_t *mask; /* takes the product with the vector in `packed` */
    const uint8_t *packed;
} wanted_products;

static void unpack_secret(const r5_params *p, uint16_t *values, const r5_ternary *secret) {
    r5_ternary_unpack(p, values, secret);
    for (uint16_t *last = values + p->d - 1; MIRRORED && values < last; values++, last--) {
        uint16_t value = *values;
        *values = *last;
        *last = value;
    }
}

R5_NOINLINE static void transform_secret(ring_product *ring, unsigned rows) {
    ring->transformed_secret.rows = ring->work.rows = rows;
    unpack_secret(ring->p, ring->values, ring->secret);
    r5_ntt_load(ring->transformed_secret, R5_NTT_FACTOR, ring->values, ring->p->d);
}

R5_NOINLINE static r5_status multiply(const r5_params *p, const r5_ternary *secret,
                                      const wanted_products *wanted) {
    unsigned mask_rows = rows_for(p, 1u + p->mu);
    unsigned rows = wanted->rounded ? rows_for(p, 1u + p->d) : mask_rows;
    r5_ntt_row space[2 * rows];
    /* Public vectors overwrite the secret in this, so it needs no wiping. */
    uint16_t values[p->d + R5_SPARE_VALUES];
    ring_product ring = {p, secret, {space, rows}, {space + rows, rows}, values};
    transform_secret(&ring, rows);
    r5_status status = R5_OK;
    if (wanted->rounded)
        status =
            write_rounded_product(&ring, wanted->rounded, wanted->sigma, wanted->rounding_constant);
    if (wanted->mask) {
        /* A product that is this much shorter repays transforming the secret again. */
        if (mask_rows + 2 <= rows)
            transform_secret(&ring, mask_rows);
        make_mask(&ring, wanted->mask, wanted->packed);
    }
    r5_wipe(space, sizeof space);
    r5_wipe_stack();
    return status;
}

R5_NOINLINE static r5_status multiply_secret(const r5_params *p, r5_secret_kind kind,
                                             const uint8_t *seed, const wanted_products *wanted) {
    r5_ternary secret;
    r5_status status = r5_expand_secret(p, &secret, kind, seed, 0);
    return status | multiply(p, &secret, wanted);
}

r5_status r5_ring_keygen(const r5_params *p, uint8_t *pk, const uint8_t *seed) {
    r5_writer b = r5_write_to(pk + p->kappa);
    wanted_products wanted = {.rounded = &b, .sigma = pk, .rounding_constant = p->h1};
    r5_status status = multiply_secret(p, R5_LONG_TERM_SECRET, seed, &wanted);
    r5_write_padding(&b);
    return status;
}

r5_status r5_ring_encrypt(const r5_params *p, r5_writer *u, uint16_t *mask, const uint8_t *pk,
                          const uint8_t *rho) {
    wanted_products wanted = {.rounded = u,
                              .sigma = pk,
                              .rounding_constant = p->h2,
                              .mask = mask,
                              .packed = pk + p->kappa};
    return multiply_secret(p, R5_ONE_TIME_SECRET, rho, &wanted);
}

r5_status r5_ring_decrypt(const r5_params *p, uint16_t *mask, const uint8_t *seed,
                          const uint8_t *ct) {
    return multiply_secret(p, R5_LONG_TERM_SECRET, seed,
                           &(wanted_products){.mask = mask, .packed = ct});
}
