#include "params.h"

const mlkem_params r5_mlkem_rows[] = MLKEM_ROWS;
