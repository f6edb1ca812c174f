/* The error-correcting code XEf (section 2.4.1). A codeword is the message and then 2f parity
 * registers. Each message bit belongs to one bit of each register. Any f errors are corrected. */
#ifndef R5_XEF_H
#define R5_XEF_H

#include "params.h"

/* The longest codeword, and a spare word. */
#define R5_CODEWORD_WORDS (16 + 1)

/* XORs the parities of the message into the registers, which to encode must be zeros. */
void r5_xef_encode(const r5_params *p, uint32_t codeword[R5_CODEWORD_WORDS]);

/* Corrects the message, and spoils the registers. */
void r5_xef_decode(const r5_params *p, uint32_t codeword[R5_CODEWORD_WORDS]);

#endif
