/* The kernels of core/backend.h, for the instruction set and the hash included before this.
 */
#include "../../hash/lanes/chains.template.h"
#include "lanes_hash.template.h"

#ifndef LANES_SHA2
#define KERNEL(name) void LS_KERNEL(ls_xmss_shake_##name)
#elif LANE_BYTES == 8
#define KERNEL(name) void LS_KERNEL(ls_xmss_sha512_##name)
#else
#define KERNEL(name) void LS_KERNEL(ls_xmss_sha256_##name)
#endif

/* A job, in every lane. */
typedef struct {
  hash_key seed;
  lanes address[XMSS_ADDRESS_WORDS];
  hash_form form;
} hashing;

LANES_SHARED void prepare_key_shared(const hashing *h, hash_key *key) {
  prepare_key((hash_form){h->form.words, h->form.padding, h->form.rate, 0}, key);
}

LANES_SHARED void keyed_hash_shared(const hashing *h, lanes *out, const hash_key *key,
                                    const lanes *body, unsigned body_words) {
  keyed_hash((hash_form){h->form.words, h->form.padding, h->form.rate, 0}, out, key, body,
             body_words);
}

LANES_INLINE void load_key(const hashing *h, hash_key *key, unsigned purpose,
                           const uint8_t *bytes) {
  key->purpose = purpose;
  lanes_broadcast(key->words, bytes, h->form.words);
  prepare_key_shared(h, key);
}

LANES_SHARED void begin_hashing(hashing *h, const ls_xmss_job *job) {
  h->form = (hash_form){(unsigned)job->bytes / LANE_BYTES, job->padding, job->rate, 0};
  for (unsigned i = 0; i < XMSS_ADDRESS_WORDS; i++) h->address[i] = lanes_all(job->address[i]);
  load_key(h, &h->seed, XMSS_PRF, job->seed);
}

LANES_INLINE void hash_either_way(const hashing *h, hash_form form, lanes *out, const hash_key *key,
                                  const lanes *body, unsigned body_words) {
  if (form.inlined) keyed_hash(form, out, key, body, body_words);
  else keyed_hash_shared(h, out, key, body, body_words);
}

/* Gives the key (0) or a mask (1, 2) of an address. */
LANES_INLINE void key_or_mask(const hashing *h, hash_form form, lanes *out, lanes *address,
                              unsigned which) {
  lanes packed[ADDRESS_LANES];
  address[XMSS_KEY_AND_MASK] = lanes_all(which);
  pack_address(packed, address);
  hash_either_way(h, form, out, &h->seed, packed, ADDRESS_LANES);
}

/* F of one value, or H of two, under the address's key and masks (RFC 8391, 3.1.2 and 4.1.4). The
 * values are overwritten, and the first becomes the result. */
LANES_INLINE void masked_hash(const hashing *h, hash_form form, lanes *values, lanes *address,
                              unsigned count) {
  hash_key key;
  lanes mask[VALUE_WORDS];
  key.purpose = count == 1 ? XMSS_F : XMSS_H;
  key_or_mask(h, form, key.words, address, 0);
  for (unsigned n = 0; n < count; n++) {
    key_or_mask(h, form, mask, address, n + 1);
    EACH_WORD(i, form) values[n * form.words + i] ^= mask[i];
  }
  if (form.inlined) prepare_key(form, &key);
  else prepare_key_shared(h, &key);
  hash_either_way(h, form, values, &key, values, count * form.words);
}

LANES_INLINE void walk(const hashing *h, hash_form form, lanes *value, unsigned steps) {
  lanes address[XMSS_ADDRESS_WORDS], held[VALUE_WORDS];
  LS_UNROLL_FOR_SPEED(8)
  for (unsigned i = 0; i < XMSS_ADDRESS_WORDS; i++) address[i] = h->address[i];
  EACH_WORD(i, form) held[i] = value[i];
  for (; steps--; address[XMSS_STEP] += 1) masked_hash(h, form, held, address, 1);
  EACH_WORD(i, form) value[i] = held[i];
}

/* Takes `steps` steps from the address. Only the most used set gets code of its own. */
LANES_SHARED void walk_chains(const hashing *h, lanes *value, unsigned steps) {
#if defined(LANES_SHA2) && LANE_BYTES == 4 && LANES > 1
  if (h->form.words == 8) {
    walk(h, (hash_form){8, 32, 0, 1}, value, steps);
    return;
  }
#endif
  walk(h, (hash_form){h->form.words, h->form.padding, h->form.rate, 0}, value, steps);
}

LANES_SHARED void join_pair(hashing *h, lanes *pair) {
  masked_hash(h, (hash_form){h->form.words, h->form.padding, h->form.rate, 0}, pair, h->address, 2);
}

KERNEL(chains)(const ls_xmss_job *job, const ls_chains *batch) {
  hashing h;
  lanes_chains run;
  begin_hashing(&h, job);
  lanes_chains_begin(&run, batch);
  for (unsigned steps; (steps = lanes_chains_next(&run));) {
    h.address[XMSS_CHAIN] = run.chain;
    h.address[XMSS_STEP] = run.step;
    walk_chains(&h, run.value, steps);
  }
}

KERNEL(joins)(const ls_xmss_job *job, uint8_t *parents, const uint8_t *children, size_t count) {
  const size_t bytes = job->bytes;
  hashing h;
  lanes pair[2 * VALUE_WORDS];
  begin_hashing(&h, job);
  h.address[XMSS_INDEX] += lanes_numbers();
  for (size_t done = 0; done < count; done += LANES, h.address[XMSS_INDEX] += LANES) {
    const size_t used = ls_min(LANES, count - done);
    lanes_load(pair, 2 * h.form.words, children + 2 * done * bytes, 2 * bytes, used);
    join_pair(&h, pair);
    lanes_store(parents + done * bytes, bytes, used, pair, h.form.words);
  }
}

/* PRF_keygen of the public seed and the address (SP 800-208, 7.2.1). */
LANES_SHARED void start_chains(hashing *h, const hash_key *secret, lanes *value) {
  lanes body[VALUE_WORDS + ADDRESS_LANES];
  h->address[XMSS_STEP] = h->address[XMSS_KEY_AND_MASK] = lanes_all(0);
  EACH_WORD(i, h->form) body[i] = h->seed.words[i];
  pack_address(body + h->form.words, h->address);
  keyed_hash_shared(h, value, secret, body, h->form.words + ADDRESS_LANES);
}

KERNEL(secrets)(const ls_xmss_job *job, uint8_t *out, const uint8_t *seed, size_t count) {
  hashing h;
  hash_key secret;
  lanes value[VALUE_WORDS];
  begin_hashing(&h, job);
  load_key(&h, &secret, XMSS_PRF_KEYGEN, seed);
  h.address[XMSS_CHAIN] += lanes_numbers();
  for (size_t done = 0; done < count; done += LANES, h.address[XMSS_CHAIN] += LANES) {
    start_chains(&h, &secret, value);
    lanes_store(out + done * job->bytes, job->bytes, ls_min(LANES, count - done), value,
                h.form.words);
  }
  ls_wipe(&secret, sizeof secret);
  ls_wipe(value, sizeof value);
}

/* The lanes are leaves. Only one node of each height waits for the L-tree. */
LANES_INLINE void hash_leaves(hashing *h, const hash_key *secret, lanes *waiting, unsigned chains) {
  lanes *top = waiting;
  for (unsigned chain = 0; chain < chains; chain++, top += h->form.words) {
    h->address[XMSS_TYPE] = lanes_all(XMSS_TYPE_CHAIN);
    h->address[XMSS_CHAIN] = lanes_all(chain);
    start_chains(h, secret, top);
    walk_chains(h, top, XMSS_LAST_STEP);
    h->address[XMSS_TYPE] = lanes_all(XMSS_TYPE_L_TREE);
    for (unsigned height = 0, due = ls_ltree_joins_due(chain, chains); due >> height; height++) {
      if (!(due >> height & 1)) continue;
      h->address[XMSS_HEIGHT] = lanes_all(height);
      h->address[XMSS_INDEX] = lanes_all(chain >> (height + 1));
      join_pair(h, top -= h->form.words);
    }
  }
}

KERNEL(leaves)(const ls_xmss_job *job, uint8_t *out, const uint8_t *seed, size_t count) {
  hashing h;
  hash_key secret;
  lanes waiting[8 * VALUE_WORDS];
  begin_hashing(&h, job);
  load_key(&h, &secret, XMSS_PRF_KEYGEN, seed);
  h.address[XMSS_LEAF] += lanes_numbers();
  for (size_t done = 0; done < count; done += LANES, h.address[XMSS_LEAF] += LANES) {
    hash_leaves(&h, &secret, waiting, ls_xmss_chain_count(job->bytes));
    lanes_store(out + done * job->bytes, job->bytes, ls_min(LANES, count - done), waiting,
                h.form.words);
  }
  ls_wipe(&secret, sizeof secret);
}
