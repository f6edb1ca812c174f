/* A second copy of the driver. It gives up soon, and can be pointed at other registers. */
#include "r5cop.h"

static volatile uint32_t *registers = R5COP_REGISTERS;

void impatient_use(volatile uint32_t *other) {
    registers = other;
}

#undef R5COP_REGISTERS
#define R5COP_REGISTERS registers
#define R5COP_PROGRAM_POLLS 2000
#define r5cop_engines impatient_engines
#define r5cop_init impatient_init
#define r5cop_run impatient_run
#define r5cop_wait impatient_wait
int impatient_wait(void);
#include "../../drivers/r5cop.c"
