import { randomBytes } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { createSigner } from '../../src/entries/hazmat.js';
import * as wasm from '../../src/entries/lms.js';
import * as native from '../../src/entries/node.js';
import { flipBit, hex, unhex } from '../support/bytes.js';
import { hasPyhsslms, pyhsslms } from '../support/pyhsslms.js';

describe.skipIf(!hasPyhsslms).each([
  ['sha256', 32],
  ['sha256', 24],
  ['shake', 32],
  ['shake', 24],
])('HSS on %s with n = %i, and fresh keys', (hash, n) => {
  it('is accepted by pyhsslms, for the signed message only', async () => {
    const requests = [];
    for (const [levels, indices] of [
      ['-h5-w8', [0, 31]],
      ['-h10-w1', [513]],
      ['-h10-w2-h5-w4', [31, 32, 32767]],
      ['-h5-w4-h5-w1-h5-w2-h5-w8'.repeat(2), [2 ** 40 - 1]],
    ]) {
      const signer = await createSigner(`hss-${hash}-n${n}${levels}`, randomBytes(n + 16));
      for (const index of indices) {
        const message = randomBytes(1 + requests.length * 19);
        await signer.seek(index);
        const good = { publicKey: hex(signer.publicKey), signature: hex(await signer.sign(message)) };
        requests.push({ ...good, message: hex(message) }, { ...good, message: hex(flipBit(message, 0)) });
      }
    }
    expect(pyhsslms('verify', requests)).toEqual(Array(7).fill([true, false]).flat());
  });

  it('accepts what pyhsslms signs, across a change of tree', async () => {
    const requests = [
      [1, 8, 1],
      [2, 2, 34],
      [3, 4, 2],
      [8, 1, 1],
    ].map(([levels, width, count]) => {
      const messages = Array.from({ length: count }, (_, i) => hex(randomBytes(5 * i)));
      return { hash, n, height: 5, levels, width, messages };
    });
    expect.assertions(38 * 4);
    for (const [i, { publicKey, signatures }] of pyhsslms('sign', requests).entries()) {
      const { levels, width, messages } = requests[i];
      const key = {
        scheme: `hss-${hash}-n${n}${`-h5-w${width}`.repeat(levels)}`,
        publicKey: unhex(publicKey),
      };
      for (const [j, signature] of signatures.map(unhex).entries()) {
        for (const { verify } of [native, wasm]) {
          expect(await verify({ ...key, signature, message: unhex(messages[j]) })).toBe(true);
          expect(await verify({ ...key, signature, message: unhex(`${messages[j]}00`) })).toBe(false);
        }
      }
    }
  });
});
