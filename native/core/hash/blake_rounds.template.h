/* BLAKE's compression function. The includer defines the type blake_word, blake_load, BLAKE_ROUNDS,
 * the list BLAKE_ROTATIONS, and BLAKE_CONSTANT(i) in terms of `pi`. */
#ifndef BLAKE_ROUNDS
#error "define the word and the rounds first"
#endif

#include "words.h"

/* The start of the fraction of pi. */
static const uint64_t pi[16] = {
    0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89,
    0x452821e638d01377, 0xbe5466cf34e90c6c, 0xc0ac29b7c97c50dd, 0x3f84d5b5b5470917,
    0x9216d5d98979fb1b, 0xd1310ba698dfb5ac, 0x2ffd72dbd01adfb7, 0xb8e1afed6a267e96,
    0xba7c9045f12c7f99, 0x24a19947b3916cf7, 0x0801f2e2858efc16, 0x636920d871574e69};

/* The order in which each round takes the message's words, one hexadecimal digit for each. */
static const uint64_t orders[10] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194,
                                    0x7931dcbe265a40f8, 0x905724afe1bc683d, 0x2c6a0b834d75fe19,
                                    0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5,
                                    0xa2847615fb9e3cd0};

static inline blake_word rotate_right(blake_word x, uint8_t bits) {
  return x >> bits | x << (8 * sizeof x - bits);
}

/* `low` and `high` count the message's bits up to the end of this block. */
static void compress(blake_word state[8], const uint8_t *block, blake_word low, blake_word high) {
  static const uint8_t bits[4] = {BLAKE_ROTATIONS};
  blake_word m[16], v[16];
  for (unsigned i = 0; i < 16; i++) m[i] = blake_load(block + i * sizeof *m);
  LS_UNROLL(8)
  for (unsigned i = 0; i < 8; i++) v[i] = state[i], v[8 + i] = BLAKE_CONSTANT(i);
  v[12] ^= low, v[13] ^= low, v[14] ^= high, v[15] ^= high;
#ifndef __wasm__
  LS_UNROLL(16)
#endif
  for (unsigned round = 0; round < BLAKE_ROUNDS; round++) {
    /* Four columns, then four diagonals. */
    LS_UNROLL(8)
    for (unsigned i = 0; i < 8; i++) {
      const unsigned slant = i / 4, words = (unsigned)(orders[round % 10] >> (56 - 8 * i));
      const unsigned j = words >> 4 & 15, k = words & 15;
      const unsigned a = i % 4, b = 4 + (i + slant) % 4;
      const unsigned c = 8 + (i + 2 * slant) % 4, d = 12 + (i + 3 * slant) % 4;
      v[a] += (m[j] ^ BLAKE_CONSTANT(k)) + v[b], v[d] = rotate_right(v[d] ^ v[a], bits[0]);
      v[c] += v[d], v[b] = rotate_right(v[b] ^ v[c], bits[1]);
      v[a] += (m[k] ^ BLAKE_CONSTANT(j)) + v[b], v[d] = rotate_right(v[d] ^ v[a], bits[2]);
      v[c] += v[d], v[b] = rotate_right(v[b] ^ v[c], bits[3]);
    }
  }
  LS_UNROLL(8)
  for (unsigned i = 0; i < 8; i++) state[i] ^= v[i] ^ v[8 + i];
  ls_wipe(m, sizeof m);
}
