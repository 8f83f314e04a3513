#include "host.h"

host_model host;

static struct {
  uint8_t bytes[sizeof host.reply];
  size_t count;
  bool is_escaped;
} heard;

uint32_t host_crc32(uint32_t crc, const uint8_t *bytes, size_t count) {
  static uint32_t table[256];
  for (uint32_t n = 0; !table[255]; n++) {
    uint32_t value = n;
    for (int bit = 0; bit < 8; bit++) value = value >> 1 ^ (value & 1 ? 0xedb88320 : 0);
    table[n] = value;
  }
  for (crc = ~crc; count--; bytes++) crc = crc >> 8 ^ table[(crc ^ *bytes) & 0xff];
  return ~crc;
}

void send_frame(uint8_t version, uint8_t type, uint8_t sequence, const void *payload,
                size_t count) {
  uint8_t frame[3 + 255 + 4] = {version, type, sequence}, escaped[2 * sizeof frame + 2] = {0xc0};
  size_t length = 1;
  REQUIRE(count <= 255);
  if (count) memcpy(frame + 3, payload, count);
  ls_store_be32(frame + 3 + count, host_crc32(0, frame, 3 + count));
  for (size_t i = 0; i < count + 7; i++) {
    if (frame[i] == 0xc0 || frame[i] == 0xdb) escaped[length++] = 0xdb;
    escaped[length++] = frame[i] == 0xc0 ? 0xdc : frame[i] == 0xdb ? 0xdd : frame[i];
  }
  escaped[length++] = 0xc0;
  line_send(escaped, length);
}

static void answer(uint8_t sequence, const uint8_t *need) {
  uint8_t data[5 + PIECE_MAX];
  const size_t offset = ls_load_be32(need + 1), count = need[5];
  REQUIRE(need[0] <= PART_STATE && count > 0 && count <= PIECE_MAX);
  if (host.lost_answers) {
    host.lost_answers--;
  } else if (offset + count <= host.parts[need[0]].count) {
    memcpy(data, need, 5);
    memcpy(data + 5, host.parts[need[0]].bytes + offset, count);
    send_frame(PROTOCOL_VERSION, TYPE_DATA, sequence, data, 5 + count);
  }
}

static void take_frame(const uint8_t *frame, size_t bytes) {
  REQUIRE(bytes >= 8 && frame[0] == PROTOCOL_VERSION);
  REQUIRE(host_crc32(0, frame, bytes - 4) == ls_load_be32(frame + bytes - 4));
  if (host.on_frame) host.on_frame(frame, bytes);
  if (frame[1] == TYPE_NEED) {
    REQUIRE(bytes == 7 + 6);
    answer(frame[2], frame + 3);
  } else if (frame[1] == TYPE_PROGRESS) {
    REQUIRE(bytes == 7 + 9 && ls_load_be32(frame + 4) <= ls_load_be32(frame + 8));
    host.progress_reports++;
  } else if (frame[1] == TYPE_LEAF) {
    host.leaves++;
    if (host.on_leaf) host.on_leaf(frame + 3, bytes - 7);
  } else {
    REQUIRE(frame[1] == TYPE_REPLY && (host.on_frame || frame[2] == host.sequence));
    host.replies++;
    host.result = frame[3];
    host.reply_bytes = bytes - 8;
    memcpy(host.reply, frame + 4, host.reply_bytes);
  }
}

void host_hears(uint8_t byte) {
  if (chip.microseconds - host.heard_at > host.longest_silence) {
    host.longest_silence = chip.microseconds - host.heard_at;
  }
  host.heard_at = chip.microseconds;
  if (byte == 0xc0) {
    const size_t bytes = heard.count;
    heard.count = 0;
    if (bytes) take_frame(heard.bytes, bytes);
  } else if (byte == 0xdb) {
    heard.is_escaped = true;
  } else {
    REQUIRE(heard.count < sizeof heard.bytes);
    REQUIRE(!heard.is_escaped || byte == 0xdc || byte == 0xdd);
    heard.bytes[heard.count++] = !heard.is_escaped ? byte : byte == 0xdc ? 0xc0 : 0xdb;
    heard.is_escaped = false;
    if (heard.count == 5 && host.asked_type == TYPE_SIGN && heard.bytes[1] == TYPE_REPLY) {
      chip.has_released |= heard.bytes[3] == LS_OK;
    }
  }
}

uint8_t await_reply(void) {
  const size_t replies = host.replies;
  host.heard_at = chip.microseconds;
  for (int polls = 0; host.replies == replies; polls++) {
    REQUIRE(polls < 100);
    firmware_poll();
  }
  REQUIRE(host.replies == replies + 1);
  return host.result;
}

uint8_t ask(uint8_t type, const void *payload, size_t count) {
  host.asked_type = type;
  send_frame(PROTOCOL_VERSION, type, ++host.sequence, payload, count);
  return await_reply();
}

status_reply ask_status(void) {
  status_reply status;
  REQUIRE(ask(TYPE_STATUS, NULL, 0) == LS_OK && host.reply_bytes >= sizeof status);
  memcpy(&status, host.reply, sizeof status);
  return status;
}

status_reply await_idle(void) {
  for (int rounds = 0;; rounds++) {
    REQUIRE(rounds < 10000);
    for (int polls = 0; polls < 16; polls++) firmware_poll();
    const status_reply status = ask_status();
    if (status.condition != CONDITION_BUSY && status.condition != CONDITION_GENERATING) {
      return status;
    }
  }
}
