/* LM-OTS chains on SHA-256 in four SIMD lanes. */
#include "../native/core/hash/lanes/sha256.h"

#define LS_OWN_LMS_WALK
#include "../native/core/schemes/lms/lanes_walk.template.h"

/* I fills the first words, so their rounds are the same at every step. After q comes the word that
 * has the chain, the step and the value's first byte. */
enum { FIXED_WORDS = 4, STEP_WORD = 5 };

LANES_SHARED void lms_walk(const ls_lms *lms, const lanes *leaf, const lanes *chain,
                           const lanes *first_step, unsigned steps, lanes *value) {
  const size_t words = LMS_WORDS(lms->bytes);
  static const lanes zero[8];
  lanes w[SHA2_SCHEDULE], initial[8], early[8];
  memset(w, 0, 16 * sizeof *w);
  lms_head(w, lms, *leaf, *chain);
  w[15] = lanes_all(8u * (LMS_VALUE_AT + lms->bytes));
  lanes_sha2_resume(initial, ls_sha256_initial);
  sha2_rounds(early, zero, initial, w, 0, FIXED_WORDS);
  for (lanes step = *first_step; steps--; step += 1) {
    lanes carried = *chain << 16 | (step & 0xff) << 8;
    for (size_t i = 0; i < words; i++) {
      w[STEP_WORD + i] = carried | value[i] >> 24;
      carried = value[i] << 8;
    }
    w[STEP_WORD + words] = carried | LMS_PADDING;
    sha2_rounds(value, initial, early, w, FIXED_WORDS, 64);
  }
}

#include "../native/core/schemes/lms/lanes_chains.template.h"
