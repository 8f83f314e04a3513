/* A whole bootloader for a Cortex-M: it checks the update in its slot, installs it and starts it.
 */
#include "leafsign_verify.h"
#include "mps2.h"
#include <string.h>

__attribute__((noinline)) static ls_release_policy read_policy(void) {
  const ls_release_policy policy = {.keys = ls_trusted_keys,
                                    .key_count = LS_TRUSTED_KEY_COUNT,
                                    .board = BOARD,
                                    .needs_counter = 1,
                                    .min_counter = STORED_COUNTER};
  return policy;
}

__attribute__((noreturn)) static void refuse(ls_release_verdict verdict) {
  const char number[] = {(char)('0' + verdict / 10), (char)('0' + verdict % 10), '\n', 0};
  print("refused ");
  print(number + (verdict < 10));
  reset();
}

__attribute__((noinline, noreturn, section(".install"))) static void
install(const ls_release *release) {
  memcpy(APPLICATION, release->image, (size_t)release->facts.size);
  STORED_COUNTER = release->facts.counter;
  print("good\n");
  VTOR = (uintptr_t)APPLICATION;
  __asm__ volatile("dsb \n isb \n msr msp, %0 \n bx %1"
                   :
                   : "r"(APPLICATION[0]), "r"(APPLICATION[1])
                   : "memory");
  __builtin_unreachable();
}

static void boot(void) {
  ls_release release;
  const ls_release_policy policy = read_policy();
  const ls_release_verdict verdict =
      ls_release_check(&release, &policy, UPDATE_SLOT, UPDATE_SLOT_BYTES);
  if (verdict != LS_RELEASE_GOOD) refuse(verdict);
#if LS_WITH_HARDENING
  /* A glitch may have skipped an instruction above, even one that filled in the policy. */
  const ls_release_policy again = read_policy();
  if (ls_release_confirm(&release, &again) != LS_RELEASE_CONFIRMED) refuse(LS_RELEASE_MISUSE);
#endif
  install(&release);
}

START_AT(boot);
