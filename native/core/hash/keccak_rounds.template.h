/* Keccak-f[1600] (FIPS 202, 3.2 and 3.3). The includer defines the type keccak_word (a word or a
 * vector of them), KECCAK_INLINE, and KECCAK_EACH, which may unroll a loop of five. */
#ifndef KECCAK_INLINE
#error "define the word first"
#endif

#include "keccak.h"
#include "words.h"

static const LS_ROM uint8_t keccak_rho[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                              25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

#define KECCAK_ROTATE(x, bits) ((x) << (bits) | (x) >> ((64 - (bits)) & 63))

/* Row by row, so that few words are live at once. */
KECCAK_INLINE void keccak_round(keccak_word to[25], const keccak_word from[25], uint64_t constant) {
  keccak_word parity[5], theta[5], row[5];
  KECCAK_EACH
  for (unsigned x = 0; x < 5; x++) {
    parity[x] = ls_xor3(ls_xor3(from[x], from[x + 5], from[x + 10]), from[x + 15], from[x + 20]);
  }
  KECCAK_EACH
  for (unsigned x = 0; x < 5; x++) {
    theta[x] = parity[(x + 4) % 5] ^ KECCAK_ROTATE(parity[(x + 1) % 5], 1);
  }
  KECCAK_EACH
  for (unsigned y = 0; y < 5; y++) {
    KECCAK_EACH
    for (unsigned x = 0; x < 5; x++) {
      const unsigned column = (x + 3 * y) % 5, source = column + 5 * x;
      const keccak_word word = from[source] ^ theta[column];
      row[x] = KECCAK_ROTATE(word, keccak_rho[source]);
    }
    KECCAK_EACH
    for (unsigned x = 0; x < 5; x++) {
      to[x + 5 * y] = ls_chi(row[x], row[(x + 1) % 5], row[(x + 2) % 5]);
    }
  }
  to[0] ^= constant;
}

KECCAK_INLINE void keccak_permute(keccak_word state[25]) {
  keccak_word other[25];
  for (unsigned round = 0; round < 24; round += 2) {
    keccak_round(other, state, ls_keccak_constants[round]);
    keccak_round(state, other, ls_keccak_constants[round + 1]);
  }
}
