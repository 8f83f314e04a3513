#include "cpu.h"

#if defined(LS_X86)
#include <cpuid.h>

static uint32_t detect(void) {
  unsigned a, b, c, d, saved_registers = 0;
  uint32_t found = 0;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_SSE4_1)) return 0;
  if (c & bit_AES) found |= LS_CPU_AESNI;
  /* Wide registers are usable only if the system saves them. */
  if ((c & bit_OSXSAVE) && (c & bit_AVX))
    __asm__("xgetbv" : "=a"(saved_registers), "=d"(d) : "c"(0));
  if (!__get_cpuid_count(7, 0, &a, &b, &c, &d)) return found;
  if (b & bit_SHA) found |= LS_CPU_SHANI;
  if ((saved_registers & 0x06) != 0x06 || !(b & bit_AVX2)) return found;
  /* BMI came with AVX2, so the kernels take them as one feature. */
  if (!(b & bit_BMI) || !(b & bit_BMI2)) return found;
  found |= LS_CPU_AVX2;
  if (c & bit_VAES) found |= LS_CPU_VAES;
  if ((saved_registers & 0xe0) == 0xe0 && (b & bit_AVX512F) && (b & bit_AVX512BW) &&
      (b & bit_AVX512VL)) {
    found |= LS_CPU_AVX512;
  }
  return found;
}

#elif defined(LS_ARM) && defined(__linux__)
#include <sys/auxv.h>

/* Bits of the arm64 kernel's AT_HWCAP. */
enum { HAS_AES = 1 << 3, HAS_SHA2 = 1 << 6 };

static uint32_t detect(void) {
  const unsigned long caps = getauxval(AT_HWCAP);
  return LS_CPU_NEON | (caps & HAS_AES ? LS_CPU_ARM_AES : 0) |
         (caps & HAS_SHA2 ? LS_CPU_ARM_SHA2 : 0);
}

#elif defined(LS_ARM) && defined(__APPLE__)
static uint32_t detect(void) { return LS_CPU_NEON | LS_CPU_ARM_AES | LS_CPU_ARM_SHA2; }

#elif defined(LS_ARM)
static uint32_t detect(void) { return LS_CPU_NEON; }

#else
static uint32_t detect(void) { return 0; }
#endif

uint32_t ls_cpu_usable;

void ls_cpu_allow(uint32_t features) {
  __atomic_store_n(&ls_cpu_usable, (detect() & features) | LS_CPU_DETECTED, __ATOMIC_RELAXED);
}
