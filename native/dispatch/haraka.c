/* Whole vectors go to the widest kernel, and what is left over to a narrower one. */
#include "cpu.h"
#include "haraka_table.h"

static const ls_haraka_table portable = {1,
                                         ls_haraka256_portable,
                                         ls_haraka512_portable,
                                         ls_aes256_expand_portable,
                                         ls_aes256_stream_portable,
                                         NULL};

/* The widest kernels that `count` items fill. */
static const ls_haraka_table *table_for(size_t count) {
  (void)count;
#if defined(LS_X86)
  if (ls_cpu_has(LS_CPU_AESNI | LS_CPU_VAES | LS_CPU_AVX2) && count >= 2) {
    return count >= 4 && ls_cpu_has(LS_CPU_AVX512) ? &ls_haraka_table_vaes512
                                                   : &ls_haraka_table_vaes256;
  }
  if (ls_cpu_has(LS_CPU_AESNI)) return &ls_haraka_table_aesni;
#elif defined(LS_ARM)
  if (ls_cpu_has(LS_CPU_ARM_AES)) return &ls_haraka_table_arm;
#endif
  return &portable;
}

/* Chooses the kernels for the next of `left` items, and says how many they take. */
static size_t next_share(size_t left, const ls_haraka_table **table) {
  *table = table_for(left);
  return left & ~((*table)->lanes - 1);
}

void ls_haraka256(uint8_t *out, const uint8_t *in, size_t count) {
  const ls_haraka_table *table;
  for (size_t done = 0, share; done < count; done += share) {
    share = next_share(count - done, &table);
    table->haraka256(out + 32 * done, in + 32 * done, share);
  }
}

void ls_haraka512(uint8_t *out, const uint8_t *in, size_t count) {
  const ls_haraka_table *table;
  for (size_t done = 0, share; done < count; done += share) {
    share = next_share(count - done, &table);
    table->haraka512(out + 32 * done, in + 64 * done, share);
  }
}

ls_haraka_climb_kernel *ls_haraka_climber(void) { return table_for(SIZE_MAX)->climb; }

void ls_aes256_expand(ls_aes256_schedule *schedule, const uint8_t key[32]) {
  table_for(1)->expand(schedule, key);
}

void ls_aes256_stream(uint8_t *out, const ls_aes256_schedule *schedule, uint32_t first,
                      size_t count) {
  const ls_haraka_table *table;
  for (size_t done = 0, share; done < count; done += share) {
    share = next_share(count - done, &table);
    table->stream(out + 16 * done, schedule, first + (uint32_t)done, share);
  }
}
