/* The application that the Cortex-M bootloader starts. */
#include "mps2.h"

static void run(void) {
  print("hello from the application\n");
  reset();
}

START_AT(run);
