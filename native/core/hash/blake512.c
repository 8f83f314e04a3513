#include "blake.h"
#include "sha512.h"

typedef uint64_t blake_word;
#define blake_load ls_word_load_be64
#define BLAKE_ROUNDS 16
#define BLAKE_ROTATIONS 32, 25, 16, 11
#define BLAKE_CONSTANT(i) pi[i]
#include "blake_rounds.template.h"

enum { BLOCK = LS_BLAKE512_BLOCK, LENGTH_AT = BLOCK - 16 };

static void take_block(ls_blake512 *hash, const uint8_t *block, uint64_t counted_bytes) {
  compress(hash->state, block, counted_bytes << 3, counted_bytes >> 61);
}

void ls_blake512_begin(ls_blake512 *hash) {
  for (unsigned i = 0; i < 8; i++) hash->state[i] = ls_sha512_initial[i];
  hash->length = 0;
}

void ls_blake512_update(ls_blake512 *hash, const uint8_t *data, size_t bytes) {
  for (size_t taken; bytes; data += taken, bytes -= taken) {
    const size_t held = (size_t)hash->length % BLOCK;
    taken = ls_min(bytes, BLOCK - held);
    hash->length += taken;
    if (taken < BLOCK) memcpy(hash->block + held, data, taken);
    if (held + taken == BLOCK) take_block(hash, held ? hash->block : data, hash->length);
  }
}

/* A block of nothing but padding takes a count of zero. */
void ls_blake512_finish(ls_blake512 *hash, uint8_t digest[LS_BLAKE512_BYTES]) {
  size_t held = (size_t)hash->length % BLOCK;
  hash->block[held] = 0x80;
  memset(hash->block + held + 1, 0, BLOCK - held - 1);
  if (held >= LENGTH_AT) {
    take_block(hash, hash->block, hash->length);
    memset(hash->block, 0, BLOCK);
    held = 0;
  }
  hash->block[LENGTH_AT - 1] |= 1;
  ls_word_store_be64(hash->block + LENGTH_AT, hash->length >> 61);
  ls_word_store_be64(hash->block + LENGTH_AT + 8, hash->length << 3);
  take_block(hash, hash->block, held ? hash->length : 0);
  for (unsigned i = 0; i < 8; i++) ls_word_store_be64(digest + 8 * i, hash->state[i]);
  ls_wipe(hash, sizeof *hash);
}
