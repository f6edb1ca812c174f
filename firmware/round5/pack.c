#include "pack.h"

#include <string.h>

#include "../common/secret.h"

#define MAX_BITS 12
/* Values are packed this many at a time to be compared. */
#define COMPARED_VALUES 112

R5_INLINE uint32_t low_bits(uint32_t value, unsigned bits) {
    return value & ((1u << bits) - 1);
}

R5_INLINE uint32_t rounded(uint32_t value, r5_rounding rounding) {
    return low_bits((value + rounding.add) >> rounding.shift, rounding.bits);
}

/* Packs into `out`, which is the writer's or stands in for it. Returns where it stopped. */
R5_NOINLINE static uint8_t *pack(r5_writer *writer, uint8_t *out, const uint16_t *values,
                                 size_t count, r5_rounding rounding) {
    const uint16_t *end = values + count;
    uint32_t pending = writer->pending, pending_bits = writer->pending_bits, bits = rounding.bits;
    uint32_t mask = low_bits(UINT32_MAX, bits);
    /* Two values complete at most three bytes. This loop always stores three, and the next values
     * overwrite those that were not complete. */
    size_t bytes = (pending_bits + count * bits) / 8;
    for (const uint8_t *limit = out + (bytes > 2 ? bytes - 2 : 0); out < limit;) {
        uint32_t first = R5_IN_ORDER((uint32_t)values[0]);
        uint32_t second = R5_IN_ORDER((uint32_t)values[1]);
        uint32_t second_at = R5_IN_ORDER(pending_bits + bits);
        uint32_t total = R5_IN_ORDER(second_at + bits);
        first = R5_IN_ORDER((first + rounding.add) >> rounding.shift);
        second = R5_IN_ORDER((second + rounding.add) >> rounding.shift);
        first = R5_IN_ORDER((first & mask) << pending_bits);
        second = R5_IN_ORDER((second & mask) << second_at);
        pending = R5_IN_ORDER(pending | first);
        pending = R5_IN_ORDER(pending | second);
        uint32_t middle = R5_IN_ORDER(pending >> 8);
        out[0] = (uint8_t)pending;
        uint32_t top = R5_IN_ORDER(pending >> 16);
        out[1] = (uint8_t)middle;
        uint32_t whole = R5_IN_ORDER(total / 8);
        out[2] = (uint8_t)top;
        pending >>= total & ~7u;
        pending_bits = total % 8;
        values += 2;
        out += whole;
    }
    while (values != end) {
        pending |= rounded(*values++, rounding) << pending_bits;
        for (pending_bits += bits; pending_bits >= 8; pending_bits -= 8, pending >>= 8)
            *out++ = (uint8_t)pending;
    }
    writer->pending = pending;
    writer->pending_bits = pending_bits;
    return out;
}

R5_NOINLINE void r5_write(r5_writer *writer, const uint16_t *values, size_t count,
                          r5_rounding rounding) {
    if (!writer->expected) {
        writer->out = pack(writer, writer->out, values, count, rounding);
        return;
    }
    uint8_t bytes[COMPARED_VALUES * MAX_BITS / 8];
    for (size_t run; count; count -= run, values += run) {
        run = R5_MIN(count, COMPARED_VALUES);
        r5_write_bytes(writer, bytes, (size_t)(pack(writer, bytes, values, run, rounding) - bytes));
    }
}

void r5_write_padding(r5_writer *writer) {
    static const uint16_t zero = 0;
    r5_write(writer, &zero, 1, (r5_rounding){.bits = (8 - writer->pending_bits) % 8});
}

void r5_write_bytes(r5_writer *writer, const uint8_t *bytes, size_t length) {
    if (writer->expected) {
        writer->difference |= r5_difference(writer->expected, bytes, length);
        writer->expected += length;
    } else {
        memcpy(writer->out, bytes, length);
        writer->out += length;
    }
}

R5_NOINLINE void r5_unpack(uint16_t *values, const uint8_t *packed, r5_slice slice, unsigned bits) {
    size_t at = slice.first * bits, step = slice.step * bits;
    uint16_t *end = values + slice.count;
    /* This loop reads four bytes at a time, which hold two values if they are adjacent. Otherwise
     * the next pass overwrites the second. It stops before it would read past the last value. */
    size_t per_pass = slice.step == 1 ? 2 : 1, end_bit = at + slice.count * step;
    size_t limit = end_bit > step + 32 ? end_bit - step - 32 : 0;
    uint32_t mask = low_bits(UINT32_MAX, bits);
    while (at < limit) {
        const uint8_t *byte = packed + at / 8;
        uint32_t four[4], shift = at % 8;
        R5_UNROLL
        for (unsigned i = 0; i < 4; i++)
            four[i] = R5_IN_ORDER((uint32_t)byte[i]);
        R5_UNROLL
        for (unsigned i = 1; i < 4; i++)
            four[i] = R5_IN_ORDER(four[i] << 8 * i);
        uint32_t first = R5_IN_ORDER((four[0] | four[1] | four[2] | four[3]) >> shift);
        at = R5_IN_ORDER(at + per_pass * step);
        uint32_t second = R5_IN_ORDER(first >> bits);
        values[0] = (uint16_t)(first & mask);
        values[1] = (uint16_t)(second & mask);
        values += per_pass;
    }
    for (; values != end; at += step) {
        const uint8_t *byte = packed + at / 8;
        uint32_t value = *byte >> at % 8;
        for (unsigned have = 8 - at % 8; have < bits; have += 8)
            value |= (uint32_t)*++byte << have;
        *values++ = (uint16_t)low_bits(value, bits);
    }
}

void r5_pack_slice(uint8_t *packed, r5_slice slice, const uint16_t *values, const uint16_t *picks,
                   r5_rounding rounding) {
    size_t at = slice.first * rounding.bits;
    for (size_t i = 0; i < slice.count; i++, at += slice.step * rounding.bits) {
        uint32_t value = rounded(values[picks[i]], rounding) << at % 8;
        for (size_t byte = at / 8; 8 * byte < at + rounding.bits; byte++, value >>= 8)
            packed[byte] |= (uint8_t)value;
    }
}
