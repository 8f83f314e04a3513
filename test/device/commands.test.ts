import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { SerialPort } from 'serialport';
import { describe, expect, test } from 'vitest';
import { connect } from '../../src/entries/device.js';
import { createSigner } from '../../src/entries/hazmat.js';
import { moveKeyToBoard } from '../../src/entries/node.js';
import { counting, text } from '../support/bytes.js';
import { leafsign } from '../support/cli.js';
import { hasSimavr, pauseByPowerCuts, workbench } from './workbench.js';

const open = (path, onProgress) => connect(new SerialPort({ path, baudRate: 115200 }), { onProgress });

/** The first steps of `device load`. `afterStaging` can throw, to stop before the file retires. */
async function stage(bench, port, afterStaging = () => {}) {
  const board = await open(bench.path(port));
  await moveKeyToBoard(bench.path('a.key'), {}, async ({ code, publicKey, state, endIndex }) => {
    await board.stageKey({ scheme: code, publicKey: publicKey.bytes, state, endIndex });
    afterStaging();
  }).finally(() => board.close());
}

describe.skipIf(!hasSimavr)('the command and a board in simavr', () => {
  test('a loaded key signs on the board alone, to its end, and is not wound back', async () => {
    const { plugIn, ok, fails, path } = workbench();
    let board = await plugIn('tty');
    expect(await ok('device status --port tty')).toMatchObject({ chip: 'ATmega2560', condition: 'blank' });
    await fails('sign app.bin --port tty', 3, 'DEVICE_NO_KEY');

    const { keyId } = await ok('keygen a --scheme mss-mmo128-h2-w2-k2');
    await ok('sign app.bin --key a.key');
    copyFileSync(path('a.key'), path('copy.key'));
    expect(await ok('device load a.key --port tty')).toMatchObject({
      keyId,
      nextIndex: 1,
      remaining: 3,
      isDemo: false,
    });
    await fails('sign app.bin --key a.key', 3, 'KEY_RETIRED');
    await fails('sign app.bin --key copy.key', 3, 'KEY_RETIRED');
    copyFileSync(path('tty.eeprom'), path('clone.eeprom'));

    await fails('sign app.bin --port tty --out missing/app.sig', 2, 'IO_ERROR');
    await ok('sign app.bin --port tty --board mega --counter 2 --binary');
    expect(readFileSync(path('app.bin.sig'), 'latin1').slice(0, 4)).toBe('\x89LSS');
    await ok('verify app.bin --pub a.pub --board mega --min-counter 2');
    await plugIn('clone');
    await fails('sign app.bin --port clone', 3, 'KEY_ROLLED_BACK');

    await board.unplug();
    board = await plugIn('tty');
    await ok('sign app.bin --port tty --raw --out raw.sig');
    expect(readFileSync(path('raw.sig')).readUInt16BE()).toBe(2);
    await ok('verify app.bin --pub a.pub --raw --sig raw.sig');
    await ok('sign app.bin --port tty');
    await fails('sign app.bin --port tty', 3, 'KEY_EXHAUSTED');
    await ok('verify app.bin --pub a.pub');
  });

  test('a key that does not suit the board, or would replace one unasked, stays on the host', async () => {
    const { plugIn, ok, fails } = workbench();
    await plugIn('tty', { mcu: 'atmega328p' });
    const schemes = {
      a: 'mss-mmo128-h4-w2-k2',
      big: 'mss-mmo128-h12-w2-k2',
      other: 'mss-mjh256-h4-w2-k2',
      b: 'mss-mmo128-h4-w4-k2 --traversal plain',
    };
    await Promise.all(
      Object.entries(schemes).map(([name, scheme]) => ok(`keygen ${name} --scheme ${scheme}`)),
    );
    const { keyId } = await ok('device load a.key --port tty');
    expect(await fails('device load big.key --port tty --replace', 2, 'KEY_TOO_LARGE')).toMatch(
      /needs \d+ bytes, and the board has \d+/,
    );
    await fails('device load other.key --port tty --replace', 2, 'DEVICE_UNSUPPORTED');
    expect(await fails('device load b.key --port tty', 2, 'DEVICE_HAS_KEY')).toContain(keyId);
    await fails('device keygen c --port tty --replace', 2, 'DEVICE_UNSUPPORTED');
    await Promise.all(['big', 'other', 'b'].map((name) => ok(`sign app.bin --key ${name}.key`)));
    expect(await ok('device status --port tty')).toMatchObject({ keyId, remaining: 16 });
    expect(await ok('device load b.key --port tty --replace')).toMatchObject({
      traversal: 'plain',
      nextIndex: 1,
    });
  });

  test('interrupted loads leave one usable copy, and the last one can be finished', async () => {
    const bench = workbench();
    const { plugIn, ok, fails } = bench;
    await Promise.all([plugIn('first'), ok('keygen a --scheme mss-mmo128-h4-w2-k2')]);
    await plugIn('second');
    const interrupt = () => {
      throw new Error('interrupted');
    };
    await expect(stage(bench, 'first', interrupt)).rejects.toThrow('interrupted');
    await stage(bench, 'second');
    await fails('sign app.bin --key a.key', 3, 'KEY_RETIRED');
    await fails('sign app.bin --port second', 3, 'DEVICE_NO_KEY');
    await fails('device load a.key --port first', 3, 'KEY_RETIRED');
    for (let i = 0; i < 2; i++)
      expect(await ok('device load a.key --port second')).toMatchObject({ condition: 'ready' });
    await ok('sign app.bin --port second');
    await fails('sign app.bin --port first', 3, 'DEVICE_NO_KEY');
  });

  test('a load that stopped before the file retired is simply run again', async () => {
    const bench = workbench();
    await Promise.all([bench.plugIn('tty'), bench.ok('keygen a --scheme mss-mmo128-h4-w2-k2')]);
    await expect(stage(bench, 'tty', () => expect.unreachable('interrupted'))).rejects.toThrow('interrupted');
    expect(await bench.ok('device load a.key --port tty')).toMatchObject({
      condition: 'ready',
      nextIndex: 1,
    });
  });

  test('a paused board signs again only once it is resumed', async () => {
    const { plugIn, ok, fails, path } = workbench();
    const board = await plugIn('tty');
    await ok('keygen a --scheme mss-mmo128-h4-w2-k2');
    await ok('device load a.key --port tty');
    await board.unplug();
    await pauseByPowerCuts(path('tty.eeprom'));
    await plugIn('tty');
    expect(await fails('sign app.bin --port tty', 3, 'DEVICE_PAUSED')).toContain('leafsign device resume');
    expect(await ok('device resume --port tty')).toMatchObject({ condition: 'ready', nextIndex: 1 });
    await ok('sign app.bin --port tty');
  });

  test('a board makes its own key, and finishes one that was cut off', async () => {
    const { plugIn, ok, fails, path } = workbench();
    const board = await plugIn('tty', { image: 'xmss-plus' });
    const keygen = '--port tty --scheme xmss-plus-h4-w4-k2';
    const { keyId, stderr } = await ok(`device keygen a ${keygen}`);
    expect(stderr).toMatch(/is a research scheme.*takes the board about \d+ seconds/s);
    await ok('sign app.bin --port tty');
    expect(await ok('verify app.bin --pub a.pub')).toMatchObject({ keyId });
    await fails(`device keygen a ${keygen} --replace`, 2, 'FILE_EXISTS');
    await fails(`device keygen missing/b ${keygen} --replace`, 2, 'IO_ERROR');
    await fails(`device keygen b ${keygen}`, 2, 'DEVICE_HAS_KEY');

    const client = await open(
      path('tty'),
      (progress) => progress.activity === 'generating' && progress.fraction > 0 && board.unplug(),
    );
    const making = client.generateKey({ scheme: 'xmss-plus-h4-w16-k2', replace: await client.status() });
    await expect(making).rejects.toMatchObject({ code: 'DEVICE_DISCONNECTED' });
    await Promise.all([client.close(), board.ended]);
    await plugIn('tty', { image: 'xmss-plus' });
    expect(await ok('device pubkey b --port tty')).toMatchObject({
      scheme: 'xmss-plus-h4-w16-k2',
      remaining: 16,
    });
    await ok('sign app.bin --port tty');
    await ok('verify app.bin --pub b.pub');
  });

  test.each(['atmega2560', 'atmega328p'])(
    'behind the bootloader of an %s, it connects and says demo-grade',
    async (mcu) => {
      const { plugIn, ok, directory } = workbench();
      await plugIn('tty', { mcu, bootloader: true });
      await ok('keygen a --scheme mss-mmo128-h2-w2-k2');
      const { stdout, stderr } = await leafsign(directory, 'device load a.key --port tty');
      expect(stdout, stderr).toMatch(/demo-grade.*demo key/s);
    },
  );

  test('the board verifies, and its port is busy meanwhile', async () => {
    const { plugIn, fails, path } = workbench();
    await plugIn('tty');
    const signer = await createSigner('mss-mmo128-h2-w2-k2', counting(16));
    const { scheme, publicKey } = signer;
    const signed = { scheme, publicKey, message: text('a'), signature: await signer.sign(text('a')) };
    const board = await open(path('tty'));
    expect([await board.verify(signed), await board.verify({ ...signed, message: text('b') })]).toEqual([
      true,
      false,
    ]);
    await fails('device status --port tty', 2, 'PORT_BUSY');
    await board.close();
  });
});

test('a missing port, a plain file and wrong usage are named', async () => {
  const { fails } = workbench();
  expect(await fails('device status --port nowhere', 2, 'PORT_UNAVAILABLE')).toContain('nowhere');
  await fails('device status --port app.bin', 2, 'PORT_UNAVAILABLE');
  await fails('device status', 2, 'INVALID_ARGUMENT');
  await fails('sign app.bin --port tty --key a.key', 2, 'INVALID_ARGUMENT');
});

test('without serialport, the error says how to get it', async () => {
  const { directory, path } = workbench();
  writeFileSync(
    path('hide.mjs'),
    `export const resolve = (name, context, next) => next(name === 'serialport' ? 'absent' : name);`,
  );
  const env = { NODE_OPTIONS: '--no-warnings --experimental-loader ./hide.mjs' };
  const { code, stderr } = await leafsign(directory, 'device status --port tty', { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining('npm install serialport')]);
});
