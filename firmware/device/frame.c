#include "frame.h"

#define MAGIC "R5"
#define CRC_BYTES 4
#define CRC_INITIAL 0xffffffffu
#define CRC_OF_INTACT 0xdebb20e3u /* the register after any data and then that data's CRC */
#define PAYLOAD_START (sizeof(frame_header) + CRC_BYTES)

/* One byte of CRC-32. Payloads are secret, so there is no table: the byte's quotient is multiplied
 * by the polynomial, with integer products for those terms that cannot carry into each other. */
static inline __attribute__((always_inline)) uint32_t crc_step(uint32_t crc, uint8_t byte) {
    uint32_t low = crc ^ byte;
    uint32_t quotient = (low ^ low << 6) & 0xff;
    uint32_t pair = quotient * (1u << 23 | 1u << 14 | 1u << 2);
    return crc >> 8 ^ quotient * (1u << 24 | 1u << 16 | 1u << 8) ^ pair ^ pair >> 1 ^
           quotient * (1u << 20 | 1u << 12) ^ quotient << 19 ^ quotient << 17 ^ quotient >> 2;
}

frame_event frame_parse(frame_parser *parser, uint8_t byte) {
    uint32_t position = parser->position;
    if (position < 2 && byte != MAGIC[position]) {
        position = parser->position = 0;
        if (byte != MAGIC[0])
            return FRAME_INCOMPLETE;
    }
    uint32_t crc = crc_step(position ? parser->crc : CRC_INITIAL, byte);
    parser->crc = crc;
    parser->position = position + 1;

    if (position < PAYLOAD_START) {
        if (position < sizeof parser->header) {
            ((uint8_t *)&parser->header)[position] = byte;
            parser->header_crc = crc;
        } else if (position == PAYLOAD_START - 1) {
            parser->crc = parser->header_crc;
            if (crc != CRC_OF_INTACT || parser->header.length > FRAME_MAX_REQUEST_BYTES)
                parser->position = 0;
        }
        return FRAME_INCOMPLETE;
    }

    uint32_t index = position - PAYLOAD_START, length = parser->header.length;
    if (index < length) {
        if (index < parser->capacity)
            parser->payload[index] = byte;
        return FRAME_INCOMPLETE;
    }
    if (index < length + CRC_BYTES - 1)
        return FRAME_INCOMPLETE;
    parser->position = parser->crc = 0;
    if (crc != CRC_OF_INTACT)
        return FRAME_DAMAGED;
    return length > parser->capacity ? FRAME_TOO_LONG : FRAME_COMPLETE;
}

void frame_write(frame_writer *writer, const void *data, size_t length) {
    const uint8_t *bytes = data;
    uint32_t crc = writer->crc;
    for (const uint8_t *end = bytes + length; bytes != end; bytes++) {
        crc = crc_step(crc, *bytes);
        writer->put(*bytes);
    }
    writer->crc = crc;
}

void frame_end(frame_writer *writer) {
    uint32_t crc = ~writer->crc;
    frame_write(writer, &crc, sizeof crc);
}

void frame_begin(frame_writer *writer, uint8_t code, uint32_t tag, uint32_t length) {
    frame_header header = {{MAGIC[0], MAGIC[1]}, FRAME_VERSION, code, tag, length};
    writer->crc = CRC_INITIAL;
    frame_write(writer, &header, sizeof header);
    uint32_t header_crc = writer->crc;
    frame_end(writer);
    writer->crc = header_crc;
}
