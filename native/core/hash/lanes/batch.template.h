/* The batch call of the hash included before this: many messages of one length. */
#ifndef LANES
#error "include a hash from hash/lanes first"
#endif

/* Lane i gets the block that starts `at` bytes into message i; past the end it holds zeros. */
LANES_SHARED void load_block(lanes *block, size_t block_bytes, const uint8_t *messages,
                             size_t message_bytes, size_t at, size_t count) {
  const size_t held = at < message_bytes ? ls_min(message_bytes - at, block_bytes) : 0;
  const size_t words = held / LANE_BYTES;
  memset(block + words, 0, (block_bytes / LANE_BYTES - words) * sizeof *block);
  if (words) lanes_load(block, words, messages + at, message_bytes, count);
  for (size_t i = words * LANE_BYTES; i < held; i++) {
    for (size_t lane = 0; lane < count; lane++) {
      const lane_word byte = messages[lane * message_bytes + at + i];
      LANE(block[words], lane) |= byte << LANE_BYTE_SHIFT(i % LANE_BYTES);
    }
  }
}

#ifdef LANES_SHA2
void LS_KERNEL(LANES_SHA2(_batch))(const LANES_SHA2() * prefix, uint8_t *digests,
                                   size_t digest_bytes, const uint8_t *messages,
                                   size_t message_bytes, size_t count) {
  const size_t last = (message_bytes + 2 * LANE_BYTES) / LANES_BLOCK * LANES_BLOCK;
  lanes state[8], block[16];
  for (size_t first = 0; first < count; first += LANES) {
    const size_t used = ls_min(LANES, count - first);
    lanes_sha2_resume(state, prefix->state);
    for (size_t at = 0; at <= last; at += LANES_BLOCK) {
      load_block(block, LANES_BLOCK, messages + first * message_bytes, message_bytes, at, used);
      if (message_bytes / LANES_BLOCK == at / LANES_BLOCK) {
        lanes_place_byte(block, message_bytes - at, lanes_all(0x80));
      }
      if (at == last) block[15] = lanes_all(8 * (lane_word)(prefix->length + message_bytes));
      lanes_sha2_shared(state, block);
    }
    lanes_store(digests + first * digest_bytes, digest_bytes, used, state,
                digest_bytes / LANE_BYTES);
  }
  LS_WIPE_HASH(state, sizeof state);
  LS_WIPE_HASH(block, sizeof block);
}

#else
void LS_KERNEL(ls_shake_batch)(uint8_t rate, uint8_t *digests, size_t digest_bytes,
                               const uint8_t *messages, size_t message_bytes, size_t count) {
  lanes state[25], block[LS_SHAKE128_RATE / 8];
  for (size_t first = 0; first < count; first += LANES) {
    const size_t used = ls_min(LANES, count - first);
    memset(state, 0, sizeof state);
    for (size_t at = 0; at <= message_bytes; at += rate) {
      load_block(block, rate, messages + first * message_bytes, message_bytes, at, used);
      for (unsigned i = 0; i < rate / 8u; i++) state[i] ^= block[i];
      if (message_bytes - at < rate) lanes_shake_finish(state, message_bytes - at, rate);
      else lanes_keccak(state);
    }
    lanes_store(digests + first * digest_bytes, digest_bytes, used, state, digest_bytes / 8);
  }
  LS_WIPE_HASH(state, sizeof state);
  LS_WIPE_HASH(block, sizeof block);
}
#endif
