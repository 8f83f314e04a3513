/* LM-OTS chains on SHAKE in two SIMD lanes. The module is built for size, but this Keccak is worth
 * unrolling: it makes verification seven times as fast. */
#define LS_UNROLL_DESPITE_SIZE
#include "../native/core/hash/lanes/keccak.h"

#include "../native/core/schemes/lms/lanes_chains.template.h"
