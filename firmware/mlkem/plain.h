/* ML-KEM in plain C, which hashes on the sponge if there is one. The caller has drawn the random
 * bytes, and afterwards calls r5_wipe_stack. */
#ifndef R5_MLKEM_PLAIN_H
#define R5_MLKEM_PLAIN_H

#include "params.h"

/* `dk` comes with d at its start, and with z in its place. */
r5_status r5_mlkem_plain_keypair(const r5_set_row *set, uint8_t *ek, uint8_t *dk);

/* These two make the input checks, and return R5_ERROR_MALFORMED for a key that fails. */
r5_status r5_mlkem_plain_encaps(const r5_set_row *set, uint8_t *ct, uint8_t *ss, const uint8_t *ek,
                                const uint8_t *m);
r5_status r5_mlkem_plain_decaps(const r5_set_row *set, uint8_t *ss, const uint8_t *ct,
                                const uint8_t *dk);

#endif
