/* An ATmega2560 at 16 MHz checks an update that is staged in its flash, and reports at 115,200
 * baud. A real bootloader would then copy the image into place and store the new counter. */
#include "boot.h"
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>

#define STAGING_BYTES (FLASHEND + 1ul - STAGING)

uint8_t read_update(uint32_t offset, uint8_t *out, size_t bytes) {
  if (offset > STAGING_BYTES || bytes > STAGING_BYTES - offset) return 0;
  memcpy_PF(out, STAGING + offset, bytes);
  return 1;
}

static void print(const char *text) {
  for (; *text; text++) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)*text;
  }
}

int main(void) {
  UCSR0A = _BV(U2X0);
  UBRR0 = 16;
  UCSR0B = _BV(TXEN0);
  const ls_release_verdict verdict = check_update(MIN_COUNTER);
  const char number[] = {(char)('0' + verdict / 10), (char)('0' + verdict % 10), '\n', 0};
  print(verdict == LS_RELEASE_GOOD ? "good\n" : "refused ");
  if (verdict != LS_RELEASE_GOOD) print(number + (verdict < 10));
  cli();
  sleep_mode();
}
