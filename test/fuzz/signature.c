/* Fuzzes every verifier. Input: a scheme code, a flag byte, a key length, the key, the signature.
 */
#include "../../native/arch/dispatch/suites.h"
#include <stdlib.h>
#include <string.h>

/* Repeats the bytes to fill a block of exactly `size`, so that any overrun shows. */
static uint8_t *stretch(const uint8_t *bytes, size_t have, size_t size) {
  uint8_t *block = calloc(size, 1);
  for (size_t at = 0; have && at < size; at += have) {
    memcpy(block + at, bytes, size - at < have ? size - at : have);
  }
  return block;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const size_t header = LS_SCHEME_BYTES + 2;
  if (size < header || size - header < data[header - 1] || !ls_find_verifier(data)) return 0;
  const ls_verifier *verifier = ls_find_verifier(data);
  const size_t given_key = data[header - 1], given_signature = size - header - given_key;
  size_t key_bytes = given_key, signature_bytes = given_signature;
  ls_sizes sizes;
  /* The flags ask for the right lengths, which a fuzzer would rarely find by itself. */
  if (ls_find_signer(data)->measure(data, &sizes) == LS_OK) {
    if (data[LS_SCHEME_BYTES] & 1) key_bytes = sizes.public_key;
    if (data[LS_SCHEME_BYTES] & 2) signature_bytes = sizes.signature;
  }
  uint8_t *key = stretch(data + header, given_key, key_bytes);
  uint8_t *signature = stretch(data + header + given_key, given_signature, signature_bytes);
  void *workspace = malloc(verifier->workspace_bytes);
  ls_source source = {signature, (uint32_t)signature_bytes, NULL, 0};
  if (verifier->begin(workspace, data, key, key_bytes, &source) == LS_OK) {
    /* The message holds the signature, so no input can be a valid one. */
    verifier->update(workspace, data, size);
    if (verifier->finish(workspace) == LS_OK) abort();
  }
  free(workspace);
  free(signature);
  free(key);
  return 0;
}
