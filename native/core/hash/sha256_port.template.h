/* SHA-256 on the functions of port.h. A hash cannot report a failure to its caller, so one is held
 * here until the verdict. This is the library's only variable; like the hardware that it stands
 * for, it serves one check at a time. */
#ifndef SHA2_NAME
#error "this is a part of sha256.c"
#endif

#include "leafsign/port.h"

static uint8_t sha256_has_failed;

uint8_t ls_take_hash_failure(void) {
  const uint8_t has_failed = sha256_has_failed;
  sha256_has_failed = 0;
  return has_failed;
}

/* After a failure the port is left alone. */
#define SHA256_TRY(call) (sha256_has_failed = sha256_has_failed || (call) != 1)

#ifdef LS_SHA256_COMPRESSION
void ls_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count) {
  SHA256_TRY(ls_port_sha256_compress(state, blocks, count));
}
#else
static void sha256_send(const uint8_t *data, size_t bytes) {
  if (bytes) SHA256_TRY(ls_port_sha256_update(data, bytes));
}

static void sha256_open(const uint32_t *held, size_t bytes) {
  SHA256_TRY(ls_port_sha256_begin());
  sha256_send((const uint8_t *)held, bytes);
}

static void sha256_close(uint8_t digest[LS_SHA256_BYTES]) {
  if (SHA256_TRY(ls_port_sha256_finish(digest))) memset(digest, 0, LS_SHA256_BYTES);
}

void ls_sha256_begin(ls_sha256 *hash) { hash->held = hash->is_open = 0; }

void ls_sha256_update(ls_sha256 *hash, const uint8_t *data, size_t bytes) {
  if (!bytes) return;
  if (!hash->is_open && bytes <= sizeof hash->state - hash->held) {
    memcpy((uint8_t *)hash->state + hash->held, data, bytes);
    hash->held += (uint8_t)bytes;
    return;
  }
  if (!hash->is_open) sha256_open(hash->state, hash->held);
  hash->is_open = 1;
  sha256_send(data, bytes);
}

void ls_sha256_finish(ls_sha256 *hash, uint8_t digest[LS_SHA256_BYTES]) {
  if (!hash->is_open) sha256_open(hash->state, hash->held);
  sha256_close(digest);
}

void ls_sha256_padded(const ls_sha256_message *message, uint8_t *digest, size_t digest_bytes) {
  uint8_t whole[LS_SHA256_BYTES];
  sha256_open(message->midstate, message->midstate ? LS_SHA256_BLOCK : 0);
  sha256_send(message->data, message->bytes);
  sha256_close(whole);
  memcpy(digest, whole, digest_bytes);
}
#endif
