#include "blake.h"
#include "sha256.h"

typedef uint32_t blake_word;
#define blake_load ls_load_be32
#define BLAKE_ROUNDS 14
#define BLAKE_ROTATIONS 16, 12, 8, 7
#define BLAKE_CONSTANT(i) ((uint32_t)(pi[(i) / 2] >> ((i) % 2 ? 0 : 32)))
#include "blake_rounds.template.h"

void ls_blake256_short(uint8_t digest[32], const uint8_t *data, uint8_t bytes) {
  uint8_t block[64] = {0};
  uint32_t state[8];
  memcpy(block, data, bytes);
  block[bytes] = 0x80;
  block[55] |= 1;
  ls_store_be32(block + 60, 8u * bytes);
  for (unsigned i = 0; i < 8; i++) state[i] = ls_sha256_initial[i];
  compress(state, block, 8u * bytes, 0);
  for (unsigned i = 0; i < 8; i++) ls_store_be32(digest + 4 * i, state[i]);
  ls_wipe(block, sizeof block);
  ls_wipe(state, sizeof state);
}
