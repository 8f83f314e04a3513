/* The kernels of native/core/backend.h that are loops over those in kernels.S. */
#include "../../native/core/hash/aes.h"

void ls_hashgen_skip(uint8_t *seeds, size_t count) {
  uint8_t unused[LS_AES_BLOCK];
  for (; count--; seeds += LS_AES_BLOCK) ls_hashgen_run(seeds, unused, 1);
  ls_wipe(unused, sizeof unused);
}

/* `leaf` arrives holding its initial value. */
static inline __attribute__((always_inline)) void hash_leaf(uint8_t *leaf, const uint8_t *seed,
                                                            uint8_t chains, uint8_t steps,
                                                            ls_aes_run_kernel *generate,
                                                            ls_aes_absorb_kernel *absorb) {
  uint8_t state[LS_AES_BLOCK], value[LS_AES_BLOCK];
  memcpy(state, seed, sizeof state);
  while (chains--) {
    generate(state, value, 1);
    ls_mmo_chains(value, &steps, 1);
    absorb(leaf, value, 1);
  }
  ls_wipe(state, sizeof state);
}

void ls_mmo_leaves(uint8_t *leaves, const uint8_t *seeds, size_t count, uint8_t chains,
                   uint8_t steps) {
  for (; count--; leaves += 16, seeds += LS_AES_BLOCK) {
    memset(leaves, 0, 16);
    hash_leaf(leaves, seeds, chains, steps, ls_hashgen_run, ls_mmo_absorb);
  }
}

void ls_mjh_leaves(uint8_t *leaves, const uint8_t *seeds, size_t count, uint8_t chains,
                   uint8_t steps) {
  for (; count--; leaves += 32, seeds += LS_AES_BLOCK) {
    memset(leaves, 0, 31);
    leaves[31] = LS_MJH_LEAF;
    hash_leaf(leaves, seeds, chains, steps, ls_lrg_run, ls_mjh_absorb);
  }
}
