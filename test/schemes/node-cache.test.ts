import { beforeAll, describe, expect, it } from 'vitest';
import { verify } from '../../src/entries/node.js';
import { CoreKey } from '../../src/runtime/node/core-key.js';
import { findScheme, profileOf } from '../../src/schemes/catalogue.js';
import { flipBit, hex, seeded, text } from '../support/bytes.js';
import { buildC, execute } from '../support/native.js';

const message = text('firmware image');
const sign = (key, options) => key.sign(message, new Uint8Array(0), options);

async function generated(name, label = name, threads = 2) {
  const key = new CoreKey(findScheme(name), { threads });
  const publicKey = await key.generate(seeded(label, key.description.seedBytes));
  return { scheme: key.scheme, publicKey, state: key.state(), cache: key.takeChangedCache() };
}

/** As a new process would open the key. */
async function reopened({ scheme, state, cache }, index) {
  const key = new CoreKey(scheme);
  key.loadState(state);
  if (cache) expect(key.loadCache(cache)).toBe(true);
  await key.seek(index);
  return key;
}

async function signedAt(stored, index) {
  const key = await reopened(stored, index);
  return { signature: await sign(key), cache: key.takeChangedCache() };
}

describe('a tree that is taller than its cache', () => {
  let stored;
  beforeAll(async () => {
    stored = await generated('lms-sha256-n24-h15-w2');
  });

  it('signs at once from a stored cache, and leaves it as it is', async () => {
    const key = await reopened(stored, 31n);
    expect(sign(key)).toBeInstanceOf(Uint8Array);
    expect(key.takeChangedCache()).toBeUndefined();
    expect(stored.cache.length).toBeLessThan(64 * 1024);
  });

  it('verifies in any subtree, and does not store one that is cheap to make', async () => {
    for (const index of [0n, 32n, 16383n, 16384n, 32767n]) {
      const { signature, cache } = await signedAt(stored, index);
      expect(
        await verify({ scheme: stored.scheme.name, publicKey: stored.publicKey, message, signature }),
      ).toBe(true);
      expect(cache).toBeUndefined();
    }
  });

  it('rebuilds a missing cache, even after a rebuild was cancelled', async () => {
    const key = await reopened({ ...stored, cache: undefined }, 20000n);
    const state = key.state();
    const stop = new AbortController();
    const cancelled = sign(key, { signal: stop.signal });
    stop.abort();
    await expect(cancelled).rejects.toMatchObject({ code: 'CANCELLED' });
    key.loadState(state);
    expect(await sign(key)).toEqual((await signedAt(stored, 20000n)).signature);
    expect(key.takeChangedCache()).toHaveLength(stored.cache.length);
  });
});

describe('a hypertree', () => {
  const name = 'hss-sha256-n24-h5-w4-h5-w1-h5-w2';
  const indices = [0n, 31n, 32n, 1023n, 1024n, 1056n, 32767n];
  let stored;
  beforeAll(async () => {
    stored = await generated(name);
  });

  it('is the same on any number of threads', async () => {
    expect(await generated(name, name, 1)).toMatchObject({ state: stored.state, cache: stored.cache });
  });

  it("signs the same bytes with no cache, another position's or another key's", async () => {
    const fresh = [];
    for (const index of indices) fresh.push(await signedAt({ ...stored, cache: undefined }, index));
    const caches = [...fresh, await generated(name, 'another key')].map(({ cache }) => cache);
    for (const [i, index] of indices.entries()) {
      for (const cache of caches) {
        expect((await signedAt({ ...stored, cache }, index)).signature).toEqual(fresh[i].signature);
      }
    }
  });

  it('never lets a wrong node in the cache reach an upper leaf', async () => {
    const { scheme } = stored;
    const uses = async (cache) =>
      profileOf(scheme)
        .oneTimeUses(scheme, (await signedAt({ ...stored, cache }, 0n)).signature)
        .map(({ bytes }) => hex(bytes));
    const good = await uses(stored.cache);
    const { signature } = await signedAt(stored, 0n);
    // The bottom tree's root, as a node and in its key. Were either signed afresh, `uses` would differ.
    const root = signature.subarray(-(12 + 24 * (1 + 101 + 5)) - 24).subarray(0, 24);
    const cache = Buffer.from(stored.cache);
    const places = [cache.indexOf(root), cache.lastIndexOf(root)];
    expect(places[0]).toBeLessThan(places[1]);
    for (const at of places) expect(await uses(flipBit(cache, 8 * at))).toEqual(good);
  });

  it('refuses a state whose seed does not give its root', async () => {
    const state = flipBit(stored.state, 8 * stored.state.length - 1);
    await expect(signedAt({ ...stored, state, cache: undefined }, 0n)).rejects.toMatchObject({
      code: 'KEY_DAMAGED',
    });
  });

  it.each([
    ['a newer version', 1, 'NEWER_FORMAT'],
    ['another scheme', 8 * 4, 'KEY_DAMAGED'],
    ['an index past the capacity', 8 * 54, 'KEY_DAMAGED'],
  ])('refuses a state with %s', async (_, bit, code) => {
    await expect(reopened({ ...stored, state: flipBit(stored.state, bit) }, 0n)).rejects.toMatchObject({
      code,
    });
  });
});

it('handles height 25 and 2^200 indices in bounded memory, and announces exactly its work', () => {
  const output = execute(
    buildC(
      'cached_key',
      ['test/native/cached_key.c'],
      ['-O2', '-fsanitize=undefined', '-fno-sanitize-recover=all'],
    ),
  );
  expect(output.trim().split('\n')).toEqual([
    // A whole tree, and then one subtree of 2^13 leaves whenever the index leaves the last one.
    `24586 nodes kept; leaves computed: ${2 ** 25} 0 8192 0 8192`,
    // The trees below the highest leaf that moved, and that leaf's subtree if it left one.
    expect.stringContaining(`: ${20 * 2 ** 16} ${3 * 2 ** 16 + 64} ${4 * 2 ** 16} ${18 * 2 ** 16 + 128}`),
  ]);
});
