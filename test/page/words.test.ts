import { expect, test } from 'vitest';
import { inPageWords } from '../../examples/page/src/common/failure.js';

test.each([
  [
    'it looks like HEX, but line 1 is bad; --bytes (in the library, bytes: true) signs it',
    'it looks like HEX, but line 1 is bad',
  ],
  [
    'a header of 4096, a size that is not signed; --header-size (in the library, headerSize) checks it',
    'a header of 4096, a size that is not signed',
  ],
  [
    'a.hex: not safe. Take it with --extract (in the library, extract: true). b.bin is not listed',
    'a.hex: not safe. b.bin is not listed',
  ],
  [
    'it is no key; for bare key bytes, give --scheme',
    "it is no key; for bare key bytes, fill in the key's scheme",
  ],
  [
    'it is text; convert it to .bin, or give --bytes',
    'it is text; convert it to .bin, or tick the box to sign it byte for byte',
  ],
  ['a--b.bin is not listed', 'a--b.bin is not listed'],
])('flags and options give way to the page: %s', (message, shown) => {
  expect(inPageWords(message)).toBe(shown);
});
