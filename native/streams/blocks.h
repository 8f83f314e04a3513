/* The kernel of one long SHA-256 stream. */
#include "sha256.h"

STREAMS_TARGET void STREAMS_NAME(ls_sha256_blocks)(uint32_t words[8], const uint8_t *blocks,
                                                   size_t count) {
  sha256_state state = sha256_resume(words);
  for (; count--; blocks += LS_SHA256_BLOCK) {
    sha256_block block;
    sha256_load_block(&block, blocks);
    sha256_compress(&state, &block);
  }
  sha256_suspend(words, state);
}
