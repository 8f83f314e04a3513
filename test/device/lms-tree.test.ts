// The host's part in a board's LMS signature, against a board that can be made to misbehave.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { concat } from '../../src/base/bytes.js';
import { connect, planKey, rebuildSeconds } from '../../src/entries/device.js';
import { createSigner } from '../../src/entries/hazmat.js';
import { boardTrees } from '../../src/entries/node.js';
import { crc32 } from '../../src/holders/board/frames.js';
import { counting, flipBit, text } from '../support/bytes.js';
import { fixture, frozenSigner, LmsBoard, SCHEME, TREE, TREE_NAME } from './lms-board.js';
import { ScriptedBoard } from './scripted-board.js';

const MESSAGE = text('message');
const FIRST_SIGNATURE = await (await frozenSigner()).sign(MESSAGE);
const ALL = [...counting(32)];

async function open(settings = {}, options = {}) {
  const port = await LmsBoard.create(settings);
  const board = await connect(port, options);
  onTestFinished(() => board.close({ wait: false }));
  return { port, board };
}

/** A tree file that has been changed on purpose. */
function edited(change) {
  const body = change(TREE.slice(0, -4));
  return concat(body, crc32(body));
}
const withFalseLeaf = edited((body) => flipBit(body, 8 * body.length - 1));

describe('a host without the tree', () => {
  test('asks the board once, before an index is spent, and the next connection does not', async () => {
    const [trees, fractions] = [new Map(), []];
    const onProgress = ({ activity, fraction }) => activity === 'building' && fractions.push(fraction);
    const { port, board } = await open({}, { trees, onProgress });
    const key = await board.signingKey();
    expect([key.missingLeaves, port.asked]).toEqual([32, []]);
    expect(rebuildSeconds(key)).toBeLessThan(planKey(SCHEME).seconds);
    expect(await board.sign(MESSAGE)).toEqual(FIRST_SIGNATURE);
    expect([port.asked, fractions]).toEqual([ALL, [...ALL, 32].map((done) => done / 32)]);
    expect(trees).toEqual(new Map([[TREE_NAME, TREE]]));

    const again = await open({}, { trees });
    const host = await frozenSigner();
    for (const _ of ALL) expect(await again.board.sign(MESSAGE)).toEqual(await host.sign(MESSAGE));
    expect([again.port.asked, await again.board.exportTree()]).toEqual([[], TREE]);
  });

  test('keeps what came before the cable was pulled, and asks only for the rest', async () => {
    const trees = new Map();
    const onProgress = ({ fraction }) => fraction === 20 / 32 && void first.board.close({ wait: false });
    const first = await open({ garble: (leaf, number) => number < 20 && leaf }, { trees, onProgress });
    await expect(first.board.sign(MESSAGE)).rejects.toMatchObject({ code: 'CLOSED' });
    expect(first.port.signRequests).toBe(0);
    const { port, board } = await open({}, { trees });
    expect((await board.status()).key.missingLeaves).toBe(12);
    expect([await board.sign(MESSAGE), port.asked]).toEqual([FIRST_SIGNATURE, ALL.slice(20)]);
  });

  test('asks again for leaves that the line lost', async () => {
    const lost = new Set([3, 4, 17]);
    const { port, board } = await open({ garble: (leaf, number) => !lost.delete(number) && leaf });
    expect(await board.exportTree()).toEqual(TREE);
    expect(port.asked.length).toBe(35);
  });

  test.each([
    ['SELF_CHECK_FAILED', 'a false leaf', (leaf, number) => (number === 9 ? flipBit(leaf, 0) : leaf)],
    ['DEVICE_PROTOCOL', 'no leaves', () => undefined],
    ['DEVICE_PROTOCOL', 'leaves of another length', (leaf) => leaf.subarray(1)],
  ])('fails with %s, and spends nothing, if the board gives %s', async (code, _, garble) => {
    const { port, board } = await open({ garble });
    await expect(board.sign(MESSAGE)).rejects.toMatchObject({ code });
    expect(port.signRequests).toBe(0);
    port.garble = (leaf) => leaf;
    expect(await board.sign(MESSAGE)).toEqual(FIRST_SIGNATURE);
  });
});

describe('a store', () => {
  const withoutLastLeaf = (file) => edited(() => file.slice(0, -4 - 24).with(45, 0xfe));
  test.each([
    ['a damaged file', flipBit(TREE, 999), 32],
    ['a false leaf', withFalseLeaf, 32],
    ['a false leaf and a missing one', withoutLastLeaf(flipBit(TREE, 999)), 33],
    ["another key's tree", fixture('board-tree-1-unfinished.tree'), 32],
    ['an empty file', new Uint8Array(0), 32],
  ])('that holds %s costs only time', async (_, file, asked) => {
    const trees = new Map([[TREE_NAME, file]]);
    const { port, board } = await open({}, { trees });
    expect(await board.sign(MESSAGE)).toEqual(FIRST_SIGNATURE);
    expect([port.asked.length, trees.get(TREE_NAME)]).toEqual([asked, TREE]);
  });

  const fail = () => Promise.reject(new Error('the quota is used up'));
  test.each([
    ['cannot be read', { get: fail, set() {} }, 'IO_ERROR'],
    ['cannot be written', { get() {}, set: fail }, 'IO_ERROR'],
    ['has a later version', new Map([[TREE_NAME, edited((body) => body.with(4, 2))]]), 'NEWER_FORMAT'],
  ])('that %s stops a signature before it is spent, but not the status', async (_, trees, code) => {
    const { port, board } = await open({}, { trees });
    expect((await board.status()).key.missingLeaves).toBe(32);
    await expect(board.sign(MESSAGE)).rejects.toMatchObject({ code });
    expect(port.signRequests).toBe(0);
  });

  test('that cannot be written still lets the tree be exported', async () => {
    const { board } = await open({}, { trees: { get() {}, set: fail } });
    expect(await board.exportTree()).toEqual(TREE);
  });

  test('must be one', async () => {
    await expect(open({}, { trees: 'trees/' })).rejects.toThrow('get and set');
  });

  test("in Node's state directory keeps one whole file for a key, and mends it", async () => {
    const folder = join(process.env.LEAFSIGN_STATE_DIR, 'trees');
    await Promise.all([boardTrees.set(TREE_NAME, TREE), boardTrees.set(TREE_NAME, TREE)]);
    expect(readdirSync(folder)).toEqual([`${TREE_NAME}.tree`]);
    expect((await (await open({}, { trees: boardTrees })).board.status()).key.missingLeaves).toBe(0);
    writeFileSync(join(folder, `${TREE_NAME}.tree`), TREE.subarray(0, 100));
    await (await open({}, { trees: boardTrees })).board.sign(MESSAGE);
    expect(new Uint8Array(boardTrees.get(TREE_NAME))).toEqual(TREE);
    expect(() => boardTrees.get('../records')).toThrow('lower-case');
  });
});

describe('a tree file', () => {
  test('of version 1 spares asking the board', async () => {
    const { port, board } = await open();
    const file = TREE.slice();
    const importing = board.importTree(file);
    file.fill(0);
    expect((await importing).key.missingLeaves).toBe(0);
    expect([await board.sign(MESSAGE), port.asked]).toEqual([FIRST_SIGNATURE, []]);
  });

  test.each([
    [text('-----BEGIN LEAFSIGN PUBLIC KEY-----'), 'MALFORMED_KEY', /not a tree file/],
    [TREE.subarray(0, 500), 'MALFORMED_KEY', /cut short/],
    [concat(TREE, [10]), 'MALFORMED_KEY', /binary file/],
    [edited((body) => concat(body, [0])), 'MALFORMED_KEY', /follow its end/],
    [edited((body) => body.with(6, 0x78)), 'MALFORMED_KEY', /no board's LMS scheme/],
    [edited((body) => body.with(4, 2)), 'NEWER_FORMAT', /version 2/],
    [concat(TREE, new Uint8Array(2e6)), 'TOO_LARGE', /limit/],
    [withFalseLeaf, 'INVALID_ARGUMENT', /not that of the board's key/],
    [edited((body) => body.with(25, 0x34)), 'INVALID_ARGUMENT', /not that of the board's key/],
    [fixture('board-tree-1-unfinished.tree'), 'INVALID_ARGUMENT', /lacks 8 leaves/],
  ])('that is wrong is named, and replaces nothing: %#', async (file, code, message) => {
    const trees = new Map([[TREE_NAME, TREE]]);
    const { board } = await open({}, { trees });
    await expect(board.importTree(file)).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
    expect(trees).toEqual(new Map([[TREE_NAME, TREE]]));
  });

  test('is for LMS keys only', async () => {
    const board = await connect(await ScriptedBoard.create());
    await expect(board.exportTree()).rejects.toMatchObject({ code: 'DEVICE_UNSUPPORTED' });
    await board.close();
  });
});

test("a state that is not the public key's never reaches the board", async () => {
  const { port, board } = await open();
  const [host, other] = [await frozenSigner(), await createSigner(SCHEME, counting(40).with(0, 9))];
  const types = new Set();
  port.onRequest = (type) => types.add(type);
  const state = await host.exportState();
  for (const wrong of [
    await other.exportState(),
    state.subarray(1),
    flipBit(state, 8 * 90),
    state.with(56, 33),
  ]) {
    const key = { scheme: SCHEME, publicKey: host.publicKey, state: wrong, endIndex: 32n };
    await expect(board.stageKey(key)).rejects.toMatchObject({
      code: expect.stringMatching(/KEY_DAMAGED|NEWER/),
    });
  }
  expect(types.has(0x04)).toBe(false);
});

test('erasing needs the status that the user saw, and firmware that has it', async () => {
  const { board } = await open();
  await expect(board.erase()).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  await expect(board.erase(await board.status())).rejects.toThrow('too old to erase');
});

test('a plan says what kind of key it will be', () => {
  expect(planKey('LMS_SHA256_M32_H10/LMOTS_SHA256_N32_W4')).toMatchObject({
    scheme: 'lms-sha256-n32-h10-w4',
    capacity: 1024n,
    standard: expect.stringContaining('RFC 8554'),
    forwardSecure: false,
  });
  expect(planKey('xmss-plus-h16-w16-k2')).not.toHaveProperty('standard');
  expect(() => planKey('mss-mmo128-h4-w2-k2')).toThrow('make this key on the host');
});
