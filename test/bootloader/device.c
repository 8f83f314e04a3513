/* A device with the generated files. It takes one command a line, and prints a line for each. Bytes
 * are a count and then that many numbers. */
#include "leafsign_verify.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  uint8_t *data;
  size_t bytes;
} span;

static ls_release_key keys[LS_TRUSTED_KEY_COUNT + 8];
static ls_release_policy policy = {.keys = keys, .key_count = LS_TRUSTED_KEY_COUNT};
static span fields[4];

static unsigned long number(void) {
  unsigned long value;
  if (scanf("%lu", &value) != 1) exit(2);
  return value;
}

/* Exactly as long as they are, for the sanitizer, unless they are text. */
static span read_bytes(int slot, int is_text) {
  span *field = &fields[slot];
  field->bytes = number();
  field->data = (uint8_t *)realloc(field->data, field->bytes + (is_text || !field->bytes));
  for (size_t i = 0; i < field->bytes; i++) field->data[i] = (uint8_t)number();
  if (is_text) field->data[field->bytes] = 0;
  return *field;
}

static span unread;

static uint8_t pull(ls_source *source, uint8_t *out, size_t bytes) {
  (void)source;
  if (bytes > unread.bytes) return 0;
  memcpy(out, unread.data, bytes);
  unread.data += bytes, unread.bytes -= bytes;
  return 1;
}

/* The image is whatever the signature's reader has left. */
static ls_release_verdict check_as_stream(span update) {
  uint64_t workspace[LS_WORKSPACE_BYTES / 8];
  ls_source source = {
      NULL, update.bytes < LS_RELEASE_HEADER_BYTES ? 0 : ls_release_signature_bytes(update.data),
      pull, 0};
  ls_release release;
  unread = update;
  ls_release_begin(&release, &policy, &source, workspace, sizeof workspace);
  ls_release_update(&release, unread.data, unread.bytes);
  return ls_release_finish(&release);
}

static ls_release_verdict check_in_memory(span update) {
  ls_release release;
  const ls_release_verdict verdict = ls_release_check(&release, &policy, update.data, update.bytes);
  const int is_good = verdict == LS_RELEASE_GOOD;
  if (release.image != (is_good ? update.data + ls_release_signature_bytes(update.data) : NULL))
    exit(3);
#if LS_WITH_HARDENING
  if ((ls_release_confirm(&release, &policy) == LS_RELEASE_CONFIRMED) != is_good) exit(4);
#endif
  return verdict;
}

#if LS_WITH_ROTATION
static ls_release_successor storage[8];

/* After following, flips bit `damage` - 1 of what was stored, and loads that as after a restart. */
static int follow(unsigned long damage, span rotation) {
  static const ls_release_successor nothing;
  ls_release_successor *stored = &storage[policy.key_count - LS_TRUSTED_KEY_COUNT];
  ls_source source = {rotation.data, (uint32_t)rotation.bytes, NULL, 0};
  ls_release_verdict verdict =
      ls_release_follow(stored, &policy, ls_successor_schemes, LS_SUCCESSOR_SCHEME_COUNT, &source);
  if (verdict != LS_RELEASE_GOOD)
    return memcmp(stored, &nothing, sizeof nothing) ? -1 : (int)verdict;
  if (damage--) stored->statement[damage / 8] ^= (uint8_t)(1 << damage % 8);
  verdict = ls_release_successor_key(&keys[policy.key_count], stored, ls_successor_schemes,
                                     LS_SUCCESSOR_SCHEME_COUNT);
  policy.key_count += verdict == LS_RELEASE_GOOD;
  return verdict;
}
#endif

static long obey(char command) {
  if (command == 'm') return check_in_memory(read_bytes(0, 0));
  if (command == 's') return check_as_stream(read_bytes(0, 0));
  if (command == 'v') {
    const span context = read_bytes(0, 0), message = read_bytes(1, 0), signature = read_bytes(2, 0);
    return ls_verify(keys->verifier, keys->scheme, keys->public_key, keys->public_key_bytes,
                     context.data, context.bytes, message.data, message.bytes, signature.data,
                     signature.bytes);
  }
#if LS_WITH_ROTATION
  if (command == 'r') {
    const unsigned long damage = number();
    return follow(damage, read_bytes(0, 0));
  }
#endif
#if defined(LS_SHA256_ENGINE) || defined(LS_SHA256_COMPRESSION)
  /* Gives the port's calls so far, and has the one that many calls from now fail. */
  extern unsigned long port_calls, failing_call, port_misuses;
  if (command == 'f')
    return failing_call = port_calls + number(), port_misuses ? -1 : (long)port_calls;
#endif
  policy.threshold = (uint8_t)number();
  const span role = read_bytes(3, 1);
  policy.role = role.bytes ? (const char *)role.data : NULL;
  return 0;
}

int main(void) {
  memcpy(keys, ls_trusted_keys, sizeof ls_trusted_keys);
  for (char command; scanf(" %c", &command) == 1;) printf("%ld\n", obey(command));
  return 0;
}
