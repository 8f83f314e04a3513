import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasChromium } from '../support/browser.js';
import { seeded } from '../support/bytes.js';
import { leafsign } from '../support/cli.js';
import { scratchDirectory } from '../support/scratch.js';
import {
  download,
  expectAccessible,
  facts,
  file,
  headline,
  press,
  boardState as state,
  usePage,
} from './site.js';
import { pullPlugAt } from './virtual.js';

const FIRMWARE = seeded('firmware', 3000);

describe.skipIf(!hasChromium)('the virtual board', () => {
  const { open } = usePage();

  test('makes a key, signs, and keeps the key when its plug is pulled', async () => {
    const page = await open('board');
    await expectAccessible(page);
    await page.selectOption('#virtual-image', 'xmss-plus');
    await press(page, 'Start a virtual board');
    expect(await state(page, 'No key')).toContain('Make a new key');
    expect(await page.innerText('#board-cautions')).toContain('Demo keys only');

    expect(await page.innerText('#keygen-form')).toContain('A research scheme');

    await page.selectOption('#keygen-scheme', 'xmss-plus-h4-w16-k2');
    await pullPlugAt(page, /Making the key: [1-9]\d?%/);
    await press(page, 'Make it on the board');
    await state(page, 'Board unplugged');
    await press(page, 'Plug the virtual board in');
    await state(page, 'Ready to sign');
    const fresh = await facts(page, '#board-facts');
    expect(fresh).toMatchObject({ Board: 'ATmega2560, simulated', 'Signatures left': '16 of 16' });

    await page.setInputFiles('#sign-file', file('app.bin', FIRMWARE));
    await page.getByLabel('For board').fill('mega');
    await page.fill('#sign-counter', '-1');
    await press(page, 'Sign on the board');
    await headline(page, '#signed', 'Check the fields');
    await page.fill('#sign-counter', '3');
    await press(page, 'Sign on the board');
    expect(await headline(page, '#signed', 'Signed and verified')).toContain('index 0, with a demo key');

    await press(page, 'Pull the plug');
    await state(page, 'Board unplugged');
    expect(await page.evaluate('document.activeElement.id')).toBe('board-state');
    await press(page, 'Plug the virtual board in');
    await state(page, 'Ready to sign');
    expect(await facts(page, '#board-facts')).toEqual({
      ...fresh,
      'Signatures left': '15 of 16',
      'Next index': '1',
    });
    await press(page, 'Sign on the board');
    await page.getByText('signed at index 1').waitFor();
    await page.getByRole('img', { name: '2 of 16 leaves spent' }).waitFor();
    await expectAccessible(page);

    const directory = scratchDirectory();
    writeFileSync(join(directory, 'app.bin'), FIRMWARE);
    await download(page, 'Download app.bin.sig', directory);
    const pub = await download(page, /Download demo-.*\.pub/, directory);
    const run = (flags) => leafsign(directory, `verify app.bin --pub ${pub} --board mega ${flags}`);
    expect([(await run('--min-counter 3')).code, (await run('--min-counter 4')).code]).toEqual([0, 1]);

    // The browser's record now claims more than the board has done, as after restoring its EEPROM.
    await page.evaluate("localStorage.setItem(localStorage.key(0), '5')");
    await press(page, 'Sign on the board');
    expect(await state(page, 'Key rolled back')).toContain('saw the key at index 5');

    await press(page, 'Make it on the board');
    expect(await page.getByRole('dialog').innerText()).toContain(fresh['Key id']);
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await state(page, 'Key rolled back');
    await press(page, 'Make it on the board');
    await press(page, 'Erase it');
    await state(page, 'Ready to sign');
    expect((await facts(page, '#board-facts'))['Key id']).not.toBe(fresh['Key id']);
    await press(page, 'Disconnect');
    await state(page, 'No board connected');
  });

  test('is offered by a browser without Web Serial', async () => {
    const page = await open('board');
    await page.addInitScript('delete Navigator.prototype.serial');
    await page.reload();
    expect(await state(page, 'This browser has no Web Serial')).toContain('leafsign sign FILE --port PORT');
    expect(await page.getByRole('button', { name: 'Connect a board' }).isDisabled()).toBe(true);
    await press(page, 'Start a virtual board');
    await state(page, 'No key');
  });
});
