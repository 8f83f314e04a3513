/* Types that every part of the core shares. The core is freestanding C99: it never allocates, does
 * no I/O, has no mutable globals but for a port's failure, and is correct with a 16-bit int. */
#ifndef LEAFSIGN_COMMON_H
#define LEAFSIGN_COMMON_H

#include "config.h"
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define LS_BEGIN_C extern "C" {
#define LS_END_C }
#else
#define LS_BEGIN_C
#define LS_END_C
#endif

LS_BEGIN_C

/* The values cross the addon, WebAssembly and serial boundaries, so they never change. */
typedef enum {
  LS_OK = 0,
  LS_MISMATCH = 1,       /* well formed, but not a signature on this message under this key */
  LS_MALFORMED = 2,      /* wrong length, index out of range or a foreign type code */
  LS_BAD_PUBLIC_KEY = 3, /* wrong length or type codes for the scheme */
  LS_BAD_SCHEME = 4,     /* parameters that this suite does not have */
  LS_BAD_STATE = 5,      /* key state that signing could not have produced */
  LS_NEWER_STATE = 6,    /* key state in a later format */
  LS_EXHAUSTED = 7,
  LS_OUT_OF_ORDER = 8, /* reserve, emit and advance out of order, or a seek backwards */
  LS_IO = 9,           /* a sink refused bytes, or the port's SHA-256 failed */
  LS_CANCELLED = 10,
  LS_MORE = 11 /* a resumable operation has further steps */
} ls_status;

/* A scheme code is LS_SCHEME_BYTES long: a suite number, the parameters that the suite's header
 * lists, then zeros. */
#define LS_SCHEME_BYTES 24

typedef enum {
  LS_SUITE_MSS_MJH = 1,
  LS_SUITE_MSS_MMO = 2,
  LS_SUITE_XMSS_PLUS = 3,
  LS_SUITE_PRUNE_HORST = 4,
  LS_SUITE_SPHINCS_256 = 5,
  LS_SUITE_LAMPORT_PLUS = 6,
  LS_SUITE_LMS_SHA256 = 7,
  LS_SUITE_LMS_SHAKE = 8,
  LS_SUITE_XMSS_SHA2 = 9,
  LS_SUITE_XMSS_SHAKE = 10,
  LS_SUITE_SLH_DSA_SHA2 = 11,
  LS_SUITE_SLH_DSA_SHAKE = 12,
  LS_SUITE_ED25519 = 13, /* these two are not hash-based: see port.h */
  LS_SUITE_ECDSA_P256 = 14
} ls_suite_number;

/* The number of a leaf, or of a node within its level, in one tree. */
#if LS_MAX_HEIGHT <= 16
typedef uint16_t ls_leaf;
#else
typedef uint32_t ls_leaf;
#endif

/* Overwrites secrets in a way that the compiler may not remove. */
void ls_wipe(void *secret, size_t bytes);

/* Compares in time that depends on the length alone. Returns 1 if equal. */
uint8_t ls_equal(const uint8_t *a, const uint8_t *b, size_t bytes);

LS_END_C

#endif
