#include "calls.h"

#include "../../common/sets.h"
#include "measure.h"
#include "r5.h"
#include "random.h"

#include <stdbool.h>

/* Room for a call's headers, random bytes, padding and small fields. */
#define SMALL_FIELD_BYTES 256

static r5_stream stream;
static uint8_t allowed_engines;

static void allow_engines(uint8_t engines) {
    allowed_engines = engines;
    r5_init(engines);
}

void calls_init(void) {
    allow_engines(0xff);
    r5_set_random_source(random_take, NULL);
}

void calls_abort_stream(void) {
    r5_stream_abort(&stream);
}

uint32_t calls_sets(uint32_t capacity) {
    uint32_t sets = 0;
    for (unsigned set = 0; set < R5_SET_COUNT; set++) {
        r5_sizes sizes;
        if (r5_get_sizes((r5_set)set, &sizes) != R5_OK)
            continue;
        uint32_t key = sizes.pk_bytes > sizes.sk_bytes ? sizes.pk_bytes : sizes.sk_bytes;
        uint32_t other = sizes.pk_bytes > sizes.ct_bytes ? sizes.pk_bytes : sizes.ct_bytes;
        sets |= (uint32_t)(key + other + SMALL_FIELD_BYTES <= capacity) << set;
    }
    return sets;
}

/* The buffer holds the request's header, its random bytes and the call's inputs, and after those
 * the reply's cost and the call's outputs. */
typedef struct {
    uint8_t code;
    uint8_t *buffer;
    uint32_t request_bytes, capacity;
    uint32_t inputs_end, outputs_end; /* of the arguments that have been placed so far */
} call_layout;

static uint8_t *place(uint8_t *buffer, uint32_t *end, uint32_t length) {
    uintptr_t address = (uintptr_t)buffer + *end; /* `prepare` checks that it is in the buffer */
    *end += (length + 3) & ~3u;
    return (uint8_t *)address;
}

static const uint8_t *input(call_layout *call, uint32_t length) {
    return place(call->buffer, &call->inputs_end, length);
}

static uint8_t *output(call_layout *call, uint32_t length) {
    return place(call->buffer, &call->outputs_end, length);
}

static call_cost *cost_of(const call_layout *call) {
    return (call_cost *)(call->buffer + call->request_bytes);
}

static bool draws_random_bytes(uint8_t code) {
    return code == REQUEST_KEYGEN || code == REQUEST_ENCAPS || code == REQUEST_ENCRYPT ||
           code == REQUEST_ENCRYPT_BEGIN || code == REQUEST_DRAW_SEED;
}

static bool continues_stream(uint8_t code) {
    return code == REQUEST_STREAM_UPDATE || code == REQUEST_ENCRYPT_FINISH ||
           code == REQUEST_DECRYPT_FINISH;
}

/* Once the arguments are placed: returns why the call cannot be made, or readies it and gives 0. */
static uint8_t prepare(const call_layout *call) {
    const call_request *request = (const call_request *)call->buffer;
    if (call->inputs_end != call->request_bytes)
        return REPLY_BAD_REQUEST;
    if (call->outputs_end > call->capacity)
        return REPLY_NO_ROOM;
    if (request->engines != allowed_engines)
        allow_engines(request->engines);
    if (!continues_stream(call->code))
        calls_abort_stream();
    if (draws_random_bytes(call->code))
        random_prepare((const uint32_t *)(request + 1), request->coin_bytes / 4);
    return 0;
}

/* A host that stores a key as its seed takes the seed first, and injects it into KEYGEN. */
static r5_status draw_seed(uint8_t *seed, size_t length) {
    return random_take(NULL, seed, length) ? R5_ERROR_RANDOM : R5_OK;
}

/* Returns the reply's code. Inputs, and outputs, are placed in the order of the arguments. */
static uint8_t make_call(call_layout *call, r5_set set, const r5_sizes *sizes, uint32_t length) {
    const uint32_t sealed_bytes = sizes->ct_bytes + length + R5_TAG_BYTES;
    uint8_t refusal;
#define CALL(function, ...)                                                                        \
    ((refusal = prepare(call)) ? refusal : MEASURED(function, cost_of(call))(__VA_ARGS__))

    switch (call->code) {
    case REQUEST_KEYGEN: {
        uint8_t *pk = output(call, sizes->pk_bytes), *sk = output(call, sizes->sk_bytes);
        return CALL(r5_kem_keypair, set, pk, sk);
    }
    case REQUEST_ENCAPS: {
        uint8_t *ct = output(call, sizes->ct_bytes), *ss = output(call, sizes->ss_bytes);
        const uint8_t *pk = input(call, sizes->pk_bytes);
        return CALL(r5_kem_encaps, set, ct, ss, pk);
    }
    case REQUEST_DECAPS: {
        uint8_t *ss = output(call, sizes->ss_bytes);
        const uint8_t *ct = input(call, sizes->ct_bytes), *sk = input(call, sizes->sk_bytes);
        return CALL(r5_kem_decaps, set, ss, ct, sk);
    }
    case REQUEST_ENCRYPT: {
        uint8_t *sealed = output(call, sealed_bytes);
        const uint8_t *message = input(call, length), *pk = input(call, sizes->pk_bytes);
        return CALL(r5_pke_encrypt, set, sealed, message, length, pk);
    }
    case REQUEST_DECRYPT: {
        uint8_t *message = output(call, length);
        const uint8_t *sealed = input(call, sealed_bytes), *sk = input(call, sizes->sk_bytes);
        return CALL(r5_pke_decrypt, set, message, sealed, sealed_bytes, sk);
    }
    case REQUEST_CHECK_PUBLIC_KEY: {
        const uint8_t *pk = input(call, sizes->pk_bytes);
        return CALL(r5_check_public_key, set, pk);
    }
    case REQUEST_CHECK_CIPHERTEXT: {
        const uint8_t *ct = input(call, sizes->ct_bytes);
        return CALL(r5_check_ciphertext, set, ct);
    }
    case REQUEST_ENCRYPT_BEGIN: {
        uint8_t *ct = output(call, sizes->ct_bytes);
        const uint8_t *pk = input(call, sizes->pk_bytes);
        return CALL(r5_encrypt_begin, &stream, set, ct, pk);
    }
    case REQUEST_DECRYPT_BEGIN: {
        const uint8_t *ct = input(call, sizes->ct_bytes), *sk = input(call, sizes->sk_bytes);
        return CALL(r5_decrypt_begin, &stream, set, ct, sk);
    }
    case REQUEST_STREAM_UPDATE: {
        uint8_t *out = output(call, length);
        const uint8_t *in = input(call, length);
        return CALL(r5_stream_update, &stream, out, in, length);
    }
    case REQUEST_ENCRYPT_FINISH: {
        uint8_t *tag = output(call, R5_TAG_BYTES);
        return CALL(r5_encrypt_finish, &stream, tag);
    }
    case REQUEST_DECRYPT_FINISH: {
        const uint8_t *tag = input(call, R5_TAG_BYTES);
        return CALL(r5_decrypt_finish, &stream, tag);
    }
    case REQUEST_DRAW_SEED: {
        uint32_t seed_bytes = r5_find_set(set)->seed_bytes;
        uint8_t *seed = output(call, seed_bytes);
        return CALL(draw_seed, seed, seed_bytes);
    }
    default:
        return REPLY_BAD_REQUEST;
    }
#undef CALL
}

reply calls_serve(uint8_t code, uint8_t *buffer, uint32_t length, uint32_t capacity) {
    const call_request *request = (const call_request *)buffer;
    if (code > REQUEST_DRAW_SEED || length < sizeof *request || request->coin_bytes % 4 ||
        request->message_bytes > capacity)
        return (reply){.code = REPLY_BAD_REQUEST};
    r5_set set = (r5_set)request->set;
    r5_sizes sizes;
    if (r5_get_sizes(set, &sizes) != R5_OK)
        return (reply){.code = R5_ERROR_SET};

    call_layout call = {
        .code = code,
        .buffer = buffer,
        .request_bytes = length,
        .capacity = capacity,
        .inputs_end = sizeof *request + request->coin_bytes,
        .outputs_end = length + sizeof(call_cost),
    };
    uint8_t result = make_call(&call, set, &sizes, request->message_bytes);
    random_discard();
    if (result == REPLY_BAD_REQUEST || result == REPLY_NO_ROOM)
        return (reply){.code = result};
    return (reply){.code = result, .payload = cost_of(&call), .length = call.outputs_end - length};
}
