import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installImage, SimulatedPort } from '../../avr-firmware/sim/port.js';
import { Simulator } from '../../avr-firmware/sim/simulator.js';
import { scratchDirectory } from '../support/scratch.js';
import { expectKept, fieldsOf, load, released } from './released.js';

const [index, node, device, hazmat] = await Promise.all(
  ['leafsign', 'leafsign/node', 'leafsign/device', 'leafsign/hazmat'].map(load),
);
const { options } = released('types');
const MSS = 'mss-mmo128-h4-w2-k2';
const SLH_DSA = 'slh-dsa-sha2-128f';
const HEX = Buffer.from(':020000000102FB\n:0400000500000010E7\n:00000001FF\n');
const message = Buffer.from('message');
const ignore = () => {};
const RELEASE = {
  board: 'mega',
  release: '1.0',
  counter: 3,
  time: new Date(0),
  bytes: false,
  onWarning: ignore,
};
const WORK = { threads: 1, onProgress: ignore, signal: new AbortController().signal };
const KEY = { ...WORK, onNotice: ignore };
const directory = scratchDirectory();
const path = (name) => join(directory, name);

const tried = new Set();
/** Every option that a call had. Those without a value here are present but undefined. */
function all(call, values = {}) {
  tried.add(call);
  const { required, optional } = options[call];
  return { ...Object.fromEntries([...required, ...optional].map((name) => [name, undefined])), ...values };
}

async function kept(name, pending) {
  const result = await pending;
  expectKept('results', name, fieldsOf(result));
  return result;
}

function closing(holder, ...args) {
  onTestFinished(() => holder.close(...args));
  return holder;
}

test('a key file signs, splits, rotates and is revoked', async () => {
  const generate = (name) =>
    node.generateKey(path(name), all('generateKey', { ...KEY, scheme: MSS, traversal: 'plain' }));
  const { keyPath, publicKeyPath } = await kept('generateKey', generate('old'));
  const trust = readFileSync(publicKeyPath);
  const signer = closing(await node.openSigner(keyPath, all('openSigner', KEY)));
  await kept('Signer', { scheme: signer.scheme, keyId: signer.keyId, publicKey: signer.publicKey });
  const signature = await signer.signFirmware(
    HEX,
    all('Signer.signFirmware', { ...RELEASE, allowOverLimit: false }),
  );
  await kept('Signer.status', signer.status());
  for (const { verifyFirmware } of [index, node, await load('leafsign/mss')]) {
    const input = { firmware: HEX, signature, trust, rotations: trust, board: 'mega', minCounter: 3 };
    const { segments, startAddress } = await kept(
      'verifyFirmware',
      verifyFirmware(all('verifyFirmware', input)),
    );
    expect(index.formatIntelHex({ segments, startAddress })).toContain(':020000000102FB');
    // The whole result has always passed for an address map.
    expect(index.formatSRecords(await verifyFirmware(input))).toMatch(/^S/);
  }

  await kept('keyStatus', node.keyStatus(keyPath, all('keyStatus')));
  await kept('adoptKey', node.adoptKey(keyPath, all('adoptKey', { ...KEY, nextIndex: 2 })));
  await kept(
    'splitKey',
    node.splitKey(keyPath, all('splitKey', { ...KEY, count: 2, out: path('part.key') })),
  );
  const read = (file) => node.readPublicKey(file, all('readPublicKey', { scheme: MSS, onWarning: ignore }));
  const to = await kept('readPublicKey', read(readFileSync((await generate('new')).publicKeyPath)));
  const keyring = path('keyring');
  await kept('rotateKey', node.rotateKey(keyPath, all('rotateKey', { ...KEY, to, keyring })));
  await kept(
    'revokeKey',
    node.revokeKey(await read(trust), all('revokeKey', { keyring, fromIndex: 9, onWarning: ignore })),
  );
  await kept('writePublicKey', node.writePublicKey(to, 'c', 'name'));
  await kept('auditSignatures', node.auditSignatures(directory, trust));
});

test('a stateless key signs raw, and is exported and imported', async () => {
  const { keyPath, publicKey } = await node.generateKey(path('stateless'), { scheme: SLH_DSA });
  const signer = closing(await node.openSigner(keyPath));
  const framing = { context: 'context', preHash: 'sha256' };
  const signature = await signer.sign(message, all('Signer.sign', { ...framing, deterministic: true }));
  for (const { verify } of [index, node, await load('leafsign/slh-dsa')])
    expect(await verify(all('verify', { scheme: SLH_DSA, publicKey, message, signature, ...framing }))).toBe(
      true,
    );
  const exported = await node.exportKey(keyPath, all('exportKey', { format: 'der' }));
  await kept(
    'importKey',
    node.importKey(path('copy'), exported, all('importKey', { ...KEY, passphrase: 'words' })),
  );
  await expect(node.openSigner(path('copy.key'), { passphrase: 'other' })).rejects.toMatchObject({
    name: 'LeafsignError',
    code: 'WRONG_PASSPHRASE',
  });
});

test('a few-time key knows its own signatures', async () => {
  const signer = closing(
    await node.openSigner((await node.generateKey(path('few'), { scheme: 'prune-horst-s' })).keyPath),
  );
  const signed = { message, signature: await signer.sign(message) };
  expect(await signer.detectForgery(all('Signer.detectForgery', signed))).toBe('genuine');
  const inMemory = closing(await hazmat.createSigner('prune-horst-s', new Uint8Array(64)));
  expect(await hazmat.detectForgery(inMemory, all('detectForgery', signed))).toBe('invalid');
});

test('a key in memory signs, seeks and is restored', async () => {
  const shape = { threads: 1, traversal: 'plain' };
  const signer = closing(
    await hazmat.createSigner(MSS, new Uint8Array(16), all('createSigner', { ...WORK, ...shape })),
  );
  await signer.sign(message, all('MemorySigner.sign'));
  await signer.seek(5);
  await kept('MemorySigner.leafComputations', signer.leafComputations());
  const saved = all('restoreSigner state', {
    publicKey: signer.publicKey,
    state: await signer.exportState(),
  });
  const restored = closing(await hazmat.restoreSigner(signer.scheme, saved, all('restoreSigner', shape)));
  expect(await restored.nextIndex()).toBe(5n);

  const tree = { height: 4, k: 2, traversal: 'plain' };
  await kept('leafComputations', index.leafComputations(all('leafComputations', tree), 3));
  await kept('leakageBound', index.leakageBound(all('leakageBound', tree)));
  await kept('backend', node.backend());
});

async function connect(family) {
  const port = new SimulatedPort(new Simulator('atmega2560', installImage('atmega2560', family)));
  const settings = { checkIndex: node.checkBoard, onProgress: ignore, timeout: 60_000 };
  return closing(await device.connect(port, all('connect', settings)), all('Board.close', { wait: false }));
}

test('a simulated board takes a key and signs', async () => {
  const board = await connect('mss');
  const { keyPath } = await node.generateKey(path('moved'), { scheme: MSS });
  let moved;
  await node.moveKeyToBoard(keyPath, all('moveKeyToBoard', KEY), async (key) => {
    moved = await kept('KeyForBoard', key);
    const hostKey = {
      scheme: key.code,
      publicKey: key.publicKey.bytes,
      state: key.state,
      endIndex: key.endIndex,
    };
    await board.stageKey(all('Board.stageKey key', hostKey), all('Board.stageKey', { demo: true }));
  });
  const status = await kept('Board.activateKey', board.activateKey(moved.publicKey.bytes, moved.nextIndex));
  expect([device.holdsKey(status), device.signingRefusal(status)]).toEqual([true, undefined]);
  const { bytes: publicKey } = await kept('Board.signingKey', board.signingKey());
  expect(await board.signFirmware(HEX, all('Board.signFirmware', RELEASE))).toContain('LEAFSIGN SIGNATURE');
  const signature = await board.sign(message);
  expect(await board.verify(all('Board.verify', { scheme: MSS, publicKey, message, signature }))).toBe(true);
  for (const method of ['idle', 'status', 'resume']) await kept(`Board.${method}`, board[method]());
  expect(board.ended).toBeInstanceOf(Promise);
});

test('a simulated board makes a key', async () => {
  const board = await connect('xmss-plus');
  await kept(
    'Board.generateKey',
    board.generateKey(all('Board.generateKey', { scheme: 'xmss-plus-h4-w16-k2', demo: true })),
  );
});

test('the tests above gave every call all of its options', () => {
  expect(Object.keys(options).filter((call) => !tried.has(call))).toEqual([]);
});
