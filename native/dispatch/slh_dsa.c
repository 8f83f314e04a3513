#include "../core/schemes/slh_dsa/kernels.h"
#include "lanes.h"

#define DISPATCH(prefix, VARIANTS, PICK)                                                           \
  VARIANTS(prefix##_chains);                                                                       \
  VARIANTS(prefix##_run);                                                                          \
  VARIANTS(prefix##_ends);                                                                         \
  void prefix##_chains(const ls_slh_tweak *tweak, const ls_chains *chains) {                       \
    PICK(prefix##_chains, chains->count)(tweak, chains);                                           \
  }                                                                                                \
  void prefix##_run(const ls_slh_tweak *tweak, uint32_t first, uint8_t *values,                    \
                    const uint8_t *inputs, size_t stride, size_t count) {                          \
    PICK(prefix##_run, count)(tweak, first, values, inputs, stride, count);                        \
  }                                                                                                \
  void prefix##_ends(const ls_slh_tweak *prf, const ls_slh_tweak *step, const uint8_t *seed,       \
                     uint32_t first, uint8_t *ends, size_t stride, size_t count) {                 \
    PICK(prefix##_ends, SLH_CHAINS(prf->n))(prf, step, seed, first, ends, stride, count);          \
  }

DISPATCH(ls_slh_sha2, LS_SHA256_VARIANTS, LS_SHA256_PICK)
DISPATCH(ls_slh_shake, LS_WIDE_VARIANTS, LS_WIDE_PICK)

ls_slh_climb_kernel ls_slh_sha2_climb_shani, ls_slh_sha2_climb_arm;

ls_slh_climb_kernel *ls_slh_sha2_climber(void) {
#if defined(LS_X86)
  if (ls_cpu_has(LS_CPU_SHANI)) return ls_slh_sha2_climb_shani;
#elif defined(LS_ARM)
  if (ls_cpu_has(LS_CPU_ARM_SHA2)) return ls_slh_sha2_climb_arm;
#endif
  return NULL;
}
