/* AES-NI on a CPU that has AVX2 but no VAES. Only the rounds are narrow. */
#include "aesni.h"

/* A round whose key stays in memory. Compilers would load it, and spill a block to make room. */
VECTOR_INLINE aes_vector round_by(aes_vector state, const uint32_t *key) {
  __asm__ volatile("vaesenc %1, %0, %0" : "+x"(state) : "m"(*(const uint32_t(*)[4])key));
  return state;
}
#define vector_round_by round_by

#define LS_OWN_EIGHT_SCHEDULES

#define SHUFFLE(wide, indices) _mm256_shuffle_epi8(wide, (__m256i)(indices))
#define LOW(wide) ((aes_vector)_mm256_castsi256_si128(wide))
#define HIGH(wide) ((aes_vector)_mm256_extracti128_si256(wide, 1))
#define JOIN(low, high) _mm256_set_m128i((__m128i)(high), (__m128i)(low))

#define COLUMNS(f, r)                                                                              \
  VECTOR_COLUMN(f, 0, r), VECTOR_COLUMN(f, 1, r), VECTOR_COLUMN(f, 2, r), VECTOR_COLUMN(f, 3, r)
#define DRIFT(f, r)                                                                                \
  { COLUMNS(f, r), COLUMNS(f, r) }
#define EIGHT(word)                                                                                \
  { word, word, word, word, word, word, word, word }
#define RCON(round) EIGHT(VECTOR_RCON(round) << (round) % 4 * 8)

typedef uint32_t wide_words __attribute__((vector_size(32)));

typedef struct {
  wide_words drift[3], undrift[3], rcon[10];
} schedule_constants;

/* vector_four_begin and vector_four_next of kernels/aes/many_keys.template.h, on both halves of a
 * wide vector. Round key r of key k goes to out[r - 1][k % 4][k / 4]. */
VECTOR_INLINE void vector_eight_schedules(aes_vector out[10][4][2], const aes_vector keys[8]) {
  static const schedule_constants table = {
      {DRIFT(VECTOR_DRIFT, 1), DRIFT(VECTOR_DRIFT, 2), DRIFT(VECTOR_DRIFT, 3)},
      {DRIFT(VECTOR_UNDRIFT, 1), DRIFT(VECTOR_UNDRIFT, 2), DRIFT(VECTOR_UNDRIFT, 3)},
      {RCON(1), RCON(2), RCON(3), RCON(4), RCON(5), RCON(6), RCON(7), RCON(8), RCON(9), RCON(10)}};
  const schedule_constants *constants = &table;
  /* Hidden, or gcc builds each constant anew with two or three instructions. */
  __asm__("" : "+r"(constants));
  __m256i key[4], last[4], upper[2][2];
  VECTOR_UNROLL for (unsigned k = 0; k < 4; k++) key[k] = JOIN(keys[k], keys[k + 4]);
  const __m256i a = _mm256_unpacklo_epi32(key[0], key[1]),
                b = _mm256_unpackhi_epi32(key[0], key[1]);
  const __m256i c = _mm256_unpacklo_epi32(key[2], key[3]),
                d = _mm256_unpackhi_epi32(key[2], key[3]);
  const __m256i w0 = _mm256_unpacklo_epi64(a, c), w1 = _mm256_unpackhi_epi64(a, c);
  const __m256i w2 = _mm256_unpacklo_epi64(b, d), w3 = _mm256_unpackhi_epi64(b, d);
  last[0] = w3, last[1] = SHUFFLE(w0 ^ w1 ^ w2 ^ w3, constants->drift[0]);
  last[2] = SHUFFLE(w1 ^ w3, constants->drift[1]), last[3] = SHUFFLE(w2 ^ w3, constants->drift[2]);
  upper[0][0] = _mm256_unpackhi_epi64(key[0], key[1]);
  upper[0][1] = _mm256_unpackhi_epi64(key[2], key[3]);
  upper[1][0] = _mm256_unpacklo_epi32(w1 ^ w2, w2 ^ w3);
  upper[1][1] = _mm256_unpackhi_epi32(w1 ^ w2, w2 ^ w3);
  aes_vector low = LOW(w3), high = HIGH(w3);
  __m256i before = w3;
  VECTOR_UNROLL for (unsigned round = 1; round <= 10; round++) {
    const unsigned r = round % 4;
    const __m256i added = last[r] ^ (__m256i)constants->rcon[round - 1];
    low = vector_last_round(low, LOW(added)), high = vector_last_round(high, HIGH(added));
    last[r] = JOIN(low, high);
    const __m256i now = r ? SHUFFLE(last[r], constants->undrift[r - 1]) : last[r];
    const __m256i pairs[2] = {_mm256_unpacklo_epi32(now ^ before, now),
                              _mm256_unpackhi_epi32(now ^ before, now)};
    before = now;
    VECTOR_UNROLL for (unsigned pair = 0; pair < 2; pair++) {
      const __m256i lower = pairs[pair] ^ upper[round % 2][pair];
      upper[round % 2][pair] = pairs[pair];
      *(__m256i *)out[round - 1][2 * pair] = _mm256_unpacklo_epi64(lower, pairs[pair]);
      *(__m256i *)out[round - 1][2 * pair + 1] = _mm256_unpackhi_epi64(lower, pairs[pair]);
    }
  }
}
