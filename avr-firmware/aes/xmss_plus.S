/* The kernels of native/core/backend.h. Each one's fourth argument, the count,
 * moves to Y, where the AES routines leave it alone. */
#include "registers.inc"

#define COUNT 28

/* (values, key, first, count) */
function ls_xmss_plus_expand
  movw COUNT, r18
  with SECOND, aes_set_key
  rjmp 2f
1:
  call aes_clear
  mov LAST_BYTE, THIRD
  inc THIRD
  call aes_encrypt
  with FIRST, aes_store
  movw FIRST, XL
2:
  while_count COUNT, 1b
  jmp aes_forget_key

/* (values, x, steps, count) */
function ls_xmss_plus_chains
  movw COUNT, r18
  rjmp 4f
1:
  movw XL, THIRD
  ld r18, X+
  movw THIRD, XL
  rjmp 3f
2:
  push r18
  with FIRST, aes_set_key
  with SECOND, aes_load
  call aes_encrypt
  with FIRST, aes_store
  pop r18
3:
  subi r18, 1
  brcc 2b
  adiw FIRST, 16
4:
  while_count COUNT, 1b
  jmp aes_forget_key

/* Takes the child at SECOND, masked from THIRD, through one step of MMO into FIRST. */
.macro absorb_child encrypt
  with SECOND, aes_load
  with THIRD, aes_xor
  call \encrypt
  with SECOND, aes_xor
  movw SECOND, XL
  with THIRD, aes_xor
  movw THIRD, XL
  with FIRST, aes_store
.endm

/* (parents, children, mask, count) */
function ls_xmss_plus_join
  movw COUNT, r18
  rjmp 2f
1:
  absorb_child aes_encrypt_zero
  with FIRST, aes_set_key
  absorb_child aes_encrypt
  movw FIRST, XL
  subi THIRD, 32
  sbci THIRD + 1, 0
2:
  sbiw COUNT, 1
  brcs 3f
  rjmp 1b
3:
  ret
