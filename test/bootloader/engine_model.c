/* A model of a SHA-256 peripheral behind both kinds of port. It has one hash in progress, refuses
 * calls out of order, and fails the call whose number is `failing_call`. It shares no code with the
 * library, and works its constants out from the primes. */
#include "leafsign_verify.h"
#include <string.h>

unsigned long port_calls, failing_call, port_misuses;

static uint32_t constants[64], initial[8];

/* The first 32 bits of the fraction of a square or cube root, by bisection in 16-bit limbs. */
static uint32_t root_fraction(uint32_t prime, int degree) {
  uint64_t root = 0;
  for (int bit = 35; bit >= 0; bit--) {
    const uint64_t guess = root | 1ull << bit;
    uint64_t power[8] = {1};
    for (int n = 0; n < degree; n++) {
      uint64_t carry = 0;
      for (int i = 0; i < 8; i++, carry >>= 16) power[i] = (carry += power[i] * guess) & 0xffff;
    }
    if (power[2 * degree] < prime) root = guess;
  }
  return (uint32_t)root;
}

static void find_constants(void) {
  for (uint32_t count = 0, n = 2, divisor; count < 64; n++) {
    for (divisor = 2; n % divisor; divisor++) continue;
    if (divisor != n) continue;
    if (count < 8) initial[count] = root_fraction(n, 2);
    constants[count++] = root_fraction(n, 3);
  }
}

static uint32_t turn(uint32_t x, int bits) { return x >> bits | x << (32 - bits); }

static void compress(uint32_t *state, const uint8_t *block) {
  uint32_t w[64] = {0}, all[72], *v = all + 64;
  for (int i = 0; i < 8; i++) v[i] = state[i];
  for (int i = 0; i < 64; i++) w[i / 4] = w[i / 4] << 8 | block[i];
  for (int t = 0; t < 64; t++) {
    if (t >= 16) {
      const uint32_t x = w[t - 15], y = w[t - 2];
      w[t] = w[t - 16] + w[t - 7] + (turn(x, 7) ^ turn(x, 18) ^ x >> 3) +
             (turn(y, 17) ^ turn(y, 19) ^ y >> 10);
    }
    const uint32_t a = v[0], e = v[4];
    const uint32_t t1 = v[7] + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) +
                        ((e & v[5]) ^ (~e & v[6])) + constants[t] + w[t];
    v[3] += t1;
    v[-1] =
        t1 + (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]));
    v--;
  }
  for (int i = 0; i < 8; i++) state[i] += v[i];
}

/* The work is done even then, so only the status can make the verifier refuse. */
static int status(void) { return ++port_calls == failing_call ? -1 : 1; }

#ifdef LS_SHA256_COMPRESSION
int ls_port_sha256_compress(uint32_t state[8], const uint8_t *blocks, size_t count) {
  if (!constants[0]) find_constants();
  for (; count--; blocks += 64) compress(state, blocks);
  return status();
}
#else
static struct {
  uint32_t state[8];
  uint8_t block[64], is_open;
  uint64_t length;
} engine;

static void feed(uint8_t byte) {
  engine.block[engine.length++ % 64] = byte;
  if (engine.length % 64 == 0) compress(engine.state, engine.block);
}

static int outcome(uint8_t stays_open) {
  const int result = status();
  port_misuses += !engine.is_open;
  engine.is_open = stays_open && result == 1;
  return result;
}

int ls_port_sha256_begin(void) {
  if (!constants[0]) find_constants();
  memcpy(engine.state, initial, sizeof initial);
  engine.length = 0;
  engine.is_open = 1;
  return outcome(1);
}

int ls_port_sha256_update(const uint8_t *data, size_t bytes) {
  port_misuses += !bytes;
  while (bytes--) feed(*data++);
  return outcome(1);
}

int ls_port_sha256_finish(uint8_t digest[32]) {
  const uint64_t bits = 8 * engine.length;
  feed(0x80);
  while (engine.length % 64 != 56) feed(0);
  for (int shift = 56; shift >= 0; shift -= 8) feed((uint8_t)(bits >> shift));
  for (int i = 0; i < 32; i++) digest[i] = (uint8_t)(engine.state[i / 4] >> (24 - i % 4 * 8));
  return outcome(0);
}
#endif
