/* lms INDEX CODE…: makes the key of an all-zero seed, and prints its signature on "abc" at that
 * index. Then it prints the verifier's status for a source that is pulled from, first whole and
 * then failing at its last byte. */
#include "../../native/arch/dispatch/suites.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const uint8_t message[3] = "abc";
static uint8_t public_key[64], signature[32768];
static size_t pulled, deliverable;

static void expect(ls_runner *runner, uint32_t tasks) { (void)runner, (void)tasks; }

static ls_status run(ls_runner *runner, ls_task task, void *argument, uint32_t count) {
  (void)runner;
  for (uint32_t i = 0; i < count; i++) task(argument, i);
  return LS_OK;
}

static uint8_t pull(ls_source *source, uint8_t *out, size_t bytes) {
  (void)source;
  memcpy(out, signature + pulled, bytes);
  return (pulled += bytes) <= deliverable;
}

static ls_status verify(const uint8_t *scheme, const ls_sizes *sizes, size_t missing) {
  const ls_verifier *verifier = ls_find_verifier(scheme);
  uint64_t workspace[LS_VERIFY_WORKSPACE_MAX / 8];
  ls_source source = {NULL, (uint32_t)sizes->signature, pull, 0};
  pulled = 0;
  deliverable = sizes->signature - missing;
  const ls_status status =
      verifier->begin(workspace, scheme, public_key, sizes->public_key, &source);
  if (status != LS_OK) return status;
  for (size_t i = 0; i < sizeof message; i++) verifier->update(workspace, message + i, 1);
  return verifier->finish(workspace);
}

int main(int count, char **arguments) {
  static ls_runner runner = {expect, run};
  static ls_key key = {.runner = &runner};
  const ls_request request = {message, sizeof message, NULL, 0};
  uint8_t seed[64] = {0}, index[LS_INDEX_BYTES] = {0};
  ls_sink sink = {signature, sizeof signature, NULL, 0};
  ls_sizes sizes;
  index[LS_INDEX_BYTES - 1] = (uint8_t)atoi(arguments[1]);
  for (int i = 2; i < count; i++) key.scheme[i - 2] = (uint8_t)atoi(arguments[i]);
  const ls_signer *signer = ls_find_signer(key.scheme);
  if (signer->measure(key.scheme, &sizes) != LS_OK) {
    const ls_sizes any = {.public_key = 60, .signature = 4};
    printf("refused %d\n", verify(key.scheme, &any, 0));
    return 0;
  }
  key.state = calloc(1, sizes.state);
  key.cache = calloc(1, sizes.cache);
  key.scratch = calloc(1, sizes.scratch);
  assert(signer->generate(&key, seed, public_key) == LS_OK && signer->seek(&key, index) == LS_OK);
  assert(signer->sign(&key, &request, &sink) == LS_OK);
  for (size_t i = 0; i < sizes.signature; i++) printf("%02x", signature[i]);
  printf(" %d %d\n", verify(key.scheme, &sizes, 0), verify(key.scheme, &sizes, 1));
  return 0;
}
