/* Prints digests from the stream and batch calls, on each set of CPU features that is given. */
#include "../../native/arch/dispatch/cpu.h"
#include "../../native/core/hash/keccak.h"
#include "../../native/core/hash/sha256.h"
#include "../../native/core/hash/sha512.h"
#include <stdio.h>
#include <stdlib.h>

#define COUNT 19
#define LONGEST 340
#define DIGEST 24

static uint8_t messages[COUNT * LONGEST], digests[COUNT * DIGEST];

static void print(const char *name, size_t bytes, size_t count) {
  printf("%s %zu %zu ", name, bytes, count);
  for (size_t i = 0; i < count * DIGEST; i++) printf("%02x", digests[i]);
  printf("\n");
}

static void print_batches(size_t bytes, size_t count) {
  ls_sha256 narrow;
  ls_sha512 wide;
  ls_sha256_begin(&narrow);
  ls_sha256_batch(&narrow, digests, DIGEST, messages, bytes, count);
  print("sha256", bytes, count);
  ls_sha512_begin(&wide);
  ls_sha512_batch(&wide, digests, DIGEST, messages, bytes, count);
  print("sha512", bytes, count);
  ls_shake_batch(LS_SHAKE128_RATE, digests, DIGEST, messages, bytes, count);
  print("shake128", bytes, count);
  ls_shake_batch(LS_SHAKE256_RATE, digests, DIGEST, messages, bytes, count);
  print("shake256", bytes, count);
}

static void print_streams(size_t bytes) {
  const size_t cut = bytes / 3;
  ls_sha256 narrow;
  ls_sha512 wide;
  ls_keccak sponge;
  ls_sha256_begin(&narrow);
  ls_sha256_update(&narrow, messages, cut);
  ls_sha256_update(&narrow, messages + cut, bytes - cut);
  ls_sha256_finish(&narrow, digests);
  print("sha256", bytes, 1);
  ls_sha512_begin(&wide);
  ls_sha512_update(&wide, messages, cut);
  ls_sha512_update(&wide, messages + cut, bytes - cut);
  ls_sha512_finish(&wide, digests);
  print("sha512", bytes, 1);
  ls_keccak_begin(&sponge, LS_SHAKE256_RATE);
  ls_keccak_update(&sponge, messages, cut);
  ls_keccak_update(&sponge, messages + cut, bytes - cut);
  ls_keccak_finish(&sponge, LS_SHAKE_SUFFIX, digests, DIGEST);
  print("shake256", bytes, 1);
}

int main(int count, char **masks) {
  for (size_t i = 0; i < sizeof messages; i++) messages[i] = (uint8_t)(i % 251);
  while (--count) {
    ls_cpu_allow((uint32_t)atoi(masks[count]));
    for (size_t bytes = 0; bytes <= LONGEST; bytes++) {
      print_streams(bytes);
      print_batches(bytes, 1 + bytes % COUNT);
    }
  }
  return 0;
}
