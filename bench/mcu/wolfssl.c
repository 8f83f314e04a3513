/* The jobs of job.h on wolfSSL. */
#include "job.h"
#include <wolfssl/wolfcrypt/settings.h>
#include <wolfssl/wolfcrypt/sha256.h>

#if defined(WOLFSSL_HAVE_LMS)
#include <wolfssl/wolfcrypt/wc_lms.h>

/* The key gives its own parameters. */
int verify(const job *it) {
  LmsKey key;
  return wc_LmsKey_Init(&key, NULL, INVALID_DEVID) ||
         wc_LmsKey_ImportPubRaw(&key, it->key.data, it->key.bytes) ||
         wc_LmsKey_Verify(&key, it->signature.data, it->signature.bytes, it->message.data,
                          (int)it->message.bytes);
}
#elif defined(WOLFSSL_HAVE_XMSS)
#include <wolfssl/wolfcrypt/wc_xmss.h>

int verify(const job *it) {
  XmssKey key;
  return wc_XmssKey_Init(&key, NULL, INVALID_DEVID) ||
         wc_XmssKey_ImportPubRaw_ex(&key, it->key.data, it->key.bytes, 0) ||
         wc_XmssKey_Verify(&key, it->signature.data, it->signature.bytes, it->message.data,
                           (int)it->message.bytes);
}
#elif defined(WOLFSSL_HAVE_SLHDSA)
#include <wolfssl/wolfcrypt/wc_slhdsa.h>

int verify(const job *it) {
  SlhDsaKey key;
  return wc_SlhDsaKey_Init(&key, SLHDSA_SHA2_128S, NULL, INVALID_DEVID) ||
         wc_SlhDsaKey_ImportPublic(&key, it->key.data, it->key.bytes) ||
         wc_SlhDsaKey_Verify(&key, NULL, 0, it->message.data, it->message.bytes, it->signature.data,
                             it->signature.bytes);
}
#endif

int hash(const job *it) {
  uint8_t digest[32];
  wc_Sha256 state;
  return wc_InitSha256(&state) || wc_Sha256Update(&state, it->message.data, it->message.bytes) ||
         wc_Sha256Final(&state, digest) || memcmp(digest, it->signature.data, sizeof digest);
}
