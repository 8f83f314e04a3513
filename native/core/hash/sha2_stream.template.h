/* The stream calls of SHA-256 or SHA-512, as SHA2_BITS and SHA2_NAME say. */
#if !defined(SHA2_BITS) || !defined(SHA2_NAME)
#error "define SHA2_BITS and SHA2_NAME first"
#endif

#include "words.h"

#if SHA2_BITS == 32
typedef uint32_t sha2_word;
typedef ls_sha256 sha2_hash;
#define sha2_load ls_load_be32
#define sha2_store ls_word_store_be32
#define sha2_blocks_here LS_KERNEL(ls_sha256_blocks)
#else
typedef uint64_t sha2_word;
typedef ls_sha512 sha2_hash;
#define sha2_load ls_word_load_be64
#define sha2_store ls_word_store_be64
#define sha2_blocks_here ls_sha512_blocks
#endif

enum { WORD = sizeof(sha2_word), BLOCK = 16 * WORD };

#ifndef SHA2_HAS_BLOCKS
#define SHA2_INLINE static inline
#define SHA2_EACH_ROUND LS_UNROLL_FOR_SPEED(16)
#define SHA2_EACH_PASS LS_UNROLL_FOR_SPEED(5)
#include "sha2_rounds.template.h"

#ifdef __wasm_simd128__
/* WebAssembly swaps bytes in vectors only. */
static inline void load_block(sha2_word w[16], const uint8_t *block) {
  typedef uint8_t bytes __attribute__((vector_size(16), aligned(1)));
  for (unsigned i = 0; i < WORD; i++) {
    const bytes in = ((const bytes *)block)[i];
    ((bytes *)w)[i] = __builtin_shufflevector(in, in, SHA2_SWAP_WORDS);
  }
}
#else
static inline void load_block(sha2_word w[16], const uint8_t *block) {
  for (uint8_t t = 0; t < 16; t++) w[t] = sha2_load(block + WORD * t);
}
#endif

void sha2_blocks_here(sha2_word state[8], const uint8_t *blocks, size_t count) {
  sha2_word w[SHA2_SCHEDULE];
  for (; count--; blocks += BLOCK) {
    load_block(w, blocks);
    sha2_compress(state, w);
  }
  LS_WIPE_HASH(w, sizeof w);
}
#endif

void SHA2_NAME(_begin)(sha2_hash *hash) {
  for (uint8_t i = 0; i < 8; i++) hash->state[i] = SHA2_NAME(_initial)[i];
  hash->length = 0;
}

void SHA2_NAME(_update)(sha2_hash *hash, const uint8_t *data, size_t bytes) {
  while (bytes) {
    const size_t held = (size_t)hash->length % BLOCK;
    size_t taken = bytes - bytes % BLOCK;
    if (held == 0 && taken) {
      SHA2_NAME(_blocks)(hash->state, data, taken / BLOCK);
    } else {
      taken = ls_min(bytes, BLOCK - held);
      memcpy(hash->block + held, data, taken);
      if (held + taken == BLOCK) SHA2_NAME(_blocks)(hash->state, hash->block, 1);
    }
    hash->length += taken;
    data += taken;
    bytes -= taken;
  }
}

/* FIPS 180-4, 5.1. */
void SHA2_NAME(_finish)(sha2_hash *hash, uint8_t digest[8 * WORD]) {
  const size_t held = (size_t)hash->length % BLOCK;
  memset(hash->block + held, 0, BLOCK - held);
  hash->block[held] = 0x80;
  if (held >= BLOCK - 2 * WORD) {
    SHA2_NAME(_blocks)(hash->state, hash->block, 1);
    memset(hash->block, 0, BLOCK);
  }
#ifdef __wasm__
  ls_word_store_be64(hash->block + BLOCK - 8, hash->length << 3);
#else
  ls_store_be32(hash->block + BLOCK - 8, (uint32_t)(hash->length >> 29));
  ls_store_be32(hash->block + BLOCK - 4, (uint32_t)hash->length << 3);
#endif
  SHA2_NAME(_blocks)(hash->state, hash->block, 1);
  for (uint8_t i = 0; i < 8; i++) sha2_store(digest + WORD * i, hash->state[i]);
  LS_WIPE_HASH(hash, sizeof *hash);
}
