/* The memory of machine.h, for a program whose variables all start as zeros. */
MEMORY {
  flash (rx) : ORIGIN = 0x100, LENGTH = 256K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}
SECTIONS {
  .text : { *(.text* .rodata* .srodata*) } > flash
  .bss : { *(.bss* .sbss* COMMON) } > ram
  .data : { *(.data* .sdata*) } > ram
  /DISCARD/ : { *(.ARM.exidx* .eh_frame*) }
  ASSERT(SIZEOF(.data) == 0, "nothing gives variables their first values")
}
