import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { Library } from '../../avr-firmware/sim/library.js';
import { compile, keep } from '../../avr-firmware/toolchain.mjs';
import { hex, seeded } from '../support/bytes.js';

it.each([
  ['atmega2560', []],
  ['atmega328p', ['-DLS_TABLES_IN_RAM']],
])('hashes as OpenSSL does on an %s %j, in a time that only the length decides', async (chip, flags) => {
  const sources = ['test/avr/sha256.c', 'native/core/hash/sha256.c'];
  const program = await compile(`sha256-${chip}`, chip, [...sources, ...flags, ...keep(['hash_message'])]);
  const library = new Library(chip, program);
  const { data } = library.simulator.cpu;
  const hash = (message) => {
    data.set(message, library.address('message') + 1);
    const { cycles } = library.call('hash_message', 1, message.length);
    const digest = data.subarray(library.address('digest'), library.address('digest') + 32);
    expect(hex(digest)).toBe(createHash('sha256').update(message).digest('hex'));
    return cycles;
  };
  for (const bytes of [0, 3, 55, 56, 63, 64, 65, 119, 128, 299]) {
    const cycles = hash(seeded(bytes, bytes));
    for (const fill of [0, 0xff]) expect(hash(new Uint8Array(bytes).fill(fill))).toBe(cycles);
  }
});
