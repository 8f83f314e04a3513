/* Each scenario runs once with its writes logged, and then starts the board on everything that a
 * cut could have left. */
#include "scenarios.h"

typedef struct {
  reference before, after;
  bool had_released;
  size_t kept, spent, erased, cuts, flash_writes;
} outcomes;

static void report(const outcomes *seen) {
  printf("{\"cuts\": %zu, \"before\": %zu, \"after\": %zu, \"noKey\": %zu, \"flashWrites\": %zu}\n",
         seen->cuts, seen->kept, seen->spent, seen->erased, seen->flash_writes);
}

static void require_before_or_after(outcomes *seen, bool had_released) {
  const bool is_spent = ls_load_be32(await_idle().next) != reference_next(&seen->before);
  REQUIRE(is_spent || !had_released);
  require_holds(is_spent ? &seen->after : &seen->before, CONDITION_READY);
  ++*(is_spent ? &seen->spent : &seen->kept);
  /* Memory equals the reference's in every case, so signing from it is only sampled. */
  if ((seen->spent + seen->kept) % 97 == 0 && reference_next(&seen->after) < seen->after.capacity) {
    reference next = is_spent ? seen->after : seen->before;
    require_forgotten(reference_next(&next));
    ask_sign(&next);
    require_signature(&next);
    require_holds(&next, CONDITION_READY);
  }
}

static void restart_signer(const image *left, const logged_write *during, void *context) {
  outcomes *seen = context;
  power_up(left);
  require_before_or_after(seen, seen->had_released || during->had_released);
}

static void cut_signatures(reference *key, uint32_t end, bool is_sparse, cut_visitor *visit) {
  static write_log log;
  static outcomes seen;
  install(key);
  while (reference_next(key) < end) {
    seen.before = *key;
    log_begin(&log);
    ask_sign(key);
    require_signature(key);
    require_holds(key, CONDITION_READY);
    log_end();
    REQUIRE(!log.writes[0].had_released && log.writes[log.count - 1].had_released);
    for (size_t i = 0; i < log.count; i++) seen.flash_writes += log.writes[i].at >= EEPROM_BYTES;
    const image finished = chip.memory;
    seen.after = *key;
    const size_t cuts = each_cut(&log, is_sparse, visit, &seen);
    if (!is_sparse) seen.cuts += cuts;
    power_up(&finished);
  }
  report(&seen);
}

void cut_signing(reference *key, uint32_t end) { cut_signatures(key, end, false, restart_signer); }

static void cut_the_restart(const image *left, const logged_write *during, void *context) {
  static write_log log;
  static size_t first_cuts;
  outcomes *seen = context;
  /* A big key has millions of pairs of cuts, so its first cuts in EEPROM are thinned out. */
  const bool is_thinned = EEPROM_BYTES > 1024 && during->had_released && during->at < EEPROM_BYTES;
  if (is_thinned && ++first_cuts % 61) return;
  chip.memory = *left;
  log_begin(&log);
  power_up(NULL);
  await_idle();
  log_end();
  seen->had_released = during->had_released;
  seen->cuts += each_cut(&log, false, restart_signer, seen);
}

void cut_recovery(reference *key, uint32_t end) { cut_signatures(key, end, true, cut_the_restart); }

/* A write that does not take must stop the board as a cut would, before any signature. */
void failed_writes(reference *key, uint32_t end) {
  static outcomes seen;
  (void)end;
  install(key);
  const image start = chip.memory;
  seen.before = seen.after = *key;
  reference_sign(&seen.after);
  for (uint64_t write = 1;; write++, seen.cuts++) {
    power_up(&start);
    chip.failing_write = chip.writes + write;
    const uint8_t result = ask_sign(key), condition = await_idle().condition;
    const bool has_failed = chip.writes >= chip.failing_write;
    chip.failing_write = 0;
    if (!has_failed) break;
    REQUIRE(result == LS_OK || result == RESULT_DAMAGED);
    if (condition == CONDITION_DAMAGED) REQUIRE(ask_sign(&seen.after) == RESULT_NO_KEY);
    else seen.flash_writes++; /* the erasing of an old page is not read back */
    power_up(NULL);
    require_before_or_after(&seen, result == LS_OK);
  }
  report(&seen);
}

/* With no key, nothing of either key may remain, and the board must take a new one. */
static void require_no_key(outcomes *seen, const status_reply *status) {
  REQUIRE(status->condition == CONDITION_BLANK || status->condition == CONDITION_DAMAGED);
  REQUIRE(memcmp(chip.memory.bytes + LABEL_AT, erased_image()->bytes, EEPROM_BYTES - LABEL_AT) ==
          0);
  if (seen->erased++ % 97) return;
  const load_request load = load_of(&seen->after);
  REQUIRE(ask_sign(&seen->before) == RESULT_NO_KEY);
  REQUIRE(ask(TYPE_LOAD, &load, sizeof load) == LS_OK);
  require_holds(&seen->after, CONDITION_STAGED);
}

static void restart_new_key(const image *left, outcomes *seen, uint8_t finished_condition) {
  power_up(left);
  const status_reply status = await_idle();
  if (status.condition == CONDITION_BLANK || status.condition == CONDITION_DAMAGED) {
    require_no_key(seen, &status);
  } else if (memcmp(status.tag, expecting(&seen->before).tag, TAG_BYTES) == 0) {
    require_holds(&seen->before, CONDITION_READY);
    seen->kept++;
  } else {
    require_holds(&seen->after, finished_condition);
    seen->spent++;
  }
}

static void restart_loader(const image *left, const logged_write *during, void *context) {
  (void)during;
  restart_new_key(left, context, CONDITION_STAGED);
}

/* The host has retired its copy by now, so the board's must survive. */
static void restart_activation(const image *left, const logged_write *during, void *context) {
  const outcomes *seen = context;
  const expected_key expected = expecting(&seen->after);
  (void)during;
  power_up(left);
  REQUIRE(ask(TYPE_ACTIVATE, &expected, sizeof expected) == LS_OK);
  require_holds(&seen->after, CONDITION_READY);
}

/* On a blank board, and then over an older key. */
void cut_loading(reference *key, uint32_t end) {
  static write_log log;
  static outcomes seen;
  (void)end;
  reference_generate(&seen.before, key->scheme, (const uint8_t *)"the older key...");
  seen.after = *key;
  const expected_key expected = expecting(key);
  for (int replaces = 0; replaces < 2; replaces++) {
    if (replaces) install(&seen.before);
    else power_up(erased_image());
    load_request load = load_of(key);
    confirm_replacing(&load.key, &seen.before);
    log_begin(&log);
    REQUIRE(ask(TYPE_LOAD, &load, sizeof load) == LS_OK);
    log_end();
    const image staged = chip.memory;
    seen.cuts += each_cut(&log, false, restart_loader, &seen);
    power_up(&staged);
    log_begin(&log);
    REQUIRE(ask(TYPE_ACTIVATE, &expected, sizeof expected) == LS_OK);
    log_end();
    seen.cuts += each_cut(&log, false, restart_activation, &seen);
  }
  report(&seen);
}

static void restart_eraser(const image *left, const logged_write *during, void *context) {
  const outcomes *seen = context;
  const size_t replaced = seen->spent;
  (void)during;
  restart_new_key(left, context, CONDITION_READY);
  REQUIRE(seen->spent == replaced);
}

void cut_erasing(reference *key, uint32_t end) {
  static write_log log;
  static outcomes seen;
  const expected_key expected = expecting(key);
  (void)end;
  seen.before = seen.after = *key;
  install(key);
  log_begin(&log);
  REQUIRE(ask(TYPE_ERASE, expected.tag, TAG_BYTES) == LS_OK);
  log_end();
  seen.cuts = each_cut(&log, false, restart_eraser, &seen);
  report(&seen);
}

/* Giving leaves again must cost neither the key nor an index. */
void cut_leaves(reference *key, uint32_t end) {
  static write_log log;
  static outcomes seen;
  const leaves_request asked = leaves_of(key, 0, 2);
  (void)end;
  seen.before = seen.after = *key;
  install(key);
  log_begin(&log);
  REQUIRE(ASK(TYPE_LEAVES, asked) == LS_OK);
  log_end();
  seen.cuts = each_cut(&log, false, restart_signer, &seen);
  report(&seen);
}

static void restart_generator(const image *left, const logged_write *during, void *context) {
  (void)during;
  restart_new_key(left, context, CONDITION_READY);
}

static void restart_building(const image *left, const logged_write *during, void *context) {
  outcomes *seen = context;
  (void)during;
  power_up(left);
  require_holds(&seen->after, CONDITION_READY);
  seen->spent++;
}

/* Over an older key. Once the board has replied, it must finish that very key whatever happens. */
void cut_generation(reference *key, uint32_t end) {
  static write_log log;
  static outcomes seen;
  generate_request generate = generation_of(key->scheme, 0x5a);
  (void)end;
  seen.before = *key;
  reference_from_entropy(&seen.after, key->scheme, generate.entropy);
  learn_seeds(&seen.after);
  install(key);
  confirm_replacing(&generate.key, key);
  log_begin(&log);
  REQUIRE(ask(TYPE_GENERATE, &generate, sizeof generate) == LS_OK);
  log_end();
  const image seeded = chip.memory;
  seen.cuts += each_cut(&log, false, restart_generator, &seen);
  chip.memory = seeded;
  log_begin(&log);
  power_up(NULL);
  require_holds(&seen.after, CONDITION_READY);
  require_forgotten(0);
  log_end();
  seen.cuts += each_cut(&log, false, restart_building, &seen);
  report(&seen);
}
