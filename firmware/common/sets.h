/* What the library knows of each set in the build, whatever its scheme. */
#ifndef R5_COMMON_SETS_H
#define R5_COMMON_SETS_H

#include <stdbool.h>

#include "compiler.h"
#include "r5.h"
#include "set_table.h"

/* Generated from a ParameterSet (firmware/scheme.py). An accelerated call reads no other table, and
 * a row is one line of the SoC's data cache. */
typedef struct __attribute__((aligned(32))) {
    uint32_t pk_bytes, sk_bytes, ct_bytes;
    uint8_t ss_bytes; /* 0 in the row of a set that the build leaves out */
    uint8_t number;   /* its r5_set */
    uint8_t scheme;   /* its scheme's index in R5_FOR_EACH_SCHEME */
    uint8_t seed_bytes;
    bool cca, can_encrypt;
    uint8_t engines, message_engines;   /* that its programs need; 0 if there are no programs */
    uint16_t entries[R5_PROGRAM_COUNT]; /* the first command of each program */
} r5_set_row;

extern const r5_set_row r5_set_rows[R5_SET_ROW_COUNT];

/* NULL if the build has no such set. */
R5_INLINE const r5_set_row *r5_find_set(r5_set set) {
    uint32_t index = (uint32_t)set - R5_FIRST_SET;
    return index < R5_SET_ROW_COUNT && r5_set_rows[index].ss_bytes ? &r5_set_rows[index] : NULL;
}

#endif
