/* The PRUNE-HORST kernels of core/backend.h. A vector holds the same block of BLOCKS different
 * states, so the mixing never crosses from one block to the next. */
#include "../../core/hash/haraka.h"
#include "interleave.template.h"

/* Vectors. The mixing shares execution units with AES, so narrow ones need more to keep them busy.
 */
#define IN_FLIGHT (BLOCKS == 4 ? 8 : 12)

#if BLOCKS == 1
#define vector_repeat(block) vector_load((const uint8_t *)(block))
#endif

/* Where a round takes its key from memory, each state is mixed during the next one's rounds. Where
 * the key needs a register, all states share it. */
#ifdef vector_round_by
#define STAGGERED 1
#else
#define STAGGERED 0
#define vector_round_by(state, key_at) vector_round(state, vector_repeat(key_at))
#endif

/* Loads BLOCKS states of `width` blocks. */
VECTOR_INLINE void load_states(aes_vector *state, const uint8_t *in, unsigned width) {
  VECTOR_UNROLL for (unsigned b = 0; b < width; b += 2) {
    const aes_vector first = vector_load(in + b * VECTOR_BYTES);
    const aes_vector second = vector_load(in + (b + 1) * VECTOR_BYTES);
    state[b] = vector_even_blocks(first, second);
    state[b + 1] = vector_odd_blocks(first, second);
  }
  if (width == 2) return;
  const aes_vector even[2] = {state[0], state[2]}, odd[2] = {state[1], state[3]};
  state[0] = vector_even_blocks(even[0], even[1]);
  state[1] = vector_even_blocks(odd[0], odd[1]);
  state[2] = vector_odd_blocks(even[0], even[1]);
  state[3] = vector_odd_blocks(odd[0], odd[1]);
}

VECTOR_INLINE void mix(aes_vector *state, unsigned width) {
  const aes_vector a = vector_low_words(state[0], state[1]),
                   b = vector_high_words(state[0], state[1]);
  if (width == 2) {
    state[0] = a, state[1] = b;
    return;
  }
  const aes_vector c = vector_low_words(state[2], state[3]),
                   d = vector_high_words(state[2], state[3]);
  state[0] = vector_high_words(b, d);
  state[1] = vector_low_words(c, a);
  state[2] = vector_high_words(c, a);
  state[3] = vector_low_words(b, d);
}

/* Hashes the states that fill a constant number of vectors. */
VECTOR_INLINE void hash_loaded(uint8_t *out, const aes_vector *input, unsigned vectors,
                               unsigned width) {
  const unsigned group = STAGGERED ? width : vectors;
  aes_vector x[IN_FLIGHT];
  VECTOR_UNROLL for (unsigned v = 0; v < vectors; v++) x[v] = input[v];
  /* Unrolled, this is no faster, and each call would first copy every constant to the stack. */
  LS_UNROLL(1) for (size_t round = 0; round < LS_HARAKA_ROUNDS; round++) {
    const uint32_t(*constants)[4] = ls_haraka_constants + 2 * width * round;
    VECTOR_UNROLL for (unsigned first = 0; first <= vectors; first += group) {
      VECTOR_UNROLL for (unsigned half = 0; half < 2; half++) {
        VECTOR_UNROLL for (unsigned v = first; v < first + group; v++) {
          if (v < vectors) x[v] = vector_round_by(x[v], constants[half * width + v % width]);
        }
      }
      VECTOR_UNROLL for (unsigned v = 0; v < group; v += width) {
        if (first) mix(x + first - group + v, width);
      }
    }
  }
  VECTOR_UNROLL for (unsigned v = 0; v < vectors; v++) x[v] ^= input[v];
  VECTOR_UNROLL for (unsigned v = 0; v < vectors; v += width, out += 2 * VECTOR_BYTES) {
    if (width == 2) {
      vector_store_zipped(out, x[v], x[v + 1]);
    } else {
      vector_store_zipped(out, vector_high_halves(x[v], x[v + 1]),
                          vector_low_halves(x[v + 2], x[v + 3]));
    }
  }
}

VECTOR_INLINE void hash_vectors(uint8_t *out, const uint8_t *in, unsigned vectors, unsigned width) {
  aes_vector input[IN_FLIGHT];
  VECTOR_UNROLL for (unsigned v = 0; v < vectors; v += width) {
    load_states(input + v, in + v * VECTOR_BYTES, width);
  }
  hash_loaded(out, input, vectors, width);
}

VECTOR_INLINE void hash(uint8_t *out, const uint8_t *in, size_t count, unsigned width) {
  const size_t batch = IN_FLIGHT / width * BLOCKS;
  size_t done = 0;
  for (; count - done >= batch; done += batch) {
    hash_vectors(out + 32 * done, in + 16 * width * done, IN_FLIGHT, width);
  }
  if (count - done >= 2 * BLOCKS) {
    hash_vectors(out + 32 * done, in + 16 * width * done, 2 * width, width);
    done += 2 * BLOCKS;
  }
  for (; count - done >= BLOCKS; done += BLOCKS) {
    hash_vectors(out + 32 * done, in + 16 * width * done, width, width);
  }
  if (done == count) return;
  (width == 2 ? ls_haraka256 : ls_haraka512)(out + 32 * done, in + 16 * width * done, count - done);
}

void LS_KERNEL(ls_haraka256)(uint8_t *out, const uint8_t *in, size_t count) {
  hash(out, in, count, 2);
}

void LS_KERNEL(ls_haraka512)(uint8_t *out, const uint8_t *in, size_t count) {
  hash(out, in, count, 4);
}

#define NUMBER_BLOCK(block, numbers) numbers[block], numbers[block], numbers[block], numbers[block]

/* The children are put in order by a mask, which spares them a trip through memory. */
void LS_KERNEL(ls_haraka_climb)(uint8_t *nodes, const uint8_t *siblings, const uint32_t *numbers,
                                size_t count) {
  for (size_t done = 0; done < count; done += IN_FLIGHT / 4 * BLOCKS) {
    aes_vector input[IN_FLIGHT];
    VECTOR_UNROLL for (unsigned v = 0; v < IN_FLIGHT; v += 4) {
      const size_t first = done + v / 4 * BLOCKS;
      const aes_vector is_right = -((aes_vector){LS_EACH(NUMBER_BLOCK, (numbers + first))} & 1);
      load_states(input + v, nodes + 32 * first, 2);
      load_states(input + v + 2, siblings + 32 * first, 2);
      VECTOR_UNROLL for (unsigned b = v; b < v + 2; b++) {
        const aes_vector swap = (input[b] ^ input[b + 2]) & is_right;
        input[b] ^= swap, input[b + 2] ^= swap;
      }
    }
    hash_loaded(nodes + 32 * done, input, IN_FLIGHT, 4);
  }
}

/* ShiftRows changes nothing when the four columns are equal. */
static uint32_t substitute_word(uint32_t word) {
  return vector_last_round(VECTOR_ALL(word), VECTOR_ALL(0))[0];
}

__attribute__((flatten)) void LS_KERNEL(ls_aes256_expand)(ls_aes256_schedule *schedule,
                                                          const uint8_t key[32]) {
  ls_aes256_expand_with(schedule, key, substitute_word);
}

/* Encrypts a constant number of vectors of counters, each in the last word of its block. */
VECTOR_INLINE void encrypt_counters(uint8_t *out, const ls_aes256_schedule *schedule,
                                    aes_vector *counters, unsigned vectors) {
  aes_vector x[IN_FLIGHT];
  VECTOR_UNROLL for (unsigned v = 0; v < vectors; v++) {
    x[v] = vector_shuffle(*counters, VECTOR_OF(0, 0, 0, 0x0c0d0e0f)) ^
           vector_repeat(schedule->words[0]);
    *counters += VECTOR_OF(0, 0, 0, BLOCKS);
  }
  VECTOR_UNROLL for (unsigned round = 1; round < LS_AES256_ROUNDS; round++) {
    const aes_vector key = vector_repeat(schedule->words[round]);
    VECTOR_UNROLL for (unsigned v = 0; v < vectors; v++) x[v] = vector_round(x[v], key);
  }
  const aes_vector last = vector_repeat(schedule->words[LS_AES256_ROUNDS]);
  VECTOR_UNROLL for (unsigned v = 0; v < vectors; v++) {
    vector_store(out + v * VECTOR_BYTES, vector_last_round(x[v], last));
  }
}

#define COUNTER_BLOCK(block, first) 0, 0, 0, first + block

void LS_KERNEL(ls_aes256_ctr)(uint8_t *out, const ls_aes256_schedule *schedule, uint32_t first,
                              size_t count) {
  aes_vector counters = {LS_EACH(COUNTER_BLOCK, first)};
  size_t done = 0;
  for (; count - done >= IN_FLIGHT * BLOCKS; done += IN_FLIGHT * BLOCKS) {
    encrypt_counters(out + 16 * done, schedule, &counters, IN_FLIGHT);
  }
  for (; count - done >= BLOCKS; done += BLOCKS) {
    encrypt_counters(out + 16 * done, schedule, &counters, 1);
  }
  if (done < count) ls_aes256_ctr(out + 16 * done, schedule, first + (uint32_t)done, count - done);
}
