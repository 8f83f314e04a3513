/* SHA-512 across lanes; see words.template.h and sha2.template.h. */
#ifndef LS_LANES_SHA512_H
#define LS_LANES_SHA512_H

#include "../sha512.h"

typedef uint64_t lane_word;
#define LANE_BYTES 8
#define lane_load ls_word_load_be64
#define lane_store ls_word_store_be64
#define LANES_SHA2(name) ls_sha512##name
#include "sha2.template.h"

#endif
