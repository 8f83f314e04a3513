// The package as it stands where fs-native-extensions is missing, or has no build.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { ROOT } from '../support/native.js';
import { itKeepsState, keyBy } from './everywhere.js';
import { emptyProject, NODE, runner } from './project.js';

function projectWith(files, packages) {
  const cwd = emptyProject();
  const installed = join(cwd, 'node_modules/leafsign');
  mkdirSync(installed, { recursive: true });
  for (const path of ['package.json', 'dist', 'wasm/modules', 'build/leafsign.node', ...files])
    cpSync(join(ROOT, path), join(installed, path), {
      recursive: true,
      filter: (from) => !/dist.(types|cjs)/.test(from),
    });
  for (const name of ['commander', ...packages])
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  return cwd;
}

describe.skipIf(process.platform !== 'linux')("with only the package's own lock", () => {
  let place;
  beforeAll(() => {
    const cwd = projectWith(['build/lock.node'], ['fs-native-extensions']);
    place = {
      cwd,
      run: runner(cwd, [...NODE, '--import', './without-lock-library.mjs']),
      rival: runner(cwd, NODE),
    };
  });
  itKeepsState(() => place);

  it("refuses in a runtime whose descriptors are not the kernel's", async () => {
    const { cwd, run } = place;
    const name = await keyBy(run);
    // What such a runtime reports of its descriptor is another file than the kernel's of that number.
    const preload = `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
      const { fstatSync } = fs;
      fs.fstatSync = (fd, options) => fstatSync(options?.bigint ? 1 : fd, options);
      syncBuiltinESMExports();`;
    writeFileSync(join(cwd, 'renumber.mjs'), preload);
    const env = { NODE_OPTIONS: '--import ./renumber.mjs' };
    const { code, stdout } = await run.startCommand(`sign image --key ${name}.key`, env).ended;
    expect([code, stdout]).toEqual([3, expect.stringContaining("are not the kernel's")]);
  });
});

describe('with no lock at all', () => {
  let cwd;
  let run;
  beforeAll(() => {
    cwd = projectWith([], []);
    run = runner(cwd, NODE);
  });

  it('refuses to make, use or change a stateful key, and leaves every file as it was', async () => {
    await runner(cwd, [...NODE]).output([
      join(ROOT, 'dist/cli/main.js'),
      'keygen',
      'k',
      '--scheme',
      'lms-sha256-n32-h5-w4',
    ]);
    const snapshot = () => [readdirSync(cwd), readFileSync(join(cwd, 'k.key'))];
    const before = snapshot();
    for (const line of [
      'sign image --key k.key',
      'split k.key --count 4 --out other.key',
      'passphrase k.key',
      'revoke k.pub --keyring keyring',
      // It would take hours to make.
      'keygen large --scheme lms-sha256-n32-h25-w8',
    ]) {
      const { code, stdout } = await run.startCommand(line, { LEAFSIGN_NEW_PASSPHRASE: 'secret words' })
        .ended;
      expect([code, stdout], line).toEqual([
        3,
        expect.stringMatching(/files cannot be locked here.*fs-native-extensions/),
      ]);
    }
    expect(snapshot()).toEqual(before);
  });

  it('signs with a stateless key, and verifies', async () => {
    const name = await keyBy(run, 'slh-dsa-sha2-128f');
    await run.command(`sign image --key ${name}.key`);
    expect(existsSync(join(cwd, 'image.sig'))).toBe(true);
    expect((await run.command(`verify image --pub ${name}.pub`)).ok).toBe(true);
  });
});
