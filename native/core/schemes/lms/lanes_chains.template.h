/* The chains of one LM-OTS key, shared among the lanes. */
#include "../../hash/lanes/chains.template.h"
#include "lanes_walk.template.h"

void LMS_KERNEL(chains)(const ls_lms *lms, uint32_t leaf, const ls_chains *batch) {
  const lanes leaves = lanes_all(leaf);
  lanes_chains run;
  lanes_chains_begin(&run, batch);
  for (unsigned steps; (steps = lanes_chains_next(&run));) {
    lms_walk(lms, &leaves, &run.chain, &run.step, steps, run.value);
  }
}
