/* Exposes the AES hashes to a test, natively on chosen kernels or as a WebAssembly module. */
#include "../../native/core/schemes/mss/digest.h"

static uint8_t buffer[1024];

/* `buffer` holds a 32-byte chaining value and then `bytes` of input; the result replaces the
 * former. Kind 0 is bare MMO; 1 and 2 are MDC-2 and MJH with padding, fed in uneven pieces. */
static void hash(int kind, size_t bytes) {
  ls_aes_absorb_kernel *absorb = kind == 1 ? ls_mdc2_absorb : ls_mjh_absorb;
  ls_mss_digest digest = {{0}, {0}, {0}};
  if (kind == 0) {
    ls_mmo_absorb(buffer, buffer + 32, bytes / 16);
    return;
  }
  memcpy(digest.chain, buffer, 32);
  ls_mss_digest_update(&digest, absorb, buffer + 32, bytes / 3);
  ls_mss_digest_update(&digest, absorb, buffer + 32 + bytes / 3, bytes - bytes / 3);
  ls_mss_digest_finish(&digest, absorb);
  memcpy(buffer, digest.chain, 32);
}

#ifdef __wasm__
__attribute__((export_name("buffer"))) uint8_t *buffer_address(void) { return buffer; }
__attribute__((export_name("hash"))) void hash_export(int kind, size_t bytes) { hash(kind, bytes); }
#else
#include "../../native/arch/dispatch/cpu.h"
#include <stdio.h>
#include <stdlib.h>

/* Arguments: the allowed features, then a kind and the buffer's hexadecimal bytes for each case. */
int main(int count, char **arguments) {
  ls_cpu_allow((uint32_t)atoi(arguments[1]));
  for (int at = 2; at + 1 < count; at += 2) {
    size_t bytes = 0;
    while (sscanf(arguments[at + 1] + 2 * bytes, "%2hhx", buffer + bytes) == 1) bytes++;
    hash(atoi(arguments[at]), bytes - 32);
    for (int i = 0; i < 32; i++) printf("%02x", buffer[i]);
    puts("");
  }
  return 0;
}
#endif
