/* The module is built for size, but this Keccak is worth unrolling: it makes verification six times
 * as fast. */
#define LS_UNROLL_DESPITE_SIZE
#include "../native/core/schemes/xmss/kernels_shake.c"
