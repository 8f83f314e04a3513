import { afterAll, beforeAll, describe } from 'vitest';
import { binding } from '../../src/runtime/node/addon.js';

const available = binding().kernels();

/**
 * Sets of CPU features. Between them they make the dispatch choose every kernel. A set needs only its
 * last feature, since some CPUs have AVX-512 without SHA-NI or VAES.
 */
const SETS = {
  portable: [],
  aesni: ['aesni'],
  shani: ['aesni', 'shani'],
  avx2: ['aesni', 'avx2'],
  vaes: ['aesni', 'shani', 'avx2', 'vaes'],
  avx512: ['aesni', 'shani', 'avx2', 'vaes', 'avx512'],
  arm: ['neon', 'arm-aes', 'arm-sha2'],
};

/** The mask that the C test programs give to ls_cpu_allow: the bits of native/arch/dispatch/cpu.h. */
export function maskOf(set) {
  const bits = ['aesni', 'shani', 'avx2', 'vaes', 'avx512', 'neon', 'arm-aes', 'arm-sha2'];
  return `${SETS[set].reduce((mask, name) => mask | (1 << bits.indexOf(name)), 0)}`;
}

/** Declares the tests once for each set, or each named set. Those that this CPU lacks are skipped. */
export function onEveryKernel(declare, names = Object.keys(SETS)) {
  for (const name of names) {
    if (name !== 'portable' && (name === 'arm') !== (process.arch === 'arm64')) continue;
    const needed = SETS[name].at(-1);
    const lacking = needed && !available.includes(needed);
    const options = lacking ? { skip: true, meta: { whySkipped: `this CPU has no ${needed}` } } : {};
    describe(`on ${name}`, options, () => {
      beforeAll(() => binding().allowKernels(...SETS[name]));
      afterAll(() => binding().allowKernels(...available));
      declare(name);
    });
  }
}
