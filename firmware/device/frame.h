/* Frames of the serial protocol (docs/protocol.md). Portable C that touches no hardware. */
#ifndef FRAME_H
#define FRAME_H

#include <stddef.h>
#include <stdint.h>

#define FRAME_VERSION 1
#define FRAME_MAX_REQUEST_BYTES 0x40000u

/* As on the wire, on a little-endian machine. */
typedef struct {
    uint8_t magic[2], version, code;
    uint32_t tag, length;
} frame_header;

typedef enum {
    FRAME_INCOMPLETE,
    FRAME_COMPLETE,
    FRAME_DAMAGED,  /* the header is right and the payload is not */
    FRAME_TOO_LONG, /* intact, but only its first `capacity` bytes were kept */
} frame_event;

/* Set `payload` and `capacity`, and the rest to zero. */
typedef struct {
    uint8_t *payload;
    uint32_t capacity;
    frame_header header;
    uint32_t position, crc, header_crc;
} frame_parser;

frame_event frame_parse(frame_parser *parser, uint8_t byte);

/* A frame is sent in three steps. `put` sends one byte. */
typedef struct {
    void (*put)(uint8_t byte);
    uint32_t crc;
} frame_writer;

void frame_begin(frame_writer *writer, uint8_t code, uint32_t tag, uint32_t length);
void frame_write(frame_writer *writer, const void *data, size_t length);
void frame_end(frame_writer *writer);

#endif
