import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { SerialPort } from 'serialport';
import { describe, expect, test } from 'vitest';
import { isInstalled } from '../../scripts/lib/process.mjs';
import { flashBoard } from '../../src/entries/device.js';
import { seeded } from '../support/bytes.js';
import { CLI } from '../support/cli.js';
import { ROOT } from '../support/native.js';
import { arduino, flashByAvrdude, hasArduinos } from './arduino.js';
import { workbench } from './workbench.js';

describe.skipIf(!hasArduinos)('leafsign device flash', () => {
  const { ok, fails, path } = workbench();

  test('takes a blank Mega to a signature, and guards its key', async () => {
    const board = await arduino('mega', { link: path('mega') });
    const blank = board.flash();
    expect(await fails('device flash --port mega', 2, 'INVALID_ARGUMENT')).toMatch(/Mega 2560; --yes/);
    expect(board.flash().equals(blank)).toBe(true);
    await ok('device flash --port mega --image xmss-plus --yes');
    const { keyId } = await ok('device keygen a --scheme xmss-plus-h4-w16-k2 --port mega');
    const eeprom = board.eeprom();
    expect(await fails('device flash --port mega --image mss --yes', 2, 'DEVICE_HAS_KEY')).toContain(keyId);
    expect(await ok('device flash --port mega --yes')).toMatchObject({ image: 'xmss-plus' });
    expect(board.eeprom().equals(eeprom)).toBe(true);
    await ok('sign app.bin --port mega');
    await ok('verify app.bin --pub a.pub');
  });

  test('installs on an Uno what avrdude does', async () => {
    const board = await arduino('uno', { link: path('uno') });
    await fails('device flash --port uno --image xmss-plus --yes', 2, 'DEVICE_UNSUPPORTED');
    const { image } = await ok('device flash --port uno --yes');
    const expected = await flashByAvrdude('uno', join(ROOT, `avr-firmware/images/atmega328p-${image}.hex`));
    expect(board.flash().equals(expected)).toBe(true);
    expect(await ok('device status --port uno')).toMatchObject({ condition: 'blank', hasBootloader: true });
  });

  test.skipIf(!isInstalled('script'))('asks on a terminal, and writes only after a yes', async () => {
    const board = await arduino('nano-old');
    const blank = board.flash();
    for (const [answer, code] of [
      ['no', 2],
      ['yes', 0],
    ]) {
      const line = `'${process.execPath}' '${CLI}' device flash --port '${board.link}'`;
      const child = spawn('script', ['-qec', line, '/dev/null']);
      let screen = '';
      child.stdout.on('data', (piece) => {
        screen += piece;
        if (String(piece).includes('to go ahead')) child.stdin.write(`${answer}\r`);
      });
      expect((await once(child, 'close'))[0], screen).toBe(code);
      expect(screen).toMatch(/old bootloader.*demo-grade.*to go ahead/s);
      expect(board.flash().equals(blank)).toBe(answer === 'no');
    }
  });

  test("the library reaches past the Mega's first 128 KiB", async () => {
    const board = await arduino('mega');
    const segments = [
      { address: 0, data: Uint8Array.of(0xff, 0xcf) },
      { address: 0x1ff00, data: seeded('far', 600) },
    ];
    const expected = board.flash();
    for (const { address, data } of segments) expected.set(data, address);
    await flashBoard(new SerialPort({ path: board.link, baudRate: 115200 }), { segments });
    expect(board.flash().equals(expected)).toBe(true);
  });
});
