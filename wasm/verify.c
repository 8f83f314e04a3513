/* The exports of a verifier module. */
#include "../native/arch/dispatch/suites.h"
#include "window.h"

/* Holds the scheme code, the public key and the signature, one after the other. It is sized for
 * the largest of any scheme; also in src/runtime/wasm/verifier.ts. */
#define INPUT_BYTES 131072

static uint8_t input[INPUT_BYTES];
static uint64_t workspace[LS_VERIFY_WORKSPACE_MAX / sizeof(uint64_t)];
static ls_source source;
/* NULL unless a verification has begun well, so that calls out of order fail closed. */
static const ls_verifier *running;

EXPORT(input) uint8_t *input_address(void) { return input; }

EXPORT(begin) ls_status verify_begin(uint32_t public_key_bytes, uint32_t signature_bytes) {
  const ls_verifier *verifier = ls_find_verifier(input);
  const uint8_t *public_key = input + LS_SCHEME_BYTES;
  running = NULL;
  if (!verifier) return LS_BAD_SCHEME;
  if ((uint64_t)public_key_bytes + signature_bytes > INPUT_BYTES - LS_SCHEME_BYTES) {
    return LS_MALFORMED;
  }
  source = (ls_source){public_key + public_key_bytes, signature_bytes, NULL, 0};
  const ls_status status = verifier->begin(workspace, input, public_key, public_key_bytes, &source);
  if (status == LS_OK) running = verifier;
  return status;
}

EXPORT(update) void verify_update(uint32_t bytes) {
  if (bytes > WINDOW_BYTES) running = NULL;
  if (running) running->update(workspace, window, bytes);
}

EXPORT(finish) ls_status verify_finish(void) {
  const ls_verifier *verifier = running;
  running = NULL;
  return verifier ? verifier->finish(workspace) : LS_OUT_OF_ORDER;
}
