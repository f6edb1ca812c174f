/* fuzz SEED ROUNDS SET...: honest and hostile inputs in buffers of every alignment. Canaries lie
 * before each buffer, and AddressSanitizer guards the byte after it. */
#include "harness.h"

#define CANARY 0xc3
#define CANARY_BYTES 8

static struct {
    uint8_t *block;
    size_t lead;
} buffers[16];
static unsigned buffer_count, round_number;

static uint8_t *allocate(size_t length) {
    size_t lead = CANARY_BYTES + (round_number + buffer_count * (round_number / 4)) % 4;
    uint8_t *block = malloc(lead + length);
    REQUIRE(block);
    memset(block, CANARY, lead + length);
    buffers[buffer_count].block = block;
    buffers[buffer_count++].lead = lead;
    return block + lead;
}

static void free_all(void) {
    for (; buffer_count; free(buffers[--buffer_count].block))
        for (size_t i = 0; i < buffers[buffer_count - 1].lead; i++)
            REQUIRE(buffers[buffer_count - 1].block[i] == CANARY);
}

/* Always changes something. */
static void mutate(uint8_t *data, size_t length) {
    size_t at = next_random() % length, rest = length - at;
    uint8_t changed = data[at] ^ (uint8_t)(1 << next_random() % 8);
    unsigned kind = next_random() % 4;
    if (kind == 0)
        fill_random(NULL, data + at, rest);
    else if (kind < 3)
        memset(data + at, kind == 1 ? 0 : 0xff, rest);
    data[at] = changed;
}

static void fuzz_encryption(r5_set set, r5_sizes sizes, const uint8_t *pk, const uint8_t *sk) {
    size_t length = next_random() % 100, overhead = sizes.ct_bytes + R5_TAG_BYTES;
    size_t total = overhead + length, cut = next_random() % (length + 1);
    uint8_t *message = allocate(length), *sealed = allocate(total), *opened = allocate(length);
    const uint8_t *body = sealed + sizes.ct_bytes;
    fill_random(NULL, message, length);
    REQUIRE(r5_pke_encrypt(set, sealed, message, length, pk) == R5_OK);

    r5_stream stream;
    REQUIRE(r5_decrypt_begin(&stream, set, sealed, sk) == R5_OK);
    REQUIRE(r5_stream_update(&stream, opened, body, cut) == R5_OK);
    REQUIRE(r5_stream_update(&stream, opened + cut, body + cut, length - cut) == R5_OK);
    REQUIRE(r5_decrypt_finish(&stream, body + length) == R5_OK);
    REQUIRE(memcmp(opened, message, length) == 0);

    size_t kept = total - 1 - next_random() % (length + 20);
    uint8_t *cut_off = memcpy(allocate(kept), sealed, kept);
    REQUIRE(r5_pke_decrypt(set, opened, cut_off, kept, sk) ==
            (kept < overhead ? R5_ERROR_LENGTH : R5_ERROR_TAG));
    mutate(sealed, total);
    REQUIRE(r5_pke_decrypt(set, opened, sealed, total, sk) == R5_ERROR_TAG);
    for (size_t i = 0; i < length; i++)
        REQUIRE(opened[i] == 0);
}

static void fuzz(r5_set set) {
    r5_sizes sizes = sizes_of(set);
    uint8_t *pk = allocate(sizes.pk_bytes), *sk = allocate(sizes.sk_bytes);
    uint8_t *ct = allocate(sizes.ct_bytes);
    uint8_t *sent = allocate(sizes.ss_bytes), *received = allocate(sizes.ss_bytes);
    REQUIRE(r5_kem_keypair(set, pk, sk) == R5_OK);
    REQUIRE(r5_kem_encaps(set, ct, sent, pk) == R5_OK);
    REQUIRE(r5_kem_decaps(set, received, ct, sk) == R5_OK);
    REQUIRE(memcmp(sent, received, sizes.ss_bytes) == 0);
    if (can_encrypt(sizes))
        fuzz_encryption(set, sizes, pk, sk);

    mutate(ct, sizes.ct_bytes);
    if (next_random() % 2)
        mutate(sk, sizes.sk_bytes);
    r5_status status = r5_kem_decaps(set, received, ct, sk);
    REQUIRE(status == R5_OK || (is_mlkem(set) && status == R5_ERROR_MALFORMED));
    REQUIRE(memcmp(sent, received, sizes.ss_bytes) != 0);
    mutate(pk, sizes.pk_bytes);
    r5_check_ciphertext(set, ct);
    status = r5_check_public_key(set, pk);
    REQUIRE(r5_kem_encaps(set, ct, sent, pk) == (is_mlkem(set) ? status : R5_OK));
    free_all();
}

int main(int count, char **arguments) {
    generator = (uint64_t)atoi(arguments[1]);
    r5_set_random_source(fill_random, NULL);
    for (int i = 3; i < count; i++)
        for (round_number = 0; round_number < (unsigned)atoi(arguments[2]); round_number++)
            fuzz((r5_set)atoi(arguments[i]));
    return 0;
}
