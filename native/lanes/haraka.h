/* The kernels of hash/haraka.h. A vector holds the same block of LANES different states, so the
 * mixing never crosses from one block to the next. */
#include "../dispatch/haraka_table.h"
#include "interleave.h"

/* Vectors. The mixing shares execution units with AES, so narrow ones need more to keep them busy.
 */
#define IN_FLIGHT (LANES == 4 ? 8 : 12)

#if LANES == 1
#define lanes_repeat(block) lanes_load((const uint8_t *)(block))
#endif

/* Loads LANES states of `width` blocks. */
LANES_INLINE void load_states(lanes *state, const uint8_t *in, unsigned width) {
  LANES_UNROLL for (unsigned b = 0; b < width; b += 2) {
    const lanes first = lanes_load(in + b * LANES_BYTES);
    const lanes second = lanes_load(in + (b + 1) * LANES_BYTES);
    state[b] = lanes_even_blocks(first, second);
    state[b + 1] = lanes_odd_blocks(first, second);
  }
  if (width == 2) return;
  const lanes even[2] = {state[0], state[2]}, odd[2] = {state[1], state[3]};
  state[0] = lanes_even_blocks(even[0], even[1]);
  state[1] = lanes_even_blocks(odd[0], odd[1]);
  state[2] = lanes_odd_blocks(even[0], even[1]);
  state[3] = lanes_odd_blocks(odd[0], odd[1]);
}

LANES_INLINE void mix(lanes *state, unsigned width) {
  const lanes a = lanes_low_words(state[0], state[1]), b = lanes_high_words(state[0], state[1]);
  if (width == 2) {
    state[0] = a, state[1] = b;
    return;
  }
  const lanes c = lanes_low_words(state[2], state[3]), d = lanes_high_words(state[2], state[3]);
  state[0] = lanes_high_words(b, d);
  state[1] = lanes_low_words(c, a);
  state[2] = lanes_high_words(c, a);
  state[3] = lanes_low_words(b, d);
}

/* Hashes the states that fill a constant number of vectors. */
LANES_INLINE void hash_loaded(uint8_t *out, const lanes *input, unsigned vectors, unsigned width) {
  lanes x[IN_FLIGHT];
  LANES_UNROLL for (unsigned v = 0; v < vectors; v++) x[v] = input[v];
  /* Unrolled, this is no faster, and each call would first copy every constant to the stack. */
  LS_UNROLL(1) for (size_t round = 0; round < LS_HARAKA_ROUNDS; round++) {
    const uint32_t(*constants)[4] = ls_haraka_constants + 2 * width * round;
    LANES_UNROLL for (unsigned v = 0; v < vectors; v++) x[v] =
        lanes_round(x[v], lanes_repeat(constants[v % width]));
    LANES_UNROLL for (unsigned v = 0; v < vectors; v++) x[v] =
        lanes_round(x[v], lanes_repeat(constants[width + v % width]));
    LANES_UNROLL for (unsigned v = 0; v < vectors; v += width) mix(x + v, width);
  }
  LANES_UNROLL for (unsigned v = 0; v < vectors; v++) x[v] ^= input[v];
  LANES_UNROLL for (unsigned v = 0; v < vectors; v += width, out += 2 * LANES_BYTES) {
    if (width == 2) {
      lanes_store_zipped(out, x[v], x[v + 1]);
    } else {
      lanes_store_zipped(out, lanes_high_halves(x[v], x[v + 1]),
                         lanes_low_halves(x[v + 2], x[v + 3]));
    }
  }
}

LANES_INLINE void hash_vectors(uint8_t *out, const uint8_t *in, unsigned vectors, unsigned width) {
  lanes input[IN_FLIGHT];
  LANES_UNROLL for (unsigned v = 0; v < vectors; v += width) {
    load_states(input + v, in + v * LANES_BYTES, width);
  }
  hash_loaded(out, input, vectors, width);
}

LANES_INLINE void hash(uint8_t *out, const uint8_t *in, size_t count, unsigned width) {
  const size_t batch = IN_FLIGHT / width * LANES;
  size_t done = 0;
  for (; count - done >= batch; done += batch) {
    hash_vectors(out + 32 * done, in + 16 * width * done, IN_FLIGHT, width);
  }
  for (; done < count; done += LANES) {
    hash_vectors(out + 32 * done, in + 16 * width * done, width, width);
  }
}

static LANES_TARGET void haraka256(uint8_t *out, const uint8_t *in, size_t count) {
  hash(out, in, count, 2);
}

static LANES_TARGET void haraka512(uint8_t *out, const uint8_t *in, size_t count) {
  hash(out, in, count, 4);
}

#define NUMBER_BLOCK(block, numbers) numbers[block], numbers[block], numbers[block], numbers[block]

/* The children are put in order by a mask, which spares them a trip through memory. */
static LANES_TARGET void climb(uint8_t *nodes, const uint8_t *siblings, const uint32_t *numbers,
                               size_t count) {
  for (size_t done = 0; done < count; done += IN_FLIGHT / 4 * LANES) {
    lanes input[IN_FLIGHT];
    LANES_UNROLL for (unsigned v = 0; v < IN_FLIGHT; v += 4) {
      const size_t first = done + v / 4 * LANES;
      const lanes is_right = -((lanes){LANES_EACH(NUMBER_BLOCK, (numbers + first))} & 1);
      load_states(input + v, nodes + 32 * first, 2);
      load_states(input + v + 2, siblings + 32 * first, 2);
      LANES_UNROLL for (unsigned b = v; b < v + 2; b++) {
        const lanes swap = (input[b] ^ input[b + 2]) & is_right;
        input[b] ^= swap, input[b + 2] ^= swap;
      }
    }
    hash_loaded(nodes + 32 * done, input, IN_FLIGHT, 4);
  }
}

/* ShiftRows changes nothing when the four columns are equal. */
static LANES_TARGET uint32_t substitute_word(uint32_t word) {
  return lanes_last_round(LANES_ALL(word), LANES_ALL(0))[0];
}

static LANES_TARGET __attribute__((flatten)) void expand(ls_aes256_schedule *schedule,
                                                         const uint8_t key[32]) {
  ls_aes256_expand_with(schedule, key, substitute_word);
}

/* Encrypts a constant number of vectors of counters, each in the last word of its block. */
LANES_INLINE void encrypt_counters(uint8_t *out, const ls_aes256_schedule *schedule,
                                   lanes *counters, unsigned vectors) {
  lanes x[IN_FLIGHT];
  LANES_UNROLL for (unsigned v = 0; v < vectors; v++) {
    x[v] =
        lanes_shuffle(*counters, LANES_OF(0, 0, 0, 0x0c0d0e0f)) ^ lanes_repeat(schedule->words[0]);
    *counters += LANES_OF(0, 0, 0, LANES);
  }
  LANES_UNROLL for (unsigned round = 1; round < LS_AES256_ROUNDS; round++) {
    const lanes key = lanes_repeat(schedule->words[round]);
    LANES_UNROLL for (unsigned v = 0; v < vectors; v++) x[v] = lanes_round(x[v], key);
  }
  const lanes last = lanes_repeat(schedule->words[LS_AES256_ROUNDS]);
  LANES_UNROLL for (unsigned v = 0; v < vectors; v++) {
    lanes_store(out + v * LANES_BYTES, lanes_last_round(x[v], last));
  }
}

#define COUNTER_BLOCK(block, first) 0, 0, 0, first + block

static LANES_TARGET void stream(uint8_t *out, const ls_aes256_schedule *schedule, uint32_t first,
                                size_t count) {
  lanes counters = {LANES_EACH(COUNTER_BLOCK, first)};
  size_t done = 0;
  for (; count - done >= IN_FLIGHT * LANES; done += IN_FLIGHT * LANES) {
    encrypt_counters(out + 16 * done, schedule, &counters, IN_FLIGHT);
  }
  for (; done < count; done += LANES) encrypt_counters(out + 16 * done, schedule, &counters, 1);
}

const ls_haraka_table LANES_NAME(ls_haraka_table) = {LANES,  haraka256, haraka512,
                                                     expand, stream,    climb};
