/* Frames on the serial port: requests in, replies and progress out, and long inputs on demand. */
#ifndef FIRMWARE_LINK_H
#define FIRMWARE_LINK_H

#include "protocol.h"

typedef union {
  expected_key key;
  sign_request sign;
  verify_request verify;
  load_request load;
  generate_request generate;
  erase_request erase;
  leaves_request leaves;
  uint8_t bytes[PAYLOAD_MAX];
} request_payload;

typedef struct {
  uint8_t type, payload_bytes;
  request_payload payload;
} request;

void link_start(void);

/* Returns 1 if a whole request has come. It must get one reply. Never waits. */
uint8_t link_take_request(request *out);

/* Asks the host for at most PIECE_MAX bytes of a part. Returns NULL if they did not come. They last
 * until the next call that receives or replies. */
const uint8_t *link_pull(uint8_t part, uint32_t offset, uint8_t count);

void link_reply_begin(uint8_t result);
void link_send(const uint8_t *bytes, size_t count);
void link_send_number(uint32_t value);
void link_reply_end(void);

/* A reply that is a result alone. */
void link_reply(uint8_t result);

/* Sends a frame that belongs to no request. Not in the middle of a reply. */
void link_announce(uint8_t type, const uint8_t *payload, uint8_t count);

/* Names the long work in hand, or ACTIVITY_NONE. */
void link_progress(uint8_t activity, uint32_t done, uint32_t total);

/* Reports that work if a report is due. Call it often, but not in the middle of a reply. */
void link_tick(void);

#endif
