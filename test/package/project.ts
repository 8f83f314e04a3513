// A user's project with the packed package in it, and ways to run programs there.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, cpSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { execute, ROOT } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';

export const COMMAND = 'node_modules/leafsign/dist/cli/main.js';
export const NODE = [process.execPath];

export function pack() {
  const out = scratchDirectory();
  execute('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', out]);
  return join(out, readdirSync(out)[0]);
}

/** A folder with the programs of test/package/user, and an image to sign. */
export function emptyProject(manifest = {}) {
  const cwd = scratchDirectory();
  writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(cwd, 'image'), 'firmware');
  cpSync(join(ROOT, 'test/package/user'), cwd, { recursive: true });
  const signMany = readFileSync(join(ROOT, 'test/support/sign-many.mjs'), 'utf8');
  writeFileSync(join(cwd, 'sign-many.mjs'), signMany.replace('../../dist/node.js', 'leafsign/node'));
  return cwd;
}

export function installedProject(tarball = pack()) {
  const cwd = emptyProject();
  const flags = ['--no-audit', '--no-fund', '--prefer-offline', '--ignore-scripts', '--omit=optional'];
  execute('npm', ['install', ...flags, tarball], { cwd });
  return cwd;
}

/** `runtime` is a program with its arguments. Output goes to files, as Node cannot use a pipe under wine. */
export function runner(cwd, [program, ...before], baseEnv = {}) {
  function start(args, env = {}) {
    const folder = scratchDirectory();
    const files = ['out', 'err'].map((name) => openSync(join(folder, name), 'w'));
    const child = spawn(program, [...before, ...args], {
      cwd,
      env: { ...process.env, ...baseEnv, ...env },
      stdio: ['ignore', ...files],
    });
    files.forEach(closeSync);
    const read = (name) => readFileSync(join(folder, name), 'utf8');
    const ended = once(child, 'exit').then(([code]) => ({ code, stdout: read('out'), stderr: read('err') }));
    return { child, ended, stderr: () => read('err') };
  }
  async function output(args, env) {
    const { code, stdout, stderr } = await start(args, env).ended;
    expect(code, `${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  }
  const commandOf = (line) => [COMMAND, ...line.split(' '), '--json'];
  return {
    start,
    output,
    json: async (args, env) => JSON.parse(await output(args, env)),
    command: async (line, env) => JSON.parse(await output(commandOf(line), env)),
    startCommand: (line, env) => start(commandOf(line), env),
  };
}
