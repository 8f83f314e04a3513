/* The attribute of functions that use the ARMv8 AES or SHA-256 instructions. */
#ifndef LS_ARM_TARGET_H
#define LS_ARM_TARGET_H

#ifdef __clang__
#define ARM_CRYPTO_TARGET __attribute__((target("crypto")))
#else
#define ARM_CRYPTO_TARGET __attribute__((target("+crypto")))
#endif

#endif
