/* The kernels of core/backend.h, for sha256.h or keccak.h included before this. */
#include "../../hash/lanes/chains.template.h"
#include "tweak.h"

#ifdef LANES_SHA2
#define KERNEL(name) LS_KERNEL(ls_slh_sha2_##name)
#define TWEAK_BYTES SLH_SHA2_TWEAK_BYTES
#define BLOCK_WORDS 16
#else
#define KERNEL(name) LS_KERNEL(ls_slh_shake_##name)
#define TWEAK_BYTES SLH_SHAKE_TWEAK_BYTES
#define BLOCK_WORDS 25
#endif

#define VALUE_WORDS (SLH_N_MAX / LANE_BYTES)

/* What each lane adds to the three last words of the address. */
typedef struct {
  lanes key_pair, chain, step;
} address_words;

/* Places the low `bytes` bytes of a big-endian word that starts at `offset`. */
LANES_INLINE void place_word(lanes *block, size_t offset, lanes word, unsigned bytes) {
  LS_UNROLL(3)
  for (unsigned i = 0; i < bytes; i++) lanes_place_byte(block, offset + 3 - i, word >> 8 * i & 255);
}

/* Every word but the step and the value stays put, so the first rounds leave the loop. */
LANES_INLINE void advance_sized(const ls_slh_tweak *tweak, const address_words *address,
                                lanes *values, unsigned steps, const size_t n) {
  const size_t end = TWEAK_BYTES(n), words = n / LANE_BYTES;
  lanes fixed[BLOCK_WORDS] = {0}, block[BLOCK_WORDS], value[8] = {0}, step = address->step;
  LS_UNROLL_FOR_SPEED(8)
  for (size_t i = 0; i * LANE_BYTES < end; i++)
    lanes_broadcast(fixed + i, tweak->bytes + i * LANE_BYTES, 1);
  place_word(fixed, end - SLH_KEY_PAIR, address->key_pair, 2);
  place_word(fixed, end - SLH_CHAIN_OR_HEIGHT, address->chain, 1);
  LS_UNROLL_FOR_SPEED(8)
  for (size_t i = 0; i < words; i++) value[i] = values[i];
  for (; steps--; step += 1) {
    LS_UNROLL(25)
    for (size_t i = 0; i < BLOCK_WORDS; i++) block[i] = fixed[i];
    place_word(block, end - SLH_STEP_OR_INDEX, step, 3);
    lanes_place(block, end, value, words);
#ifdef LANES_SHA2
    lanes_sha2_pad(block, end + n, (lane_word)(LS_SHA256_BLOCK + end + n));
    lanes_sha2_resume(value, tweak->midstate);
    lanes_sha2(value, block);
#else
    lanes_shake_finish(block, end + n, LS_SHAKE256_RATE);
    LS_UNROLL_FOR_SPEED(4)
    for (size_t i = 0; i < words; i++) value[i] = block[i];
#endif
  }
  LS_UNROLL_FOR_SPEED(8)
  for (size_t i = 0; i < words; i++) values[i] = value[i];
}

/* Hashes each lane's value `steps` times, counting the address's last word up. */
LANES_SHARED void advance(const ls_slh_tweak *tweak, const address_words *address, lanes *values,
                          unsigned steps) {
#ifdef __OPTIMIZE_SIZE__
  advance_sized(tweak, address, values, steps, tweak->n);
#else
  if (tweak->n == 16) advance_sized(tweak, address, values, steps, 16);
  else if (tweak->n == 24) advance_sized(tweak, address, values, steps, 24);
  else advance_sized(tweak, address, values, steps, 32);
#endif
}

void KERNEL(chains)(const ls_slh_tweak *tweak, const ls_chains *chains) {
  lanes_chains run;
  lanes_chains_begin(&run, chains);
  for (unsigned steps; (steps = lanes_chains_next(&run));) {
    const address_words address = {lanes_all(0), run.chain, run.step};
    advance(tweak, &address, run.value, steps);
  }
}

void KERNEL(run)(const ls_slh_tweak *tweak, uint32_t first, uint8_t *values, const uint8_t *inputs,
                 size_t stride, size_t count) {
  const size_t n = tweak->n, words = n / LANE_BYTES;
  address_words address = {lanes_all(0), lanes_all(0), lanes_numbers() + first};
  lanes value[VALUE_WORDS];
  for (size_t done = 0; done < count; done += LANES, address.step += LANES) {
    const size_t used = ls_min(LANES, count - done);
    if (stride) lanes_load(value, words, inputs + done * stride, stride, used);
    else lanes_broadcast(value, inputs, words);
    advance(tweak, &address, value, 1);
    lanes_store(values + done * n, n, used, value, words);
  }
  ls_wipe(value, sizeof value);
}

/* The lanes run on across key pairs, so that a tree of eight leaves fills them too. */
void KERNEL(public)(const ls_slh_tweak *prf, const ls_slh_tweak *step, const uint8_t *seed,
                    uint32_t first, uint8_t *out, size_t stride, size_t count) {
  const size_t n = prf->n, words = n / LANE_BYTES, chains = SLH_CHAINS(n);
  address_words address = {lanes_all(first), lanes_numbers(), lanes_all(0)};
  lanes value[VALUE_WORDS];
  for (size_t left = count * chains, used; left; left -= used) {
    used = ls_min(LANES, left);
    lanes_broadcast(value, seed, words);
    advance(prf, &address, value, 1);
    advance(step, &address, value, SLH_CHAIN_STEPS);
    for (size_t lane = 0; lane < used; lane++) {
      uint8_t *end =
          out + (LANE(address.key_pair, lane) - first) * stride + LANE(address.chain, lane) * n;
      for (size_t i = 0; i < words; i++) lane_store(end + i * LANE_BYTES, LANE(value[i], lane));
    }
    address.chain += LANES;
    /* 1 in the lanes that have passed their last chain. */
    const lanes wrapped = ((lane_word)(chains - 1) - address.chain) >> (8 * LANE_BYTES - 1);
    address.key_pair += wrapped;
    address.chain -= (lane_word)chains & (0 - wrapped);
  }
}
