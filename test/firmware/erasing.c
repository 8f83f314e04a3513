/* ERASE, in each condition that a board can be in. */
#include "scenarios.h"

static void require_erases(const uint8_t tag[TAG_BYTES]) {
  size_t ram_bytes;
  REQUIRE(ask(TYPE_ERASE, tag, TAG_BYTES) == LS_OK);
  const uint8_t *ram = firmware_ram(&ram_bytes);
  REQUIRE(!has_any_seed(ram, ram_bytes));
  REQUIRE(memcmp(chip.memory.bytes + LABEL_AT, erased_image()->bytes, EEPROM_BYTES - LABEL_AT) ==
          0);
  REQUIRE(ask_status().condition == CONDITION_BLANK);
  power_up(NULL);
  REQUIRE(ask_status().condition == CONDITION_BLANK);
}

void erasing_guards(reference *key, uint32_t end) {
  const uint8_t no_tag[TAG_BYTES] = {0};
  const expected_key expected = expecting(key);
  const load_request load = load_of(key);
  const generate_request generate = generation_of(key->scheme, 1);
  (void)end;
  install(key);
  const image ready = chip.memory;
  REFUSED(ASK(TYPE_ERASE, no_tag), RESULT_WRONG_KEY);
  require_erases(expected.tag);
  REFUSED(ask_sign(key), RESULT_NO_KEY);
  require_erases(no_tag);

  REQUIRE(ASK(TYPE_LOAD, load) == LS_OK);
  REFUSED(ASK(TYPE_ERASE, no_tag), RESULT_WRONG_KEY);
  require_erases(expected.tag);
  REFUSED(ASK(TYPE_ACTIVATE, expected), RESULT_NO_KEY);

  if (ASK(TYPE_GENERATE, generate) != RESULT_UNSUPPORTED) {
    REQUIRE(ask_status().condition == CONDITION_GENERATING);
    require_erases(no_tag);
  }

  /* A damaged label and a later storage version both hide a whole seed. */
  chip.memory = ready;
  chip.memory.bytes[LABEL_AT + 2] ^= 1;
  power_up(NULL);
  REQUIRE(ask_status().condition == CONDITION_DAMAGED);
  require_erases(no_tag);
  chip.memory = ready;
  memcpy(chip.memory.bytes + 2, "\x02\xfd", 2);
  power_up(NULL);
  REQUIRE(ask_status().condition == CONDITION_NEWER);
  require_erases(no_tag);
  printf("{}\n");
}
