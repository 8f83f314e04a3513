/* The constant-time AES-128 back end. Every block has a key of its own, expanded as it goes. */
#include "aes.h"
#include "aes_planes.h"

/* FIPS 197, 5.2, for four keys. `spare` is the caller's, so that it is wiped once. */
static void next_round_key(ls_aes_planes *key, ls_aes_planes *spare, uint8_t constant) {
  *spare = *key;
  ls_aes_planes_substitute(spare);
  for (uint8_t p = 0; p < 8; p++) {
    uint64_t rotated =
        (spare->bit[p] >> 13 & LS_EACH_BLOCK(0x7)) | (spare->bit[p] >> 9 & LS_EACH_BLOCK(0x8));
    uint64_t x = key->bit[p] ^ rotated ^ LS_EACH_BLOCK(constant >> p & 1);
    x ^= x << 4 & LS_EACH_BLOCK(0xfff0);
    key->bit[p] = x ^ (x << 8 & LS_EACH_BLOCK(0xff00));
  }
}

void ls_aes_encrypt(uint8_t *blocks, const uint8_t *keys, size_t count, uint8_t blocks_per_key) {
  const size_t stride = (size_t)blocks_per_key * LS_AES_BLOCK;
  struct {
    ls_aes_planes key, spare, state[2];
  } work;
  for (size_t done = 0; done < count; done += 4) {
    const size_t width = ls_min(4, count - done);
    uint8_t *first = blocks + done * stride;
    uint8_t constant = 1;
    ls_aes_planes_load(&work.key, keys + done * LS_AES_BLOCK, LS_AES_BLOCK, width);
    for (uint8_t b = 0; b < blocks_per_key; b++) {
      ls_aes_planes_load(work.state + b, first + b * LS_AES_BLOCK, stride, width);
      ls_aes_planes_xor(work.state + b, &work.key);
    }
    for (uint8_t round = 1; round <= 10; round++) {
      next_round_key(&work.key, &work.spare, constant);
      constant = (uint8_t)(constant << 1 ^ (constant >> 7) * 0x1b);
      for (uint8_t b = 0; b < blocks_per_key; b++) {
        ls_aes_planes_round(work.state + b, &work.key, round == 10);
      }
    }
    for (uint8_t b = 0; b < blocks_per_key; b++) {
      ls_aes_planes_store(work.state + b, first + b * LS_AES_BLOCK, stride, width);
    }
  }
  ls_wipe(&work, sizeof work);
}

void ls_aes_encrypt_zero_key(uint8_t *blocks, size_t count) {
  static const uint8_t zero_keys[4 * LS_AES_BLOCK] = {0};
  for (size_t done = 0; done < count; done += 4) {
    ls_aes_encrypt(blocks + done * LS_AES_BLOCK, zero_keys, ls_min(4, count - done), 1);
  }
}
