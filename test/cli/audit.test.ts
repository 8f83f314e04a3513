import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createSigner } from '../../src/entries/hazmat.js';
import { adoptKey, keyStatus } from '../../src/entries/node.js';
import { createKey } from '../../src/holders/key-file/generate.js';
import { formatPublicKey, publicKeyFrom } from '../../src/trust/public-key.js';
import { flipBit, seeded, text } from '../support/bytes.js';
import { leafsign } from '../support/cli.js';
import { newKey, onMachine, withSigner } from '../support/keys.js';
import { scratchDirectory } from '../support/scratch.js';

const release = (path, image) => withSigner(path, {}, (signer) => signer.signFirmware(text(image)));

it('passes clean releases, and finds the reuse of a machine that was rolled back whole', async () => {
  const { dir, path } = await newKey('hss-sha256-n32-h5-w2-h5-w2');
  const publish = (name, content) => writeFileSync(join(dir, 'out', name), content);
  const snapshot = readFileSync(path);
  mkdirSync(join(dir, 'out/old'), { recursive: true });
  expect((await leafsign(dir, 'audit out --pub k.pub')).code).toBe(2);
  const first = await release(path, 'one');
  publish('one.sig', first);
  publish('old/mirrored.txt', first);
  publish('two.sig', await release(path, 'two'));
  publish('junk.sig', 'junk');
  const clean = await leafsign(dir, 'audit out --pub k.pub --json');
  expect([clean.code, clean.json()]).toEqual([
    0,
    expect.objectContaining({
      checked: 3,
      reuses: [],
      unchecked: [expect.objectContaining({ file: 'out/junk.sig' })],
    }),
  ]);

  writeFileSync(path, snapshot);
  await onMachine(scratchDirectory(), async () => {
    await adoptKey(path, { nextIndex: 1 });
    publish('raw', 'three');
    publish('raw.sig', await withSigner(path, {}, (signer) => signer.sign(text('three'))));
  });
  const reused = await leafsign(dir, 'audit out --pub k.pub');
  expect([reused.code, reused.stdout]).toEqual([
    1,
    expect.stringContaining('level 0, index 1: out/raw.sig, out/two.sig'),
  ]);
});

it('finds an upper-level key that signed two different trees', async () => {
  // One seed under two lower widths has one top tree, so this is what a careless signer would publish.
  const dir = scratchDirectory();
  const keys = [];
  for (const [at, width] of [2, 4].entries()) {
    const signer = await createSigner(`hss-sha256-n32-h5-w2-h5-w${width}`, seeded('seed', 48));
    await signer.seek(at);
    keys.push(signer);
    writeFileSync(join(dir, `${at}`), `image ${at}`);
    writeFileSync(join(dir, `${at}.sig`), await signer.sign(text(`image ${at}`)));
  }
  expect(keys[0].publicKey).toEqual(keys[1].publicKey);
  writeFileSync(
    join(dir, 'k.pub'),
    keys.map(({ scheme, publicKey }) => formatPublicKey(publicKeyFrom(scheme, publicKey))).join(''),
  );
  const { reuses } = (await leafsign(dir, 'audit . --pub k.pub --json')).json();
  expect(reuses).toEqual([expect.objectContaining({ level: 1, index: 0, files: ['0.sig', '1.sig'] })]);
});

it("lets a PRUNE-HORST key's owner detect a forgery, at no cost to the key", async () => {
  const dir = scratchDirectory();
  const seed = seeded('horst', 64);
  const { keyPath } = await createKey(join(dir, 'k'), { scheme: 'prune-horst-s' }, () => seed.slice());
  // The second half of the seed only chooses the subset, as a forger must.
  const forger = await createSigner('prune-horst-s', flipBit(seed, 511));
  writeFileSync(join(dir, 'good.sig'), await release(keyPath, 'good'));
  writeFileSync(join(dir, 'evil'), 'evil');
  writeFileSync(join(dir, 'evil.sig'), await forger.sign(text('evil')));
  const { code, json } = await leafsign(dir, 'audit . --pub k.pub --key k.key --json');
  expect([code, json().checked, json().forged, (await keyStatus(keyPath)).nextIndex]).toEqual([
    1,
    2,
    ['evil.sig'],
    1n,
  ]);
});
