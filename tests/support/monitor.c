/* Lets monitor.py write memory and call functions. Unlike the device, it never tidies up. */
#include "r5.h"
#include "r5cop.h"
#include "runtime.h"

#include <string.h>

const volatile uint32_t stream_bytes = sizeof(r5_stream), hash_bytes = sizeof(r5_hash);

static const uint8_t *coins, *coins_end;

static int take_coins(void *context, uint8_t *out, size_t length) {
    (void)context;
    if (length > (size_t)(coins_end - coins))
        return 1;
    memcpy(out, coins, length);
    coins += length;
    return 0;
}

/* The random source gives these bytes, and then fails. */
void supply(const uint8_t *bytes, size_t length) {
    coins = bytes;
    coins_end = bytes + length;
}

void leave_a_trace(const uint8_t *secret) {
    volatile uint8_t derived = secret[0] ^ secret[1];
    (void)derived;
}

/* Out of line, so that no byte stays in a register that a later call would save. */
__attribute__((noipa)) void receive(uint8_t *bytes, size_t length) {
    while (length--)
        *bytes++ = serial_read();
}

void runtime_report_trap(const runtime_trap *trap) {
    (void)trap;
}

void impatient_init(uint32_t engines), impatient_use(volatile uint32_t *registers);
int impatient_run(const uint32_t *program, unsigned entry);

/* Keeps these from being dropped or inlined away. */
static void *const volatile callable[] = {
    supply,
    leave_a_trace,
    r5_init,
    r5_kem_keypair,
    r5_kem_keypair_from_seed,
    r5_kem_encaps,
    r5_kem_decaps,
    r5_pke_encrypt,
    r5_pke_decrypt,
    r5_encrypt_begin,
    r5_decrypt_begin,
    r5_stream_update,
    r5_encrypt_finish,
    r5_decrypt_finish,
    r5_stream_abort,
    r5_hash_begin,
    r5_cshake_begin,
    r5_hash_absorb,
    r5_hash_squeeze,
    r5_hash_end,
    r5cop_tuplehash,
    r5cop_absorb_blocks,
    r5cop_squeeze_blocks,
    r5cop_gcm,
    impatient_init,
    impatient_use,
    impatient_run,
};

/* The CPU's registers by number, as the last call left them. */
uint32_t registers[32];

/* `words` are the function and seven arguments. */
static uint8_t call(const uint32_t *words) {
    register const uint32_t *from __asm__("s2") = words;
    register uint32_t *to __asm__("s3") = registers;
    __asm__ volatile(
        ".irp n, 0,1,2,3,4,5,6\n lw a\\n, 4+4*\\n(s2)\n .endr\n"
        "lw ra, 0(s2)\n jalr ra\n"
        ".irp n, "
        "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "sw x\\n, 4*\\n(s3)\n .endr"
        :
        : "r"(from), "r"(to)
        : "ra", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4", "t5",
          "t6", "memory");
    return (uint8_t)registers[10];
}

int main(void) {
    (void)callable[0], (void)stream_bytes, (void)hash_bytes;
    r5_init(R5_ALL_ENGINES);
    r5_set_random_source(take_coins, NULL);
    for (;;) {
        uint32_t words[8];
        receive((uint8_t *)words, sizeof words);
        serial_write(call(words));
    }
}
