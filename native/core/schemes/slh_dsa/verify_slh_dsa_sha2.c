#include "suite_sha2.h"
#include "verify.template.h"

/* A build with no faster kernel to choose leaves this to the engine. */
#ifdef LS_DISPATCH
void LS_KERNEL(ls_slh_sha2_climb)(const ls_slh_tweak *tweak, uint8_t height, const ls_leaf *numbers,
                                  uint8_t *nodes, const uint8_t *siblings, size_t stride,
                                  size_t count) {
  enum { N = 16, HEAD = SLH_SHA2_TWEAK_BYTES(N) };
  uint8_t messages[SUITE_PATHS_MAX][HEAD + 2 * N];
  slh_seeded seeded = {.h.as.narrow.length = LS_SHA256_BLOCK};
  memcpy(seeded.h.as.narrow.state, tweak->midstate, sizeof seeded.h.as.narrow.state);
  for (uint8_t level = 0; level < height; level++, siblings += N) {
    for (size_t i = 0; i < count; i++) {
      const ls_leaf number = numbers[i] >> level, is_right = number & 1;
      memcpy(messages[i], tweak->bytes, HEAD);
      messages[i][HEAD - SLH_CHAIN_OR_HEIGHT + 3] = level + 1;
      ls_store_be32(messages[i] + HEAD - SLH_STEP_OR_INDEX, number >> 1);
      memcpy(messages[i] + HEAD + N * is_right, nodes + i * N, N);
      memcpy(messages[i] + HEAD + N * !is_right, siblings + i * stride, N);
    }
    slh_batch(&seeded, 0, nodes, N, (const uint8_t *)messages, sizeof *messages, count);
  }
}
#endif
