// Compiles the core for an AVR chip. The images and the measurements share these flags.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ROOT, run } from '../scripts/lib/process.mjs';

/** @typedef {import('./sim/chips.js').ChipName} ChipName */

const FLAGS = [
  ...['-std=gnu99', '-Wall', '-Wextra', '-Wshadow', '-Wvla', '-Waddr-space-convert', '-Werror'],
  ...[
    '-Os',
    '-flto',
    '-mrelax',
    '-mcall-prologues',
    '-mstrict-X',
    '-fshort-enums',
    '-fira-algorithm=priority',
  ],
  // Each of these optimisations makes AVR code larger.
  ...['move-loop-invariants', 'ipa-sra', 'tree-sra', 'tree-sink', 'inline-small-functions', 'ssa-phiopt'].map(
    (pass) => `-fno-${pass}`,
  ),
  ...['-ffunction-sections', '-fdata-sections', '-Wl,--gc-sections'],
  ...['-DLS_EXTERNAL_STATE', '-DLS_MAX_HEIGHT=16', '-Inative/core/include'],
];

/**
 * Its tables take the start of RAM, and the variables follow them.
 * @param {number} ramStart @param {number} tableBytes @returns {string[]}
 */
const softwareAes = (ramStart, tableBytes) => [
  `-Wl,--section-start=.aes_tables=${(0x800000 + ramStart).toString(16)}`,
  `-Wl,--section-start=.data=${(0x800000 + ramStart + tableBytes).toString(16)}`,
  'avr-firmware/aes/software.S',
];

/** @type {Record<ChipName, string[]>} */
const CIPHERS = {
  atmega328p: softwareAes(0x100, 256),
  atmega128: softwareAes(0x100, 512),
  atmega2560: softwareAes(0x200, 512),
  atxmega128a1: ['avr-firmware/aes/xmega.S'],
};

const AES = ['block.S', 'kernels.S', 'leaves.c'].map((file) => `avr-firmware/aes/${file}`);
const SUPPORT = ['secret.c', 'stream.c'].map((file) => `native/core/support/${file}`);

/** Keeps symbols that the program itself does not use. @param {string[]} names @returns {string[]} */
export const keep = (names) => names.map((name) => `-Wl,--require-defined=${name},-u,${name}`);

/** @param {'mmo' | 'mjh'} suite @returns {string[]} */
export const mssSources = (suite) =>
  ['digest', `sign_mss_${suite}`, `verify_mss_${suite}`].map((name) => `native/core/schemes/mss/${name}.c`);

export const XMSS_PLUS_SOURCES = [
  'avr-firmware/aes/xmss_plus.S',
  'native/core/schemes/xmss_plus/sign_xmss_plus.c',
  'native/core/schemes/xmss_plus/verify_xmss_plus.c',
  'native/core/hash/sha256.c',
];

/**
 * @typedef {object} Program
 * @property {string} hex
 * @property {number} flash bytes of code and initial values
 * @property {number} ram bytes that are not left for the stack
 * @property {Record<string, number>} symbols addresses in bytes, in flash or in RAM
 */

/** @param {string} elf @returns {Program} */
export function readProgram(elf) {
  /** @param {string} tool @param {...string} args */
  const output = (tool, ...args) => execFileSync(tool, args, { cwd: ROOT, encoding: 'utf8' });
  const [text = 0, data = 0, bss = 0] =
    output('avr-size', elf)
      .match(/\b\d+\b/g)
      ?.map(Number) ?? [];
  const symbols = [...output('avr-nm', elf).matchAll(/^(\w+) \w (\S+)$/gm)].map(([, address = '', name]) => [
    name,
    Number.parseInt(address, 16) & 0x7fffff,
  ]);
  const hex = `${elf}.${process.pid}.hex`;
  output('avr-objcopy', '-O', 'ihex', '-j', '.text', '-j', '.data', '-j', '.boot', elf, hex);
  const program = { hex: readFileSync(resolve(ROOT, hex), 'utf8'), flash: text + data, ram: data + bss };
  rmSync(resolve(ROOT, hex));
  return { ...program, symbols: Object.fromEntries(symbols) };
}

/**
 * Builds build/avr/NAME.elf from the given sources and flags, and unless told not to the chip's AES back end.
 * @param {string} name @param {ChipName} chip @param {string[]} args @returns {Promise<Program>}
 */
export async function compile(name, chip, args, hasAes = true) {
  mkdirSync(join(ROOT, 'build/avr'), { recursive: true });
  const elf = join(ROOT, `build/avr/${name}.elf`);
  // Another process may be building the same program.
  const own = `${elf}.${process.pid}`;
  const unique = new Set([...(hasAes ? [...CIPHERS[chip], ...AES] : []), ...SUPPORT, ...args]);
  await run('avr-gcc', [`-mmcu=${chip}`, ...FLAGS, ...unique, '-o', own]);
  renameSync(own, elf);
  return readProgram(elf);
}
