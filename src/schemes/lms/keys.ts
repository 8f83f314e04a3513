import { fromBigEndian } from '../../base/bytes.js';
import { refuseKey } from '../../base/errors.js';
import { type KeyFacts, upTo } from '../key-facts.js';

export const HSS_OID = '1.2.840.113549.1.9.16.3.17'; // RFC 9708
/** The IANA registries list each hash with each height, and with each W. */
export const HASHES = ['sha256-n32', 'sha256-n24', 'shake-n32', 'shake-n24'];
const MAX_LEVELS = 8;
/** Each level below the top has 20 shapes, so these have 8,000 names. */
const MAX_LEVELS_TO_TRY = 4;

/** RFC 8554, sections 4.1 and 5.4. */
export function levelSizes(
  bytes: number,
  height: number,
  width: number,
): { oneTimeBytes: number; signatureBytes: number } {
  const digits = (8 * bytes) / width;
  const checksumBits = (digits * (2 ** width - 1)).toString(2).length;
  const oneTimeBytes = 4 + (1 + digits + Math.ceil(checksumBits / width)) * bytes;
  return { oneTimeBytes, signatureBytes: 8 + oneTimeBytes + height * bytes };
}

const wordAt = (bytes: Uint8Array, at: number): number => Number(fromBigEndian(bytes.subarray(at, at + 4)));
const shapeOf = (tree: number, oneTime: number): string => `-h${5 + 5 * (tree % 5)}-w${1 << (oneTime % 4)}`;

/** Names a level by its two type codes. */
export function levelOf(treeCode: number, oneTimeCode: number): { hash: string; shape: string } | undefined {
  const [tree, oneTime] = [treeCode - 5, oneTimeCode - 1];
  const hash = HASHES[Math.floor(tree / 5)];
  return hash && hash === HASHES[oneTime >> 2] ? { hash, shape: shapeOf(tree, oneTime) } : undefined;
}

/** Reads the LMS public key that starts at `at` (RFC 8554, 5.3). */
const levelAt = (bytes: Uint8Array, at: number): ReturnType<typeof levelOf> =>
  levelOf(wordAt(bytes, at), wordAt(bytes, at + 4));

/** The kind and the hash, and then each level's shape. */
const partsOf = (name: string): [string, string, ...string[]] => name.split(/(?=-h\d)/) as [string, string];

export const keyFacts: KeyFacts = {
  names: /^(lms|hss)-/,

  identify(oid, key) {
    if (oid !== HSS_OID) return undefined;
    // A bare LMS key, as Caliptra has, lacks the word that counts the levels.
    const isBare = key.length % 8 === 0;
    const levels = isBare ? 1 : wordAt(key, 0);
    const top = levelAt(key, isBare ? 0 : 4);
    if (!top || levels < 1 || levels > MAX_LEVELS) refuseKey('the HSS key has unknown type codes or levels');
    if (levels === 1) return { scheme: `lms-${top.hash}${top.shape}` };
    return { scheme: `hss-${top.hash}${top.shape.repeat(levels)}`, isPartlyNamed: true };
  },

  // Each lower level's key is in every signature, signed by the level above.
  complete(name, signature) {
    const [front, top, ...lower] = partsOf(name);
    const bytes = Number(front.slice(-2));
    let [shape, shapes, at] = [top, top, 4];
    for (const _ of lower) {
      const [, height = 0, width = 0] = shape.split(/-./).map(Number);
      at += levelSizes(bytes, height, width).signatureBytes;
      const level = levelAt(signature, at);
      if (!level || !front.endsWith(level.hash)) return undefined;
      shape = level.shape;
      shapes += shape;
      at += 24 + bytes;
    }
    return front + shapes;
  },

  aliases(name) {
    const [front, top, ...lower] = partsOf(name);
    if (lower.length >= MAX_LEVELS_TO_TRY) return undefined;
    const deeper = (above: string): string[] => upTo(20).map((i) => above + shapeOf(i, i));
    return lower.reduce((names) => names.flatMap(deeper), [front + top]);
  },
};
