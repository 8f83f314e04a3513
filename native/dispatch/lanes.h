/* Choosing among the builds of a kernel from native/lanes or native/streams.
 *
 *   LS_SHA256_VARIANTS(ls_work);
 *   void ls_work(uint8_t *items, size_t count) { LS_SHA256_PICK(ls_work, count)(items, count); }
 *
 * `count` is how many lanes the call could fill. WIDE serves both SHA-512 and Keccak. */
#ifndef LS_DISPATCH_LANES_H
#define LS_DISPATCH_LANES_H

#include "cpu.h"

#if defined(LS_X86)
#define LS_WIDE_VARIANTS(name) extern __typeof__(name) name##_portable, name##_avx2, name##_avx512
#define LS_SHA256_VARIANTS(name) LS_WIDE_VARIANTS(name), name##_shani

#define LS_WIDE_PICK(name, count)                                                                  \
  ((count) < 2                 ? name##_portable                                                   \
   : ls_cpu_has(LS_CPU_AVX512) ? name##_avx512                                                     \
   : ls_cpu_has(LS_CPU_AVX2)   ? name##_avx2                                                       \
                               : name##_portable)

/* Sixteen AVX-512 lanes take less time than twelve SHA-NI ones. */
#define LS_SHA256_PICK(name, count)                                                                \
  (ls_cpu_has(LS_CPU_SHANI) && ((count) <= 8 || !ls_cpu_has(LS_CPU_AVX512))                        \
       ? name##_shani                                                                              \
       : LS_WIDE_PICK(name, count))

#else
#define LS_WIDE_VARIANTS(name) extern __typeof__(name) name##_portable
#define LS_WIDE_PICK(name, count) name##_portable

#if defined(LS_ARM)
#define LS_SHA256_VARIANTS(name) LS_WIDE_VARIANTS(name), name##_arm
#define LS_SHA256_PICK(name, count)                                                                \
  ((void)(count), ls_cpu_has(LS_CPU_ARM_SHA2) ? name##_arm : name##_portable)
#else
#define LS_SHA256_VARIANTS LS_WIDE_VARIANTS
#define LS_SHA256_PICK LS_WIDE_PICK
#endif
#endif

#endif
