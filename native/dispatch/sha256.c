#include "../core/hash/sha256.h"
#include "lanes.h"

void ls_sha256_blocks_shani(uint32_t state[8], const uint8_t *blocks, size_t count);
void ls_sha256_blocks_bmi2(uint32_t state[8], const uint8_t *blocks, size_t count);
void ls_sha256_blocks_arm(uint32_t state[8], const uint8_t *blocks, size_t count);

void ls_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count) {
#if defined(LS_X86)
  if (ls_cpu_has(LS_CPU_SHANI)) ls_sha256_blocks_shani(state, blocks, count);
  else if (ls_cpu_has(LS_CPU_AVX2)) ls_sha256_blocks_bmi2(state, blocks, count);
  else
#elif defined(LS_ARM)
  if (ls_cpu_has(LS_CPU_ARM_SHA2)) ls_sha256_blocks_arm(state, blocks, count);
  else
#endif
    ls_sha256_blocks_portable(state, blocks, count);
}

LS_SHA256_VARIANTS(ls_sha256_batch);

void ls_sha256_batch(const ls_sha256 *prefix, uint8_t *digests, size_t digest_bytes,
                     const uint8_t *messages, size_t message_bytes, size_t count) {
  LS_SHA256_PICK(ls_sha256_batch, count)
  (prefix, digests, digest_bytes, messages, message_bytes, count);
}
