/* The chain kernel that takes the least code, for the hash included before this. A build that
 * links another under the same name defines LS_OWN_LMS_CHAINS. */
#include "suite.template.h"

#ifndef LS_OWN_LMS_CHAINS
void LS_KERNEL(LMS_NAME(chains))(const ls_lms *lms, uint32_t leaf, const ls_chains *batch) {
  uint8_t *value = batch->values;
  for (size_t i = 0; i < batch->count; i++, value += lms->bytes) {
    for (uint8_t step = batch->from[i]; step != batch->to[i]; step++) {
      lms_step(lms, leaf, (uint16_t)(batch->first + i), step, value, value, lms->bytes);
    }
  }
}
#endif
