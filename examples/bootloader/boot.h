#ifndef BOOT_H
#define BOOT_H

#include "leafsign_verify.h"

/* Each platform supplies this. It reads from where an update is staged, and returns 0 past the end.
 */
uint8_t read_update(uint32_t offset, uint8_t *out, size_t bytes);

/* Checks the staged update: a binary release signature, followed by the image. */
ls_release_verdict check_update(uint64_t min_counter);

#endif
