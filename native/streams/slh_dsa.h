/* The SHA-2 kernels of core/schemes/slh_dsa/kernels.h. */
#include "../core/schemes/slh_dsa/kernels.h"
#include "chains.h"
#include "messages.h"

#define KERNEL(name) STREAMS_TARGET void STREAMS_NAME(ls_slh_sha2_##name)
#define VALUE_AT SLH_SHA2_TWEAK_BYTES(n)

#define WITH_CONSTANT_N(tweak, function, ...)                                                      \
  ((tweak)->n == 16   ? function(__VA_ARGS__, 16)                                                  \
   : (tweak)->n == 24 ? function(__VA_ARGS__, 24)                                                  \
                      : function(__VA_ARGS__, 32))

/* The compressed address has the key pair's low half at the front of word 3. The chain's follows a
 * word later, and then the step or index. */
STREAMS_INLINE quad key_pair_words(uint32_t key_pair) { return (quad){0, 0, 0, key_pair << 16}; }

STREAMS_INLINE quad step_words(uint32_t chain, uint32_t step) {
  return (quad){chain << 16 | step >> 16, step << 16, 0, 0};
}

/* F or PRF of each value, under its own address. */
STREAMS_INLINE void hash_values(sha256_state seeded, const stream_value *addresses,
                                stream_value *values, const unsigned n) {
  stream_message messages[STREAMS];
  sha256_state states[STREAMS];
  EACH_STREAM(s, STREAMS) {
    states[s] = seeded;
    messages[s] = (stream_message){{addresses[s].low, addresses[s].high}};
    stream_place(&messages[s], VALUE_AT, values[s], n);
  }
  const stream_form form = {LS_SHA256_BLOCK, VALUE_AT + n, n, STREAMS};
  streams_finish(form, values, states, messages);
}

STREAMS_INLINE void take_chains(const ls_slh_tweak *tweak, streams_chains *run, const unsigned n) {
  const sha256_state seeded = sha256_resume(tweak->midstate);
  const stream_value address = stream_load(tweak->bytes, 32);
  for (streams_steps steps; streams_chains_next(run, &steps);) {
    stream_value addresses[STREAMS], values[STREAMS];
    EACH_STREAM(s, STREAMS) {
      addresses[s] = address;
      addresses[s].high |= step_words(steps.chain[s], steps.number[s]);
      values[s] = stream_load(steps.value[s], n);
    }
    hash_values(seeded, addresses, values, n);
    EACH_STREAM(s, STREAMS) stream_store(steps.value[s], values[s], n);
  }
}

KERNEL(chains)(const ls_slh_tweak *tweak, const ls_chains *chains) {
  streams_chains run;
  streams_chains_begin(&run, chains);
  WITH_CONSTANT_N(tweak, take_chains, tweak, &run);
}

STREAMS_INLINE void take_run(const ls_slh_tweak *tweak, uint32_t first, uint8_t *out,
                             const uint8_t *inputs, size_t stride, size_t count, const unsigned n) {
  const sha256_state seeded = sha256_resume(tweak->midstate);
  const stream_value address = stream_load(tweak->bytes, 32);
  for (size_t done = 0; done < count; done += STREAMS) {
    stream_value addresses[STREAMS], values[STREAMS];
    size_t items[STREAMS];
    EACH_STREAM(s, STREAMS) {
      items[s] = ls_min(done + s, count - 1);
      addresses[s] = address;
      addresses[s].high |= step_words(0, first + (uint32_t)items[s]);
      values[s] = stream_load(inputs + items[s] * stride, n);
    }
    hash_values(seeded, addresses, values, n);
    EACH_STREAM(s, STREAMS) stream_store(out + items[s] * n, values[s], n);
  }
}

KERNEL(run)
(const ls_slh_tweak *tweak, uint32_t first, uint8_t *values, const uint8_t *inputs, size_t stride,
 size_t count) {
  WITH_CONSTANT_N(tweak, take_run, tweak, first, values, inputs, stride, count);
}

STREAMS_INLINE void walk_sized(const ls_slh_tweak *tweak, const quad *key_pairs, uint32_t chain,
                               stream_value *values, unsigned steps, const unsigned n) {
  const sha256_state seeded = sha256_resume(tweak->midstate);
  stream_value address = stream_load(tweak->bytes, 32), addresses[STREAMS], held[STREAMS];
  address.high |= step_words(chain, 0);
  EACH_STREAM(s, STREAMS) held[s] = values[s], addresses[s].low = address.low | key_pairs[s];
  do {
    EACH_STREAM(s, STREAMS) addresses[s].high = address.high;
    hash_values(seeded, addresses, held, n);
    address.high += step_words(0, 1);
  } while (--steps);
  EACH_STREAM(s, STREAMS) values[s] = held[s];
}

/* Takes the first `steps` steps of one chain of each key pair. */
STREAMS_SHARED void walk(const ls_slh_tweak *tweak, const quad *key_pairs, uint32_t chain,
                         stream_value *values, unsigned steps) {
  WITH_CONSTANT_N(tweak, walk_sized, tweak, key_pairs, chain, values, steps);
}

STREAMS_INLINE void find_ends(const ls_slh_tweak *prf, const ls_slh_tweak *step,
                              const uint8_t *seed, uint32_t first, uint8_t *ends, size_t stride,
                              size_t count, const unsigned n) {
  for (size_t done = 0; done < count; done += STREAMS) {
    size_t items[STREAMS];
    quad key_pairs[STREAMS];
    EACH_STREAM(s, STREAMS) {
      items[s] = ls_min(done + s, count - 1);
      key_pairs[s] = key_pair_words(first + (uint32_t)items[s]);
    }
    for (unsigned chain = 0; chain < SLH_CHAINS(n); chain++) {
      stream_value values[STREAMS];
      EACH_STREAM(s, STREAMS) values[s] = stream_load(seed, n);
      walk(prf, key_pairs, chain, values, 1);
      walk(step, key_pairs, chain, values, SLH_CHAIN_STEPS);
      EACH_STREAM(s, STREAMS) stream_store(ends + items[s] * stride + chain * n, values[s], n);
    }
  }
}

KERNEL(ends)
(const ls_slh_tweak *prf, const ls_slh_tweak *step, const uint8_t *seed, uint32_t first,
 uint8_t *ends, size_t stride, size_t count) {
  WITH_CONSTANT_N(prf, find_ends, prf, step, seed, first, ends, stride, count);
}

/* Takes paths `items` all the way up, with their nodes in registers. Their numbers are public. */
STREAMS_INLINE void climb_paths(const ls_slh_tweak *tweak, uint8_t height, const ls_leaf *numbers,
                                uint8_t *nodes, const uint8_t *siblings, size_t stride,
                                const size_t *items, const unsigned count) {
  const unsigned n = QUAD_BYTES;
  const sha256_state seeded = sha256_resume(tweak->midstate);
  const stream_value address = stream_load(tweak->bytes, 32);
  stream_value held[STREAMS];
  EACH_STREAM(s, count) held[s] = stream_load(nodes + items[s] * n, n);
  for (unsigned level = 0; level < height; level++, siblings += n) {
    stream_message messages[STREAMS];
    sha256_state states[STREAMS];
    EACH_STREAM(s, count) {
      const uint32_t number = numbers[items[s]] >> level;
      const quad sibling = quad_load(siblings + items[s] * stride);
      const quad swap = (held[s].low ^ sibling) & (0 - (number & 1));
      states[s] = seeded;
      messages[s] =
          (stream_message){{address.low, address.high | step_words(level + 1, number >> 1)}};
      stream_place_quad(&messages[s], VALUE_AT, held[s].low ^ swap);
      stream_place_quad(&messages[s], VALUE_AT + n, sibling ^ swap);
    }
    streams_finish((stream_form){LS_SHA256_BLOCK, VALUE_AT + 2 * n, n, count}, held, states,
                   messages);
  }
  EACH_STREAM(s, count) stream_store(nodes + items[s] * n, held[s], n);
}

KERNEL(climb)
(const ls_slh_tweak *tweak, uint8_t height, const ls_leaf *numbers, uint8_t *nodes,
 const uint8_t *siblings, size_t stride, size_t count) {
  for (size_t done = 0; done < count; done += STREAMS) {
    size_t items[STREAMS];
    EACH_STREAM(s, STREAMS) items[s] = ls_min(done + s, count - 1);
    if (done + 1 == count) climb_paths(tweak, height, numbers, nodes, siblings, stride, items, 1);
    else climb_paths(tweak, height, numbers, nodes, siblings, stride, items, STREAMS);
  }
}
