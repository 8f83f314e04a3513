/* The parameter sets, from their numbers (RFC 8391, 5.3 and 5.4; SP 800-208, 5). */
#ifndef LS_XMSS_PARAMETERS_H
#define LS_XMSS_PARAMETERS_H

#include "../../engine/digits.h"
#include "../../hash/keccak.h"
#include "job.h"
#include "leafsign/xmss.h"

#define XMSS_NUMBER_BYTES 4

typedef struct {
  ls_winternitz ots;
  uint8_t number, bytes, padding, rate;
  uint8_t height, layers; /* the height is one tree's */
  uint8_t index_bytes;
  const uint8_t *seed; /* PUB_SEED */
} suite;

/* Sets are numbered from 1, by hash and then by shape. Returns 0 for a code that names none of this
 * suite's. */
static inline uint8_t xmss_describe(suite *s, const uint8_t *scheme, uint8_t suite_number) {
  static const LS_ROM struct {
    uint8_t bytes, rate;
  } hashes[] = {{32, 0},
                {64, 0},
                {32, LS_SHAKE128_RATE},
                {64, LS_SHAKE256_RATE},
                {24, 0},
                {32, LS_SHAKE256_RATE},
                {24, LS_SHAKE256_RATE}};
  static const LS_ROM struct {
    uint8_t height, layers;
  } shapes[] = {{10, 1}, {16, 1}, {20, 1}, {10, 2}, {5, 4}, {20, 2},
                {10, 4}, {5, 8},  {20, 3}, {10, 6}, {5, 12}};
  const uint8_t is_multi = scheme[1], place = (uint8_t)(scheme[2] - 1);
  const uint8_t hash = is_multi ? place / 8 : place / 3,
                shape = is_multi ? 3 + place % 8 : place % 3;
  if (scheme[0] != suite_number || is_multi > 1 || hash >= sizeof hashes / sizeof *hashes) return 0;
  s->number = scheme[2];
  s->bytes = hashes[hash].bytes;
  s->padding = s->bytes == 24 ? 4 : s->bytes;
  s->rate = hashes[hash].rate;
  s->height = shapes[shape].height;
  s->layers = shapes[shape].layers;
  s->index_bytes = is_multi ? (uint8_t)((s->height * s->layers + 7) / 8) : 4;
  s->ots = (ls_winternitz){4, s->bytes, ls_xmss_chain_count(s->bytes), 3, 0, 0};
  return s->height <= LS_MAX_HEIGHT && s->bytes <= XMSS_NODE_MAX &&
         (LS_WITH_SHA512_KEYS || s->bytes < 64 || s->rate) &&
         suite_number == (s->rate ? LS_SUITE_XMSS_SHAKE : LS_SUITE_XMSS_SHA2);
}

static inline size_t xmss_public_key_bytes(const suite *s) {
  return XMSS_NUMBER_BYTES + 2u * s->bytes;
}

/* Of one layer's one-time signature and path. */
static inline uint32_t xmss_layer_bytes(const suite *s) {
  return (uint32_t)(s->ots.chains + s->height) * s->bytes;
}

static inline uint32_t xmss_signature_bytes(const suite *s) {
  return s->index_bytes + s->bytes + s->layers * xmss_layer_bytes(s);
}

#endif
