/* The kernels of SLH-DSA, for both hash families; native/lanes and native/streams define them. Each
 * applies F or PRF (FIPS 205, section 11), which differ only in their address. */
#ifndef LS_SLH_DSA_KERNELS_H
#define LS_SLH_DSA_KERNELS_H

#include "../../hash/chains.h"
#include "parameters.h"

/* What precedes the input of a hash: the compressed address for SHA-2, which resumes after
 * PK.seed, and PK.seed with the whole address for SHAKE. */
#define SLH_SHA2_TWEAK_BYTES(n) 22
#define SLH_SHAKE_TWEAK_BYTES(n) ((n) + 32)

/* An address ends with three big-endian words, named here by their distance from its end. */
enum { SLH_KEY_PAIR = 12, SLH_CHAIN_OR_HEIGHT = 8, SLH_STEP_OR_INDEX = 4 };

/* The words that a kernel varies are zero in `bytes`, and so is all that follows the address. */
typedef struct {
  uint8_t bytes[SLH_SHAKE_TWEAK_BYTES(SLH_N_MAX)];
  const uint32_t *midstate; /* SHA-2 only */
  uint8_t n;
} ls_slh_tweak;

typedef void ls_slh_chains_kernel(const ls_slh_tweak *tweak, const ls_chains *chains);

/* Value i becomes the hash of the n bytes at inputs + i * stride, with index first + i. */
typedef void ls_slh_run_kernel(const ls_slh_tweak *tweak, uint32_t first, uint8_t *values,
                               const uint8_t *inputs, size_t stride, size_t count);

/* Derives every chain of the key pairs from `first` on, and writes the ends of pair first + i,
 * one after the other, at ends + i * stride. */
typedef void ls_slh_ends_kernel(const ls_slh_tweak *prf, const ls_slh_tweak *step,
                                const uint8_t *seed, uint32_t first, uint8_t *ends, size_t stride,
                                size_t count);

/* H for n = 16: replaces leaf numbers[i] in `nodes` with the node `height` levels above it. Its
 * siblings are adjacent, from siblings + i * stride on. */
typedef void ls_slh_climb_kernel(const ls_slh_tweak *tweak, uint8_t height, const ls_leaf *numbers,
                                 uint8_t *nodes, const uint8_t *siblings, size_t stride,
                                 size_t count);

/* Only with LS_DISPATCH or LS_SLH_OWN_CLIMB. Gives NULL where there is no such kernel. */
ls_slh_climb_kernel *ls_slh_sha2_climber(void);

ls_slh_chains_kernel ls_slh_sha2_chains, ls_slh_shake_chains;
ls_slh_run_kernel ls_slh_sha2_run, ls_slh_shake_run;
ls_slh_ends_kernel ls_slh_sha2_ends, ls_slh_shake_ends;

#endif
