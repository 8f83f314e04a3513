#include "keccak.h"
#include "words.h"

/* FIPS 202, 3.2.5. */
const LS_ROM uint64_t ls_keccak_constants[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};

typedef uint64_t keccak_word;
#define KECCAK_INLINE static inline
#define KECCAK_EACH LS_UNROLL_FOR_SPEED(5)
#include "keccak_rounds.template.h"

void ls_keccak_permute(uint64_t state[25]) { keccak_permute(state); }

static void add_byte(ls_keccak *hash, uint8_t at, uint8_t byte) {
  hash->state[at / 8] ^= (uint64_t)byte << 8 * (at % 8);
}

void ls_keccak_begin(ls_keccak *hash, uint8_t rate) {
  memset(hash, 0, sizeof *hash);
  hash->rate = rate;
}

void ls_keccak_update(ls_keccak *hash, const uint8_t *data, size_t bytes) {
  while (bytes) {
    const uint8_t taken = hash->held % 8 == 0 && bytes >= 8 ? 8 : 1;
    if (taken == 8) hash->state[hash->held / 8] ^= ls_word_load_le64(data);
    else add_byte(hash, hash->held, *data);
    data += taken;
    bytes -= taken;
    hash->held += taken;
    if (hash->held == hash->rate) {
      ls_keccak_permute(hash->state);
      hash->held = 0;
    }
  }
}

void ls_keccak_finish(ls_keccak *hash, uint8_t suffix, uint8_t *digest, size_t bytes) {
  add_byte(hash, hash->held, suffix);
  add_byte(hash, hash->rate - 1, 0x80);
  ls_keccak_permute(hash->state);
  for (size_t i = 0; i < bytes; i++) digest[i] = (uint8_t)(hash->state[i / 8] >> 8 * (i % 8));
  LS_WIPE_HASH(hash, sizeof *hash);
}
