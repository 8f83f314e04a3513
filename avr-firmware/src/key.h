/* The life of the board's one key. Secrets are read only while the checkpoint counts an attempt,
 * and only progress clears that count. Functions that can fail give a result of the protocol. */
#ifndef FIRMWARE_KEY_H
#define FIRMWARE_KEY_H

#include "label.h"

#define ATTEMPT_CAP 8

/* Finds out what memory holds, without reading a secret. */
void key_start(void);

/* Does one step of the work of a busy or generating board. */
void key_work(void);

uint8_t key_condition(void);

/* The tag is the last 16 bytes of the public key, or zeros if there is none. */
uint8_t key_has_tag(const uint8_t tag[TAG_BYTES]);
uint32_t key_next_index(void);

/* Fills in what the status says about storage and the key, and returns the public key's length. */
uint16_t key_describe(status_reply *status, uint16_t *public_at);

/* Signing, when ready: reserve, scheme_absorb, and then either abandon, which costs no index, or
 * spend. Only after a spend that returns LS_OK may scheme_emit be called. */
uint8_t key_reserve(void);
void key_abandon(void);
uint8_t key_spend(void);

/* When ready, in an image that has scheme_send_leaf. */
uint8_t key_send_leaves(uint32_t first, uint8_t count);

/* When staged, and when paused. */
uint8_t key_activate(void);
uint8_t key_resume(void);

/* Putting a key in: begin erases the old one; the caller fills the body with ls_state_write, and
 * then finishes with HOLDS_STAGED or HOLDS_UNFINISHED, or erases. */
uint8_t key_begin_new(const label *planned);
uint8_t key_finish_new(uint8_t holds);
uint8_t key_erase(void);

/* Erases whatever memory holds. If a cut interrupts it, the next start finishes. */
uint8_t key_destroy(void);

#endif
