// The LMS images that ship, run instruction by instruction and driven by the real client.
import { expect, onTestFinished, test } from 'vitest';
import sizes from '../../avr-firmware/images/sizes.json' with { type: 'json' };
import { installImage, SimulatedPort } from '../../avr-firmware/sim/port.js';
import { CHIPS, Simulator } from '../../avr-firmware/sim/simulator.js';
import { connect } from '../../src/entries/device.js';
import { createSigner } from '../../src/entries/hazmat.js';
import { flipBit, hex, seeded } from '../support/bytes.js';
import { hasPyhsslms, pyhsslms } from '../support/pyhsslms.js';
import { fixture, frozenSigner, SCHEME, TREE } from './lms-board.js';

const MESSAGE = seeded('message', 150);

async function powerOn(chip, memories = installImage(chip, 'lms'), trees = new Map()) {
  const simulator = new Simulator(chip, memories);
  const board = await connect(new SimulatedPort(simulator), { trees, timeout: 60_000 });
  onTestFinished(() => board.close({ wait: false }));
  return { board, simulator };
}

async function load(board, host, index, endIndex) {
  const { scheme, publicKey } = host;
  await host.seek(index);
  await board.stageKey({ scheme, publicKey, state: await host.exportState(), endIndex });
  await board.activateKey(publicKey, index);
}

test.each([
  ['atmega2560', 'lms-sha256-n24-h10-w4', 777n],
  // The longest signature, on the chip with the least room.
  ['atmega328p', 'lms-sha256-n32-h5-w1', 31n],
])(
  'an %s signs with a loaded %s key as the host would, verifies, and erases',
  async (chip, scheme, index) => {
    const { board, simulator } = await powerOn(chip);
    const bytes = scheme.includes('n24') ? 24 : 32;
    const seed = seeded(scheme, bytes + 16);
    const host = await createSigner(scheme, seed);
    await load(board, host, index, index + 1n);
    const signature = await board.sign(MESSAGE);
    expect(signature).toEqual(await host.sign(MESSAGE));
    await expect(board.sign(MESSAGE)).rejects.toMatchObject({ code: 'KEY_EXHAUSTED' });
    const bare = {
      scheme,
      publicKey: host.publicKey.subarray(4),
      message: MESSAGE,
      signature: signature.subarray(4),
    };
    expect(await board.verify(bare)).toBe(true);
    // An interrupt could come at the deepest point, and takes less than this.
    expect(CHIPS[chip].ram - sizes[`${chip}-lms`].ram - simulator.peakStack).toBeGreaterThan(32);

    const hasSeed = () =>
      [simulator.memories.eeprom, simulator.cpu.data].map((memory) =>
        Buffer.from(memory).includes(Buffer.from(seed.subarray(0, 8))),
      );
    expect(hasSeed()).toEqual([true, false]);
    expect(await board.erase(await board.status())).toMatchObject({ condition: 'blank' });
    expect(hasSeed()).toEqual([false, false]);
  },
);

test("a loaded key's tree is the frozen one, and an Uno refuses a key that would wear it out", async () => {
  const { board } = await powerOn('atmega328p');
  await load(board, await frozenSigner(), 0n, 32n);
  expect(await board.exportTree()).toEqual(TREE);
  const tall = board.generateKey({ scheme: 'lms-sha256-n24-h15-w4', replace: await board.status() });
  await expect(tall).rejects.toMatchObject({ code: 'DEVICE_UNSUPPORTED' });
  expect((await board.signingKey()).scheme).toBe(SCHEME);
});

/** An Uno and its host left these when the power was cut in the commit of leaf 24 of 32. */
async function resumeFrozenKey() {
  const memories = { ...installImage('atmega328p', 'lms'), eeprom: fixture('board-storage-1-lms.bin') };
  const trees = new Map([
    [`${SCHEME}-8d9e5a5b8c9ba499ff3c38f7485ae46e`, fixture('board-tree-1-unfinished.tree')],
  ]);
  const { board } = await powerOn('atmega328p', memories, trees);
  expect(await board.status()).toMatchObject({ condition: 'generating', making: SCHEME });
  const key = await board.signingKey();
  expect(key).toMatchObject({ id: '0f5e0329e270931eb70ce6fdfa9180fc', nextIndex: 0n, missingLeaves: 0 });
  return { board, key };
}

test('memory and a tree in version 1 finish their key, which signs for pyhsslms', async ({ skip }) => {
  const { board, key } = await resumeFrozenKey();
  const signed = { publicKey: hex(key.bytes), signature: hex(await board.sign(MESSAGE)) };
  skip(!hasPyhsslms, 'pyhsslms is missing');
  const messages = [MESSAGE, flipBit(MESSAGE, 0)];
  expect(
    pyhsslms(
      'verify',
      messages.map((message) => ({ ...signed, message: hex(message) })),
    ),
  ).toEqual([true, false]);
});
