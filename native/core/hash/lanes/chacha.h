/* The ChaCha12 permutation across lanes; see words.template.h. */
#ifndef LS_LANES_CHACHA_H
#define LS_LANES_CHACHA_H

#include "../chacha.h"

typedef uint32_t lane_word;
#define LANE_BYTES 4
#define lane_load ls_load_le32
#define lane_store ls_store_le32
#define LANE_LATER(word, bits) ((word) << (bits))
#define LANE_EARLIER(word, bits) ((word) >> (bits))
#define LANE_BYTE_SHIFT(at) (8 * (at))
#include "words.template.h"

#define LS_PICK_ITEMS LANES
#include "pick.template.h"

#define CHACHA_ROTATE(x, bits) ((x) << (bits) | (x) >> (32 - (bits)))

/* Below AVX-512 a vector has no rotation, and one shuffle is cheaper than two shifts. */
#if LANES == 4 || LANES == 8
typedef uint8_t chacha_bytes __attribute__((vector_size(LS_VECTOR_BYTES)));
#define CHACHA_TURNED(n, by)                                                                       \
  4 * n + (4 - by) % 4, 4 * n + (5 - by) % 4, 4 * n + (6 - by) % 4, 4 * n + (7 - by) % 4
#define CHACHA_ROTATE_BYTES(x, by)                                                                 \
  ((lanes)LS_PICK((chacha_bytes)(x), (chacha_bytes)(x), LS_EACH(CHACHA_TURNED, by)))
#else
#define CHACHA_ROTATE_BYTES(x, by) CHACHA_ROTATE(x, 8 * by)
#endif

LANES_INLINE void chacha_quarter(lanes *x, unsigned a, unsigned b, unsigned c, unsigned d) {
  x[a] += x[b], x[d] = CHACHA_ROTATE_BYTES(x[d] ^ x[a], 2);
  x[c] += x[d], x[b] = CHACHA_ROTATE(x[b] ^ x[c], 12);
  x[a] += x[b], x[d] = CHACHA_ROTATE_BYTES(x[d] ^ x[a], 1);
  x[c] += x[d], x[b] = CHACHA_ROTATE(x[b] ^ x[c], 7);
}

LANES_INLINE void chacha_permute(lanes x[16]) {
  LS_UNROLL(1)
  for (unsigned round = 0; round < 12; round += 2) {
    LS_UNROLL(4)
    for (unsigned i = 0; i < 4; i++) chacha_quarter(x, i, 4 + i, 8 + i, 12 + i);
    LS_UNROLL(4)
    for (unsigned i = 0; i < 4; i++) {
      chacha_quarter(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
  }
}

/* The first `count` items, each of `words` words (8 or 16), to or from the lanes. Unlike
 * lanes_load, these need the items to be adjacent, and in return transpose in registers. */
#if LANES == 1
LANES_INLINE void chacha_load(lanes *to, size_t words, const uint8_t *items, size_t count) {
  (void)count;
  lanes_broadcast(to, items, words);
}

LANES_INLINE void chacha_store(uint8_t *items, size_t count, lanes *from, size_t words) {
  (void)count;
  for (size_t i = 0; i < words; i++) lane_store(items + i * LANE_BYTES, from[i]);
}
#else
#define CHACHA_ALTERNATE(n, from) 2 * n + from
#define CHACHA_ZIP(n, from) (n + from) % 2 * LANES + (n + from) / 2

LANES_INLINE void chacha_load(lanes *to, size_t words, const uint8_t *items, size_t count) {
  lanes before[16], padded[16];
  if (count < LANES) {
    memset(padded, 0, words * sizeof(lanes));
    items = (const uint8_t *)memcpy(padded, items, count * words * LANE_BYTES);
  }
  LS_UNROLL(16)
  for (size_t i = 0; i < words; i++) memcpy(to + i, items + i * sizeof(lanes), sizeof(lanes));
  LS_UNROLL(4)
  for (size_t pass = 0; pass < words / 8 + 2; pass++) {
    LS_UNROLL(16)
    for (size_t i = 0; i < words; i++) before[i] = to[i];
    LS_UNROLL(8)
    for (size_t i = 0; i < words / 2; i++) {
      const lanes a = before[2 * i], b = before[2 * i + 1];
      to[i] = LS_PICK(a, b, LS_EACH(CHACHA_ALTERNATE, 0));
      to[words / 2 + i] = LS_PICK(a, b, LS_EACH(CHACHA_ALTERNATE, 1));
    }
  }
}

/* Overwrites `from`. */
LANES_INLINE void chacha_store(uint8_t *items, size_t count, lanes *from, size_t words) {
  lanes before[16], padded[16];
  uint8_t *out = count < LANES ? (uint8_t *)padded : items;
  LS_UNROLL(4)
  for (size_t pass = 0; pass < words / 8 + 2; pass++) {
    LS_UNROLL(16)
    for (size_t i = 0; i < words; i++) before[i] = from[i];
    LS_UNROLL(8)
    for (size_t i = 0; i < words / 2; i++) {
      const lanes a = before[i], b = before[words / 2 + i];
      from[2 * i] = LS_PICK(a, b, LS_EACH(CHACHA_ZIP, 0));
      from[2 * i + 1] = LS_PICK(a, b, LS_EACH(CHACHA_ZIP, LANES));
    }
  }
  LS_UNROLL(16)
  for (size_t i = 0; i < words; i++) memcpy(out + i * sizeof(lanes), from + i, sizeof(lanes));
  if (count < LANES) memcpy(items, padded, count * words * LANE_BYTES);
}
#endif

#endif
