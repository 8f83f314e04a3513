/* The main loop: serve a request if one has come, then take a step of any work in hand. */
#include "../hal.h"
#include "commands.h"
#include "key.h"
#include "memory.h"

void firmware_start(void) {
  link_start();
  memory_start();
  key_start();
}

static uint8_t is_well_formed(const request *asked) {
  switch (asked->type) {
  case TYPE_STATUS: return asked->payload_bytes == 0;
  case TYPE_SIGN: return asked->payload_bytes == sizeof(sign_request);
  case TYPE_VERIFY: return asked->payload_bytes == sizeof(verify_request);
  case TYPE_LOAD: return asked->payload_bytes == sizeof(load_request);
  case TYPE_GENERATE: return asked->payload_bytes == sizeof(generate_request);
  case TYPE_ERASE: return asked->payload_bytes == sizeof(erase_request);
  case TYPE_LEAVES: return asked->payload_bytes == sizeof(leaves_request);
  case TYPE_ACTIVATE:
  case TYPE_RESUME: return asked->payload_bytes == sizeof(expected_key);
  default: return 0;
  }
}

/* Generation takes minutes, so it may be given up. */
static uint8_t must_wait(uint8_t type) {
  if (key_condition() == CONDITION_GENERATING) {
    return type != TYPE_LOAD && type != TYPE_GENERATE && type != TYPE_ERASE;
  }
  return key_condition() == CONDITION_BUSY;
}

static void serve(const request *asked) {
  if (!is_well_formed(asked)) link_reply(RESULT_BAD_REQUEST);
  else if (asked->type == TYPE_STATUS) command_status();
  else if (must_wait(asked->type)) link_reply(RESULT_BUSY);
  else if (asked->type == TYPE_SIGN) command_sign(&asked->payload.sign);
  else if (asked->type == TYPE_VERIFY) command_verify(&asked->payload.verify);
  else if (asked->type == TYPE_LOAD) command_load(&asked->payload.load);
  else if (asked->type == TYPE_GENERATE) command_generate(&asked->payload.generate);
  else if (asked->type == TYPE_ERASE) command_erase(&asked->payload.erase);
  else if (asked->type == TYPE_LEAVES) command_leaves(&asked->payload.leaves);
  else if (asked->type == TYPE_ACTIVATE) command_activate(&asked->payload.key);
  else command_resume(&asked->payload.key);
}

void firmware_poll(void) {
  request asked;
  if (link_take_request(&asked)) {
    serve(&asked);
    ls_wipe(&asked, sizeof asked);
  }
  key_work();
}
