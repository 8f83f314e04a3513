// Installs the package as a user does, in an empty folder, with neither Emscripten nor avr-gcc in reach.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { meetsLibraryFloor } from '../../scripts/lib/library-floor.mjs';
import { NEWEST_NODE } from '../../scripts/tools/package.mjs';
import { execute, ROOT } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';

const isLinuxX64 = process.platform === 'linux' && process.arch === 'x64';

const SCRIPT = `import { readFileSync } from 'node:fs';
import { verifyFirmware, type VerifiedRelease } from 'leafsign';
import { backend, generateKey, openSigner } from 'leafsign/node';

const key = await generateKey(process.argv[2] as string, { scheme: 'mss-mjh256-h6-w2-k2' });
const signer = await openSigner(key.keyPath);
const firmware = new Uint8Array(1000);
const signature: string = await signer.signFirmware(firmware, { counter: 7 });
await signer.close();
const release: VerifiedRelease = await verifyFirmware({ firmware, signature, trust: readFileSync(key.publicKeyPath, 'utf8') });
console.log(backend().kind, release.counter);
`;

/** An environment whose PATH holds these programs and no others. */
function withOnly(...programs) {
  const bin = scratchDirectory();
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const program of ['npm', 'sh', 'env', ...programs]) {
    symlinkSync(execute('sh', ['-c', `command -v ${program}`]).trim(), join(bin, program));
  }
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local)|CXX$)/.test(name),
  );
  return { ...Object.fromEntries(inherited), PATH: bin };
}

function install(source, env, ...flags) {
  const cwd = scratchDirectory();
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  execute('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...flags, source], { cwd, env });
  return { cwd, env, installed: join(cwd, 'node_modules/leafsign') };
}

let keys = 0;

/** Gives the backend that signed. */
function useIt({ cwd, env }, node = process.execPath) {
  const name = `key${keys++}`;
  const command = (line) => execute(node, ['node_modules/.bin/leafsign', ...line.split(' ')], { cwd, env });
  writeFileSync(join(cwd, 'image'), 'firmware');
  command(`keygen ${name} --scheme lms-sha256-n32-h5-w4`);
  command(`sign image --key ${name}.key`);
  expect(JSON.parse(command(`verify image --pub ${name}.pub --json`)).ok).toBe(true);
  writeFileSync(join(cwd, 'use.ts'), SCRIPT);
  const strict = [
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--types',
    'node',
    '--typeRoots',
    join(ROOT, 'node_modules/@types'),
  ];
  execute(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...strict, 'use.ts'], { cwd });
  const [kind, counter] = execute(node, ['use.js', `${name}-script`], { cwd, env })
    .trim()
    .split(' ');
  expect(counter).toBe('7');
  return kind;
}

describe('the packed package', () => {
  let tarball;
  let project;
  beforeAll(() => {
    const out = scratchDirectory();
    execute('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', out]);
    tarball = join(out, readdirSync(out)[0]);
    project = install(tarball, withOnly(), '--ignore-scripts');
  });

  it('passes publint and are-the-types-wrong', () => {
    execute('node_modules/.bin/publint', ['run', tarball, '--strict']);
    const entries = readdirSync(join(ROOT, 'src/entries'))
      .filter((file) => file.endsWith('.ts'))
      .map((file) => file.replace('index.ts', '.').replace('.ts', ''));
    expect(execute('node_modules/.bin/attw', [tarball, '--entrypoints', ...entries])).toContain(
      'leafsign/slh-dsa-sha2',
    );
  });

  it.skipIf(!isLinuxX64)(
    'carries an addon within the stated glibc floor, which a newer program exceeds',
    () => {
      expect(meetsLibraryFloor(join(project.installed, 'prebuilds/linux-x64/leafsign.node'))).toBe(true);
      expect(meetsLibraryFloor('/bin/ls')).toBe(false);
      expect(useIt(project)).toBe('native');
    },
  );

  it.skipIf(!existsSync(NEWEST_NODE))('works on the newest Node', () => {
    expect(useIt(project, NEWEST_NODE)).toBe(isLinuxX64 ? 'native' : 'wasm');
  });

  it('signs in WebAssembly when its addon does not load and there is no compiler', () => {
    writeFileSync(join(project.installed, 'prebuilds/linux-x64/leafsign.node'), 'for another machine');
    execute(process.execPath, ['scripts/install.mjs'], { cwd: project.installed, env: project.env });
    expect(useIt(project)).toBe('wasm');
  });

  it('verifies with no native code at all', () => {
    const { cwd, env } = project;
    for (const folder of ['fs-native-extensions', 'leafsign/prebuilds'])
      rmSync(join(cwd, 'node_modules', folder), { recursive: true });
    const verify = [
      '--no-addons',
      'node_modules/.bin/leafsign',
      'verify',
      'image',
      '--pub',
      `key${keys - 1}.pub`,
      '--json',
    ];
    expect(JSON.parse(execute(process.execPath, verify, { cwd, env })).ok).toBe(true);
  });

  it.skipIf(!process.env.LEAFSIGN_SLOW)(
    'builds its addon from source where it carries none',
    () => {
      const other = install(tarball, withOnly('c++', 'as', 'ld'), '--ignore-scripts');
      rmSync(join(other.installed, 'prebuilds'), { recursive: true });
      execute(process.execPath, ['scripts/install.mjs'], { cwd: other.installed, env: other.env });
      expect(useIt(other)).toBe('native');
    },
    900_000,
  );
});

it('installs from a git URL, with a C++ compiler as its only tool', () => {
  const repository = scratchDirectory();
  for (const file of execute('git', ['ls-files', '--cached', '--others', '--exclude-standard']).split('\n')) {
    if (!file || !existsSync(join(ROOT, file))) continue;
    mkdirSync(dirname(join(repository, file)), { recursive: true });
    cpSync(join(ROOT, file), join(repository, file));
  }
  const git = (...args) =>
    execute('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: repository,
    });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Snapshot');
  const project = install(
    `git+file://${repository}`,
    withOnly('git', 'git-upload-pack', 'basename', 'sed', 'uname', 'c++', 'as', 'ld'),
  );
  expect(JSON.parse(readFileSync(join(project.installed, 'package.json'), 'utf8')).name).toBe('leafsign');
  expect(useIt(project)).toBe('native');
  expect(readFileSync(join(project.installed, 'prebuilds/contents.txt'), 'utf8')).toContain(
    'win32-x64: left out (x86_64-w64-mingw32-g++-posix is not installed)',
  );
}, 900_000);
