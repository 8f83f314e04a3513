// The build that a bootloader gets: LS_SMALL, portable C and a signature that is pulled in pieces.
import { beforeAll, expect, it } from 'vitest';
import { listFiles, listSuites, suitesFlag } from '../../scripts/lib/native-sources.mjs';
import { createSigner } from '../../src/entries/hazmat.js';
import { describe, findScheme } from '../../src/schemes/catalogue.js';
import { hex, text } from '../support/bytes.js';
import { buildC, execute, SANITIZERS } from '../support/native.js';

const [OK, MALFORMED, BAD_SCHEME] = [0, 2, 4];

let run;
beforeAll(() => {
  const suites = listSuites().filter(({ name }) => /^(lms|lamport)_/.test(name));
  const sources = [
    'test/native/lms.c',
    ...listFiles('native/arch/dispatch', /(signers|verifiers)\.c$/),
    ...listFiles('native/core/hash', /(sha256|sha256_batch|keccak)\.c$/),
    ...suites.flatMap(({ sign, verify }) => [sign, verify]),
  ];
  const program = buildC('lms', sources, [...SANITIZERS, '-DLS_SMALL', suitesFlag(suites)]);
  run = (...numbers) => execute(program, numbers.map(String)).trim().split(' ');
});

it.each([
  ['lms-sha256-n32-h5-w1', 31, [OK, MALFORMED]],
  ['hss-sha256-n24-h5-w8-h5-w2', 33, [OK, MALFORMED]],
  ['hss-shake-n24-h5-w4-h5-w2', 2, [OK, MALFORMED]],
  ['lamport-plus-h2', 3, [OK, MALFORMED]],
  // Its upper level does not fit the small buffer.
  ['hss-sha256-n32-h5-w4-h5-w2', 0, [BAD_SCHEME, BAD_SCHEME]],
])('%s signs as the addon does, and is verified from a stream', async (name, index, statuses) => {
  const scheme = findScheme(name);
  const signer = await createSigner(name, new Uint8Array(describe(scheme).seedBytes));
  await signer.seek(index);
  expect(run(index, ...scheme.code)).toEqual([hex(await signer.sign(text('abc'))), ...statuses.map(String)]);
});

it.each([
  ['zero levels', [7, 32, 0]],
  ['nine levels', [7, 32, 9, ...Array(9).fill([5, 8]).flat()]],
  ['n = 16', [8, 16, 1, 5, 8]],
  ['H = 30', [7, 32, 1, 30, 8]],
  ['H = 6', [7, 32, 1, 6, 8]],
  ['W = 3', [7, 32, 1, 5, 3]],
  ['W = 0 in a lower level', [7, 32, 2, 5, 8, 5, 0]],
  ['Lamport+ of height 21', [6, 21]],
])('refuses a scheme code with %s', (_, code) => {
  expect(run(0, ...code)).toEqual(['refused', String(BAD_SCHEME)]);
});
