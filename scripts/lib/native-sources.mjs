// Which C files make up the library. Every build finds them here, so a new scheme needs no list.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './process.mjs';

export const CORE_FLAGS = ['-std=c99', '-Wall', '-Wextra', '-Wshadow', '-Wvla', '-Inative/core/include'];

/** @param {string} directory @param {RegExp} pattern @returns {string[]} paths from the root */
export function listFiles(directory, pattern) {
  return readdirSync(join(ROOT, directory), { recursive: true, encoding: 'utf8' })
    .map((file) => `${directory}/${file.replaceAll('\\', '/')}`)
    .filter((path) => pattern.test(path))
    .sort();
}

/** @typedef {{ name: string, verify: string, sign: string }} Suite */

/** @returns {Suite[]} */
export function listSuites() {
  return listFiles('native/core/schemes', /\/verify_\w+\.c$/).map((verify) => ({
    name: verify.replace(/.*\/verify_|\.c$/g, ''),
    verify,
    sign: verify.replace('/verify_', '/sign_'),
  }));
}

/** @param {Suite[]} suites @returns {string} the definition that native/arch/dispatch/suites.h asks for */
export function suitesFlag(suites) {
  return `-DLS_SUITES=${suites.map((suite) => `LS_SUITE(${suite.name})`).join('')}`;
}

const CHACHA = 'native/core/hash/chacha.c';
const AES = listFiles('native/kernels/aes', /\.c$/);
const SHA256 = listFiles('native/kernels/sha256', /\.c$/);
const LANES = [
  ...listFiles('native/core', /(_batch|\/kernels_\w+)\.c$/),
  ...listFiles('native/kernels/lanes', /\.c$/),
  CHACHA,
];
const AVX512 = ['-mavx512f', '-mavx512bw', '-mavx512vl'];
const ARM_CRYPTO = ['-march=armv8-a+crypto'];

/**
 * The instruction sets, each named after its header in native/arch, and the kernels that are compiled
 * for it. native/arch/dispatch/kernels.c chooses among them.
 * @type {Record<string, { flags: string[], sources: string[] }>}
 */
const SETS = {
  'x86/sse': { flags: ['-msse4.1'], sources: [CHACHA] },
  'x86/avx2': { flags: ['-mavx2', '-mbmi', '-mbmi2'], sources: [...LANES, 'native/arch/x86/sha256_bmi2.c'] },
  'x86/avx512': { flags: AVX512, sources: LANES },
  'x86/shani': { flags: ['-msha', '-msse4.1'], sources: SHA256 },
  'x86/aesni': { flags: ['-maes', '-msse4.1'], sources: AES },
  'x86/aesni_avx2': { flags: ['-maes', '-mavx2'], sources: AES },
  'x86/vaes256': { flags: ['-maes', '-mvaes', '-mavx2'], sources: AES },
  'x86/vaes512': { flags: ['-maes', '-mvaes', ...AVX512], sources: AES },
  'arm/neon': { flags: [], sources: [CHACHA] },
  'arm/arm_aes': { flags: ARM_CRYPTO, sources: AES },
  'arm/arm_sha2': { flags: ARM_CRYPTO, sources: SHA256 },
};

/** @param {string} set @returns {string[]} */
export function setFlags(set) {
  return [`-DLS_SET=${set.split('/')[1]}`, '-include', `native/arch/${set}.h`, ...(SETS[set]?.flags ?? [])];
}

/**
 * @param {string} [arch] as `process.arch`
 * @returns {string[]} the core and its dispatch, and then each kernel as PATH@SET
 */
export function hostSources(arch = process.arch) {
  const folder = { x64: 'x86/', arm64: 'arm/' }[arch];
  const kernels = Object.entries(SETS)
    .filter(([set]) => folder && set.startsWith(folder))
    .flatMap(([set, { sources }]) => sources.map((source) => `${source}@${set}`));
  return [...listFiles('native/core', /\.c$/), ...listFiles('native/arch/dispatch', /\.c$/), ...kernels];
}
