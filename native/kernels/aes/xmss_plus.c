/* The XMSS+ kernels of core/backend.h. */
#include "../../core/backend.h"
#include "cipher.template.h"

/* Each key schedule in flight holds about eight registers. */
#define VECTORS (BLOCKS == 4 ? 3 : 2)
#define GROUP (BLOCKS * VECTORS)

VECTOR_INLINE aes_vector broadcast(const uint8_t *block) { return vector_gather(block, 0, BLOCKS); }

void LS_KERNEL(ls_xmss_plus_expand)(uint8_t *values, const uint8_t *key, uint8_t first,
                                    size_t count) {
  const aes_vector keys = broadcast(key);
  aes_vector counter = VECTOR_ALL(0), blocks[CHAIN_VECTORS];
  for (uint32_t i = 0; i < BLOCKS; i++) counter[4 * i + 3] = (first + i) << 24;
  for (size_t done = 0; done < count;) {
    VECTOR_UNROLL for (unsigned i = 0; i < CHAIN_VECTORS; i++) {
      blocks[i] = counter;
      counter += VECTOR_OF(0, 0, 0, BLOCKS << 24);
    }
    vector_encrypt(blocks, &keys, 1, CHAIN_VECTORS);
    for (unsigned i = 0; i < CHAIN_VECTORS && done < count; i++, done += BLOCKS) {
      vector_scatter(values + 16 * done, 16, count - done, blocks[i]);
    }
  }
}

/* Takes one step of each of the first `count` chains, and of whatever follows them in the group. */
VECTOR_INLINE void step_chains(uint8_t *values, aes_vector x, size_t count) {
  for (size_t done = 0; done < count; done += GROUP, values += 16 * GROUP) {
    aes_vector keys[VECTORS], blocks[VECTORS];
    VECTOR_UNROLL for (unsigned i = 0; i < VECTORS; i++) {
      keys[i] = vector_load(values + i * VECTOR_BYTES);
      blocks[i] = x;
    }
    vector_encrypt(blocks, keys, VECTORS, 1);
    VECTOR_UNROLL for (unsigned i = 0; i < VECTORS; i++) {
      vector_store(values + i * VECTOR_BYTES, blocks[i]);
    }
  }
}

#define CHAINS_MAX 133
#define STEPS_MAX 31

/* Sorts the chains from long to short, so that those still running are always at the front. */
void LS_KERNEL(ls_xmss_plus_chains)(uint8_t *values, const uint8_t *x, const uint8_t *steps,
                                    size_t count) {
  uint8_t sorted[16 * (CHAINS_MAX + GROUP)];
  uint16_t order[CHAINS_MAX], at_least[STEPS_MAX + 1];
  const aes_vector input = broadcast(x);
  const uint8_t longest = ls_sort_chains(NULL, steps, count, order, at_least);
  for (size_t i = 0; i < count; i++) memcpy(sorted + 16 * i, values + 16 * order[i], 16);
  memset(sorted + 16 * count, 0, 16 * GROUP);
  for (size_t step = 1, running = count; running; step++) {
    for (const size_t going_on = step > longest ? 0 : at_least[step]; running > going_on;
         running--) {
      memcpy(values + 16 * order[running - 1], sorted + 16 * (running - 1), 16);
    }
    step_chains(sorted, input, running);
  }
  ls_wipe(sorted, 16 * count);
}

void LS_KERNEL(ls_xmss_plus_join)(uint8_t *parents, const uint8_t *children, const uint8_t *mask,
                                  size_t count) {
  const aes_vector left_mask = broadcast(mask), right_mask = broadcast(mask + 16);
  for (size_t done = 0; done < count; done += BLOCKS, children += 2 * VECTOR_BYTES) {
    const aes_vector right = vector_gather(children + 16, 32, count - done) ^ right_mask;
    aes_vector chain = vector_gather(children, 32, count - done) ^ left_mask, block = right;
    vector_mmo_zero_key(&chain, 1);
    vector_encrypt(&block, &chain, 1, 1);
    vector_scatter(parents + 16 * done, 16, count - done, block ^ right);
  }
}
