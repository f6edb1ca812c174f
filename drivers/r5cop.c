/* Finding the coprocessor and running programs on it. */
#include "r5cop.h"

/* How often to poll before giving up: far beyond the longest program, a few seconds at 100 MHz. */
#ifndef R5COP_PROGRAM_POLLS
#define R5COP_PROGRAM_POLLS (1u << 26)
#endif
/* Far beyond the 4,200 cycles that the coprocessor may take to clear its memories. */
#define CLEARING_POLLS (1u << 14)

uint32_t r5cop_engines;

static inline uint32_t status_when_idle(uint32_t polls) {
    uint32_t status;
    do {
        status = R5COP_REGISTERS[R5COP_REGISTER_STATUS];
    } while ((status & R5COP_STATUS_BUSY) && --polls);
    return status;
}

static inline uint32_t abort_program(void) {
    R5COP_REGISTERS[R5COP_REGISTER_ABORT] = 0;
    return status_when_idle(CLEARING_POLLS);
}

void r5cop_init(uint32_t allowed_engines) {
    uint32_t engines = r5_platform_engines() & allowed_engines;
    /* Every program that uses another engine also hashes, so without a sponge none can run. */
    if (!(engines & (R5COP_SPONGE | R5COP_SNEIK)))
        engines = 0;
    /* After a restart of the CPU alone, an earlier program may still be running. */
    if (engines && (status_when_idle(1) & R5COP_STATUS_BUSY) &&
        (abort_program() & R5COP_STATUS_BUSY))
        engines = 0;
    r5cop_engines = engines;
}

/* Link-time optimization puts this in its callers, whose next instructions are then
 * fetched during the wait. */
__attribute__((always_inline)) inline int r5cop_wait(void) {
    /* The CPU must not keep stale copies of what the program writes. Polling loads nothing from
     * memory, so the cache can be emptied now, which overlaps with the program. It is emptied again
     * at the end if an interrupt handler could have loaded a line in between, or after an error. */
    uint32_t may_be_interrupted = r5_platform_may_be_interrupted();
    r5_platform_flush_data_cache();
    uint32_t status = status_when_idle(R5COP_PROGRAM_POLLS);
    if (__builtin_expect(status | may_be_interrupted, 0)) {
        if (status & R5COP_STATUS_BUSY)
            status = abort_program();
        r5_platform_flush_data_cache();
    }
    __asm__ volatile("" ::: "memory");
    return (int)status;
}

int r5cop_run(const uint32_t *program, unsigned entry) {
    r5cop_start(program, entry);
    return r5cop_wait();
}
