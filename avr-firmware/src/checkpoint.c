#include "checkpoint.h"
#include "../../native/core/support/bytes.h"
#include "../hal.h"
#include "crc32.h"
#include "memory.h"

enum { MARK = 0xa5, NO_SLOT = 0xff };

typedef struct {
  uint8_t magic[2], version, inverse;
} format;

typedef struct {
  uint8_t sequence, holds, attempts, position[POSITION_BYTES], journal_at[2], journal_bytes[2];
  uint8_t body_check[4], check[4], mark;
} slot;

static struct { uint8_t number, sequence; } current;

/* Only a small EEPROM, whose keys are short-lived, can do without spreading the wear. */
static uint8_t slot_count(void) { return hal_eeprom_bytes() > 1024 ? 8 : 2; }

uint32_t checkpoint_signatures_max(void) { return (uint32_t)slot_count() << 13; }

static uint16_t slot_at(uint8_t number) { return sizeof(format) + number * sizeof(slot); }

uint16_t checkpoint_end(void) { return slot_at(slot_count()); }

static uint32_t check_slot(const slot *stored) {
  return crc32_extend(0, (const uint8_t *)stored, offsetof(slot, check));
}

/* The checks go with the mark: they derive from seeds that are about to be spent, and without them
 * no stray bit can bring the slot back. */
static void retire(uint8_t number) {
  memory_fill(slot_at(number) + offsetof(slot, body_check), MEMORY_ERASED,
              sizeof(slot) - offsetof(slot, body_check));
}

static uint8_t read_version(void) {
  format stored;
  memory_read(0, (uint8_t *)&stored, sizeof stored);
  const uint8_t is_named = stored.magic[0] == 'L' && stored.magic[1] == 'S';
  return is_named && (stored.version ^ stored.inverse) == 0xff ? stored.version : 0;
}

/* The name goes first and comes back last, so old slots are never read under it. */
static void write_format(void) {
  const format ours = {{'L', 'S'}, STORAGE_VERSION, (uint8_t)~STORAGE_VERSION};
  memory_fill(0, MEMORY_ERASED, 1);
  memory_fill(1, MEMORY_ERASED, checkpoint_end() - 1);
  memory_write(1, (const uint8_t *)&ours + 1, sizeof ours - 1);
  memory_write(0, ours.magic, 1);
}

static uint8_t is_blank(void) {
  uint8_t byte = MEMORY_ERASED;
  for (uint16_t at = 0; at < checkpoint_end() && byte == MEMORY_ERASED; at++) {
    memory_read(at, &byte, 1);
  }
  return byte == MEMORY_ERASED;
}

static void consider(uint8_t number, checkpoint *found) {
  slot stored;
  memory_read(slot_at(number), (uint8_t *)&stored, sizeof stored);
  if (stored.mark != MARK || check_slot(&stored) != ls_load_be32(stored.check)) return;
  if (current.number != NO_SLOT && stored.sequence != (uint8_t)(current.sequence + 1)) return;
  current.number = number;
  current.sequence = stored.sequence;
  found->holds = stored.holds;
  found->attempts = stored.attempts;
  memcpy(found->position, stored.position, POSITION_BYTES);
  found->journal_at = (uint16_t)ls_load_be(stored.journal_at, 2);
  found->journal_bytes = (uint16_t)ls_load_be(stored.journal_bytes, 2);
  found->body_check = ls_load_be32(stored.body_check);
}

uint8_t checkpoint_find(checkpoint *found) {
  const uint8_t version = read_version();
  current.number = NO_SLOT;
  memset(found, 0, sizeof *found);
  found->holds = is_blank() ? HOLDS_NOTHING : HOLDS_DAMAGED;
  if (version != STORAGE_VERSION) return version;
  for (uint8_t number = 0; number < slot_count(); number++) consider(number, found);
  for (uint8_t number = 0; number < slot_count() && current.number != NO_SLOT; number++) {
    if (number != current.number) retire(number);
  }
  return version;
}

uint8_t checkpoint_write(const checkpoint *next) {
  slot stored;
  if (!memory_flush()) return 0;
  if (current.number == NO_SLOT) {
    write_format();
    current.number = slot_count() - 1;
  }
  const uint8_t previous = current.number;
  current.number = (uint8_t)((previous + 1) % slot_count());
  stored.sequence = ++current.sequence;
  stored.holds = next->holds;
  stored.attempts = next->attempts;
  memcpy(stored.position, next->position, POSITION_BYTES);
  ls_store_be(stored.journal_at, next->journal_at, 2);
  ls_store_be(stored.journal_bytes, next->journal_bytes, 2);
  ls_store_be32(stored.body_check, next->body_check);
  ls_store_be32(stored.check, check_slot(&stored));
  memory_write(slot_at(current.number), (const uint8_t *)&stored, offsetof(slot, mark));
  memory_fill(slot_at(current.number) + offsetof(slot, mark), MARK, 1);
  retire(previous);
  return memory_flush();
}
