// What a verifier that is already in use makes of today's signatures. It is built from the history.
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { manifestRelease } from '../../src/entries/node.js';
import { END, file, intel, owner } from '../release/support.js';
import { text } from '../support/bytes.js';
import { execute, ROOT } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';

const RELEASE = '129fa6c';
const hasHistory = spawnSync('git', ['cat-file', '-e', RELEASE], { cwd: ROOT }).status === 0;
const firmware = text('firmware');

describe.skipIf(!hasHistory)(`release ${RELEASE}`, () => {
  let [old, a, b] = [];
  const check = async (signature, more = {}) =>
    old.verifyFirmware({ firmware, signature: await signature, trust: a.pub + b.pub, ...more });

  beforeAll(async () => {
    const cwd = scratchDirectory();
    execute('sh', ['-c', `git archive ${RELEASE} | tar -x -C ${cwd}`]);
    symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
    execute(process.execPath, ['scripts/generate.mjs'], { cwd });
    execute(
      join(ROOT, 'node_modules/.bin/esbuild'),
      ['src/entries/index.ts', '--bundle', '--format=esm', '--outfile=old.mjs'],
      { cwd },
    );
    old = await import(`data:text/javascript;base64,${readFileSync(join(cwd, 'old.mjs'), 'base64')}`);
    [a, b] = await Promise.all([owner('a'), owner('b', 'slh-dsa-sha2-128f')]);
  });

  it('accepts what is signed with no new option', async () => {
    const facts = { board: 'mega', release: '2.0', counter: 7 };
    for (const key of [a, b])
      expect(await check(key.sign(firmware, facts))).toMatchObject({ ...facts, keyId: key.id });
    const records = file(intel(0, 16, [1, 2, 3]), END);
    expect((await check(a.sign(records), { firmware: records })).segments).toHaveLength(1);
    const signature = b.sign(firmware, { digest: 'sha256', binary: true });
    expect((await check(signature, { trust: a.pub + (await a.rotateTo(b)) })).rotatedFrom).toEqual([a.id]);
  });

  it.each([
    ['a role', () => a.sign(firmware, { role: 'app' }), /statement.*format version 2.*upgrade/],
    ['SHA-512', () => a.sign(firmware, { digest: 'sha512' }), /statement.*format version 2.*upgrade/],
    [
      'several signers',
      async () => b.sign(firmware, { add: await a.sign(firmware) }),
      /signature.*format version 2.*upgrade/,
    ],
    ['a manifest', () => a.signer.signAs(manifestRelease({ firmware })), /LEAFSIGN MANIFEST/],
    ['an update', () => a.sign(firmware, { embed: true }), /bytes follow its end/],
  ])('refuses %s, and says what it met', async (_, sign, said) => {
    await expect(check(sign())).rejects.toMatchObject({
      code: 'MALFORMED_SIGNATURE',
      message: expect.stringMatching(said),
    });
  });
});
