import { expect, test } from 'vitest';
import { boardCode, requireScheme, schemeOfCode } from '../../src/holders/board/schemes.js';

test.each([
  ['mss-mmo128-h16-w2-k2', 'plain', 65536n],
  ['mss-mjh160-h10-w4-k4', 'balanced', 1024n],
  ['lms-sha256-n24-h15-w4', undefined, 32768n],
  ['xmss-plus-h16-w16-k2', undefined, 65536n],
  ['xmss-plus-h8-w4-k2-w32-k4', undefined, 256n],
])("a board's code for %s gives the name back", (name, traversal, capacity) => {
  expect(schemeOfCode(boardCode(name, traversal))).toMatchObject({
    name,
    capacity,
    ...(traversal && { traversal }),
  });
});

test('a scheme that no board has is refused by name', () => {
  expect(() => boardCode('lms-shake-n24-h15-w4')).toThrow('not lms-shake-n24-h15-w4');
  expect(() => boardCode('hss-sha256-n24-h5-w4-h5-w4')).toThrow('one-level');
  expect(() => boardCode('lms-sha256-n24-h20-w4')).toThrow('at most 15');
  const uno = { chip: 'ATmega328P', schemes: ['lms-sha256'] };
  expect(() => requireScheme(uno, 'lms-sha256-n24-h15-w4')).toThrow('at most 10 on an ATmega328P');
  expect(() => requireScheme(uno, 'mss-mmo128-h4-w2-k2')).toThrow('needs the mss image');
  expect(() => schemeOfCode(boardCode('mss-mmo128-h4-w2-k2').with(23, 1))).toThrow('unknown scheme code');
});
