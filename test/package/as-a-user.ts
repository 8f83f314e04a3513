// Installs the package as a user does, in an empty folder, with neither Emscripten nor avr-gcc in reach.
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { execute, ROOT } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';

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
export function withOnly(...programs) {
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

export function install(source, env, ...flags) {
  const cwd = scratchDirectory();
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  execute('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...flags, source], { cwd, env });
  return { cwd, env, installed: join(cwd, 'node_modules/leafsign') };
}

let keys = 0;
export const lastKey = () => `key${keys - 1}`;

/** Gives the backend that signed. */
export function useIt({ cwd, env }, node = process.execPath) {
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
