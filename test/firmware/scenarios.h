/* Each scenario takes a fresh key and a range of its indices, aborts at the first broken promise,
 * and prints what it measured as JSON. */
#ifndef TEST_SCENARIOS_H
#define TEST_SCENARIOS_H

#include "inspect.h"

#define SCENARIOS(X)                                                                               \
  X(life)                                                                                          \
  X(cut_signing)                                                                                   \
  X(cut_recovery)                                                                                  \
  X(cut_loading)                                                                                   \
  X(cut_generation)                                                                                \
  X(cut_erasing)                                                                                   \
  X(cut_leaves)                                                                                    \
  X(leaves)                                                                                        \
  X(lying_host)                                                                                    \
  X(lms_attempts)                                                                                  \
  X(erasing_guards)                                                                                \
  X(failed_writes)                                                                                 \
  X(damage)                                                                                        \
  X(attempts)                                                                                      \
  X(versions)                                                                                      \
  X(signing_guards)                                                                                \
  X(loading_guards)                                                                                \
  X(framing)                                                                                       \
  X(verifying)                                                                                     \
  X(fit)                                                                                           \
  X(stored_image)

#define ASK(type, request) ask(type, &(request), sizeof(request))

/* Requires a result, and that getting it wrote nothing. */
#define REFUSED(call, result)                                                                      \
  do {                                                                                             \
    const uint64_t writes = chip.writes;                                                           \
    REQUIRE((call) == (result) && chip.writes == writes);                                          \
  } while (0)

/* Leaves memory as it was when the logged work first read a watched secret. */
void cut_at_first_secret(const write_log *log);

/* Starts the board, and cuts the power as soon as it has read a secret. Returns whether it did. */
bool take_trace(void);

/* The key is already at the first index of the range. */
#define DECLARE_SCENARIO(name) void name(reference *key, uint32_t end);
SCENARIOS(DECLARE_SCENARIO)

#endif
