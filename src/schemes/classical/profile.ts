import { fromHex } from '../../base/bytes.js';
import type { Profile } from '../profile.js';

export const profile: Profile = {
  family: 'classical',
  patterns: ['ed25519, ecdsa-p256   keys in PEM, for the classical half of a hybrid signature'],
  examples: ['ed25519', 'ecdsa-p256'],
  notes: [],
  suite: ({ name }) => name.replace('-', '_'),

  spkiPrefix: ({ name }) =>
    fromHex(
      name === 'ed25519'
        ? '302a300506032b6570032100'
        : '3059301306072a8648ce3d020106082a8648ce3d030107034200',
    ),

  describe: ({ name }) => ({
    kind: 'stateless',
    seedBytes: 32,
    publicKeyBytes: name === 'ed25519' ? 32 : 65,
    signatureBytes: 64,
    forwardSecure: false,
    standard: 'FIPS 186-5',
    security: 'about 128 bits, and none against a quantum computer; it never suffices alone',
  }),
};
