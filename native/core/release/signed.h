/* What releases and rotations share: a signature file's header, a statement's heading, and the
 * check of one signature. The layouts are in docs/formats.md. */
#ifndef LS_RELEASE_SIGNED_H
#define LS_RELEASE_SIGNED_H

#include "../support/bytes.h"
#include "leafsign/release.h"

#define FILE_MAGIC 0x894c5353ul       /* \x89LSS */
#define STATEMENT_MAGIC 0x894c4541ul  /* \x89LEA */
#define STATEMENT_MAGIC2 0x46534947ul /* FSIG */
#define LAST_SECOND 253402300799ull   /* of the year 9999 */

enum { HEADER_VERSION = 4, HEADER_STATEMENT_BYTES = 5, HEADER_SIGNATURE_BYTES = 7 };
enum { AT_TYPE = 8, AT_VERSION = 9, AT_KEY_ID = 10, AT_TIME = 26, HEADING_BYTES = 34 };
enum { TYPE_RELEASE = 1, TYPE_ROTATION = 2 };

static uint64_t load_be64(const uint8_t *in) {
  return (uint64_t)ls_load_be(in, 4) << 32 | ls_load_be(in + 4, 4);
}

static ls_release_verdict check_version(uint8_t version, uint8_t newest) {
  if (version > newest) return LS_RELEASE_NEWER_FORMAT;
  return version ? LS_RELEASE_GOOD : LS_RELEASE_MALFORMED;
}

/* What the header of a signature file says. */
typedef struct {
  uint8_t version;
  size_t statement_bytes;
  uint32_t after; /* how much of the source follows this file */
} file_header;

static ls_release_verdict read_header(ls_source *source, uint8_t newest, file_header *file) {
  uint8_t header[LS_RELEASE_HEADER_BYTES];
  const uint32_t left = source->left;
  ls_source_read(source, header, sizeof header);
  if (ls_load_be(header, 4) != FILE_MAGIC) return LS_RELEASE_MALFORMED;
  const uint32_t whole = ls_release_signature_bytes(header);
  file->version = header[HEADER_VERSION];
  file->statement_bytes = (size_t)ls_load_be(header + HEADER_STATEMENT_BYTES, 2);
  file->after = left - whole;
  const ls_release_verdict verdict = check_version(file->version, newest);
  return verdict == LS_RELEASE_GOOD && (!whole || whole > left) ? LS_RELEASE_MALFORMED : verdict;
}

static ls_release_verdict check_heading(const uint8_t *statement, uint8_t type, uint8_t newest) {
  if (ls_load_be(statement, 4) != STATEMENT_MAGIC ||
      ls_load_be(statement + 4, 4) != STATEMENT_MAGIC2 || statement[AT_TYPE] != type ||
      load_be64(statement + AT_TIME) > LAST_SECOND) {
    return LS_RELEASE_MALFORMED;
  }
  return check_version(statement[AT_VERSION], newest);
}

static const ls_release_key *find_key(const ls_release_policy *policy, const uint8_t *statement) {
  const ls_release_key *key = policy->keys;
  for (size_t left = policy->key_count; left; left--, key++) {
    if (ls_equal(key->id, statement + AT_KEY_ID, LS_KEY_ID_BYTES)) return key;
  }
  return NULL;
}

static uint8_t is_classical(const uint8_t *scheme) {
  return scheme[0] == LS_SUITE_ED25519 || scheme[0] == LS_SUITE_ECDSA_P256;
}

/* The raw signature is all that is left of the source. */
static ls_release_verdict check_signature(const ls_release_key *key, const uint8_t *statement,
                                          size_t bytes, ls_source *signature, void *workspace,
                                          size_t workspace_bytes) {
  const ls_verifier *verifier = key->verifier;
  if (workspace_bytes < verifier->workspace_bytes) return LS_RELEASE_MISUSE;
  ls_status status = ls_verify_begin(verifier, workspace, key->scheme, key->public_key,
                                     key->public_key_bytes, NULL, 0, signature);
  if (status == LS_OK) {
    verifier->update(workspace, statement, bytes);
    status = verifier->finish(workspace);
  }
  if (ls_take_hash_failure() || status == LS_IO) return LS_RELEASE_HASH_FAILED;
  if (status == LS_BAD_SCHEME || status == LS_BAD_PUBLIC_KEY) return LS_RELEASE_MISUSE;
  return status == LS_OK ? LS_RELEASE_GOOD : LS_RELEASE_BAD_SIGNATURE;
}

#endif
