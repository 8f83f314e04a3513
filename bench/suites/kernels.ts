// What each instruction set is worth, and so what a CPU without the widest ones can expect.
import { createSigner } from 'leafsign/hazmat';
import { binding } from '../../src/runtime/node/addon.js';
import type { Contender, Run } from '../lib/run.js';

const AES = {
  'AES-NI': ['aesni'],
  'VAES, 256 bits': ['aesni', 'avx2', 'vaes'],
  'VAES, 512 bits': ['aesni', 'avx2', 'vaes', 'avx512'],
};
const SHA = { AVX2: ['avx2'], 'SHA-NI': ['shani'], 'AVX-512': ['avx2', 'avx512'] };

const KEYS = [
  { scheme: 'mss-mjh256-h12-w2-k2', seedBytes: 16, kernels: AES },
  { scheme: 'slh-dsa-sha2-128s', seedBytes: 48, kernels: SHA },
];

export default async function suite(run: Run): Promise<void> {
  const available = binding().kernels();
  for (const { scheme, seedBytes, kernels } of KEYS) {
    const contenders: Record<string, Contender> = {};
    for (const [name, features] of Object.entries<string[]>({ portable: [], ...kernels })) {
      if (!features.every((feature) => available.includes(feature))) continue;
      contenders[name] = () => {
        binding().allowKernels(...features);
        return createSigner(scheme, new Uint8Array(seedBytes), { threads: 1 });
      };
    }
    await run.compare(`${scheme}: key generation by kernel`, contenders, 7);
  }
  binding().allowKernels(...available);
}
