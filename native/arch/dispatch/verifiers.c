#include "suites.h"

const ls_verifier *ls_find_verifier(const uint8_t *scheme) {
#define LS_SUITE(name)                                                                             \
  extern const ls_verifier ls_##name##_verifier;                                                   \
  if (ls_##name##_verifier.suite == scheme[0]) return &ls_##name##_verifier;
  LS_SUITES
  return NULL;
}
