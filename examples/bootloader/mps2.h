/* Arm's MPS2 board with a Cortex-M4 (AN386), as QEMU has it. This is what a port replaces. */
#ifndef MPS2_H
#define MPS2_H

#include <stdint.h>

/* The board has RAM where a microcontroller has flash, so these two are simply written to. */
#define STORED_COUNTER (*(volatile uint64_t *)0x3f000)
#define UPDATE_SLOT ((const uint8_t *)0x40000)
#define UPDATE_SLOT_BYTES 0x100000

/* There is room here for the whole slot. */
#define APPLICATION ((uint32_t *)0x20010000)
#define STACK_TOP 0x20010000

#define UART ((volatile uint32_t *)0x40004000)
#define VTOR (*(volatile uint32_t *)0xe000ed08)
#define AIRCR (*(volatile uint32_t *)0xe000ed0c)
enum { UART_DATA, UART_STATE, UART_CONTROL, UART_DIVIDER = 4 };

/* A vector table with the stack, the reset handler, and the NMI's and hard fault's. */
#define START_AT(entry)                                                                            \
  __attribute__((section(".vectors"), used)) static const uintptr_t vectors[] = {                  \
      STACK_TOP, (uintptr_t)entry, (uintptr_t)reset, (uintptr_t)reset}

static void print(const char *text) {
  UART[UART_DIVIDER] = 217;
  UART[UART_CONTROL] = 1;
  for (; *text; text++) {
    while (UART[UART_STATE] & 1) continue;
    UART[UART_DATA] = (uint8_t)*text;
  }
}

/* Under -no-reboot, QEMU ends here. */
__attribute__((noreturn)) static void reset(void) {
  AIRCR = 0x05fa0004;
  for (;;) continue;
}

#endif
