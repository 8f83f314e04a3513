import type { Profile } from '../profile.js';
import { SETS as NAMES, slhDsaOid } from './keys.js';

/** FIPS 205, table 2, by n: the security category, and the signature of the small and the fast set. */
const SETS: Record<number, { category: number; signatureBytes: [number, number] }> = {
  16: { category: 1, signatureBytes: [7856, 17088] },
  24: { category: 3, signatureBytes: [16224, 35664] },
  32: { category: 5, signatureBytes: [29792, 49856] },
};

export const profile: Profile = {
  family: 'slh-dsa',
  patterns: ['slh-dsa-{sha2,shake}-{128,192,256}{s,f}   s has smaller signatures, f signs faster'],
  examples: NAMES,
  notes: [],

  suite: ({ name, module }) => (name.startsWith('hash-') ? undefined : module.replaceAll('-', '_')),
  oid: ({ name }) => slhDsaOid(name),

  describe({ code }) {
    const [, n = 0, isFast = 0] = code;
    const { category, signatureBytes } = SETS[n] as (typeof SETS)[number];
    return {
      kind: 'stateless',
      seedBytes: 3 * n,
      randomBytes: n,
      publicKeyBytes: 2 * n,
      signatureBytes: signatureBytes[isFast] as number,
      forwardSecure: false,
      standard: 'FIPS 205',
      security: `NIST category ${category}, as hard as finding an AES-${8 * n} key, for up to 2^64 signatures`,
    };
  },
};
