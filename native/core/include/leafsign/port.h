/* The functions that you write, if config.h says so. Those that return a value return exactly 1 for
 * success. Anything else refuses the update, so a driver's status cannot be passed on unread. */
#ifndef LEAFSIGN_PORT_H
#define LEAFSIGN_PORT_H

#include "common.h"

LS_BEGIN_C

#ifdef LS_SHA256_COMPRESSION
/* Compresses `count` blocks of 64 bytes, at any alignment, into the words H0 to H7 (FIPS 180-4,
 * 6.2.2). */
int ls_port_sha256_compress(uint32_t state[8], const uint8_t *blocks, size_t count);
#endif

#ifdef LS_SHA256_ENGINE
/* Only one hash is in progress at a time, so the engine never has to save its state. A hash may be
 * abandoned, and always is after a failure, so `begin` starts afresh whatever came before. Pieces
 * have any alignment, and any length but 0. */
int ls_port_sha256_begin(void);
int ls_port_sha256_update(const uint8_t *data, size_t bytes);
int ls_port_sha256_finish(uint8_t digest[32]);
#endif

#if LS_WITH_ED25519
/* Pure Ed25519 (RFC 8032). */
int ls_port_ed25519_verify(const uint8_t public_key[32], const uint8_t *message, size_t bytes,
                           const uint8_t signature[64]);
#endif

#if LS_WITH_ECDSA_P256
/* The key is an uncompressed point, the digest is the message's SHA-256, and the signature is r and
 * then s. */
int ls_port_ecdsa_p256_verify(const uint8_t public_key[65], const uint8_t digest[32],
                              const uint8_t signature[64]);
#endif

LS_END_C

#endif
