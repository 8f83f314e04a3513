#include "link.h"
#include "../../native/core/support/bytes.h"
#include "../hal.h"
#include "crc32.h"

/* RFC 1055. */
enum { END = 0xc0, ESCAPE = 0xdb, ESCAPED_END = 0xdc, ESCAPED_ESCAPE = 0xdd };
enum { VERSION_AT, TYPE_AT, SEQUENCE_AT, PAYLOAD_AT, CRC_BYTES = 4 };
enum { PULL_TRIES = 4, PULL_WAIT_MS = 1000, PROGRESS_EVERY_MS = 250 };
enum { DATA_HEADER_BYTES = 5 };

static struct {
  uint8_t frame[PAYLOAD_AT + PAYLOAD_MAX + CRC_BYTES];
  uint8_t filled, is_escaped, is_spoilt;
  uint8_t payload_bytes;
  uint8_t is_held; /* the frame is a request that cut a pull short, and is yet to be served */
} in;

static struct {
  uint32_t crc;
  uint8_t sequence; /* of the request being served */
} out;

static struct {
  uint8_t activity;
  uint16_t reported_at;
  uint32_t done, total;
} progress;

void link_start(void) {
  memset(&in, 0, sizeof in);
  link_progress(ACTIVITY_NONE, 0, 0);
}

static uint8_t end_frame(void) {
  const uint8_t filled = in.filled, is_broken = in.is_spoilt || in.is_escaped;
  in.filled = in.is_escaped = in.is_spoilt = 0;
  if (is_broken || filled < PAYLOAD_AT + CRC_BYTES) return 0;
  const uint8_t covered = filled - CRC_BYTES;
  in.payload_bytes = covered - PAYLOAD_AT;
  return crc32_extend(0, in.frame, covered) == ls_load_be32(in.frame + covered);
}

/* Returns 1 if this byte completes a sound frame. */
static uint8_t take_byte(uint8_t byte) {
  if (byte == END) return end_frame();
  if (in.is_escaped) {
    if (byte != ESCAPED_END && byte != ESCAPED_ESCAPE) in.is_spoilt = 1;
    byte = byte == ESCAPED_END ? END : ESCAPE;
    in.is_escaped = 0;
  } else if (byte == ESCAPE) {
    in.is_escaped = 1;
    return 0;
  }
  if (in.filled == sizeof in.frame) in.is_spoilt = 1;
  else in.frame[in.filled++] = byte;
  return 0;
}

/* Takes a bounded number of bytes, so that endless noise cannot hold up work or a time-out. */
static uint8_t receive(void) {
  for (uint8_t budget = 255; budget; budget--) {
    const int16_t byte = hal_serial_read();
    if (byte < 0) break;
    if (take_byte((uint8_t)byte)) return 1;
  }
  return 0;
}

/* A late piece, or the board's own frame on a line that echoes, gets no answer. */
static uint8_t is_request(void) {
  return in.frame[TYPE_AT] != TYPE_DATA && in.frame[TYPE_AT] < TYPE_REPLY;
}

uint8_t link_take_request(request *taken) {
  if (!in.is_held && !(receive() && is_request())) return 0;
  in.is_held = 0;
  out.sequence = in.frame[SEQUENCE_AT];
  if (in.frame[VERSION_AT] != PROTOCOL_VERSION) {
    link_reply(RESULT_BAD_VERSION);
    return 0;
  }
  taken->type = in.frame[TYPE_AT];
  taken->payload_bytes = in.payload_bytes;
  memcpy(taken->payload.bytes, in.frame + PAYLOAD_AT, PAYLOAD_MAX);
  return 1;
}

void link_send(const uint8_t *bytes, size_t count) {
  out.crc = crc32_extend(out.crc, bytes, (uint16_t)count);
  for (; count--; bytes++) {
    if (*bytes == END || *bytes == ESCAPE) {
      hal_serial_write(ESCAPE);
      hal_serial_write(*bytes == END ? ESCAPED_END : ESCAPED_ESCAPE);
    } else {
      hal_serial_write(*bytes);
    }
  }
}

void link_send_number(uint32_t value) {
  uint8_t field[4];
  ls_store_be32(field, value);
  link_send(field, sizeof field);
}

/* No payload from the board is empty. Most start with a result, a part or an activity. */
static void begin_frame(uint8_t type, uint8_t sequence, uint8_t first) {
  const uint8_t start[] = {PROTOCOL_VERSION, type, sequence, first};
  hal_serial_write(END);
  out.crc = 0;
  link_send(start, sizeof start);
}

static void finish_frame(void) {
  link_send_number(out.crc);
  hal_serial_write(END);
}

void link_reply_begin(uint8_t result) { begin_frame(TYPE_REPLY, out.sequence, result); }

void link_reply_end(void) {
  finish_frame();
  /* The last frame in may have held entropy or part of a key. */
  if (!in.is_held) ls_wipe(in.frame + in.filled, sizeof in.frame - in.filled);
}

void link_reply(uint8_t result) {
  link_reply_begin(result);
  link_reply_end();
}

static uint8_t is_piece(uint8_t part, uint32_t offset, uint8_t count) {
  return in.frame[VERSION_AT] == PROTOCOL_VERSION && in.frame[TYPE_AT] == TYPE_DATA &&
         in.frame[SEQUENCE_AT] == out.sequence && in.payload_bytes == DATA_HEADER_BYTES + count &&
         in.frame[PAYLOAD_AT] == part && ls_load_be32(in.frame + PAYLOAD_AT + 1) == offset;
}

const uint8_t *link_pull(uint8_t part, uint32_t offset, uint8_t count) {
  for (uint8_t tries = 0; tries < PULL_TRIES && !in.is_held; tries++) {
    begin_frame(TYPE_NEED, out.sequence, part);
    link_send_number(offset);
    link_send(&count, 1);
    finish_frame();
    const uint16_t asked_at = hal_milliseconds();
    while (!in.is_held && (uint16_t)(hal_milliseconds() - asked_at) < PULL_WAIT_MS) {
      if (!receive()) continue;
      if (is_piece(part, offset, count)) return in.frame + PAYLOAD_AT + DATA_HEADER_BYTES;
      in.is_held = is_request();
    }
  }
  return NULL;
}

void link_announce(uint8_t type, const uint8_t *payload, uint8_t count) {
  begin_frame(type, 0, *payload);
  link_send(payload + 1, count - 1u);
  finish_frame();
}

void link_progress(uint8_t activity, uint32_t done, uint32_t total) {
  if (progress.activity == ACTIVITY_NONE) progress.reported_at = hal_milliseconds();
  progress.activity = activity;
  progress.done = done;
  progress.total = total;
  link_tick();
}

void link_tick(void) {
  const uint16_t now = hal_milliseconds();
  if (progress.activity == ACTIVITY_NONE) return;
  if ((uint16_t)(now - progress.reported_at) < PROGRESS_EVERY_MS) return;
  progress.reported_at = now;
  begin_frame(TYPE_PROGRESS, 0, progress.activity);
  link_send_number(progress.done);
  link_send_number(progress.total);
  finish_frame();
}
