/* SHA-256's compression function (FIPS 180-4, 6.2.2) for the AVR, whose compiler rotates a word one
 * bit at a time. Here a rotation by whole bytes is a choice of registers, and at most three bits
 * remain. No branch or address depends on the data.
 *
 * One window of memory holds h to a and then the schedule. It slides up a word in each round, whose
 * new `a` takes the place of the word that it used, so no variable is ever moved. */
#ifndef SHA2_NAME
#error "this is a part of sha256.c"
#endif

#ifdef LS_TABLES_IN_RAM
#define SHA256_LOAD_CONSTANT "ld"
#else
#define SHA256_LOAD_CONSTANT "lpm"
#endif

enum { SHA256_WINDOW = 8 + 64 };

/* A word is four registers from the lowest byte up, and is named by the first one's number. */
static __attribute__((noinline)) void sha256_slide(uint32_t window[SHA256_WINDOW]) {
  const LS_ROM uint32_t *constants = ls_sha256_constants;
  /* clang-format off */
  __asm__ volatile(
      ".Lx = 2 \n .La = 6 \n .Le = 10 \n .Lt = 14 \n .Lq = 18 \n .Lp = 22 \n"
      ".macro ls_copy to, from \n movw \\to, \\from \n movw \\to+2, \\from+2 \n .endm \n"
      ".macro ls_load to, at \n .irp i,0,1,2,3 \n ldd \\to+\\i, Y+\\at+\\i \n .endr \n .endm \n"
      ".macro ls_save at, from \n .irp i,0,1,2,3 \n std Y+\\at+\\i, \\from+\\i \n .endr \n .endm \n"
      /* These two take `from` rotated right by `bytes`. */
      ".macro ls_add to, from, bytes=0 \n add \\to, \\from+\\bytes \n"
      "  .irp i,1,2,3 \n adc \\to+\\i, \\from+((\\i+\\bytes)&3) \n .endr \n .endm \n"
      ".macro ls_xor to, from, bytes \n"
      "  .irp i,0,1,2,3 \n eor \\to+\\i, \\from+((\\i+\\bytes)&3) \n .endr \n .endm \n"
      ".macro ls_left w \n"
      "  lsl \\w \n rol \\w+1 \n rol \\w+2 \n rol \\w+3 \n adc \\w, __zero_reg__ \n .endm \n"
      /* Before the first of a run, r0 gets a copy of the lowest byte. */
      ".macro ls_right w \n lsr r0 \n ror \\w+3 \n ror \\w+2 \n ror \\w+1 \n ror \\w \n .endm \n"

      "push r28 \n push r29 \n movw r28, r26 \n adiw r28, 32 \n ldi r26, 48 \n"
      "1: \n"
      /* sigma0, rotated left by a byte */
      "ls_load .Lp, 4 \n ls_copy .Lq, .Lp \n ls_left .Lq \n"
      "mov r0, .Lp \n ls_right .Lp \n ls_right .Lp \n ls_xor .Lq, .Lp, 1 \n"
      "ls_right .Lp \n andi .Lp+3, 0x1f \n ls_xor .Lq, .Lp, 3 \n"
      "ls_load .Lt, 0 \n ls_add .Lt, .Lq, 1 \n ls_load .Lp, 36 \n ls_add .Lt, .Lp \n"
      /* sigma1, rotated left by two bytes */
      "ls_load .Lp, 56 \n mov r0, .Lp \n ls_right .Lp \n ls_copy .Lq, .Lp \n ls_right .Lp \n"
      "mov r27, .Lp+3 \n andi r27, 0x3f \n eor .Lq+2, .Lp+1 \n eor .Lq+3, .Lp+2 \n eor .Lq, r27 \n"
      "ls_right .Lp \n ls_xor .Lq, .Lp, 0 \n ls_add .Lt, .Lq, 2 \n"
      "adiw r28, 4 \n ls_save 60, .Lt \n"
      "dec r26 \n breq 2f \n rjmp 1b \n"

      /* x is b ^ c, which the round before knew as a ^ b. */
      "2: subi r28, 32+4*48 \n sbci r29, 0 \n ldi r26, 64 \n"
      "ls_load .La, 28 \n ls_load .Le, 12 \n ls_load .Lx, 24 \n ls_load .Lp, 20 \n"
      "ls_xor .Lx, .Lp, 0 \n"
      "3: \n"
      ".irp i,0,1,2,3 \n " SHA256_LOAD_CONSTANT " .Lt+\\i, Z+ \n .endr \n"
      "ls_load .Lp, 0 \n ls_add .Lt, .Lp \n ls_load .Lp, 32 \n ls_add .Lt, .Lp \n"
      /* Ch */
      ".irp i,0,1,2,3 \n ldd .Lp+\\i, Y+8+\\i \n ldd r0, Y+4+\\i \n"
      "  eor .Lp+\\i, r0 \n and .Lp+\\i, .Le+\\i \n eor .Lp+\\i, r0 \n .endr \n ls_add .Lt, .Lp \n"
      /* Sigma1, rotated left by a byte */
      "ls_copy .Lq, .Le \n ls_left .Lq \n ls_left .Lq \n"
      "mov r0, .Le \n ls_right .Le \n ls_xor .Lq, .Le, 2 \n"
      "ls_right .Le \n ls_right .Le \n ls_xor .Lq, .Le, 0 \n ls_add .Lt, .Lq, 1 \n"
      "ls_load .Le, 16 \n ls_add .Le, .Lt \n ls_save 16, .Le \n"
      /* Maj */
      "ls_copy .Lp, .La \n"
      ".irp i,0,1,2,3 \n ldd r0, Y+24+\\i \n"
      "  eor .Lp+\\i, r0 \n and .Lx+\\i, .Lp+\\i \n eor .Lx+\\i, r0 \n .endr \n"
      "ls_add .Lt, .Lx \n ls_copy .Lx, .Lp \n"
      /* Sigma0 */
      "ls_copy .Lp, .La \n mov r0, .La \n ls_right .La \n ls_right .La \n"
      "ls_left .Lp \n ls_left .Lp \n ls_xor .La, .Lp, 3 \n ls_left .Lp \n ls_xor .La, .Lp, 2 \n"
      "ls_add .La, .Lt \n ls_save 32, .La \n"
      "adiw r28, 4 \n dec r26 \n breq 4f \n rjmp 3b \n"
      "4: pop r29 \n pop r28 \n"
      ".irp name,copy,load,save,add,xor,left,right \n .purgem ls_\\name \n .endr \n"
      : "+x"(window), "+z"(constants)
      :
      : "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
        "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "memory");
  /* clang-format on */
}

void ls_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count) {
  uint32_t window[SHA256_WINDOW];
  while (count--) {
    uint32_t *word = window + 8;
    for (uint8_t *to = (uint8_t *)word; to != (uint8_t *)(window + 24); to += 4, blocks += 4) {
      to[3] = blocks[0], to[2] = blocks[1], to[1] = blocks[2], to[0] = blocks[3];
    }
    for (const uint32_t *from = state; word != window;) *--word = *from++;
    sha256_slide(window);
    word = window + SHA256_WINDOW;
    for (uint32_t *to = state; to != state + 8;) *to++ += *--word;
  }
  LS_WIPE_HASH(window, sizeof window);
}
