/* Run-time choice of kernels. This is the only mutable global, which is why it is outside the core.
 */
#ifndef LS_DISPATCH_CPU_H
#define LS_DISPATCH_CPU_H

#include <stdint.h>

/* The kernels use GNU C's vector types and target attributes; other compilers get portable code. */
#if defined(__GNUC__) && defined(__x86_64__)
#define LS_X86 1
#elif defined(__GNUC__) && defined(__aarch64__) && defined(__AARCH64EL__)
#define LS_ARM 1
#endif

/* Each feature with the name that `backend()` reports. avx512 means F, BW and VL. */
#define LS_CPU_FEATURES(X)                                                                         \
  X(AESNI, "aesni", 0)                                                                             \
  X(SHANI, "shani", 1)                                                                             \
  X(AVX2, "avx2", 2)                                                                               \
  X(VAES, "vaes", 3)                                                                               \
  X(AVX512, "avx512", 4)                                                                           \
  X(NEON, "neon", 5)                                                                               \
  X(ARM_AES, "arm-aes", 6)                                                                         \
  X(ARM_SHA2, "arm-sha2", 7)

#define LS_CPU_ENUM(symbol, name, bit) LS_CPU_##symbol = 1 << bit,
enum { LS_CPU_FEATURES(LS_CPU_ENUM) LS_CPU_DETECTED = 1 << 30 };

/* The features that the CPU has and that are allowed; zero until they are first asked for. */
extern uint32_t ls_cpu_usable;

/* Allows only these features from now on, for the whole process. Every kernel gives the same bytes,
 * so this may race with running work. */
void ls_cpu_allow(uint32_t features);

/* Safe on any thread. */
static inline int ls_cpu_has(uint32_t features) {
  if (!__atomic_load_n(&ls_cpu_usable, __ATOMIC_RELAXED)) ls_cpu_allow(UINT32_MAX);
  return (__atomic_load_n(&ls_cpu_usable, __ATOMIC_RELAXED) & features) == features;
}

#endif
