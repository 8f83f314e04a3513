/* The SHA-256 kernels of core/schemes/xmss/kernels.h. */
#include "chains.h"
#include "xmss_hash.h"

#define KERNEL(name) STREAMS_TARGET void STREAMS_NAME(ls_xmss_sha256_##name)

/* A job, and the address of each stream. */
typedef struct {
  hash_keys seed;
  stream_value seed_value;
  quad tree; /* the first half of every address */
  quad positions[STREAMS];
  unsigned n;
} hashing;

/* Calls `function` with a hash_form of constants. */
#define WITH_FORM(h, count, function, ...)                                                         \
  ((h)->n == 32 ? function((hash_form){32, count}, __VA_ARGS__)                                    \
                : function((hash_form){24, count}, __VA_ARGS__))

STREAMS_INLINE stream_value load_value(const hashing *h, const uint8_t *from) {
  return h->n == 32 ? stream_load(from, 32) : stream_load(from, 24);
}

STREAMS_INLINE void store_value(const hashing *h, uint8_t *to, stream_value value) {
  if (h->n == 32) stream_store(to, value, 32);
  else stream_store(to, value, 24);
}

STREAMS_SHARED void load_key(const hashing *h, hash_keys *key, uint32_t purpose,
                             const uint8_t *bytes) {
  const stream_value value = load_value(h, bytes);
  WITH_FORM(h, 1, prepare_keys, key, purpose, &value);
}

STREAMS_INLINE void begin_hashing(hashing *h, const ls_xmss_job *job) {
  h->n = job->bytes;
  h->tree = quad_read(job->address);
  h->seed_value = load_value(h, job->seed);
  load_key(h, &h->seed, XMSS_PRF, job->seed);
}

STREAMS_INLINE void set_type(hashing *h, uint32_t type) {
  h->tree = (h->tree & (quad){~0u, ~0u, ~0u, 0}) | (quad){0, 0, 0, type};
}

STREAMS_INLINE void hash_here(const hash_form form, const hashing *h, stream_value *left,
                              const stream_value *right, const unsigned inputs) {
  stream_value addresses[STREAMS];
  EACH_STREAM(s, form.count) addresses[s] = (stream_value){h->tree, h->positions[s]};
  masked_hash(form, &h->seed, addresses, left, right, inputs);
}

STREAMS_SHARED void take_step(const hashing *h, stream_value *values) {
  WITH_FORM(h, STREAMS, hash_here, h, values, NULL, 1);
}

STREAMS_SHARED void join_all(const hashing *h, stream_value *left, const stream_value *right) {
  WITH_FORM(h, STREAMS, hash_here, h, left, right, 2);
}

STREAMS_SHARED void join_one(const hashing *h, stream_value *left, const stream_value *right) {
  WITH_FORM(h, 1, hash_here, h, left, right, 2);
}

KERNEL(chains)(const ls_xmss_job *job, const ls_chains *batch) {
  hashing h;
  streams_chains run;
  begin_hashing(&h, job);
  streams_chains_begin(&run, batch);
  for (streams_steps steps; streams_chains_next(&run, &steps);) {
    stream_value values[STREAMS];
    EACH_STREAM(s, STREAMS) {
      h.positions[s] = (quad){job->address[XMSS_LEAF], steps.chain[s], steps.number[s], 0};
      values[s] = load_value(&h, steps.value[s]);
    }
    take_step(&h, values);
    EACH_STREAM(s, STREAMS) store_value(&h, steps.value[s], values[s]);
  }
}

KERNEL(joins)(const ls_xmss_job *job, uint8_t *parents, const uint8_t *children, size_t count) {
  const quad first = quad_read(job->address + XMSS_LEAF);
  hashing h;
  begin_hashing(&h, job);
  for (size_t done = 0; done < count; done += STREAMS) {
    const size_t used = ls_min(STREAMS, count - done);
    stream_value left[STREAMS], right[STREAMS];
    EACH_STREAM(s, STREAMS) {
      const size_t item = done + ls_min(s, used - 1);
      h.positions[s] = first + (quad){0, 0, (uint32_t)item, 0};
      left[s] = load_value(&h, children + 2 * item * h.n);
      right[s] = load_value(&h, children + (2 * item + 1) * h.n);
    }
    if (used == 1) join_one(&h, left, right);
    else join_all(&h, left, right);
    for (size_t s = 0; s < used; s++) store_value(&h, parents + (done + s) * h.n, left[s]);
  }
}

/* PRF_keygen of the public seed and the address (SP 800-208, 7.2.1). */
STREAMS_INLINE void derive_here(const hash_form form, const hashing *h, const hash_keys *secret,
                                stream_value *values) {
  stream_value seeds[STREAMS], addresses[STREAMS];
  EACH_STREAM(s, STREAMS) {
    seeds[s] = h->seed_value;
    addresses[s] = (stream_value){h->tree, h->positions[s]};
  }
  keyed_hash(form, values, secret, 0, seeds, form.n, addresses, ADDRESS_BYTES);
}

STREAMS_SHARED void start_chains(const hashing *h, const hash_keys *secret, stream_value *values) {
  WITH_FORM(h, STREAMS, derive_here, h, secret, values);
}

KERNEL(secrets)(const ls_xmss_job *job, uint8_t *out, const uint8_t *seed, size_t count) {
  const uint32_t leaf = job->address[XMSS_LEAF], first = job->address[XMSS_CHAIN];
  hashing h;
  hash_keys secret;
  stream_value values[STREAMS];
  begin_hashing(&h, job);
  load_key(&h, &secret, XMSS_PRF_KEYGEN, seed);
  for (size_t done = 0; done < count; done += STREAMS) {
    EACH_STREAM(s, STREAMS) h.positions[s] = (quad){leaf, first + (uint32_t)done + s, 0, 0};
    start_chains(&h, &secret, values);
    for (size_t s = 0; s < ls_min(STREAMS, count - done); s++) {
      store_value(&h, out + (done + s) * h.n, values[s]);
    }
  }
  ls_wipe(&secret, sizeof secret);
  ls_wipe(values, sizeof values);
}

STREAMS_INLINE void move_leaves(hashing *h, uint32_t first, uint32_t chain_or_height,
                                uint32_t step_or_index) {
  EACH_STREAM(s, STREAMS) {
    h->positions[s] = (quad){first, chain_or_height, step_or_index, 0} + (quad){s, 0, 0, 0};
  }
}

/* The streams are leaves. Only one node of each height waits for the L-tree. */
STREAMS_INLINE void hash_leaves(hashing *h, const hash_keys *secret, uint32_t first,
                                stream_value (*top)[STREAMS]) {
  const unsigned chains = ls_xmss_chain_count((uint8_t)h->n);
  for (unsigned chain = 0; chain < chains; chain++, top++) {
    set_type(h, XMSS_TYPE_CHAIN);
    move_leaves(h, first, chain, 0);
    start_chains(h, secret, *top);
    for (unsigned step = 0; step < XMSS_LAST_STEP; step++) {
      move_leaves(h, first, chain, step);
      take_step(h, *top);
    }
    set_type(h, XMSS_TYPE_L_TREE);
    for (unsigned height = 0, due = ls_xmss_joins_due(chain, chains); due >> height; height++) {
      if (!(due >> height & 1)) continue;
      move_leaves(h, first, height, chain >> (height + 1));
      top--;
      join_all(h, top[0], top[1]);
    }
  }
}

KERNEL(leaves)(const ls_xmss_job *job, uint8_t *out, const uint8_t *seed, size_t count) {
  hashing h;
  hash_keys secret;
  stream_value waiting[8][STREAMS];
  begin_hashing(&h, job);
  load_key(&h, &secret, XMSS_PRF_KEYGEN, seed);
  for (size_t done = 0; done < count; done += STREAMS) {
    hash_leaves(&h, &secret, job->address[XMSS_LEAF] + (uint32_t)done, waiting);
    for (size_t s = 0; s < ls_min(STREAMS, count - done); s++) {
      store_value(&h, out + (done + s) * h.n, waiting[0][s]);
    }
  }
  ls_wipe(&secret, sizeof secret);
}
