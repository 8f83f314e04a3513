/* The classical verifiers of port.h, on OpenSSL. */
#include "leafsign_verify.h"
#include <openssl/ec.h>
#include <openssl/evp.h>

int ls_port_ed25519_verify(const uint8_t public_key[32], const uint8_t *message, size_t bytes,
                           const uint8_t signature[64]) {
  EVP_PKEY *key = EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, public_key, 32);
  EVP_MD_CTX *context = EVP_MD_CTX_new();
  EVP_DigestVerifyInit(context, NULL, NULL, NULL, key);
  const int answer = EVP_DigestVerify(context, signature, 64, message, bytes);
  EVP_MD_CTX_free(context);
  EVP_PKEY_free(key);
  return answer;
}

int ls_port_ecdsa_p256_verify(const uint8_t public_key[65], const uint8_t digest[32],
                              const uint8_t signature[64]) {
  EC_KEY *key = EC_KEY_new_by_curve_name(NID_X9_62_prime256v1);
  ECDSA_SIG *pair = ECDSA_SIG_new();
  EC_KEY_oct2key(key, public_key, 65, NULL);
  ECDSA_SIG_set0(pair, BN_bin2bn(signature, 32, NULL), BN_bin2bn(signature + 32, 32, NULL));
  const int answer = ECDSA_do_verify(digest, 32, pair, key);
  ECDSA_SIG_free(pair);
  EC_KEY_free(key);
  return answer;
}
