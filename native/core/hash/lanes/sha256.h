/* SHA-256 across lanes; see words.template.h and sha2.template.h. */
#ifndef LS_LANES_SHA256_H
#define LS_LANES_SHA256_H

#include "../sha256.h"

typedef uint32_t lane_word;
#define LANE_BYTES 4
#define lane_load ls_word_load_be32
#define lane_store ls_word_store_be32
#define LANES_SHA2(name) ls_sha256##name
#include "sha2.template.h"

#endif
