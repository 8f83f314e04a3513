/* The jobs of job.h on the files that `leafsign c-verifier` writes. */
#include "job.h"
#include "leafsign_verify.c"

int verify(const job *it) {
  return ls_verify(&VERIFIER, it->scheme.data, it->key.data, it->key.bytes, it->context.data,
                   it->context.bytes, it->message.data, it->message.bytes, it->signature.data,
                   it->signature.bytes);
}

int hash(const job *it) {
  uint8_t digest[32];
  ls_sha256 state;
  ls_sha256_begin(&state);
  ls_sha256_update(&state, it->message.data, it->message.bytes);
  ls_sha256_finish(&state, digest);
  return memcmp(digest, it->signature.data, sizeof digest);
}
