/* Lamport+ (Kirkpatrick and Narayanan). The scheme code is the suite and then the height. */
#ifndef LEAFSIGN_LAMPORT_PLUS_H
#define LEAFSIGN_LAMPORT_PLUS_H

#include "verifier.h"

LS_BEGIN_C

extern const ls_verifier ls_lamport_plus_verifier;

LS_END_C

#endif
