/* Signatures stream in and out, since a board may have less RAM than one signature. Failures are
 * sticky, so a scheme checks once, before it gives its verdict. */
#ifndef LEAFSIGN_STREAM_H
#define LEAFSIGN_STREAM_H

#include "common.h"

LS_BEGIN_C

/* `left` starts as the whole length. Bytes come from `pull` if it is set, else from `data`. */
typedef struct ls_source {
  const uint8_t *data;
  uint32_t left;
  /* Returns 0 if it could not deliver all the bytes. */
  uint8_t (*pull)(struct ls_source *source, uint8_t *out, size_t bytes);
  uint8_t failed;
} ls_source;

/* Past the end, or after any failure, gives zeros and marks the source as failed. */
void ls_source_read(ls_source *source, uint8_t *out, size_t bytes);

/* Reads a big-endian integer of at most four bytes. */
uint32_t ls_source_read_be(ls_source *source, uint8_t bytes);

/* The verdict on a signature that has led to `root`: LS_OK only if every byte was read, no read
 * failed and the root is the trusted one. */
ls_status ls_source_verdict(const ls_source *source, const uint8_t *root, const uint8_t *trusted,
                            size_t bytes);

/* `room` starts as the most that may be written. Bytes go to `push` if it is set, else to `data`,
 * which moves forward. */
typedef struct ls_sink {
  uint8_t *data;
  uint32_t room;
  /* Returns 0 if it could not take all the bytes. */
  uint8_t (*push)(struct ls_sink *sink, const uint8_t *bytes, size_t count);
  uint8_t failed;
} ls_sink;

void ls_sink_write(ls_sink *sink, const uint8_t *bytes, size_t count);

/* Writes a big-endian integer of at most four bytes. */
void ls_sink_write_be(ls_sink *sink, uint32_t value, uint8_t bytes);

LS_END_C

#endif
