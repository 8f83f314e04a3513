/* The calls of sha256.h for a message that is hashed again and again with small changes. */
#ifndef SHA2_NAME
#error "this is a part of sha256.c"
#endif

/* FIPS 180-4, 5.1.1. */
void ls_sha256_pad(ls_sha256_message *message, const uint32_t *midstate, uint8_t *data,
                   size_t bytes) {
  const size_t end = (bytes + 8) / LS_SHA256_BLOCK * LS_SHA256_BLOCK + LS_SHA256_BLOCK;
  message->midstate = midstate;
  message->data = data;
  message->bytes = bytes;
  memset(data + bytes, 0, end - bytes);
  data[bytes] = 0x80;
  ls_store_be(data + end - 2, 8 * ((uint32_t)bytes + (midstate ? LS_SHA256_BLOCK : 0)), 2);
}

#ifndef LS_SHA256_ENGINE
/* As one object it is copied by a few instructions; a small memcpy goes byte by byte. */
typedef struct {
  uint32_t words[8];
} sha256_state;

void ls_sha256_padded(const ls_sha256_message *message, uint8_t *digest, size_t digest_bytes) {
  sha256_state state;
  if (message->midstate) state = *(const sha256_state *)message->midstate;
  else state = *(const LS_ROM sha256_state *)ls_sha256_initial;
  ls_sha256_blocks(state.words, message->data, (message->bytes + 8) / LS_SHA256_BLOCK + 1);
  const uint32_t *word = state.words;
  for (const uint8_t *end = digest + digest_bytes; digest != end; digest += 4) {
    ls_store_be32(digest, *word++);
  }
}
#endif
