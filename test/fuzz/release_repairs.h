/* Mends a fuzzer's bytes into statements and signature files, for release.c. */
#include "../../native/core/hash/sha256.h"
#include "../../native/core/hash/sha512.h"

enum {
  FRAME = 1,
  HEADING = 2,
  NUMBERS = 4,
  LENGTHS = 8,
  TEXT = 16,
  SIZE = 32,
  HASH = 64,
  UNDAMAGED = 128
};

typedef struct {
  ls_sha256 narrow;
  ls_sha512 wide;
  uint32_t size;
  uint8_t sha256[32], sha512[64];
} image_facts;

/* A field of either version, by its tag in version 2. */
static void repair_value(uint8_t repairs, uint8_t tag, uint8_t *value, size_t bytes,
                         const image_facts *image) {
  if (repairs & NUMBERS && tag == 1 && bytes) *value &= 1;
  if (repairs & SIZE && tag == 2 && bytes == 8) ls_store_be(value, image->size, 8);
  if (repairs & HASH && tag == 3 && bytes == 32) memcpy(value, image->sha256, 32);
  if (repairs & HASH && tag == 4 && bytes == 64) memcpy(value, image->sha512, 64);
  if (repairs & NUMBERS && tag == 5 && bytes == 8) value[0] = 0, value[1] &= 0x1f;
  while (repairs & TEXT && tag > 5 && bytes--) *value++ &= 0x7f;
}

static void repair_version_1(uint8_t repairs, uint8_t *statement, size_t bytes,
                             const image_facts *image) {
  if (bytes < 86) return;
  repair_value(repairs, 1, statement + 34, 1, image);
  repair_value(repairs, 2, statement + 35, 8, image);
  repair_value(repairs, 3, statement + 43, 32, image);
  repair_value(repairs, 5, statement + 76, 8, image);
  if (repairs & NUMBERS && !(statement[75] &= 1)) memset(statement + 76, 0, 8);
  if (!(repairs & LENGTHS)) return;
  const size_t name_at = 85u + (statement[84] %= bytes - 85);
  statement[name_at] = (uint8_t)(bytes - name_at - 1);
  repair_value(repairs, 6, statement + 85, statement[84], image);
  repair_value(repairs, 7, statement + name_at + 1, statement[name_at], image);
}

/* Tags are made to ascend, by one or two, and the last name takes what is left. Gives how many
 * bytes to drop. */
static size_t repair_version_2(uint8_t repairs, uint8_t *at, size_t left,
                               const image_facts *image) {
  static const uint8_t lengths[] = {0, 1, 8, 32, 64, 8};
  for (uint8_t last = 0; left >= 3; last = at[0], left -= 3u + at[2], at += 3 + at[2]) {
    if (repairs & LENGTHS) {
      at[0] = last < 2 ? last + 1 : (uint8_t)(last + (last == 3) + 1 + (at[0] & 1));
      at[1] = 0;
      if (at[0] < sizeof lengths) at[2] = lengths[at[0]];
      else if (at[0] >= 8 || at[2] + 6u >= left) at[2] = (uint8_t)(left - 3);
    }
    if (at[2] > left - 3) break;
    repair_value(repairs, at[0], at + 3, at[2], image);
  }
  return repairs & LENGTHS ? left : 0;
}

/* The successor's scheme is "s", and its key is what is left. */
static void repair_rotation(uint8_t repairs, uint8_t *statement, size_t bytes) {
  uint8_t digest[32];
  ls_sha256 hash;
  if (bytes < 61 || !(repairs & LENGTHS)) return;
  ls_store_be(statement + 34, (uint32_t)bytes - 36, 2);
  if (repairs & TEXT) memcpy(statement + 36, "\x89LSP\1\1s", 7);
  if (repairs & SIZE) ls_store_be(statement + 43, (uint32_t)bytes - 61, 2);
  ls_sha256_begin(&hash);
  ls_sha256_update(&hash, (const uint8_t *)"leafsign key id\0s", 18);
  ls_sha256_update(&hash, statement + 45, bytes - 61);
  ls_sha256_finish(&hash, digest);
  if (repairs & HASH) memcpy(statement + bytes - 16, digest, 16);
}

/* `version` is a release's, or 0 for a rotation. Gives the statement's length. */
static size_t repair_statement(uint8_t repairs, uint8_t version, uint8_t *statement, size_t bytes,
                               const image_facts *image) {
  if (bytes < 34) return bytes;
  if (repairs & HEADING) {
    memcpy(statement, "\x89LEAFSIG", 8);
    statement[8] = version ? 1 : 2;
    statement[9] = version ? version : 1;
    memset(statement + 10, 0, 16);
  }
  if (repairs & NUMBERS) memset(statement + 26, 0, 3), statement[29] &= 0x1f;
  if (version == 0) repair_rotation(repairs, statement, bytes);
  if (version == 1) repair_version_1(repairs, statement, bytes, image);
  if (version == 2) bytes -= repair_version_2(repairs, statement + 34, bytes - 34, image);
  return bytes;
}

static size_t framed_bytes(size_t bytes, uint8_t count) {
  return (12 + bytes) * count + (count > 1 ? 12 : 0);
}

static uint8_t *frame_header(uint8_t *file, uint8_t version, size_t first_bytes,
                             size_t second_bytes) {
  memcpy(file, "\x89LSS", 4);
  file[4] = version;
  ls_store_be(file + 5, (uint32_t)first_bytes, 2);
  ls_store_be(file + 7, (uint32_t)second_bytes, 4);
  return file + 11;
}

/* Signs the statement `count` times, under the key ids that pairs of bits in `ids` give. */
static void frame(uint8_t *file, const uint8_t *statement, size_t bytes, uint8_t count,
                  uint8_t ids) {
  if (count > 1) {
    file = frame_header(file, 2, 1, (12 + bytes) * count);
    *file++ = count;
  }
  for (; count--; file += bytes + 1) {
    file = frame_header(file, 1, bytes, 1);
    memcpy(file, statement, bytes);
    if (bytes > 10) file[10] = ids >> count % 4 * 2 & 3;
    file[bytes] = 1;
  }
}
