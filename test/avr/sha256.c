#include "../../native/core/hash/sha256.h"

uint8_t message[300], digest[LS_SHA256_BYTES];

void hash_message(size_t offset, size_t bytes) {
  ls_sha256 hash;
  ls_sha256_begin(&hash);
  ls_sha256_update(&hash, message + offset, bytes);
  ls_sha256_finish(&hash, digest);
}

int main(void) { return 0; }
