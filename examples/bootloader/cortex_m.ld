/* For the bootloader and the application, each at its own PROGRAM. Neither has start-up code. */
SECTIONS {
  . = PROGRAM;
  .text : { KEEP(*(.vectors)) *(.text* .rodata*) }
  /* A glitch that sends the processor astray must not let it run on into `install`. 0xde is UDF. */
  .install : { . += 64; *(.install) } = 0xdededede
  .variables 0x20000000 (NOLOAD) : { *(.data* .bss* COMMON) }
  /DISCARD/ : { *(.ARM.exidx*) }
  ASSERT(SIZEOF(.variables) == 0, "variables need start-up code that gives them their first values")
}
