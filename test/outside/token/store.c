#include "store.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_file(const char *name, const char *mode) {
  char path[1024];
  snprintf(path, sizeof path, "%s/%s", getenv("TEST_TOKEN"), name);
  return fopen(path, mode);
}

static FILE *open_pair(CK_ULONG number, const char *mode) {
  char name[32];
  snprintf(name, sizeof name, "key-%lu", number);
  return open_file(name, mode);
}

bool is_switched_on(const char *name) {
  FILE *file = open_file(name, "r");
  return file && !fclose(file);
}

void note(const char *name) {
  FILE *file = open_file(name, "a");
  if (!file || fputs("\n", file) < 0 || fclose(file)) abort();
}

bool load_pair(CK_ULONG number, key_pair *pair) {
  FILE *file = open_pair(number, "rb");
  if (file && (!fread(pair, sizeof *pair, 1, file) || fclose(file))) abort();
  return file;
}

void store_pair(CK_ULONG number, const key_pair *pair) {
  FILE *file = open_pair(number, "wb");
  if (!file || !fwrite(pair, sizeof *pair, 1, file) || fclose(file)) abort();
}

static void expect(ls_runner *runner, uint32_t tasks) { (void)runner, (void)tasks; }

static ls_status run(ls_runner *runner, ls_task task, void *argument, uint32_t count) {
  (void)runner;
  for (uint32_t i = 0; i < count; i++) task(argument, i);
  return LS_OK;
}

/* Makes the key again from its seed, and signs if there is a request. */
static ls_status use_core(key_pair *pair, const ls_request *request, ls_sink *sink) {
  ls_runner runner = {expect, run};
  ls_key key = {.runner = &runner};
  ls_sizes sizes;
  uint8_t index[LS_INDEX_BYTES] = {0};
  const ls_signer *signer = ls_find_signer(pair->scheme);
  if (!signer || signer->measure(pair->scheme, &sizes) != LS_OK) return LS_BAD_SCHEME;
  memcpy(key.scheme, pair->scheme, LS_SCHEME_BYTES);
  key.state = calloc(1, sizes.state);
  key.cache = calloc(1, sizes.cache);
  key.scratch = calloc(1, sizes.scratch);
  pair->public_bytes = sizes.public_key;
  for (int i = 0; i < 8; i++) index[LS_INDEX_BYTES - 1 - i] = (uint8_t)(pair->next >> 8 * i);
  ls_status status = signer->generate(&key, pair->seed, pair->public_key);
  if (request && status == LS_OK) status = signer->seek(&key, index);
  if (request && status == LS_OK) status = signer->sign(&key, request, sink);
  free(key.state), free(key.cache), free(key.scratch);
  return status;
}

/* The type codes of RFC 8554 and SP 800-208: SHA-256 and then SHAKE, each with 32 and 24 bytes. */
static bool set_hss_scheme(key_pair *pair) {
  const CK_ULONG hash = (pair->trees[0] - 5) / 5;
  pair->scheme[0] = hash < 2 ? LS_SUITE_LMS_SHA256 : LS_SUITE_LMS_SHAKE;
  pair->scheme[1] = hash % 2 ? 24 : 32;
  pair->scheme[2] = (uint8_t)pair->levels;
  for (CK_ULONG i = 0; i < pair->levels; i++) {
    const CK_ULONG tree = pair->trees[i] - 5, one_time = pair->one_times[i] - 1;
    if (hash > 3 || tree / 5 != hash || one_time / 4 != hash) return false;
    pair->scheme[3 + 2 * i] = (uint8_t)(5 + 5 * (tree % 5));
    pair->scheme[4 + 2 * i] = (uint8_t)(1 << one_time % 4);
    pair->capacity <<= pair->scheme[3 + 2 * i];
  }
  return true;
}

CK_RV generate_pair(key_pair *pair) {
  FILE *random = fopen("/dev/urandom", "rb");
  if (!random || !fread(pair->seed, sizeof pair->seed, 1, random) || fclose(random)) abort();
  pair->capacity = 1;
  if (pair->type == KEY_HSS) {
    if (!set_hss_scheme(pair)) return CKR_ATTRIBUTE_VALUE_INVALID;
  } else {
    pair->scheme[0] = LS_SUITE_XMSS_SHA2;
    pair->scheme[1] = pair->type == KEY_XMSSMT;
    pair->scheme[2] = (uint8_t)pair->parameter_set;
    pair->capacity = UINT64_MAX;
  }
  return use_core(pair, NULL, NULL) == LS_OK ? CKR_OK : PARAMETER_SET_NOT_SUPPORTED;
}

CK_RV sign_with(key_pair *pair, const ls_request *request, uint8_t *out, CK_ULONG *bytes) {
  ls_sink sink = {out, (uint32_t)*bytes, NULL, 0};
  if (pair->next == pair->capacity) return KEY_EXHAUSTED;
  if (use_core(pair, request, &sink) != LS_OK) return CKR_FUNCTION_FAILED;
  *bytes -= sink.room;
  pair->next++;
  return CKR_OK;
}
