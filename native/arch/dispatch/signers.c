#include "suites.h"

const ls_signer *ls_find_signer(const uint8_t *scheme) {
#define LS_SUITE(name)                                                                             \
  extern const ls_signer ls_##name##_signer;                                                       \
  if (ls_##name##_signer.suite == scheme[0]) return &ls_##name##_signer;
  LS_SUITES
  return NULL;
}
