/* The SHA-256 kernels of core/backend.h. */
#include "chains.template.h"
#include "xmss_hash.template.h"

#define KERNEL(name) void LS_KERNEL(ls_xmss_sha256_##name)

/* A job, and the address of each way. */
typedef struct {
  hash_keys seed;
  way_value seed_value;
  u32x4 tree; /* the first half of every address */
  u32x4 positions[WAYS];
  unsigned n;
} hashing;

/* Calls `function` with a hash_form of constants. */
#define WITH_FORM(h, count, function, ...)                                                         \
  ((h)->n == 32 ? function((hash_form){32, count}, __VA_ARGS__)                                    \
                : function((hash_form){24, count}, __VA_ARGS__))

WAYS_INLINE way_value load_value(const hashing *h, const uint8_t *from) {
  return h->n == 32 ? way_load(from, 32) : way_load(from, 24);
}

WAYS_INLINE void store_value(const hashing *h, uint8_t *to, way_value value) {
  if (h->n == 32) way_store(to, value, 32);
  else way_store(to, value, 24);
}

WAYS_SHARED void load_key(const hashing *h, hash_keys *key, uint32_t purpose,
                          const uint8_t *bytes) {
  const way_value value = load_value(h, bytes);
  WITH_FORM(h, 1, prepare_keys, key, purpose, &value);
}

WAYS_INLINE void begin_hashing(hashing *h, const ls_xmss_job *job) {
  h->n = job->bytes;
  h->tree = u32x4_read(job->address);
  h->seed_value = load_value(h, job->seed);
  load_key(h, &h->seed, XMSS_PRF, job->seed);
}

WAYS_INLINE void set_type(hashing *h, uint32_t type) {
  h->tree = (h->tree & (u32x4){~0u, ~0u, ~0u, 0}) | (u32x4){0, 0, 0, type};
}

WAYS_INLINE void hash_here(const hash_form form, const hashing *h, way_value *left,
                           const way_value *right, const unsigned inputs) {
  way_value addresses[WAYS];
  EACH_WAY(s, form.count) addresses[s] = (way_value){h->tree, h->positions[s]};
  masked_hash(form, &h->seed, addresses, left, right, inputs);
}

WAYS_SHARED void take_step(const hashing *h, way_value *values) {
  WITH_FORM(h, WAYS, hash_here, h, values, NULL, 1);
}

WAYS_SHARED void join_all(const hashing *h, way_value *left, const way_value *right) {
  WITH_FORM(h, WAYS, hash_here, h, left, right, 2);
}

WAYS_SHARED void join_one(const hashing *h, way_value *left, const way_value *right) {
  WITH_FORM(h, 1, hash_here, h, left, right, 2);
}

KERNEL(chains)(const ls_xmss_job *job, const ls_chains *batch) {
  hashing h;
  ways_chains run;
  begin_hashing(&h, job);
  ways_chains_begin(&run, batch);
  for (ways_steps steps; ways_chains_next(&run, &steps);) {
    way_value values[WAYS];
    EACH_WAY(s, WAYS) {
      h.positions[s] = (u32x4){job->address[XMSS_LEAF], steps.chain[s], steps.number[s], 0};
      values[s] = load_value(&h, steps.value[s]);
    }
    take_step(&h, values);
    EACH_WAY(s, WAYS) store_value(&h, steps.value[s], values[s]);
  }
}

KERNEL(joins)(const ls_xmss_job *job, uint8_t *parents, const uint8_t *children, size_t count) {
  const u32x4 first = u32x4_read(job->address + XMSS_LEAF);
  hashing h;
  begin_hashing(&h, job);
  for (size_t done = 0; done < count; done += WAYS) {
    const size_t used = ls_min(WAYS, count - done);
    way_value left[WAYS], right[WAYS];
    EACH_WAY(s, WAYS) {
      const size_t item = done + ls_min(s, used - 1);
      h.positions[s] = first + (u32x4){0, 0, (uint32_t)item, 0};
      left[s] = load_value(&h, children + 2 * item * h.n);
      right[s] = load_value(&h, children + (2 * item + 1) * h.n);
    }
    if (used == 1) join_one(&h, left, right);
    else join_all(&h, left, right);
    for (size_t s = 0; s < used; s++) store_value(&h, parents + (done + s) * h.n, left[s]);
  }
}

/* PRF_keygen of the public seed and the address (SP 800-208, 7.2.1). */
WAYS_INLINE void derive_here(const hash_form form, const hashing *h, const hash_keys *secret,
                             way_value *values) {
  way_value seeds[WAYS], addresses[WAYS];
  EACH_WAY(s, WAYS) {
    seeds[s] = h->seed_value;
    addresses[s] = (way_value){h->tree, h->positions[s]};
  }
  keyed_hash(form, values, secret, 0, seeds, form.n, addresses, ADDRESS_BYTES);
}

WAYS_SHARED void start_chains(const hashing *h, const hash_keys *secret, way_value *values) {
  WITH_FORM(h, WAYS, derive_here, h, secret, values);
}

KERNEL(secrets)(const ls_xmss_job *job, uint8_t *out, const uint8_t *seed, size_t count) {
  const uint32_t leaf = job->address[XMSS_LEAF], first = job->address[XMSS_CHAIN];
  hashing h;
  hash_keys secret;
  way_value values[WAYS];
  begin_hashing(&h, job);
  load_key(&h, &secret, XMSS_PRF_KEYGEN, seed);
  for (size_t done = 0; done < count; done += WAYS) {
    EACH_WAY(s, WAYS) h.positions[s] = (u32x4){leaf, first + (uint32_t)done + s, 0, 0};
    start_chains(&h, &secret, values);
    for (size_t s = 0; s < ls_min(WAYS, count - done); s++) {
      store_value(&h, out + (done + s) * h.n, values[s]);
    }
  }
  ls_wipe(&secret, sizeof secret);
  ls_wipe(values, sizeof values);
}

WAYS_INLINE void move_leaves(hashing *h, uint32_t first, uint32_t chain_or_height,
                             uint32_t step_or_index) {
  EACH_WAY(s, WAYS) {
    h->positions[s] = (u32x4){first, chain_or_height, step_or_index, 0} + (u32x4){s, 0, 0, 0};
  }
}

/* The ways are leaves. Only one node of each height waits for the L-tree. */
WAYS_INLINE void hash_leaves(hashing *h, const hash_keys *secret, uint32_t first,
                             way_value (*top)[WAYS]) {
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
    for (unsigned height = 0, due = ls_ltree_joins_due(chain, chains); due >> height; height++) {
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
  way_value waiting[8][WAYS];
  begin_hashing(&h, job);
  load_key(&h, &secret, XMSS_PRF_KEYGEN, seed);
  for (size_t done = 0; done < count; done += WAYS) {
    hash_leaves(&h, &secret, job->address[XMSS_LEAF] + (uint32_t)done, waiting);
    for (size_t s = 0; s < ls_min(WAYS, count - done); s++) {
      store_value(&h, out + (done + s) * h.n, waiting[0][s]);
    }
  }
  ls_wipe(&secret, sizeof secret);
}
