/* The keys of a PKCS #11 token for tests. It keeps them in the folder that TEST_TOKEN names, where
 * a test can restore a backup, or make a file that switches a behaviour on. */
#ifndef TEST_TOKEN_STORE_H
#define TEST_TOKEN_STORE_H

#include "../../../native/arch/dispatch/suites.h"
#include <stdbool.h>

#define CK_PTR *
#define CK_DECLARE_FUNCTION(result, name) result name
#define CK_DECLARE_FUNCTION_POINTER(result, name) result(*name)
#define CK_CALLBACK_FUNCTION(result, name) result(*name)
#include <pkcs11.h>

/* What PKCS #11 3.1 and 3.2 add to that header. */
enum {
  KEY_HSS = 0x46,
  KEY_XMSS = 0x47,
  KEY_XMSSMT = 0x48,
  HSS_KEY_PAIR_GEN = 0x4032,
  HSS = 0x4033,
  XMSS_KEY_PAIR_GEN = 0x4034,
  XMSSMT_KEY_PAIR_GEN = 0x4035,
  XMSS = 0x4036,
  XMSSMT = 0x4037,
  HSS_LEVELS = 0x617,
  HSS_LMS_TYPES = 0x61a,
  HSS_LMOTS_TYPES = 0x61b,
  HSS_KEYS_REMAINING = 0x61c,
  PARAMETER_SET = 0x61d,
  KEY_EXHAUSTED = 0x203,
  PARAMETER_SET_NOT_SUPPORTED = 0x209
};

typedef struct {
  CK_ULONG type, parameter_set, levels, trees[8], one_times[8];
  CK_ULONG label_bytes, id_bytes, public_bytes;
  uint64_t next, capacity;
  uint8_t label[64], id[64], scheme[LS_SCHEME_BYTES], seed[192], public_key[132];
} key_pair;

bool is_switched_on(const char *name);
/* Adds a line to the file of that name. */
void note(const char *name);
bool load_pair(CK_ULONG number, key_pair *pair);
void store_pair(CK_ULONG number, const key_pair *pair);
/* Completes a pair whose type and parameters are set. */
CK_RV generate_pair(key_pair *pair);
/* Moves `next` on. */
CK_RV sign_with(key_pair *pair, const ls_request *request, uint8_t *out, CK_ULONG *bytes);

#endif
