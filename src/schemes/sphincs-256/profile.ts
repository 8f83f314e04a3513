import type { Profile } from '../profile.js';

export const profile: Profile = {
  family: 'sphincs-256',
  patterns: ['sphincs-256'],
  examples: ['sphincs-256'],
  notes: [
    'This is the 2015 scheme, not SPHINCS+ or SLH-DSA, which replace it.',
    "The authors' verifier ignores the top four bits of the index; ours requires them to be zero.",
    "The authors' verifier carries on after a HORST path fails; ours rejects at once.",
  ],

  suite: () => 'sphincs_256',

  describe: () => ({
    kind: 'stateless',
    seedBytes: 1088,
    publicKeyBytes: 1056,
    signatureBytes: 41000,
    forwardSecure: false,
    security: '128 bits even against a quantum attacker, as its authors claim',
  }),
};
