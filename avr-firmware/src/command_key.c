/* The requests that concern the key that the board already has. */
#include "../../native/core/support/bytes.h"
#include "../hal.h"
#include "commands.h"
#include "key.h"
#include "memory.h"

void command_status(void) {
  status_reply status;
  uint8_t bytes[MEMORY_CHUNK];
  uint16_t at = 0;
  memset(&status, 0, sizeof status);
  status.chip = hal_chip();
  ls_store_be(status.suites, scheme_suites(), sizeof status.suites);
  if (hal_has_bootloader()) status.flags = FLAG_BOOTLOADER;
  uint16_t left = key_describe(&status, &at);
  link_reply_begin(LS_OK);
  link_send((const uint8_t *)&status, sizeof status);
  for (uint8_t count; left; at += count, left -= count) {
    count = memory_chunk(left);
    memory_read(at, bytes, count);
    link_send(bytes, count);
  }
  link_reply_end();
}

/* Why a board in this condition cannot do what needs another. */
static uint8_t refusal(uint8_t condition) {
  switch (condition) {
  case CONDITION_READY: return RESULT_BAD_REQUEST;
  case CONDITION_PAUSED: return RESULT_PAUSED;
  case CONDITION_STAGED: return RESULT_NOT_ACTIVE;
  default: return RESULT_NO_KEY;
  }
}

static uint8_t compare_tag(const uint8_t *tag, uint8_t needed_condition) {
  if (key_condition() != needed_condition) return refusal(key_condition());
  return key_has_tag(tag) ? LS_OK : RESULT_WRONG_KEY;
}

static uint8_t compare(const expected_key *asked, uint8_t needed_condition) {
  const uint8_t result = compare_tag(asked->tag, needed_condition);
  if (result != LS_OK) return result;
  return ls_load_be32(asked->index) == key_next_index() ? LS_OK : RESULT_WRONG_INDEX;
}

static void reply(uint8_t result) {
  link_reply_begin(result);
  if (result == RESULT_WRONG_INDEX) link_send_number(key_next_index());
  link_reply_end();
}

static uint8_t absorb_message(uint32_t bytes) {
  for (uint32_t at = 0; at < bytes;) {
    const uint8_t count = next_piece(bytes - at);
    const uint8_t *piece = link_pull(PART_MESSAGE, at, count);
    if (!piece) return 0;
    scheme_absorb(piece, count);
    at += count;
  }
  return 1;
}

/* The reservation stays in RAM until the message is in, so a request that fails spends nothing. */
static uint8_t spend_index(const sign_request *asked) {
  uint8_t result = compare(&asked->key, CONDITION_READY);
  if (result == LS_OK) result = key_reserve();
  if (result != LS_OK) return result;
  if (absorb_message(ls_load_be32(asked->message_bytes))) return key_spend();
  key_abandon();
  return RESULT_TIMED_OUT;
}

static uint8_t push_signature(ls_sink *sink, const uint8_t *bytes, size_t count) {
  (void)sink;
  link_send(bytes, count);
  return 1;
}

void command_sign(const sign_request *asked) {
  ls_sink signature = {NULL, UINT32_MAX, push_signature, 0};
  const uint8_t result = spend_index(asked);
  if (result != LS_OK) {
    reply(result);
    return;
  }
  link_reply_begin(LS_OK);
  scheme_emit(&signature);
  link_reply_end();
}

void command_activate(const expected_key *asked) {
  if (key_condition() == CONDITION_READY) {
    reply(compare(asked, CONDITION_READY));
    return;
  }
  const uint8_t result = compare(asked, CONDITION_STAGED);
  reply(result == LS_OK ? key_activate() : result);
}

void command_leaves(const leaves_request *asked) {
  const uint8_t result =
      scheme_send_leaf ? compare_tag(asked->tag, CONDITION_READY) : RESULT_UNSUPPORTED;
  reply(result == LS_OK ? key_send_leaves(ls_load_be32(asked->first), asked->count) : result);
}

void command_resume(const expected_key *asked) {
  const uint8_t result = compare(asked, CONDITION_PAUSED);
  reply(result == LS_OK ? key_resume() : result);
}
