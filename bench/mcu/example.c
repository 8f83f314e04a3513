/* Runs examples/bootloader's streaming check on a job's message. */
#include "boot.h"
#include "job.h"
#include <string.h>

static span staged;

uint8_t read_update(uint32_t offset, uint8_t *out, size_t bytes) {
  if (offset > staged.bytes || bytes > staged.bytes - offset) return 0;
  memcpy(out, staged.data + offset, bytes);
  return 1;
}

int verify(const job *it) {
  staged = it->message;
  return check_update(0);
}
