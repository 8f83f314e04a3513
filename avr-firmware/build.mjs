// node avr-firmware/build.mjs [--check] [IMAGE…]: builds images/*.hex and their sizes. With --check
// it writes nothing, and fails unless the committed files are what the sources give.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { listFiles } from '../scripts/lib/native-sources.mjs';
import { inParallel, ROOT } from '../scripts/lib/process.mjs';
import { compile, mssSources, XMSS_PLUS_SOURCES } from './toolchain.mjs';

const ATMEGA = ['-DF_CPU=16000000UL', 'avr-firmware/boards/atmega.c'];
const ATXMEGA = [
  ...['-DF_CPU=32000000UL', '-DHAL_FLASH_PAGES=8', '-Wl,--section-start=.boot=20000'],
  'avr-firmware/boards/atxmega.c',
];
const MMO = ['avr-firmware/schemes/mss.c', ...mssSources('mmo')];
const MSS = [...MMO, '-DFIRMWARE_MJH', ...mssSources('mjh')];
const XMSS_PLUS = ['avr-firmware/schemes/xmss_plus.c', ...XMSS_PLUS_SOURCES];
const LMS = [
  ...['avr-firmware/schemes/lms.c', 'avr-firmware/schemes/lms_chains.c', '-DLS_OWN_LMS_CHAINS'],
  ...['native/core/schemes/lms/verify_lms_sha256.c', 'native/core/hash/sha256.c'],
  '-DFIRMWARE_STAGE_BYTES=144',
];

/** Each is named CHIP-FAMILY. @type {Record<string, string[]>} */
const IMAGES = {
  'atmega328p-mss': [...ATMEGA, ...MMO, '-DFIRMWARE_STAGE_BYTES=224'],
  'atmega328p-lms': [...ATMEGA, ...LMS],
  'atmega128-mss': [...ATMEGA, ...MSS],
  'atmega128-xmss-plus': [...ATMEGA, ...XMSS_PLUS],
  'atmega2560-mss': [...ATMEGA, ...MSS],
  'atmega2560-xmss-plus': [...ATMEGA, ...XMSS_PLUS],
  'atmega2560-lms': [...ATMEGA, ...LMS],
  'atxmega128a1-mss': [...ATXMEGA, ...MSS],
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { check: { type: 'boolean' } },
});
const unknown = positionals.find((name) => !Object.hasOwn(IMAGES, name));
if (unknown) {
  console.error(`There is no image "${unknown}". The images are ${Object.keys(IMAGES).join(', ')}.`);
  process.exit(2);
}

/** @param {string} file @returns {string} */
const pathOf = (file) => join(ROOT, 'avr-firmware/images', file);
/** @param {string} file @returns {string | undefined} */
const committed = (file) => (existsSync(pathOf(file)) ? readFileSync(pathOf(file), 'utf8') : undefined);

/** @param {string} file @param {string} text */
function deliver(file, text) {
  if (!values.check) writeFileSync(pathOf(file), text);
  else if (committed(file) !== text) {
    console.error(`avr-firmware/images/${file} does not match its source: run node avr-firmware/build.mjs`);
    process.exitCode = 1;
  }
}

const sizes = JSON.parse(committed('sizes.json') ?? '{}');
await inParallel(positionals.length ? positionals : Object.keys(IMAGES), async (name) => {
  const chip = /** @type {import('./toolchain.mjs').ChipName} */ (name.split('-')[0]);
  const shared = ['avr-firmware/boards/board.c', ...listFiles('avr-firmware/src', /\.c$/)];
  const hasAes = !name.endsWith('-lms');
  const { hex, flash, ram } = await compile(name, chip, [...shared, ...(IMAGES[name] ?? [])], hasAes);
  sizes[name] = { flash, ram };
  deliver(`${name}.hex`, hex);
});
const ordered = Object.fromEntries(Object.keys(IMAGES).map((name) => [name, sizes[name]]));
deliver('sizes.json', `${JSON.stringify(ordered, null, 2)}\n`);
