#include "key.h"
#include "../../native/core/support/bytes.h"
#include "link.h"
#include "memory.h"

enum { INDEX_AT = LS_STATE_INDEX_AT - LS_STATE_CURSOR_AT };

static struct {
  uint8_t condition, storage_version;
  uint8_t needs_recovery, uncommitted_steps;
  checkpoint latest;
  label label;
} key;

uint8_t key_condition(void) { return key.condition; }

uint32_t key_next_index(void) { return ls_load_be32(key.latest.position + INDEX_AT); }

static uint8_t has_steps_left(void) { return key.latest.position[0] || key.latest.position[1]; }

static uint8_t is_unfinished(void) { return key.latest.holds == HOLDS_UNFINISHED; }

static uint8_t has_key(void) {
  return key.condition >= CONDITION_READY && key.condition <= CONDITION_GENERATING;
}

static uint8_t has_public_key(void) { return has_key() && !is_unfinished(); }

static void enter(uint8_t condition) {
  key.condition = condition;
  link_progress(ACTIVITY_NONE, 0, 0);
}

static void enter_work(uint8_t needs_recovery) {
  key.needs_recovery = needs_recovery;
  key.uncommitted_steps = 0;
  enter(is_unfinished() ? CONDITION_GENERATING : CONDITION_BUSY);
}

/* After a failed write. It lasts until the next start, which recovers as from a power cut. */
static uint8_t stop(void) {
  enter(CONDITION_DAMAGED);
  return RESULT_DAMAGED;
}

/* Returns 0, having stopped, if the checkpoint could not be stored. */
static uint8_t record(uint8_t holds, uint8_t attempts) {
  key.latest.holds = holds;
  key.latest.attempts = attempts;
  if (!checkpoint_write(&key.latest)) return !stop();
  key.storage_version = STORAGE_VERSION;
  return 1;
}

/* After a failed check. It is recorded, so that later starts know without reading the secrets. */
static uint8_t condemn(void) {
  record(HOLDS_DAMAGED, 0);
  return stop();
}

static ls_status open_scheme(void) {
  return scheme_open(key.label.scheme, key.label.sizes.state_bytes);
}

static void erase_debris(void) {
  const uint16_t first = checkpoint_end(), total = memory_bytes() - first;
  for (uint16_t done = 0; done < total; done += MEMORY_CHUNK) {
    link_progress(ACTIVITY_ERASING, done, total);
    memory_fill(first + done, MEMORY_ERASED, memory_chunk(total - done));
  }
}

uint8_t key_erase(void) {
  erase_debris();
  if (!record(HOLDS_NOTHING, 0)) return RESULT_DAMAGED;
  enter(CONDITION_BLANK);
  return LS_OK;
}

static uint8_t examine_key(void) {
  ls_status status = label_read(&key.label);
  if (status != LS_OK) return status == LS_BAD_SCHEME ? CONDITION_FOREIGN : CONDITION_DAMAGED;
  if (!is_unfinished() && !label_public_key_is_intact(&key.label)) return CONDITION_DAMAGED;
  body_open(&key.label.layout, &key.latest);
  status = open_scheme();
  if (status == LS_NEWER_STATE) return CONDITION_NEWER;
  /* In the middle of a commit the state may be torn, so recovery checks it again. */
  if (key.latest.attempts >= ATTEMPT_CAP) return CONDITION_PAUSED;
  if (key.latest.attempts) return CONDITION_BUSY;
  if (status != LS_OK || has_steps_left() || is_unfinished()) return CONDITION_DAMAGED;
  return key.latest.holds == HOLDS_STAGED ? CONDITION_STAGED : CONDITION_READY;
}

void key_start(void) {
  key.storage_version = checkpoint_find(&key.latest);
  if (key.storage_version > STORAGE_VERSION) enter(CONDITION_NEWER);
  else if (key.latest.holds == HOLDS_NOTHING) enter(CONDITION_BLANK);
  else if (key.latest.holds == HOLDS_DEBRIS) key_erase();
  else if (key.latest.holds >= HOLDS_DAMAGED) enter(CONDITION_DAMAGED);
  else enter(examine_key());
  if (key.condition == CONDITION_BUSY && record(key.latest.holds, key.latest.attempts + 1)) {
    enter_work(1);
  }
}

static void settle(void) {
  if (is_unfinished()) label_write_public_check(&key.label);
  if (record(HOLDS_ACTIVE, 0)) enter(CONDITION_READY);
}

static void take_step(void) {
  const ls_status status = scheme_advance();
  if (status != LS_OK && status != LS_MORE) {
    stop();
  } else if (status == LS_OK || ++key.uncommitted_steps == key.label.sizes.steps_per_commit ||
             body_room() < key.label.sizes.step_bytes) {
    key.uncommitted_steps = 0;
    if (!body_commit()) stop();
  }
}

static void report_progress(void) {
  uint32_t done = 0, total = 0;
  if (is_unfinished() && !key.needs_recovery) scheme_progress(&done, &total);
  link_progress(is_unfinished() ? ACTIVITY_GENERATING : ACTIVITY_PREPARING, done, total);
}

void key_work(void) {
  if (key.condition != CONDITION_BUSY && key.condition != CONDITION_GENERATING) return;
  report_progress();
  if (key.needs_recovery) {
    key.needs_recovery = 0;
    if (!body_recover() || open_scheme() != LS_OK) condemn();
  } else if (has_steps_left()) {
    take_step();
  } else {
    settle();
  }
}

static void read_tag(uint8_t tag[TAG_BYTES]) {
  memset(tag, 0, TAG_BYTES);
  if (!has_public_key()) return;
  memory_read(label_public_at(&key.label) + key.label.sizes.public_bytes - TAG_BYTES, tag,
              TAG_BYTES);
}

uint8_t key_has_tag(const uint8_t tag[TAG_BYTES]) {
  uint8_t own[TAG_BYTES];
  read_tag(own);
  return ls_equal(own, tag, TAG_BYTES);
}

uint16_t key_describe(status_reply *status, uint16_t *public_at) {
  status->condition = key.condition;
  status->storage_version = key.storage_version;
  ls_store_be32(status->storage_bytes, memory_bytes());
  status->attempt_cap = ATTEMPT_CAP;
  if (!has_key() && key.condition != CONDITION_FOREIGN) return 0;
  if (key.label.is_demo) status->flags |= FLAG_DEMO;
  status->attempts = key.latest.attempts;
  ls_store_be32(status->next, key_next_index());
  ls_store_be32(status->end, key.label.end);
  memcpy(status->scheme, key.label.scheme, sizeof key.label.scheme);
  read_tag(status->tag);
  *public_at = label_public_at(&key.label);
  return has_public_key() ? key.label.sizes.public_bytes : 0;
}

/* Lets a ready board read its secrets, until it settles. */
static uint8_t begin_attempt(void) {
  if (!record(HOLDS_ACTIVE, 1)) return RESULT_DAMAGED;
  return body_is_intact() ? LS_OK : condemn();
}

uint8_t key_reserve(void) {
  uint8_t result = key_next_index() < key.label.end ? scheme_reserve() : LS_EXHAUSTED;
  if (result != LS_OK || !scheme_randomise) return result;
  result = begin_attempt();
  if (result == LS_OK) scheme_randomise();
  return result;
}

void key_abandon(void) {
  body_discard();
  if (!scheme_randomise) return;
  /* This forgets the randomiser, which must stay secret until its index is spent. */
  open_scheme();
  settle();
}

uint8_t key_send_leaves(uint32_t first, uint8_t count) {
  const uint32_t capacity = key.label.sizes.capacity;
  if (count == 0 || first >= capacity || count > capacity - first) return RESULT_BAD_REQUEST;
  const uint8_t result = begin_attempt();
  if (result != LS_OK) return result;
  for (uint8_t done = 0; done < count; done++) {
    link_progress(ACTIVITY_LEAVES, done, count);
    scheme_send_leaf(first + done);
  }
  settle();
  return key.condition == CONDITION_READY ? LS_OK : RESULT_DAMAGED;
}

uint8_t key_spend(void) {
  if (!body_commit()) return stop();
  if (!body_is_intact()) return condemn();
  enter_work(0);
  return LS_OK;
}

uint8_t key_activate(void) {
  if (!record(HOLDS_ACTIVE, 0)) return RESULT_DAMAGED;
  enter(CONDITION_READY);
  return LS_OK;
}

uint8_t key_resume(void) {
  if (!record(key.latest.holds, 1)) return RESULT_DAMAGED;
  enter_work(1);
  return LS_OK;
}

/* The old key's position, check and uncommitted changes go with it. */
static uint8_t give_up_key(void) {
  key.latest.body_check = 0;
  body_open_new(&key.label.layout, &key.latest);
  return record(HOLDS_DEBRIS, 0);
}

uint8_t key_destroy(void) { return give_up_key() ? key_erase() : RESULT_DAMAGED; }

uint8_t key_begin_new(const label *planned) {
  key.label = *planned;
  if (!give_up_key()) return RESULT_DAMAGED;
  key.condition = CONDITION_BLANK;
  erase_debris();
  return LS_OK;
}

static ls_status check_new_key(uint8_t holds) {
  uint8_t scheme[LS_STATE_SCHEME_BYTES];
  const ls_status status = open_scheme();
  if (status != LS_OK) return status;
  ls_state_read(NULL, LS_STATE_SCHEME_AT, scheme, sizeof scheme);
  if (!ls_equal(scheme, key.label.scheme, sizeof scheme)) return LS_BAD_STATE;
  if (holds == HOLDS_STAGED && has_steps_left()) return LS_BAD_STATE;
  return key_next_index() <= key.label.end ? LS_OK : LS_BAD_STATE;
}

uint8_t key_finish_new(uint8_t holds) {
  if (!memory_flush()) return stop();
  body_seal();
  const ls_status status = check_new_key(holds);
  if (status != LS_OK) {
    key_erase();
    return status;
  }
  label_write(&key.label);
  if (holds == HOLDS_STAGED) label_write_public_check(&key.label);
  if (!record(holds, holds == HOLDS_UNFINISHED)) return RESULT_DAMAGED;
  if (holds == HOLDS_STAGED) enter(CONDITION_STAGED);
  else enter_work(0);
  return LS_OK;
}
