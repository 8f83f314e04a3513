/* The kernels of XMSS+ over the linked AES back end. */
#include "../../hash/aes_steps.h"

void LS_KERNEL(ls_xmss_plus_expand)(uint8_t *values, const uint8_t *key, uint8_t first,
                                    size_t count) {
  uint8_t keys[LS_AES_LANE_BYTES];
  for (size_t lane = 0; lane < LS_AES_BATCH; lane++) memcpy(keys + 16 * lane, key, 16);
  for (size_t done = 0; done < count; done += LS_AES_BATCH, values += sizeof keys) {
    const size_t width = ls_min(LS_AES_BATCH, count - done);
    memset(values, 0, 16 * width);
    for (size_t lane = 0; lane < width; lane++) values[16 * lane + 15] = first++;
    ls_aes_encrypt(values, keys, width, 1);
  }
  ls_wipe(keys, sizeof keys);
}

void LS_KERNEL(ls_xmss_plus_chains)(uint8_t *values, const uint8_t *x, const uint8_t *steps,
                                    size_t count) {
  uint8_t keys[LS_AES_LANE_BYTES];
#if LS_AES_BATCH == 1
  for (; count--; values += 16) {
    for (uint8_t left = *steps++; left; left--) {
      memcpy(keys, values, 16);
      memcpy(values, x, 16);
      ls_aes_encrypt(values, keys, 1, 1);
    }
  }
#else
  /* A lane whose chain has ended takes up the next one. */
  uint8_t blocks[LS_AES_LANE_BYTES], *homes[LS_AES_BATCH], left[LS_AES_BATCH];
  for (size_t next = 0, busy = 0; next < count || busy;) {
    for (; busy < LS_AES_BATCH && next < count; next++) {
      homes[busy] = values + 16 * next;
      left[busy] = steps[next];
      busy += steps[next] != 0;
    }
    for (size_t lane = 0; lane < busy; lane++) {
      memcpy(keys + 16 * lane, homes[lane], 16);
      memcpy(blocks + 16 * lane, x, 16);
    }
    ls_aes_encrypt(blocks, keys, busy, 1);
    for (size_t lane = busy; lane--;) {
      memcpy(homes[lane], blocks + 16 * lane, 16);
      if (--left[lane] == 0) homes[lane] = homes[--busy], left[lane] = left[busy];
    }
  }
  ls_wipe(blocks, sizeof blocks);
#endif
  ls_wipe(keys, sizeof keys);
}

void LS_KERNEL(ls_xmss_plus_join)(uint8_t *parents, const uint8_t *children, const uint8_t *mask,
                                  size_t count) {
  uint8_t chains[LS_AES_LANE_BYTES], rights[LS_AES_LANE_BYTES];
  for (size_t done = 0; done < count; done += LS_AES_BATCH, parents += sizeof chains) {
    const size_t width = ls_min(LS_AES_BATCH, count - done);
    for (size_t lane = 0; lane < width; lane++, children += 32) {
      for (uint8_t i = 0; i < 16; i++) {
        chains[16 * lane + i] = children[i] ^ mask[i];
        rights[16 * lane + i] = children[16 + i] ^ mask[16 + i];
      }
    }
    ls_mmo_chain_step(chains, width);
    ls_mmo_step(chains, rights, width);
    memcpy(parents, chains, 16 * width);
  }
}
