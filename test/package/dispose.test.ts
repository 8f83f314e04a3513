import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { expect, it } from 'vitest';
import { connect } from '../../src/entries/device.js';
import { createSigner } from '../../src/entries/hazmat.js';
import { openSigner, signerFrom } from '../../src/entries/node.js';
import { ScriptedBoard } from '../device/scripted-board.js';
import { text } from '../support/bytes.js';
import { newKey, SMALL } from '../support/keys.js';
import { ROOT } from '../support/native.js';

const inMemory = () => createSigner(SMALL, new Uint8Array(16));

it.each([
  ['a key file', async () => openSigner((await newKey()).path)],
  ['a key in memory', inMemory],
  ["a caller's holder", async () => signerFrom(await inMemory())],
  ['a board', async () => connect(await ScriptedBoard.create({}))],
])('`await using` closes %s when its block throws', async (_, open) => {
  const opened = await open();
  const use = async () => {
    await using signer = opened;
    await signer.sign(text('first'));
    throw new Error('the block failed');
  };
  await expect(use()).rejects.toThrow('the block failed');
  await expect(opened.sign(text('second'))).rejects.toMatchObject({ code: 'CLOSED' });
});

it('serves a compiled `await using` where there is no Symbol.asyncDispose', async () => {
  const contents = `import { signerFrom } from './src/entries/signing.js';
    globalThis.done = (async () => { await using signer = await signerFrom(holder); })();`;
  const [{ text: code }] = buildSync({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    write: false,
    target: 'es2022',
  }).outputFiles;
  const { scheme, publicKey } = await inMemory();
  let closed = 0;
  const holder = { scheme, publicKey, sign() {}, close: () => closed++ };
  const older = Object.assign((name) => Symbol(name), {
    for: Symbol.for,
    iterator: Symbol.iterator,
    toStringTag: Symbol.toStringTag,
  });
  const context = { holder, Symbol: older, TextEncoder, TextDecoder, setTimeout, performance };
  runInNewContext(code, context);
  await context.done;
  expect(closed).toBe(1);
});
