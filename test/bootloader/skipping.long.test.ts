// Skips each instruction of the Cortex-M example in turn, on updates that it must refuse.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { make } from '../../bench/lib/bootloader.js';
import { canEmulate, hostTool, output, symbolsOf } from '../../bench/mcu/emulator.js';
import { owner } from '../release/support.js';
import { flipBit, seeded } from '../support/bytes.js';
import { ROOT } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';
import { image, updateOf } from './support.js';

/** As in examples/bootloader/mps2.h. */
const [STORED_COUNTER, UPDATE_SLOT] = [0x3f000, 0x40000];
const FACTS = { board: 'example', counter: 5, time: new Date(0) };

async function wrongUpdates(key) {
  const good = await updateOf(key.sign(image, FACTS));
  const other = seeded('malware', image.length);
  const digestOf = (bytes) => createHash('sha256').update(bytes).digest();
  const swapped = Buffer.concat([good.subarray(0, -image.length), other]);
  const forged = Buffer.from(swapped);
  forged.set(digestOf(other), forged.indexOf(digestOf(image)));
  return {
    'a bad signature': flipBit(good, 8 * 400),
    'a forged statement': forged,
    'a changed image': swapped,
    'another board': await updateOf(key.sign(image, { ...FACTS, board: 'exampl3' })),
    'a low counter': await updateOf(key.sign(image, { ...FACTS, counter: 4 })),
  };
}

/** Gives, for each update, the addresses whose skipping gets it installed. */
async function campaign(scheme, options = '') {
  const key = await owner('skipping', scheme);
  const cwd = scratchDirectory();
  cpSync(join(ROOT, 'examples/bootloader'), cwd, { recursive: true });
  writeFileSync(join(cwd, 'release.pub'), key.pub);
  make(cwd, `LEAFSIGN=${ROOT}`, `OPTIONS=${options}`, 'cortex_m.elf');
  output(cwd, 'arm-none-eabi-objcopy', ['-O', 'binary', 'cortex_m.elf', 'boot.bin']);
  const symbols = symbolsOf('cortex-m4', join(cwd, 'cortex_m.elf'));
  const ranges = ['install', 'sha256_rounds'].flatMap((name) => Object.values(symbols.get(name)).map(String));
  return Object.entries(await wrongUpdates(key)).map(([name, update]) => {
    const flash = Buffer.concat([readFileSync(join(cwd, 'boot.bin'))], UPDATE_SLOT);
    flash[STORED_COUNTER] = FACTS.counter;
    writeFileSync(join(cwd, 'flash.bin'), Buffer.concat([flash, update]));
    const accepted = output(cwd, hostTool(cwd, 'skip'), ['flash.bin', ...ranges])
      .trim()
      .split('\n');
    const [places, boots] = accepted.pop().split(' ').map(Number);
    console.log(
      `${scheme} ${options}, ${name}: ${places} places, ${boots} boots, ${accepted.length} accepted`,
    );
    expect(places).toBeGreaterThan(1000);
    return { name, accepted };
  });
}

describe.skipIf(!canEmulate('cortex-m4'))('one skipped instruction', () => {
  const LMS = 'lms-sha256-n24-h5-w2';
  const further = process.env.LEAFSIGN_SLOW
    ? ['hss-sha256-n24-h5-w2-h5-w2', 'slh-dsa-sha2-128s', 'xmssmt-sha2-20-4-192']
    : [];

  it.each([LMS, ...further])(
    'gets no wrong update installed under %s',
    async (scheme) => {
      expect((await campaign(scheme)).filter(({ accepted }) => accepted.length)).toEqual([]);
    },
    3_600_000,
  );

  it('gets each of them installed by a build without hardening', async () => {
    expect((await campaign(LMS, '--without hardening')).filter(({ accepted }) => !accepted.length)).toEqual(
      [],
    );
  });
});
