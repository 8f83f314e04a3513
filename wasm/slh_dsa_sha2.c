/* The SHA-256 kernels that verifying SLH-DSA needs, in one unit so that they share their rounds.
 * Nothing here is inlined for the compiler to fold, so the chain kernel does that by hand. */
#include "../native/core/hash/lanes/sha256.h"

#include "../native/core/hash/lanes/chains.template.h"
#include "../native/core/schemes/slh_dsa/tweak.h"

/* The compressed address fills words 0 to 3 with what all chains share. The upper half of word 4
 * is the chain and that of word 5 the step; the value follows at once. */
enum { SHARED_WORDS = 4, CHAIN_WORD = 4, STEP_WORD = 5 };

#define EACH_LANE(lane) LS_UNROLL(4) for (unsigned lane = 0; lane < LANES; lane++)

/* WebAssembly swaps bytes in vectors only. */
LANES_INLINE lanes swap(lanes words) {
  typedef int8_t bytes __attribute__((vector_size(16)));
  return (lanes)__builtin_wasm_swizzle_i8x16((bytes)words, (bytes){SHA2_SWAP_WORDS});
}

/* The word that is `at` bytes into each lane's item. */
LANES_INLINE lanes gather(const uint8_t *const items[LANES], size_t at) {
  lanes words;
  EACH_LANE(lane) words[lane] = *(const ls_loose_word *)(items[lane] + at);
  return swap(words);
}

LANES_INLINE void scatter(uint8_t *const items[LANES], size_t at, lanes words) {
  words = swap(words);
  EACH_LANE(lane) * (ls_loose_word *)(items[lane] + at) = words[lane];
}

/* For F and H, which fit one block after PK.seed's, and end in half a word. */
static void hash_lanes(const uint32_t seeded[8], uint8_t *digests, size_t digest_bytes,
                       const uint8_t *messages, size_t message_bytes, size_t stride, size_t count) {
  const size_t words = message_bytes / LANE_BYTES;
  lanes w[SHA2_SCHEDULE], midstate[8], state[8];
  for (size_t i = words; i < 15; i++) w[i] = lanes_all(0);
  w[15] = lanes_all(8 * (LS_SHA256_BLOCK + message_bytes));
  lanes_sha2_resume(midstate, seeded);
  for (size_t done = 0; done < count; done += LANES) {
    const uint8_t *in[LANES];
    uint8_t *out[LANES];
    EACH_LANE(lane) {
      const size_t item = done + lane < count ? done + lane : done;
      in[lane] = messages + item * stride, out[lane] = digests + item * digest_bytes;
    }
    for (size_t i = 0; i <= words; i++) w[i] = gather(in, LANE_BYTES * i - 2 * (i == words));
    w[words] = w[words] << 16 | 0x8000;
    sha2_rounds(state, midstate, midstate, w, 0, 64);
    for (size_t i = 0; i < digest_bytes / LANE_BYTES; i++) scatter(out, LANE_BYTES * i, state[i]);
  }
}

void ls_slh_sha2_short(const ls_sha256 *seeded, uint8_t *digests, size_t n, const uint8_t *messages,
                       size_t bytes, size_t count) {
  hash_lanes(seeded->state, digests, n, messages, bytes, bytes, count);
}

/* Every copy here has a constant size, since engines call out for the others. */
void ls_slh_sha2_climb(const ls_slh_tweak *tweak, uint8_t height, const ls_leaf *numbers,
                       uint8_t *nodes, const uint8_t *siblings, size_t stride, size_t count) {
  enum { N = 16, HEAD = SLH_SHA2_TWEAK_BYTES(N), BYTES = HEAD + 2 * N };
  uint8_t blocks[SLH_FORS_TREES_MAX][LS_SHA256_BLOCK];
  for (uint8_t level = 0; level < height; level++, siblings += N) {
    for (size_t i = 0; i < count; i++) {
      const ls_leaf number = numbers[i] >> level, is_right = number & 1;
      uint8_t *block = blocks[i];
      memcpy(block, tweak->bytes, LS_SHA256_BLOCK);
      block[HEAD - SLH_CHAIN_OR_HEIGHT + 3] = level + 1;
      ls_word_store_be32(block + HEAD - SLH_STEP_OR_INDEX, number >> 1);
      memcpy(block + HEAD + N * is_right, nodes + i * N, N);
      memcpy(block + HEAD + N * !is_right, siblings + i * stride, N);
    }
    if (count > 1) {
      hash_lanes(tweak->midstate, nodes, N, (const uint8_t *)blocks, BYTES, sizeof *blocks, count);
      continue;
    }
    /* One hash takes two thirds of the time of four lanes. */
    lanes state[2];
    memcpy(state, tweak->midstate, sizeof state);
    blocks[0][BYTES] = 0x80;
    ls_word_store_be32(blocks[0] + LS_SHA256_BLOCK - 4, 8 * (LS_SHA256_BLOCK + BYTES));
    ls_sha256_blocks((uint32_t *)state, blocks[0], 1);
    state[0] = swap(state[0]);
    memcpy(nodes, state, N);
  }
}

void ls_slh_sha2_chains(const ls_slh_tweak *tweak, const ls_chains *chains) {
  const size_t words = tweak->n / LANE_BYTES;
  static const lanes zero[8];
  lanes w[SHA2_SCHEDULE], midstate[8], shared[8];
  lanes_chains run;
  lanes_broadcast(w, tweak->bytes, 16);
  w[15] = lanes_all(8 * (LS_SHA256_BLOCK + SLH_SHA2_TWEAK_BYTES(n) + tweak->n));
  lanes_sha2_resume(midstate, tweak->midstate);
  sha2_rounds(shared, zero, midstate, w, 0, SHARED_WORDS);
  lanes_chains_begin(&run, chains);
  for (unsigned steps; (steps = lanes_chains_next(&run));) {
    w[CHAIN_WORD] = run.chain << 16;
    for (lanes step = run.step; steps--; step += 1) {
      lanes before = step;
      for (size_t i = 0; i < words; before = run.value[i++]) {
        w[STEP_WORD + i] = before << 16 | run.value[i] >> 16;
      }
      w[STEP_WORD + words] = before << 16 | 0x8000;
      sha2_rounds(run.value, midstate, shared, w, SHARED_WORDS, 64);
    }
  }
}
