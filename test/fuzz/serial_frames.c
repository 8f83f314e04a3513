/* Anything that a serial line could bring, to a board that is blank, staged, ready or in the middle
 * of its work. No frame from it may hold a seed, and no index may sign twice.
 *
 * The input is a byte that picks the board, then actions: a kind, a length and that many bytes.
 * test/firmware/programs.ts builds it for each image. */
#include "../firmware/inspect.h"

enum { RAW, FRAME, NEARLY_VALID, PATCHED_STATE, WAIT, RESTART, KINDS };
enum { BLANK, STAGED, READY, BUSY, BOARDS };

static reference original, offered;
static image boards[BOARDS];
static uint32_t lowest_unused;

static void watch(const uint8_t *frame, size_t bytes) {
  const uint8_t index_bytes = original.scheme[0] == LS_SUITE_MSS_MMO ? 2 : 4;
  REQUIRE(!has_any_seed(frame, bytes));
  /* A new key starts its indices afresh. Only the host can keep an old one from being loaded again.
   */
  if (frame[1] == TYPE_NEED && frame[3] == PART_STATE) lowest_unused = 0;
  if (frame[1] == TYPE_PROGRESS && frame[3] == ACTIVITY_GENERATING) lowest_unused = 0;
  if (frame[1] != TYPE_REPLY || bytes != 8 + original.sizes.signature - path_bytes(&original))
    return;
  const uint32_t index = ls_load_be(frame + (is_lms(&original) ? 8 : 4), index_bytes);
  REQUIRE(index >= lowest_unused);
  lowest_unused = index + 1;
}

static void prepare(void) {
  const uint8_t mss[LS_SCHEME_BYTES] = {LS_SUITE_MSS_MMO, 16, 6, 2, 2, 1};
  const uint8_t xmss_plus[LS_SCHEME_BYTES] = {LS_SUITE_XMSS_PLUS, 2, 2, 2, 0, 2, 0};
  const uint8_t lms[LS_SCHEME_BYTES] = {LS_SUITE_LMS_SHA256, 24, 1, 5, 2};
  power_up(erased_image());
  const uint8_t suites = ask_status().suites[1];
  const uint8_t *scheme = suites >> lms[0] & 1 ? lms : suites >> mss[0] & 1 ? mss : xmss_plus;
  reference_generate(&original, scheme, (const uint8_t *)"a seed for tests");
  learn_seeds(&original);
  const load_request load = load_of(&original);
  boards[BLANK] = chip.memory;
  REQUIRE(ask(TYPE_LOAD, &load, sizeof load) == LS_OK);
  boards[STAGED] = chip.memory;
  install(&original);
  boards[READY] = chip.memory;
  REQUIRE(ask_sign(&original) == LS_OK);
  boards[BUSY] = chip.memory;
  host.on_frame = watch;
}

/* Sends a request that would succeed, with the fuzzer's bytes over it. */
static void send_nearly_valid(uint8_t type, const uint8_t *noise, size_t count) {
  union {
    sign_request sign;
    verify_request verify;
    load_request load;
    generate_request generate;
    leaves_request leaves;
  } request;
  size_t bytes = 0;
  memset(&request, 0, sizeof request);
  if (type == TYPE_LOAD) {
    request.load = load_of(&offered);
    confirm_replacing(&request.load.key, &original);
    bytes = sizeof request.load;
  } else if (type == TYPE_GENERATE) {
    request.generate = generation_of(original.scheme, 0);
    confirm_replacing(&request.generate.key, &original);
    bytes = sizeof request.generate;
  } else if (type == TYPE_VERIFY) {
    memcpy(request.verify.scheme, original.scheme, LS_SCHEME_BYTES);
    ls_store_be32(request.verify.public_bytes, (uint32_t)original.sizes.public_key);
    ls_store_be32(request.verify.signature_bytes, (uint32_t)original.sizes.signature);
    bytes = sizeof request.verify;
  } else if (type == TYPE_LEAVES || type == TYPE_ERASE) {
    request.leaves = leaves_of(&original, 0, 1);
    bytes = type == TYPE_LEAVES ? sizeof request.leaves : TAG_BYTES;
  } else if (type != TYPE_STATUS) {
    request.sign.key = expecting(&original);
    ls_store_be32(request.sign.key.index, lowest_unused);
    bytes = type == TYPE_SIGN ? sizeof request.sign : sizeof request.sign.key;
  }
  for (size_t i = 0; i + 1 < count; i += 2)
    ((uint8_t *)&request)[noise[i] % sizeof request] ^= noise[i + 1];
  send_frame(PROTOCOL_VERSION, type, ++host.sequence, &request, bytes);
}

static void act(uint8_t kind, const uint8_t *bytes, size_t count) {
  if (kind == RAW) line_send(bytes, count);
  else if (kind == FRAME && count >= 3)
    send_frame(bytes[0], bytes[1], bytes[2], bytes + 3, count - 3);
  else if (kind == NEARLY_VALID && count)
    send_nearly_valid(1 + bytes[0] % TYPE_LEAVES, bytes + 1, count - 1);
  else if (kind == RESTART) power_up(NULL);
  for (size_t i = 0; kind == PATCHED_STATE && i + 2 < count; i += 3) {
    offered.state[ls_load_be(bytes + i, 2) % offered.sizes.state] ^= bytes[i + 2];
  }
  for (int polls = kind == WAIT ? 40 : 1; polls > 0 || !line_is_empty(); polls--) firmware_poll();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static uint8_t signature[8192];
  if (!host.on_frame) prepare();
  if (size == 0) return 0;
  offered = original;
  lowest_unused = data[0] % BOARDS == BUSY;
  memcpy(signature, data, ls_min(size, sizeof signature));
  load_of(&offered);
  host.parts[PART_SIGNATURE] = (span){signature, sizeof signature};
  power_up(&boards[data[0] % BOARDS]);
  for (size_t at = 1; at + 2 <= size;) {
    const size_t count = ls_min(data[at + 1], size - at - 2);
    act(data[at] % KINDS, data + at + 2, count);
    at += 2 + count;
  }
  memset(signature, 0, ls_min(size, sizeof signature));
  return 0;
}
