import { fromBigEndian } from '../../base/bytes.js';
import type { Profile } from '../profile.js';
import type { Scheme } from '../scheme.js';

const NODE = 16;
const INDEX_BYTES = 4;

function chainCount(digestBits: number, digitBits: number): number {
  const digits = Math.ceil(digestBits / digitBits);
  return digits + (digits * (2 ** digitBits - 1)).toString(2 ** digitBits).length;
}

/** The level that signs messages is first. */
export function parametersOf({ code }: Scheme) {
  const [, count = 0, height = 0, lowerBits = 0, , upperBits = 0] = code;
  const levels = [lowerBits, upperBits].slice(0, count).map((bits, level) => ({
    w: 2 ** bits,
    chains: chainCount(level ? 128 : 256, bits),
  }));
  return { height, levels };
}

/** The paper's security level b (appendix B). */
function paperBound(scheme: Scheme): number {
  const { height, levels } = parametersOf(scheme);
  const loss = levels.length === 2 ? 4 : 3;
  const bounds = levels.map(
    ({ w, chains }, level) => 128 - (levels.length - level) * height - loss - w - 2 * Math.log2(chains * w),
  );
  return Math.floor(Math.min(...bounds));
}

export const profile: Profile = {
  family: 'xmss-plus',
  patterns: [
    'xmss-plus-hH-wW-kK[-wW-kK]   H even, 2 to 24; W 4, 8, 16 or 32; K 0 to H/2, H/2 - K even; the second pair is the upper level',
    'xmss-aes-hH-wW-kK   one tree; H 1 to 20; W 4, 8, 16 or 32; K 0 to H, H - K even',
  ],
  examples: [
    'xmss-plus-h16-w16-k4',
    'xmss-plus-h16-w4-k2',
    'xmss-plus-h20-w16-k4',
    'xmss-aes-h10-w16-k4',
    'xmss-aes-h16-w16-k4',
  ],
  notes: [
    'This is not the XMSS of RFC 8391. The paper fixes no byte order, hash key or message hash, so these bytes are our own.',
    'The paper counts two unused updates too many for each lower tree; sets that need them are refused.',
    'Lower trees come from a forward-secure generator, not from fresh randomness, so that a retry signs the same root.',
    "The proof for this Winternitz variant was later found flawed, so the paper's security level is not proven.",
  ],

  suite: () => 'xmss_plus',

  onBoards: { 3: ['xmss-plus'] },

  fromCode: ([, , height = 0, bits = 0, k, upperBits = 0, upperK]) => ({
    name: `xmss-plus-h${2 * height}-w${2 ** bits}-k${k}-w${2 ** upperBits}-k${upperK}`,
  }),

  describe(scheme) {
    const { height, levels } = parametersOf(scheme);
    const masks = height + Math.ceil(Math.log2(Math.max(...levels.map(({ chains }) => chains))));
    return {
      kind: 'stateful',
      capacity: 1n << BigInt(height * levels.length),
      seedBytes: 16,
      publicKeyBytes: NODE * (2 * masks + 2),
      signatureBytes: levels.reduce((bytes, { chains }) => bytes + NODE * (chains + height), INDEX_BYTES),
      forwardSecure: true,
      security: `${paperBound(scheme)} bits by the paper's bound, whose proof is flawed; 128-bit nodes, less for many targets; half against Grover`,
    };
  },

  oneTimeUses(scheme, signature) {
    const { height, levels } = parametersOf(scheme);
    const index = fromBigEndian(signature.subarray(0, INDEX_BYTES));
    let start = signature.length;
    return levels.map(({ chains }, level) => {
      start -= NODE * (chains + height);
      const bytes = signature.subarray(start, start + NODE * chains);
      return { level, index: index >> BigInt(level * height), bytes };
    });
  },
};
