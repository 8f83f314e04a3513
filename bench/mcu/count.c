/* count CPU FLASH ENTRY ARGUMENT...: calls one function with each argument in turn, and prints what
 * it returned, how many instructions it took and how many bytes of stack. */
#include "machine.h"

enum { RETURN = FLASH_BYTES - 4, PAINT = 0xa5, STACK_BYTES = RAM_BYTES / 2 };

static void on_instruction(uc_engine *engine, uint64_t address, uint32_t bytes, void *count) {
  (void)engine, (void)address, (void)bytes;
  ++*(uint64_t *)count;
}

int main(int argc, char **argv) {
  if (argc < 5) fail("usage: count CPU FLASH ENTRY ARGUMENT...");
  const int is_arm = strcmp(argv[1], "rv32") != 0, first = is_arm ? UC_ARM_REG_R0 : UC_RISCV_REG_A0;
  const machine m = machine_open(argv[1], argv[2]);
  uint64_t count;
  uc_hook hook;
  check(uc_hook_add(m.engine, &hook, UC_HOOK_CODE, (void *)on_instruction, &count, 1, 0));
  for (int i = 4; i < argc; i++) {
    const uint8_t *lowest = (uint8_t *)memset(m.ram + RAM_BYTES - STACK_BYTES, PAINT, STACK_BYTES);
    count = 0;
    set(&m, is_arm ? UC_ARM_REG_SP : UC_RISCV_REG_SP, RAM + RAM_BYTES);
    set(&m, is_arm ? UC_ARM_REG_LR : UC_RISCV_REG_RA, RETURN | is_arm);
    set(&m, first, (uint32_t)atol(argv[i]));
    check(uc_emu_start(m.engine, (uint32_t)atol(argv[3]) | is_arm, RETURN, 0, 0));
    while (*lowest == PAINT) lowest++;
    printf("%u %llu %td\n", get(&m, first), (unsigned long long)count, m.ram + RAM_BYTES - lowest);
  }
  return 0;
}
