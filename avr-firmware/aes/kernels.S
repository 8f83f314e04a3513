/* The kernels of native/core/backend.h, which says what each computes. A value stays in
 * registers from one step to the next, which the portable C cannot arrange. */
#include "registers.inc"

/* (values, steps, count) */
function ls_mmo_chains
  movw YL, SECOND
  rjmp 4f
1:
  ld SECOND, Y+
  with FIRST, aes_load
  rjmp 3f
2:
  call aes_encrypt_zero
  with FIRST, aes_xor
  with FIRST, aes_store
3:
  subi SECOND, 1
  brcc 2b
  movw FIRST, XL
4:
  while_count THIRD, 1b
  ret

/* Takes the block at SECOND into the chaining value at FIRST. Y ends just after the block. */
routine aes_mmo_step
  with FIRST, aes_set_key
  with SECOND, aes_load
  call aes_encrypt
  with SECOND, aes_xor
  movw YL, XL
  movw XL, FIRST
  jmp aes_store

/* The three absorb kernels are (chain, blocks, count). Their keys are public, so are not wiped. */
function ls_mmo_absorb
  rjmp 2f
1:
  call aes_mmo_step
  movw SECOND, YL
2:
  while_count THIRD, 1b
  ret

function ls_mdc2_absorb
  rjmp 3f
1:
  call aes_mmo_step
  adiw FIRST, 16
  call aes_mmo_step
  sbiw FIRST, 16
  movw SECOND, YL
  movw YL, FIRST
  ldi r19, 8
2:
  ldd r0, Y + 8
  ldd r18, Y + 24
  std Y + 8, r18
  std Y + 24, r0
  adiw YL, 1
  dec r19
  brne 2b
3:
  while_count THIRD, 1b
  ret

.macro flip_last_bit
  ldi r18, 1
  eor LAST_BYTE, r18
.endm

  .section .bss.aes_mjh_input, "aw", @nobits
mjh_input:
  .skip 16

/* As ls_mjh_step, with X = L xor z at Y. The new L waits on the stack. */
routine aes_mjh_step
  ldi YL, lo8(mjh_input)
  ldi YH, hi8(mjh_input)
  movw XL, FIRST
  adiw XL, 16
  call aes_set_key
  with FIRST, aes_load
  with SECOND, aes_xor
  movw SECOND, XL
  with YL, aes_store
  call aes_encrypt
  with YL, aes_xor
.irp n, BLOCK
  push \n
.endr
  with YL, aes_load
  flip_last_bit
  call aes_encrypt
  flip_last_bit
  with YL, aes_xor
  clc
.irp n, BLOCK_REVERSED
  rol \n
.endr
  sbc r18, r18
  andi r18, 0x87
  eor LAST_BYTE, r18
  with FIRST, aes_xor
  call aes_store
.irp n, BLOCK_REVERSED
  pop \n
.endr
  movw XL, FIRST
  jmp aes_store

function ls_mjh_absorb
  rjmp 2f
1:
  call aes_mjh_step
2:
  while_count THIRD, 1b
  ret

/* The two run kernels are (seed, outputs, count). */
function ls_hashgen_run
  rjmp 3f
1:
  with FIRST, aes_load
  call aes_encrypt_zero
  with FIRST, aes_xor
  movw YL, XL
  with SECOND, aes_store
  movw SECOND, XL
  ldi r19, 16
  sec
2:
  ld r0, -X
  ld r18, -Y
  adc r0, r18
  st Y, r0
  dec r19
  brne 2b
3:
  while_count THIRD, 1b
  ret

/* Replaces the seed at FIRST, which is the key, with the next. */
routine aes_lrg_next
  call aes_clear
  call aes_encrypt
  movw XL, FIRST
  jmp aes_store

function ls_lrg_run
  rjmp 2f
1:
  with FIRST, aes_set_key
  call aes_clear
  inc LAST_BYTE
  call aes_encrypt
  with SECOND, aes_store
  movw SECOND, XL
  call aes_lrg_next
2:
  while_count THIRD, 1b
  jmp aes_forget_key

/* (seeds, count) */
function ls_lrg_skip
  rjmp 2f
1:
  with FIRST, aes_set_key
  call aes_lrg_next
  movw FIRST, XL
2:
  while_count SECOND, 1b
  jmp aes_forget_key
