/* One interface to every suite's verifier. `schemes/NAME/verify_SUITE.c` defines
 * `ls_SUITE_verifier`; a program links only the ones that it names. */
#ifndef LEAFSIGN_VERIFIER_H
#define LEAFSIGN_VERIFIER_H

#include "stream.h"
#include "workspace.h"

LS_BEGIN_C

typedef struct {
  uint8_t suite;
  size_t workspace_bytes; /* aligned for uint64_t */
  /* Checks the scheme and the lengths, and may read the front of the signature. The key and the
   * source must outlive `finish`. Unless this returns LS_OK, make no further call. */
  ls_status (*begin)(void *workspace, const uint8_t *scheme, const uint8_t *public_key,
                     size_t public_key_bytes, ls_source *signature);
  /* Takes the next piece of the message. */
  void (*update)(void *workspace, const uint8_t *message, size_t bytes);
  /* Reads the rest of the signature. Only LS_OK means that it is good. */
  ls_status (*finish)(void *workspace);
} ls_verifier;

/* The verifier's `begin`, after which the message goes to `update` as it is. For SLH-DSA this is
 * pure signing with a context of up to 255 bytes (FIPS 205, algorithm 24). No other scheme has one.
 */
static inline ls_status ls_verify_begin(const ls_verifier *verifier, void *workspace,
                                        const uint8_t *scheme, const uint8_t *public_key,
                                        size_t public_key_bytes, const uint8_t *context,
                                        size_t context_bytes, ls_source *signature) {
  const uint8_t frame[2] = {0, (uint8_t)context_bytes};
  const uint8_t is_framed =
      verifier->suite == LS_SUITE_SLH_DSA_SHA2 || verifier->suite == LS_SUITE_SLH_DSA_SHAKE;
  if (verifier->suite != scheme[0] || context_bytes > (is_framed ? 255u : 0u)) return LS_BAD_SCHEME;
  const ls_status status =
      verifier->begin(workspace, scheme, public_key, public_key_bytes, signature);
  if (status != LS_OK || !is_framed) return status;
  verifier->update(workspace, frame, sizeof frame);
  if (context_bytes) verifier->update(workspace, context, context_bytes);
  return LS_OK;
}

/* Checks a raw signature in memory, with its workspace on the stack. Only LS_OK means good. */
static inline ls_status ls_verify(const ls_verifier *verifier, const uint8_t *scheme,
                                  const uint8_t *public_key, size_t public_key_bytes,
                                  const uint8_t *context, size_t context_bytes,
                                  const uint8_t *message, size_t message_bytes,
                                  const uint8_t *signature, size_t signature_bytes) {
  uint64_t workspace[(LS_VERIFY_WORKSPACE_MAX + 7) / 8];
  ls_source source = {signature, (uint32_t)signature_bytes, NULL, 0};
  if (verifier->workspace_bytes > sizeof workspace) return LS_BAD_SCHEME;
  if (source.left != signature_bytes) return LS_MALFORMED;
  const ls_status status = ls_verify_begin(verifier, workspace, scheme, public_key,
                                           public_key_bytes, context, context_bytes, &source);
  if (status != LS_OK) return status;
  if (message_bytes) verifier->update(workspace, message, message_bytes);
  return verifier->finish(workspace);
}

LS_END_C

#endif
