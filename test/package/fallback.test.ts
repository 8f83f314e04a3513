// Signing in WebAssembly, where there is no addon.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { toBigEndian } from '../../src/base/bytes.js';
import { frameMessage } from '../../src/runtime/node/verifier.js';
import { WasmKey } from '../../src/runtime/node/wasm-key.js';
import { CANCELLED, OK } from '../../src/runtime/status.js';
import { describe as describeScheme, findScheme } from '../../src/schemes/catalogue.js';
import { hex, seeded, text } from '../support/bytes.js';
import { leafsign } from '../support/cli.js';
import { until } from '../support/crowd.js';
import { signerFor } from '../support/malformed.js';
import { ROOT } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';
import { SMALL_SCHEMES } from '../support/small-schemes.js';

describe('the signing module', () => {
  it('imports nothing but its progress report', () => {
    const module = new WebAssembly.Module(readFileSync(join(ROOT, 'wasm/modules/signer.wasm')));
    expect(WebAssembly.Module.imports(module).map(({ name }) => name)).toEqual(['report']);
  });

  it.each(SMALL_SCHEMES)("gives the addon's key, signatures and state for %s", async (name) => {
    const scheme = findScheme(name);
    const { seedBytes, kind } = describeScheme(scheme);
    const native = await signerFor(name);
    const key = new WasmKey(scheme.code);
    expect(hex(await key.generate(seeded(name, seedBytes)))).toBe(hex(native.publicKey));
    if (kind === 'stateful') await Promise.all([native.seek(31), key.seek(toBigEndian(31, 32))]);
    for (const message of [text('first'), seeded('second', 300_000)]) {
      const framed = frameMessage(scheme, message, {});
      const signature = key.signIfQuick(framed, text('')) ?? (await key.sign(framed, text('')));
      expect(hex(signature)).toBe(hex(await native.sign(message, { deterministic: true })));
    }
    expect(hex(key.state())).toBe(hex(await native.exportState()));
    expect(key.loadState(key.state())).toBe(OK);
  });

  it('works off the event loop, with progress and cancellation', async () => {
    const key = new WasmKey(findScheme('mss-mjh256-h20-w4-k4').code);
    const generating = key.generate(new Uint8Array(16));
    await until(() => key.progress() > 0);
    key.cancel();
    expect(await generating).toBe(CANCELLED);
  });
});

it('keeps a key file just as safe, and shares it with the addon', async () => {
  const dir = scratchDirectory();
  const env = { LEAFSIGN_BACKEND: 'wasm' };
  const codeOf = async (command, options) => (await leafsign(dir, command, options)).code;
  writeFileSync(join(dir, 'image'), 'firmware');
  expect(await codeOf('keygen k --scheme mss-mjh256-h4-w2-k2', { env })).toBe(0);
  copyFileSync(join(dir, 'k.key'), join(dir, 'old.key'));
  expect(
    await Promise.all([{ env }, {}, { env }].map((options) => codeOf('sign image --key k.key', options))),
  ).toEqual([0, 0, 0]);
  expect((await leafsign(dir, 'status k.key --json')).json().nextIndex).toBe(3);
  expect(await codeOf('verify image --pub k.pub', { env })).toBe(0);
  expect(await codeOf('sign image --key old.key', { env })).toBe(3);
});
