/* SPHINCS-256 (Bernstein et al., 2015). The scheme code is the suite alone. */
#ifndef LEAFSIGN_SPHINCS_256_H
#define LEAFSIGN_SPHINCS_256_H

#include "verifier.h"

LS_BEGIN_C

extern const ls_verifier ls_sphincs_256_verifier;

LS_END_C

#endif
