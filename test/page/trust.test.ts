import { beforeAll, describe, expect, test } from 'vitest';
import { END, intel, owner } from '../release/support.js';
import { seeded } from '../support/bytes.js';
import { expectAccessible, file, give, hasBrowser, press, usePage, verdict } from './site.js';

const FIRMWARE = seeded('firmware', 3000);
const trusted = (page) => page.locator('#slots li').last().innerText();

describe.skipIf(!hasBrowser)('what the page trusts', () => {
  const { open } = usePage();
  let vendor;
  let stranger;
  beforeAll(async () => {
    [vendor, stranger] = await Promise.all([owner('vendor'), owner('stranger')]);
  });
  const release = async (key, name = 'app.bin', content = FIRMWARE) => [
    file(name, content),
    file('app.sig', await key.sign(Buffer.from(content), { bytes: true })),
  ];
  const commented = () => stranger.pub.replace(/^(?=.)/gm, '# ');

  test.each([
    ['app.bin', () => Buffer.concat([Buffer.from(stranger.pub), Buffer.alloc(5000, 0xe9), FIRMWARE])],
    ['padded.bin', () => Buffer.concat([Buffer.from(stranger.pub.padEnd(5000, '\n')), FIRMWARE])],
    ['app.hex', () => `${commented()}${intel(0, 0, [1, 2])}\n${END}\n`],
    ['install', () => `#!/bin/sh\n${commented()}echo installed\n`],
  ])('%s, which quotes the key that signed it, is only firmware', async (name, content) => {
    const page = await open('verify');
    const files = await release(stranger, name, content());
    await give(page, ...files, file('vendor.pub', vendor.pub));
    await verdict(page, 'Rejected: other key');
    expect(await page.getByRole('alert').innerText()).toContain('That key is not trusted');
    await page.setInputFiles('#firmware-file', files[0]);
    await verdict(page, 'Rejected: other key');
    expect(await trusted(page)).not.toContain(name);
  });

  test.each([
    ['app.bin', () => stranger.pub],
    ['app.pub', () => Buffer.concat([Buffer.from(stranger.pub), FIRMWARE])],
    ['app.keyring', () => `${commented()}echo installed\n`],
  ])('it asks about %s, whose name and content disagree', async (name, content) => {
    const page = await open('verify');
    await give(page, ...(await release(stranger, name, content())), file('vendor.pub', vendor.pub));
    await page.getByText(`Say what ${name} is`).waitFor();
    expect(await trusted(page)).not.toContain(name);
    await press(page, 'It is the firmware');
    await verdict(page, 'Rejected: other key');
  });

  test('an unsure file holds the verdict back, and counts only on the word of the user', async () => {
    const page = await open('verify');
    await give(
      page,
      ...(await release(stranger)),
      file('vendor.pub', vendor.pub),
      file('notes', stranger.pub),
    );
    await page.getByText('Say what notes is').waitFor();
    await expectAccessible(page);
    await press(page, 'Leave it out');
    await verdict(page, 'Rejected: other key');
    await give(page, file('key.txt', stranger.pub));
    await press(page, 'Trust it as a key');
    await verdict(page, 'Verified');
    expect(await trusted(page)).not.toContain('vendor.pub');
    await give(page, file('a.pub', stranger.pub), file('withdrawn', stranger.revocation()));
    await verdict(page, 'Nothing verified yet');
    await press(page, 'Trust it as a key');
    await verdict(page, 'Rejected: key revoked');
    expect(await trusted(page)).toMatch(/a\.pub.*withdrawn/s);
  });

  test('the same bytes are never both firmware and key, in either order or under any name', async () => {
    const page = await open('verify');
    const [image, signature] = await release(stranger, 'app.bin', stranger.pub);
    const steps = [
      () => page.setInputFiles('#firmware-file', image),
      () => give(page, signature, file('vendor.pub', vendor.pub), file('copy.pub', stranger.pub)),
    ];
    for (const order of [steps, [...steps].reverse()]) {
      await press(page, 'Clear');
      await verdict(page, 'Nothing verified yet');
      for (const step of order) await step();
      await verdict(page, 'Not verified: the firmware is also the key');
    }
    await page.setInputFiles('#trust-file', file('vendor.pub', vendor.pub));
    await verdict(page, 'Rejected: other key');
    await page.setInputFiles('#trust-file', image);
    await verdict(page, 'Not verified: the firmware is also the key');
  });

  test.each(['utf8', 'utf16le'])(
    'a replaced %s keyring still revokes, and no longer trusts',
    async (encoding) => {
      const page = await open('verify');
      const keyring = Buffer.from(`\ufeff${vendor.pub}${stranger.pub}${vendor.revocation()}`, encoding);
      await give(page, ...(await release(vendor)), file('keyring', keyring));
      await verdict(page, 'Rejected: key revoked');
      for (const name of ['first.pub', 'second.pub']) {
        await give(page, file(name, vendor.pub));
        await page.locator('#slots').getByText(name).waitFor();
        await verdict(page, 'Rejected: key revoked');
      }
      expect(await page.innerText('#file-questions')).toContain('keyring was replaced, but its revocations');
      await give(page, ...(await release(stranger)));
      await verdict(page, 'Rejected: other key');
      await give(page, ...(await release(vendor)));
      await verdict(page, 'Rejected: key revoked');
      await press(page, 'Forget them');
      await verdict(page, 'Verified');
    },
  );
});
