/* The coprocessor's driver. One caller at a time; buffers may have any alignment. */
#ifndef R5COP_H
#define R5COP_H

#include <stddef.h>
#include <stdint.h>

#include "r5_platform.h"
#include "r5cop_map.h"

/* The engines in use: R5COP_SPONGE (Keccak), _SNEIK, _RING, _MATRIX and _AES_GCM. */
extern uint32_t r5cop_engines;

/* Finds the coprocessor and waits until it is ready. One that does not answer is left unused. */
void r5cop_init(uint32_t allowed_engines);

#define R5COP_REGISTERS ((volatile uint32_t *)R5_COPROCESSOR_BASE)

/* Sets an argument of the next program. Pointer 0 is taken: r5cop_start points it at the commands.
 */
static inline void r5cop_set_pointer(unsigned number, const void *address) {
    R5COP_REGISTERS[R5COP_REGISTER_POINTER + number] = (uint32_t)(uintptr_t)address;
}

/* Starts a program from command number `entry`. Call r5cop_wait before touching its buffers. */
static inline void r5cop_start(const uint32_t *program, unsigned entry) {
    r5cop_set_pointer(0, program);
    __asm__ volatile("" ::: "memory");
    R5COP_REGISTERS[R5COP_REGISTER_START] = entry;
}

/* Waits for the program's end, and makes its output visible to the CPU. This and the calls below
 * return 0, or R5COP_STATUS_* bits after which the coprocessor is usable again. */
int r5cop_wait(void);

/* Starts a program and waits for it. */
int r5cop_run(const uint32_t *program, unsigned entry);

/* The number of the command that stopped the last program, which after an error is its cause. */
static inline unsigned r5cop_stopped_at(void) {
    return R5COP_REGISTERS[R5COP_REGISTER_STOPPED_AT];
}

typedef struct {
    const uint8_t *data;
    size_t length;
} r5cop_piece;

#define R5COP_MAX_PIECES (R5COP_POINTERS - 2)
#define R5COP_MAX_BYTES (1u << 24)

/* cSHAKE with the name "TupleHash", at a rate of 168 or 136, over the pieces end to end.
 * `out_length` is even and not zero. Lengths are at most R5COP_MAX_BYTES. */
int r5cop_tuplehash(unsigned rate, const r5cop_piece *pieces, size_t count, uint8_t *out,
                    size_t out_length);

/* For a Keccak sponge whose 200-byte state is kept in memory. For each block, `rate` bytes are
 * XORed into the state or copied out of it, and the state is then permuted. */
int r5cop_absorb_blocks(void *state, unsigned rate, const uint8_t *in, size_t blocks);
int r5cop_squeeze_blocks(void *state, unsigned rate, uint8_t *out, size_t blocks);

/* Permutes a 64-byte SNEIK state in memory, with 1 to 8 rounds. */
int r5cop_sneik(void *state, unsigned domain, unsigned rounds);

/* An AES-GCM computation between calls, at a block boundary. */
typedef struct {
    uint8_t ghash[16];
    uint8_t counter[4]; /* of the next block, high byte first */
} r5cop_gcm_state;

typedef enum {
    R5COP_GCM_ENCRYPT, /* XORs the key stream in and hashes the output */
    R5COP_GCM_DECRYPT, /* hashes the input and XORs the key stream in */
    R5COP_GCM_HASH,    /* only hashes; `out` is not used */
    R5COP_GCM_XOR,     /* only XORs */
} r5cop_gcm_job;

/* `key_and_nonce` is `key_bytes` and then 12. A last partial block is hashed with zeros after it.
 * The counter is left for the caller to advance. `length` is from 1 to R5COP_MAX_BYTES / 2. */
int r5cop_gcm(r5cop_gcm_job job, const uint8_t *key_and_nonce, unsigned key_bytes,
              r5cop_gcm_state *state, uint8_t *out, const uint8_t *in, size_t length);

#endif
