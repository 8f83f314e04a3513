// The packed package on Linux: on another CPU, C library and runtime, and under other package managers.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { isInstalled } from '../../scripts/lib/process.mjs';
import {
  ARM64_NODE,
  BUN,
  DENO,
  MUSL_LIBRARIES,
  MUSL_NODE,
  OLDEST_NODE,
  PNPM,
} from '../../scripts/tools/platforms.mjs';
import { execute } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';
import { expectSameBytes, FEW_SCHEMES, itKeepsState, keyBy } from './everywhere.js';
import { emptyProject, installedProject, NODE, pack, runner } from './project.js';

const DENO_ENV = { DENO_NO_UPDATE_CHECK: '1', DENO_DIR: scratchDirectory() };
const BUN_ENV = { DO_NOT_TRACK: '1', BUN_INSTALL_CACHE_DIR: scratchDirectory() };

let tarball;
let cwd;
beforeAll(() => {
  tarball = pack();
  cwd = installedProject(tarball);
});

describe.for([
  ['the oldest Node', [OLDEST_NODE], {}],
  ['Deno', [DENO, 'run', '--allow-all'], DENO_ENV],
  ['Bun', [BUN, '--no-install'], BUN_ENV],
])('%s', ([, runtime, env]) => {
  describe.skipIf(!existsSync(runtime[0]))('on Linux x64', () => {
    it.each(['native', 'wasm'])('gives the same bytes from the %s backend', async (kind) => {
      const backend = await expectSameBytes(
        cwd,
        runner(cwd, runtime, env),
        { LEAFSIGN_BACKEND: kind },
        FEW_SCHEMES,
      );
      expect(backend.kind).toBe(kind);
    });
    itKeepsState(() => ({ cwd, run: runner(cwd, runtime, env), rival: runner(cwd, NODE) }));
  });
});

it.skipIf(!existsSync(DENO))(
  'refuses under Deno without leave to load an addon, and spends nothing',
  async () => {
    const name = await keyBy(runner(cwd, NODE));
    const before = readFileSync(join(cwd, `${name}.key`));
    const run = runner(cwd, [DENO, 'run', '--allow-all', '--deny-ffi'], DENO_ENV);
    const { code, stdout } = await run.startCommand(`sign image --key ${name}.key`).ended;
    expect([code, stdout]).toEqual([3, expect.stringContaining('files cannot be locked here')]);
    expect(readFileSync(join(cwd, `${name}.key`))).toEqual(before);
  },
);

describe.skipIf(!existsSync(ARM64_NODE) || !isInstalled('qemu-aarch64'))('Linux arm64, emulated', () => {
  const run = () =>
    runner(cwd, ['qemu-aarch64', '-cpu', 'cortex-a72', '-L', '/usr/aarch64-linux-gnu', ARM64_NODE]);

  it('gives the same bytes from its addon', async () => {
    expect(await expectSameBytes(cwd, run())).toEqual({
      kind: 'native',
      kernels: ['neon', 'arm-aes', 'arm-sha2', 'portable'],
    });
  });

  it.each([
    ['fs-native-extensions', []],
    ['its own addon', ['--import', './without-lock-library.mjs']],
  ])('signs with a key file, locked through %s', async (_, preload) => {
    const host = runner(cwd, NODE);
    const name = await keyBy(host);
    const job = { path: `${name}.key`, count: 2, together: 1, log: `${name}.log` };
    await run().output([...preload, 'sign-many.mjs', JSON.stringify(job)]);
    expect((await host.command(`status ${name}.key`)).nextIndex).toBe(2);
  });
});

describe.skipIf(!existsSync(MUSL_NODE))('Node on musl, as on Alpine', () => {
  let run;
  beforeAll(() => {
    const relr = join(scratchDirectory(), 'relr.so');
    execute('cc', ['-shared', '-fPIC', '-nostdlib', 'test/package/relr.c', '-o', relr]);
    // On Alpine, fs-native-extensions looks for a musl build, and has none.
    const node = [MUSL_NODE, '--import', './without-lock-library.mjs'];
    run = runner(cwd, node, { LD_PRELOAD: relr, LD_LIBRARY_PATH: MUSL_LIBRARIES });
  });

  it("gives the same bytes from the package's addon, which was built for glibc", async () => {
    expect((await expectSameBytes(cwd, run)).kind).toBe('native');
  });
  itKeepsState(() => ({ cwd, run, rival: runner(cwd, NODE) }));
});

describe('package managers', () => {
  const registry = () => execute('npm', ['config', 'get', 'registry']).trim();

  async function backendIn(project, runtime, env) {
    const run = runner(project, runtime, env);
    const name = await keyBy(run);
    await run.command(`sign image --key ${name}.key`);
    expect((await run.command(`verify image --pub ${name}.pub`)).ok).toBe(true);
    return (await run.json(['answers.mjs'])).kind;
  }

  it.skipIf(!existsSync(PNPM))(
    'pnpm installs it, and runs its script only once that is approved',
    async () => {
      const project = emptyProject();
      const env = { npm_config_update_notifier: 'false', npm_config_store_dir: scratchDirectory() };
      const pnpm = (...args) => runner(project, [...NODE, PNPM], env).output(args);
      expect(await pnpm('add', '--no-optional', tarball)).toMatch(/Ignored build scripts:\W+leafsign/);
      expect(await backendIn(project, NODE)).toBe('native');
      expect(await pnpm('approve-builds', '--all')).toMatch(/leafsign install: Done/);
    },
  );

  it.skipIf(!existsSync(BUN))('Bun installs it', async () => {
    const project = emptyProject();
    await runner(project, [BUN], BUN_ENV).output([
      'add',
      '--omit=optional',
      `--registry=${registry()}`,
      tarball,
    ]);
    expect(await backendIn(project, [BUN, '--no-install'], BUN_ENV)).toBe('native');
  });
});
