#include "board.h"

#include "health.h"
#include "r5cop_map.h"
#include "random.h"
#include "runtime.h"
#include "self_test.h"

#include <string.h>

/* boards/firmware.py replaces these with the tags that plain C gives on the build machine. */
static const volatile uint8_t known_tags[2][SELF_TEST_TAG_BYTES] = {"<tag, ring set> ",
                                                                    "<tag, non-ring> "};

static bool gives_known_tag(r5_set set, const volatile uint8_t *known) {
    const uint8_t *tag = self_test_tag(set, (self_test_buffers *)__free_start);
    for (unsigned i = 0; i < SELF_TEST_TAG_BYTES; i++)
        if (!tag || tag[i] != known[i])
            return false;
    return true;
}

static bool mlkem_gives_known_tag(void) {
#ifdef SELF_TEST_MLKEM_SET
    static const uint8_t known[SELF_TEST_TAG_BYTES] = SELF_TEST_MLKEM_TAG;
    return gives_known_tag(SELF_TEST_MLKEM_SET, known);
#else
    return true;
#endif
}

static bool passes_self_test(void) {
    return runtime_free_bytes() >= sizeof(self_test_buffers) &&
           gives_known_tag(SELF_TEST_RING_SET, known_tags[0]) && mlkem_gives_known_tag() &&
           (!(SOC_INFO_ENGINES & R5COP_MATRIX) ||
            gives_known_tag(SELF_TEST_MATRIX_SET, known_tags[1]));
}

uint32_t board_start(void) {
    if (!(SOC_NOISE_SAMPLE & NOISE_PRESENT))
        return 0;
    r5_init(R5_ALL_ENGINES);
    bool computes_correctly = passes_self_test();

    uint8_t *samples = __free_start;
    board_read_noise(samples);
    uint32_t faults = health_faults(samples) | (computes_correctly ? 0 : FAULT_SELF_TEST);
    if (faults)
        SOC_CTRL_STATUS = STATUS_FAULT;
    else
        random_mix(samples, NOISE_BYTES);
    memset(samples, 0, NOISE_BYTES);
    return faults;
}
