/* LMS and HSS (RFC 8554, SP 800-208). Keys and signatures keep their HSS framing.
 *
 * Scheme code: suite, n, the number of levels, then H and W of each level from the top. */
#ifndef LEAFSIGN_LMS_H
#define LEAFSIGN_LMS_H

#include "verifier.h"

LS_BEGIN_C

extern const ls_verifier ls_lms_sha256_verifier, ls_lms_shake_verifier;

LS_END_C

#endif
