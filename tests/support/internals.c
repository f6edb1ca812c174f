/* Reaches parts of the library with inputs that no seed is known to give. */
#include "round5/products/ntt.h"
#include "round5/ternary.h"

void sample_words(r5_set set, uint16_t *values, const uint16_t *words) {
    r5_ternary vector;
    r5_ternary_sample(r5_params_of(r5_find_set(set)), &vector, words);
    r5_ternary_unpack(r5_params_of(r5_find_set(set)), values, &vector);
}

/* `values` has 15 bits. Either operand may be the prepared one. */
void convolve(uint16_t *out, unsigned rows, const uint16_t *values, const uint16_t *secret,
              int prepare_secret) {
    r5_ntt_row space[2][NTT_MAX_ROWS];
    r5_polynomial operands[2] = {{space[0], rows}, {space[1], rows}};
    size_t length = rows * NTT_POINT_COUNT;
    r5_ntt_load_periodic(operands[0], prepare_secret ? R5_NTT_OPERAND : R5_NTT_FACTOR, values,
                         length, 0, 15);
    r5_ntt_load(operands[1], prepare_secret ? R5_NTT_FACTOR : R5_NTT_OPERAND, secret, length);
    r5_ntt_multiply(operands[!prepare_secret], operands[prepare_secret]);
    r5_ntt_read(out, operands[!prepare_secret], 0, length);
}
