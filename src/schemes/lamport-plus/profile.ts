import { fromBigEndian } from '../../base/bytes.js';
import type { Profile } from '../profile.js';

const INDEX_BYTES = 4;
const ONE_TIME_BYTES = 512 * 32;

export const profile: Profile = {
  family: 'lamport-plus',
  patterns: ['lamport-plus-hH   H 0 to 20; H = 0 is the one-time scheme'],
  examples: ['lamport-plus-h8', 'lamport-plus-h0'],
  notes: [
    'The report fixes no parameters or bytes, so these are our own.',
    'The 512 secrets of a leaf are independent; read literally, the report repeats them.',
    'Each leaf signs once, as the hash chain of the report is forgeable.',
    "The tree and its masks never change; the report's root changes with every signature.",
  ],

  suite: () => 'lamport_plus',

  describe({ code: [, height = 0] }) {
    return {
      kind: 'stateful',
      capacity: 1n << BigInt(height),
      seedBytes: 64,
      publicKeyBytes: 64,
      signatureBytes: INDEX_BYTES + ONE_TIME_BYTES + 32 * height,
      forwardSecure: false,
      security: '128 bits (collisions in SHA-256), as plain Merkle-Lamport; the masks add nothing',
    };
  },

  oneTimeUses(_, signature) {
    const index = fromBigEndian(signature.subarray(0, INDEX_BYTES));
    return [{ level: 0, index, bytes: signature.subarray(INDEX_BYTES, INDEX_BYTES + ONE_TIME_BYTES) }];
  },
};
