/* The requests that put a key on the board or take it off. Every refusal that can be foreseen comes
 * before the old key is touched. */
#include "../../native/core/support/bytes.h"
#include "../hal.h"
#include "commands.h"
#include "crc32.h"
#include "key.h"
#include "memory.h"

static uint8_t has_nothing_to_lose(void) {
  return key_condition() == CONDITION_BLANK || key_condition() == CONDITION_DAMAGED;
}

static uint8_t may_replace(const new_key *asked) {
  return has_nothing_to_lose() || (asked->options & OPTION_REPLACE && key_has_tag(asked->replaced));
}

static uint8_t plan(const new_key *asked, label *planned, label_room *room) {
  if (asked->options & ~(OPTION_REPLACE | OPTION_DEMO)) return RESULT_BAD_REQUEST;
  if (measure_requested(asked->scheme, &planned->sizes) != LS_OK) return LS_BAD_SCHEME;
  memcpy(planned->scheme, asked->scheme, sizeof planned->scheme);
  planned->is_demo = (asked->options & OPTION_DEMO) || hal_has_bootloader();
  planned->end = planned->sizes.capacity;
  if (!label_plan(planned, room)) return RESULT_TOO_BIG;
  return may_replace(asked) ? LS_OK : RESULT_NEEDS_CONFIRMATION;
}

static void reply(uint8_t result, const label_room *room) {
  link_reply_begin(result);
  if (result == RESULT_TOO_BIG) {
    link_send_number(room->needed);
    link_send_number(room->available);
  }
  link_reply_end();
}

static uint8_t is_stored(uint16_t at, const uint8_t *piece, uint8_t count) {
  uint8_t stored[PIECE_MAX];
  ls_state_read(NULL, at, stored, count);
  return ls_equal(stored, piece, count);
}

/* A public key that is part of the state has come with it already, and must agree. */
static uint8_t receive_part(const scheme_sizes *sizes, uint8_t part, uint32_t *crc) {
  const uint16_t base = part == PART_STATE ? 0 : (uint16_t)sizes->public_at;
  const uint16_t bytes = part == PART_STATE ? (uint16_t)sizes->state_bytes : sizes->public_bytes;
  for (uint16_t at = 0; at < bytes; at += PIECE_MAX) {
    const uint8_t count = next_piece(bytes - at);
    const uint8_t *piece = link_pull(part, at, count);
    if (!piece) return RESULT_TIMED_OUT;
    *crc = crc32_extend(*crc, piece, count);
    if (part == PART_STATE) link_progress(ACTIVITY_LOADING, at, bytes);
    if (part == PART_STATE || base == sizes->state_bytes) {
      ls_state_write(NULL, base + at, piece, count);
    } else if (!is_stored(base + at, piece, count)) {
      return LS_BAD_PUBLIC_KEY;
    }
  }
  return LS_OK;
}

static uint8_t receive_key(const load_request *asked, const scheme_sizes *sizes) {
  uint32_t crc = 0;
  uint8_t result = receive_part(sizes, PART_STATE, &crc);
  if (result == LS_OK) result = receive_part(sizes, PART_PUBLIC_KEY, &crc);
  if (result == LS_OK && crc != ls_load_be32(asked->check)) result = LS_BAD_STATE;
  return result;
}

static uint8_t load(const load_request *asked, label_room *room) {
  label planned;
  uint8_t result = plan(&asked->key, &planned, room);
  if (result != LS_OK) return result;
  planned.end = ls_load_be32(asked->end);
  if (ls_load_be32(asked->public_bytes) != planned.sizes.public_bytes) return LS_BAD_PUBLIC_KEY;
  if (ls_load_be32(asked->state_bytes) != planned.sizes.state_bytes ||
      planned.end > planned.sizes.capacity) {
    return LS_BAD_STATE;
  }
  result = key_begin_new(&planned);
  if (result != LS_OK) return result;
  result = receive_key(asked, &planned.sizes);
  if (result == LS_OK) return key_finish_new(HOLDS_STAGED);
  key_erase();
  return result;
}

void command_load(const load_request *asked) {
  label_room room;
  reply(load(asked, &room), &room);
}

static uint8_t generate(const generate_request *asked, label_room *room) {
  label planned;
  if (!scheme_generate) return RESULT_UNSUPPORTED;
  uint8_t result = plan(&asked->key, &planned, room);
  if (result == LS_OK) result = key_begin_new(&planned);
  if (result != LS_OK) return result;
  link_progress(ACTIVITY_GENERATING, 0, 0);
  memory_fill(body_at(&planned.layout), 0, planned.layout.body_bytes);
  scheme_generate(asked->key.scheme, asked->entropy);
  return key_finish_new(HOLDS_UNFINISHED);
}

void command_generate(const generate_request *asked) {
  label_room room;
  reply(generate(asked, &room), &room);
}

/* Damaged memory may still hold a seed, so it is erased like any other. */
void command_erase(const erase_request *asked) {
  if (!has_nothing_to_lose() && !key_has_tag(asked->tag)) link_reply(RESULT_WRONG_KEY);
  else link_reply(key_destroy());
}
