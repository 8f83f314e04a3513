/* SHA-256's compression function (FIPS 180-4, 6.2.2) for Cortex-M3 and above. Compilers spill the
 * working variables; here they stay in r4 to r11, and every rotation rides on another instruction.
 * No branch or address depends on the data. */
#ifndef SHA2_NAME
#error "this is a part of sha256.c"
#endif

#define SHA256_ARGUMENT __attribute__((unused))

static __attribute__((naked, noinline)) void
sha256_rounds(SHA256_ARGUMENT uint32_t state[8], SHA256_ARGUMENT const uint8_t *block,
              SHA256_ARGUMENT uint32_t w[64], SHA256_ARGUMENT const uint32_t *constants) {
  /* clang-format off */
  __asm__(
      ".syntax unified \n"
      /* The last eight words are in registers. `new` replaces the oldest. */
      ".macro ls_extend new, w16, w15, w7, w2 \n"
      "  add \\new, \\w7, \\w16 \n"
      "  lsr r12, \\w15, #3 \n eor r12, r12, \\w15, ror #7 \n eor r12, r12, \\w15, ror #18 \n"
      "  add \\new, r12 \n"
      "  lsr r12, \\w2, #10 \n eor r12, r12, \\w2, ror #17 \n eor r12, r12, \\w2, ror #19 \n"
      "  add \\new, r12 \n"
      ".endm \n"
      /* h already has the word and the constant. `bc` is b ^ c, and `t` becomes the next round's. */
      ".macro ls_round a, b, c, d, e, f, g, h, t, bc \n"
      "  eor \\t, \\e, \\e, ror #5 \n eor \\t, \\t, \\e, ror #19 \n add \\h, \\h, \\t, ror #6 \n"
      "  eor \\t, \\f, \\g \n ands \\t, \\e \n eors \\t, \\g \n add \\h, \\t \n"
      "  add \\d, \\h \n"
      "  eor \\t, \\a, \\a, ror #11 \n eor \\t, \\t, \\a, ror #20 \n add \\h, \\h, \\t, ror #2 \n"
      "  eor \\t, \\a, \\b \n ands \\bc, \\t \n eors \\bc, \\b \n add \\h, \\bc \n"
      ".endm \n"
      ".macro ls_two_rounds a, b, c, d, e, f, g, h \n"
      "  ldm r2!, {r0, r12} \n add \\h, r0 \n ldm r3!, {r0, lr} \n add \\h, r0 \n"
      "  ls_round \\a, \\b, \\c, \\d, \\e, \\f, \\g, \\h, r0, r1 \n"
      "  add \\g, r12 \n add \\g, lr \n"
      "  ls_round \\h, \\a, \\b, \\c, \\d, \\e, \\f, \\g, r1, r0 \n"
      ".endm \n"

      /* The stack holds the state's address, the schedule's end and the constants' address. */
      "add r12, r2, #64 \n add r2, #256 \n push {r0, r2-r11, lr} \n mov lr, r2 \n sub r2, #256 \n"
      "1: \n"
      ".irp word,r4,r5,r6,r7,r8,r9,r10,r11 \n ldr \\word, [r1], #4 \n rev \\word, \\word \n .endr \n"
      "stm r2!, {r4-r11} \n cmp r2, r12 \n bne 1b \n"

      "ldr r0, [r2, #-64] \n"
      "2: \n"
      "ldrd r1, r3, [r2, #-60] \n ls_extend r4, r0, r1, r5, r10 \n ls_extend r5, r1, r3, r6, r11 \n"
      "ldrd r1, r0, [r2, #-52] \n ls_extend r6, r3, r1, r7, r4 \n ls_extend r7, r1, r0, r8, r5 \n"
      "ldrd r1, r3, [r2, #-44] \n ls_extend r8, r0, r1, r9, r6 \n ls_extend r9, r1, r3, r10, r7 \n"
      "ldrd r1, r0, [r2, #-36] \n ls_extend r10, r3, r1, r11, r8 \n ls_extend r11, r1, r0, r4, r9 \n"
      "stm r2!, {r4-r11} \n cmp r2, lr \n bne 2b \n"

      "ldm sp, {r0, r2, r3} \n sub r2, #256 \n ldm r0, {r4-r11} \n eor r1, r5, r6 \n"
      "3: \n"
      "ls_two_rounds r4, r5, r6, r7, r8, r9, r10, r11 \n"
      "ls_two_rounds r10, r11, r4, r5, r6, r7, r8, r9 \n"
      "ls_two_rounds r8, r9, r10, r11, r4, r5, r6, r7 \n"
      "ls_two_rounds r6, r7, r8, r9, r10, r11, r4, r5 \n"
      "ldr r0, [sp, #4] \n cmp r2, r0 \n bne 3b \n"

      "pop {r0, r2, r3} \n"
      "ldm r0, {r1-r3, r12} \n add r4, r1 \n add r5, r2 \n add r6, r3 \n add r7, r12 \n"
      "stm r0!, {r4-r7} \n"
      "ldm r0, {r4-r7} \n add r4, r8 \n add r5, r9 \n add r6, r10 \n add r7, r11 \n"
      "stm r0!, {r4-r7} \n"
      "pop {r4-r11, pc} \n"
      ".purgem ls_extend \n .purgem ls_round \n .purgem ls_two_rounds \n");
  /* clang-format on */
}

void ls_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count) {
  uint32_t w[64];
  for (; count--; blocks += LS_SHA256_BLOCK) sha256_rounds(state, blocks, w, ls_sha256_constants);
  LS_WIPE_HASH(w, sizeof w);
}
