/* residue SET...: runs each call twice on a stack of its own, with the same public inputs and
 * different secrets. Any byte of that stack that then differs was computed from a secret. On x86-64
 * the scratch registers are searched too. */
#include <ucontext.h>

#include "harness.h"

#define MESSAGE_BYTES 53
#define ROOM (1 << 18)
#define REGISTER_BYTES (25 * 16)

enum call { KEYPAIR, ENCAPS, DECAPS, HASH, ENCRYPT, DECRYPT, BEGIN, UPDATE, FINISH, CALLS };

static uint8_t stack[1 << 17], pk[ROOM], sk[ROOM], ct[ROOM], out[2][ROOM], secret[3 * 32];
static size_t secret_used;
static r5_set set;
static r5_sizes sizes;
static r5_stream stream;
static r5_hash hash;
static enum call call;

static int supply(void *context, uint8_t *bytes, size_t length) {
    (void)context;
    for (size_t i = 0; i < length; i++)
        bytes[i] = secret[secret_used++];
    return 0;
}

/* Stores them at the far end of the stack. */
static inline __attribute__((always_inline)) void save_registers(void) {
#ifdef __x86_64__
    __asm__ volatile(".set .Lat, 0\n"
                     ".irp r, rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11\n"
                     "mov %%\\r, .Lat(%0)\n .set .Lat, .Lat + 16\n .endr\n"
                     ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                     "movups %%xmm\\n, .Lat + 16 * \\n(%0)\n .endr"
                     :
                     : "b"(stack)
                     : "memory");
#endif
}

static void make_call(void) {
    if (call == KEYPAIR)
        r5_kem_keypair(set, out[0], out[1]);
    else if (call == ENCAPS)
        r5_kem_encaps(set, out[0], out[1], pk);
    else if (call == DECAPS)
        r5_kem_decaps(set, out[0], ct, sk);
    else if (call == HASH)
        r5_hash_squeeze(&hash, out[0], 400);
    else if (call == ENCRYPT)
        r5_pke_encrypt(set, out[0], secret, MESSAGE_BYTES, pk);
    else if (call == DECRYPT)
        r5_pke_decrypt(set, out[0], ct, sizes.ct_bytes + MESSAGE_BYTES + R5_TAG_BYTES, sk);
    else if (call == BEGIN)
        r5_decrypt_begin(&stream, set, ct, sk);
    else if (call == UPDATE)
        r5_stream_update(&stream, out[0], secret, MESSAGE_BYTES);
    else
        r5_decrypt_finish(&stream, ct);
    save_registers();
}

static void choose_secrets(void) {
    fill_random(NULL, secret, sizeof secret);
    /* Round5 may leave the seed of A behind. ML-KEM's comes from its secret seed, and may not. */
    if (is_mlkem(set))
        fill_random(NULL, sk + sizes.sk_bytes - sizes.ss_bytes, sizes.ss_bytes);
    else if (call == KEYPAIR)
        memcpy(secret, pk, sizes.ss_bytes);
    fill_random(NULL, sk, can_encrypt(sizes) ? 2 * sizes.ss_bytes : sizes.ss_bytes);
    r5_hash_begin(&hash, R5_SHAKE128);
    r5_hash_absorb(&hash, secret, sizeof secret);
    if (call > BEGIN)
        r5_decrypt_begin(&stream, set, ct, sk);
    secret_used = 0;
}

int main(int count, char **arguments) {
    static uint8_t first[sizeof stack];
    static ucontext_t fresh, own, back;
    static int i, run;
    getcontext(&fresh); /* the same registers for both runs, since the calls save them */
    fresh.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fresh.uc_link = &back;
    for (i = 1; i < count; i++) {
        sizes = sizes_of(set = (r5_set)atoi(arguments[i]));
        r5_set_random_source(fill_random, NULL);
        REQUIRE(r5_kem_keypair(set, pk, sk) == R5_OK);
        fill_random(NULL, ct, sizeof ct);
        r5_set_random_source(supply, NULL);
        for (call = 0; call < (can_encrypt(sizes) ? CALLS : ENCRYPT); call++) {
            for (run = 0; run < 2; run++) {
                choose_secrets();
                memcpy(first, stack, sizeof stack);
                memset(stack, 0, sizeof stack);
                own = fresh;
                makecontext(&own, make_call, 0);
                swapcontext(&back, &own);
            }
            for (size_t at = 0; at < sizeof stack; at++)
                if (first[at] != stack[at] && at < REGISTER_BYTES)
                    printf("set %d, call %d: in register %zu\n", set, call, at / 16);
                else if (first[at] != stack[at])
                    printf("set %d, call %d: at depth %zu\n", set, call, sizeof stack - at);
        }
    }
    return 0;
}
