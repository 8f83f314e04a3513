/* The portable kernels, in constant time. One set of planes holds a long state or two short ones.
 */
#include "aes_planes.h"
#include "haraka.h"

/* Loads `blocks` round keys, repeated until they fill the planes. */
static void load_keys(ls_aes_planes *planes, const uint32_t (*keys)[4], size_t blocks) {
  uint8_t bytes[64];
  for (size_t i = 0; i < 16; i++) ls_store_le32(bytes + 4 * i, keys[i / 4 % blocks][i % 4]);
  ls_aes_planes_load(planes, bytes, 16, 4);
  ls_wipe(bytes, sizeof bytes);
}

/* A word of the state is four bits of each plane. */
static inline void mix(ls_aes_planes *planes, uint64_t sources) {
  for (uint8_t p = 0; p < 8; p++) {
    uint64_t mixed = 0;
    for (uint8_t at = 0; at < 64; at += 4) {
      mixed |= (planes->bit[p] >> 4 * (sources >> at & 15) & 15) << at;
    }
    planes->bit[p] = mixed;
  }
}

/* `width` is the number of blocks in a state. */
static inline void hash(uint8_t *out, const uint8_t *in, size_t count, size_t width) {
  ls_aes_planes constants[2 * LS_HARAKA_ROUNDS], planes;
  uint8_t state[64];
  for (size_t i = 0; i < 2 * LS_HARAKA_ROUNDS; i++) {
    load_keys(constants + i, ls_haraka_constants + i * width, width);
  }
  for (size_t done = 0; done < count; done += 4 / width) {
    const size_t blocks = ls_min(4, (count - done) * width);
    const uint8_t *input = in + done * width * 16;
    ls_aes_planes_load(&planes, input, 16, blocks);
    for (size_t round = 0; round < LS_HARAKA_ROUNDS; round++) {
      ls_aes_planes_round(&planes, constants + 2 * round, 0);
      ls_aes_planes_round(&planes, constants + 2 * round + 1, 0);
      if (width == 2) mix(&planes, LS_HARAKA256_MIX);
      else mix(&planes, LS_HARAKA512_MIX);
    }
    ls_aes_planes_store(&planes, state, 16, blocks);
    ls_xor(state, input, blocks * 16);
    if (width == 2) memcpy(out + done * LS_HARAKA_BYTES, state, blocks * 16);
    else ls_haraka512_truncate(out + done * LS_HARAKA_BYTES, state);
  }
  ls_wipe(&planes, sizeof planes);
  ls_wipe(state, sizeof state);
}

void LS_KERNEL(ls_haraka256)(uint8_t *out, const uint8_t *in, size_t count) {
  hash(out, in, count, 2);
}

void LS_KERNEL(ls_haraka512)(uint8_t *out, const uint8_t *in, size_t count) {
  hash(out, in, count, 4);
}

static uint32_t substitute_word(uint32_t word) {
  ls_aes_planes planes;
  uint32_t result = 0;
  for (uint8_t p = 0; p < 8; p++) planes.bit[p] = word >> p;
  ls_aes_planes_substitute(&planes);
  for (uint8_t p = 0; p < 8; p++) result |= (uint32_t)(planes.bit[p] & 0x01010101) << p;
  ls_wipe(&planes, sizeof planes);
  return result;
}

void LS_KERNEL(ls_aes256_expand)(ls_aes256_schedule *schedule, const uint8_t key[32]) {
  ls_aes256_expand_with(schedule, key, substitute_word);
}

void LS_KERNEL(ls_aes256_ctr)(uint8_t *out, const ls_aes256_schedule *schedule, uint32_t first,
                              size_t count) {
  ls_aes_planes keys[LS_AES256_ROUNDS + 1], planes;
  uint8_t counters[64] = {0};
  for (size_t i = 0; i <= LS_AES256_ROUNDS; i++) load_keys(keys + i, schedule->words + i, 1);
  for (size_t done = 0; done < count; done += 4) {
    for (size_t i = 0; i < 4; i++) ls_store_be32(counters + 16 * i + 12, first++);
    ls_aes_planes_load(&planes, counters, 16, 4);
    ls_aes_planes_xor(&planes, keys);
    for (size_t round = 1; round <= LS_AES256_ROUNDS; round++) {
      ls_aes_planes_round(&planes, keys + round, round == LS_AES256_ROUNDS);
    }
    ls_aes_planes_store(&planes, out + 16 * done, 16, ls_min(4, count - done));
  }
  ls_wipe(keys, sizeof keys);
  ls_wipe(&planes, sizeof planes);
}
