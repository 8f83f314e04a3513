/* The chain kernel for a small verifier on SHA-256. F is one block after PK.seed's, and its digest
 * goes straight back into that block (FIPS 205, algorithm 5 and 11.2). */
#ifndef LS_SHORT_KERNELS
#error "this is a part of kernels_sha2.c"
#endif

#include "../../hash/sha256.h"
#include "tweak.h"

void ls_slh_sha2_chains(const ls_slh_tweak *tweak, const ls_chains *chains) {
  const size_t n = tweak->n;
  uint8_t block[LS_SHA256_BLOCK], *value = chains->values;
  uint8_t *const input = block + SLH_SHA2_TWEAK_BYTES(n), *const step = input - 1;
  ls_sha256_message message;
  memcpy(block, tweak->bytes, SLH_SHA2_TWEAK_BYTES(n));
  ls_sha256_pad(&message, tweak->midstate, block, SLH_SHA2_TWEAK_BYTES(n) + n);
  for (size_t i = 0; i < chains->count; i++, value += n) {
    ls_store_be32(input - SLH_CHAIN_OR_HEIGHT, chains->first + (uint32_t)i);
    memcpy(input, value, n);
    for (*step = chains->from[i]; *step != chains->to[i]; ++*step) {
      ls_sha256_padded(&message, input, n);
    }
    memcpy(value, input, n);
  }
}
