/* The parameter sets of SLH-DSA (FIPS 205, table 2). The scheme code is the suite, n, and then 0
 * for a small set or 1 for a fast one. */
#ifndef LS_SLH_DSA_PARAMETERS_H
#define LS_SLH_DSA_PARAMETERS_H

#include "../../support/bytes.h"

#if LS_MAX_HEIGHT < 20
#error "SLH-DSA numbers its FORS leaves with 20 bits"
#endif

#define SLH_N_MAX LS_SLH_DSA_N_MAX
#define SLH_DIGEST_MAX 49
#define SLH_FORS_TREES_MAX LS_SLH_DSA_FORS_TREES_MAX
#define SLH_FORS_HEIGHT_MAX 14
#define SLH_CHAINS(n) (2 * (n) + 3)
#define SLH_CHAIN_STEPS 15

/* FIPS 205 calls these n, d, h', a and k. */
typedef struct {
  size_t n; /* with a narrower type, gcc copies nodes with slow string instructions */
  uint8_t layers, height, fors_height, fors_trees;
} slh_parameters;

/* Returns 0 if there is no such set, or it is past the limits of config.h. */
static inline uint8_t slh_read_scheme(const uint8_t *scheme, slh_parameters *set) {
  static const LS_ROM slh_parameters sets[6] = {{16, 7, 9, 12, 14}, {16, 22, 3, 6, 33},
                                                {24, 7, 9, 14, 17}, {24, 22, 3, 8, 33},
                                                {32, 8, 8, 14, 22}, {32, 17, 4, 9, 35}};
  for (uint8_t i = 0; i < 6; i++) {
    *set = sets[i];
    if (set->n == scheme[1] && i % 2 == scheme[2]) {
      return (SLH_N_MAX == 32 || set->n <= SLH_N_MAX) &&
             (SLH_FORS_TREES_MAX == 35 || set->fors_trees <= SLH_FORS_TREES_MAX) &&
             (LS_WITH_SHA512_KEYS || set->n == 16 || scheme[0] == LS_SUITE_SLH_DSA_SHAKE);
    }
  }
  return 0;
}

static inline size_t slh_fors_bytes(const slh_parameters *set) {
  return (size_t)set->fors_trees * (1u + set->fors_height) * set->n;
}

static inline uint32_t slh_signature_bytes(const slh_parameters *set) {
  const uint32_t layer_nodes = (uint32_t)SLH_CHAINS(set->n) + set->height;
  return (uint32_t)slh_fors_bytes(set) + (1 + set->layers * layer_nodes) * (uint32_t)set->n;
}

#endif
