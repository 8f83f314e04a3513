/* PRUNE-HORST (Aumasson and Endignoux).
 *
 * Scheme code: suite, log T (17, 18 or 19), then 1 for Octopus or else 0. */
#ifndef LEAFSIGN_PRUNE_HORST_H
#define LEAFSIGN_PRUNE_HORST_H

#include "verifier.h"

LS_BEGIN_C

extern const ls_verifier ls_prune_horst_verifier;

LS_END_C

#endif
