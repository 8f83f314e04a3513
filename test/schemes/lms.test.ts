import { describe, expect, it } from 'vitest';
import * as wasm from '../../src/entries/lms.js';
import * as native from '../../src/entries/node.js';
import { describe as describeScheme, findScheme, profileOf } from '../../src/schemes/catalogue.js';
import { flipBit, hex, text } from '../support/bytes.js';
import { rejectsMalformedInput, signerFor } from '../support/malformed.js';

const message = text('firmware image');
const verdicts = (input) =>
  Promise.all([native, wasm].map(({ verify }) => verify(input).catch(({ code }) => code)));

async function signed(scheme) {
  const signer = await signerFor(scheme);
  return { scheme, publicKey: signer.publicKey, message, signature: await signer.sign(message) };
}

describe('names', () => {
  it.each([
    ['LMS-SHA256-N24-H15-W4', 'lms-sha256-n24-h15-w4'],
    ['hss-shake-n32-h25-w1', 'lms-shake-n32-h25-w1'],
    ['LMS_SHA256_M32_H10/LMOTS_SHA256_N32_W4', 'lms-sha256-n32-h10-w4'],
    ['LMS_SHAKE_M24_H20 + LMOTS_SHAKE_N24_W8', 'lms-shake-n24-h20-w8'],
    [
      'HSS LMS_SHA256_M32_H10/LMOTS_SHA256_N32_W4, LMS_SHA256_M32_H5/LMOTS_SHA256_N32_W8',
      'hss-sha256-n32-h10-w4-h5-w8',
    ],
  ])('reads %s', (given, name) => expect(findScheme(given).name).toBe(name));

  it.each([
    ['lms-sha256-n16-h5-w4', /N must/],
    ['lms-sha256-n32-h30-w4', /H must/],
    ['lms-sha256-n32-h0-w4', /H must/],
    ['lms-sha256-n32-h5-w16', /W must/],
    ['lms-sha256-n32-h5-w4-h5-w4', /one level/],
    [`hss-sha256-n32${'-h5-w4'.repeat(9)}`, /at most eight/],
    ['hss-sha256-n32', /no such scheme/],
    ['LMS_SHA256_M32_H5/LMOTS_SHAKE_N32_W4', /no such scheme/],
    ['LMS_SHA256_M32_H5/LMOTS_SHA256_N32_W4/LMS_SHA256_M24_H5/LMOTS_SHA256_N24_W4', /no such scheme/],
  ])('refuses %s', (name, reason) => expect(() => findScheme(name)).toThrow(reason));
});

it.each(['sha256-n32', 'sha256-n24', 'shake-n32', 'shake-n24'])('describes the sizes of %s', async (hash) => {
  const { scheme, publicKey, signature } = await signed(`hss-${hash}-h5-w1-h5-w2-h5-w4-h5-w8`);
  expect(describeScheme(findScheme(scheme))).toMatchObject({
    capacity: 1n << 20n,
    publicKeyBytes: publicKey.length,
    signatureBytes: signature.length,
  });
});

it('verifies a whole two-level key, uses each leaf for one thing, and then refuses', async () => {
  const scheme = findScheme('hss-sha256-n24-h5-w4-h5-w2');
  const signer = await signerFor(scheme.name);
  const seen = new Set();
  for (let index = 0n; index < 1024n; index++) {
    const input = { scheme: scheme.name, publicKey: signer.publicKey, message: text(`${index}`) };
    const signature = await signer.sign(input.message);
    expect(await verdicts({ ...input, signature })).toEqual([true, true]);
    const uses = profileOf(scheme).oneTimeUses(scheme, signature);
    expect(uses.map((use) => [use.level, use.index, use.bytes.length])).toEqual([
      [0, index, 4 + 24 * 102],
      [1, index >> 5n, 4 + 24 * 52],
    ]);
    for (const use of uses) seen.add(hex(use.bytes));
  }
  expect(seen.size).toBe(1024 + 32);
  await expect(signer.sign(message)).rejects.toMatchObject({ code: 'KEY_EXHAUSTED' });
});

it('signs at indices beyond 2^64', async () => {
  const scheme = findScheme(`hss-sha256-n24${'-h10-w2'.repeat(8)}`);
  const signer = await signerFor(scheme.name);
  for (const index of [(1n << 64n) - 1n, 1n << 64n, (1n << 80n) - 1n]) {
    await signer.seek(index);
    const signature = await signer.sign(message);
    const input = { scheme: scheme.name, publicKey: signer.publicKey, message, signature };
    expect(await verdicts(input)).toEqual([true, true]);
    const uses = profileOf(scheme).oneTimeUses(scheme, signature);
    expect(uses.map((use) => use.index)).toEqual(uses.map((_, level) => index >> BigInt(10 * level)));
  }
  expect(await signer.nextIndex()).toBe(1n << 80n);
});

it('reads bare LMS keys and signatures, for one level only', async () => {
  for (const [scheme, expected] of [
    ['lms-sha256-n24-h5-w4', [true, true, true]],
    ['hss-sha256-n24-h5-w4-h5-w4', ['MALFORMED_KEY', false, 'MALFORMED_KEY']],
  ]) {
    const good = await signed(scheme);
    const [publicKey, signature] = [good.publicKey.subarray(4), good.signature.subarray(4)];
    for (const [i, change] of [{ publicKey }, { signature }, { publicKey, signature }].entries()) {
      expect(await verdicts({ ...good, ...change })).toEqual([expected[i], expected[i]]);
    }
  }
});

it('refuses a key whose levels or types are not those of the scheme', async () => {
  const good = await signed('hss-sha256-n32-h5-w4-h5-w4');
  for (const [at, word] of [
    [0, 0],
    [0, 1],
    [0, 9],
    [4, 6],
    [4, 15],
    [8, 4],
    [8, 11],
    [8, 0x103],
  ]) {
    const publicKey = Buffer.from(good.publicKey);
    publicKey.writeUInt32BE(word, at);
    expect(await verdicts({ ...good, publicKey })).toEqual(['MALFORMED_KEY', 'MALFORMED_KEY']);
  }
  for (let bit = 96; bit < 480; bit += 7) {
    expect(await verdicts({ ...good, publicKey: flipBit(good.publicKey, bit) })).toEqual([false, false]);
  }
});

it('rejects a well signed lower level that the scheme does not name', async () => {
  const good = await signed('hss-sha256-n32-h5-w4-h5-w2-h5-w8');
  expect(await verdicts(good)).toEqual([true, true]);
  expect(await verdicts({ ...good, scheme: 'hss-sha256-n32-h5-w4-h5-w8-h5-w2' })).toEqual([false, false]);
});

const setWord = (at, word) => (signature) => signature.writeUInt32BE(word, at);
const addToWord = (at, more) => (signature) => signature.writeUInt32BE(signature.readUInt32BE(at) + more, at);

/** Ways to spoil the LMS signature of height 5 that starts at `at`. */
function levelEdits(level, at, n, chains) {
  return {
    [`an index of 2^h in the ${level}`]: setWord(at, 32),
    [`an index of 2^h more in the ${level}`]: addToWord(at, 32),
    [`an index of 2^16 more in the ${level}`]: addToWord(at, 1 << 16),
    [`another LM-OTS type in the ${level}`]: addToWord(at + 4, 1),
    [`another LMS type in the ${level}`]: addToWord(at + 8 + n * (1 + chains), 1),
  };
}

const COUNT_EDITS = {
  'a count of zero levels': setWord(0, 0xffffffff),
  'a count of nine levels': setWord(0, 8),
  'one more level': addToWord(0, 1),
  'a trailing word': (signature) => Buffer.concat([signature, Buffer.alloc(4)]),
  'a missing word': (signature) => signature.subarray(0, -4),
};

rejectsMalformedInput('lms-sha256-n32-h5-w4', wasm, {
  edits: { ...COUNT_EDITS, ...levelEdits('tree', 4, 32, 67) },
});
rejectsMalformedInput('lms-shake-n24-h5-w2', wasm, {
  edits: { ...COUNT_EDITS, ...levelEdits('tree', 4, 24, 101) },
});

const CHILD_KEY_AT = 4 + 12 + 24 * (1 + 51 + 5);
rejectsMalformedInput('hss-sha256-n24-h5-w4-h5-w2', wasm, {
  flips: 1500,
  edits: {
    ...COUNT_EDITS,
    ...levelEdits('top tree', 4, 24, 51),
    ...levelEdits('bottom tree', CHILD_KEY_AT + 48, 24, 101),
    'one level fewer': setWord(0, 0),
    "another LMS type in the child's key": addToWord(CHILD_KEY_AT, 1),
    "another LM-OTS type in the child's key": addToWord(CHILD_KEY_AT + 4, 1),
  },
});
