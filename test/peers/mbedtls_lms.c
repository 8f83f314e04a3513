/* mbedtls_lms KEY MESSAGE SIGNATURE: exits with 0 if Mbed TLS accepts the bare LMS signature. */
#include <mbedtls/lms.h>
#include <psa/crypto.h>
#include <stdio.h>

int main(int count, char **paths) {
  static unsigned char files[3][4096];
  size_t sizes[3];
  if (count != 4 || psa_crypto_init() != PSA_SUCCESS) return 2;
  for (int i = 0; i < 3; i++) {
    FILE *file = fopen(paths[i + 1], "rb");
    if (!file) return 2;
    sizes[i] = fread(files[i], 1, sizeof files[i], file);
    fclose(file);
  }
  mbedtls_lms_public_t key;
  mbedtls_lms_public_init(&key);
  if (mbedtls_lms_import_public_key(&key, files[0], sizes[0])) return 2;
  return mbedtls_lms_verify(&key, files[1], sizes[1], files[2], sizes[2]) != 0;
}
