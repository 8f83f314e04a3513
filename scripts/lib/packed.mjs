// A module as printable text that gzips well. Base64 hides repeats behind its shifting alignment, and
// hexadecimal doubles their length. Here a byte is one digit in base 88, after a prefix if it is larger.
// src/wasm/packed.ts reverses this.
const BASE = 88;
const FIRST_DIGIT = 35;
/** Brings the SIMD prefix, 0xfd, among the bytes that take one character. */
const SHIFT = 4;

/** @param {Uint8Array} bytes @returns {string} */
export function pack(bytes) {
  return Array.from(bytes, (byte) => {
    const value = (byte + SHIFT) % 256;
    const prefix = value < BASE ? [] : [BASE - 1 + Math.floor(value / BASE)];
    return String.fromCharCode(...[...prefix, value % BASE].map((digit) => FIRST_DIGIT + digit));
  }).join('');
}
