/* The fixed buffer through which a module's input streams. Memory never grows, so JavaScript's view
 * of it is never detached. */
#ifndef LS_WASM_WINDOW_H
#define LS_WASM_WINDOW_H

#include <stddef.h>
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(#name)))

/* Also in src/runtime/wasm/instance.ts. */
#define WINDOW_BYTES 65536

static uint8_t window[WINDOW_BYTES] __attribute__((aligned(16)));

EXPORT(window) uint8_t *window_address(void) { return window; }

#endif
