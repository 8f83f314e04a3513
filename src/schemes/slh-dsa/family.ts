import { concat, requireBytes, utf8 } from '../../base/bytes.js';
import { invalid } from '../../base/errors.js';
import { type Family, type Framing, type MessageOptions, type PreHash, schemeCode } from '../scheme.js';

/** In the order of their OIDs. */
const PRE_HASHES =
  'sha256 sha384 sha512 sha224 sha512-224 sha512-256 sha3-224 sha3-256 sha3-384 sha3-512 shake128 shake256';
const LAST_SHA2 = 6;
/** The DER of 2.16.840.1.101.3.4.2, with room for one more number. */
const HASH_OID = [6, 9, 96, 134, 72, 1, 101, 3, 4, 2];

/** Also reads spellings such as SHA2-256, SHA-512/256 and SHAKE-128. */
export function findPreHash(asked: string): PreHash {
  const name = String(asked)
    .toLowerCase()
    .replace(/^(sha|shake)2?[-_]/, '$1')
    .replace(/[/_]/, '-');
  const number = PRE_HASHES.split(' ').indexOf(name) + 1;
  if (!number) invalid(`preHash must be one of: ${PRE_HASHES}`);
  const module = number > LAST_SHA2 ? 'slh-dsa-shake' : 'slh-dsa-sha2';
  return { name, number, module, bytes: Number(name.slice(-3)) / (number > 10 ? 4 : 8) };
}

/** FIPS 205, algorithms 22 to 25. A key that is `bound` to a pre-hash signs with no other. */
function frame({ context = '', preHash }: MessageOptions, bound: string | undefined): Framing {
  const bytes = typeof context === 'string' ? utf8(context) : requireBytes(context, 'context');
  if (bytes.length > 255) invalid('context must have at most 255 bytes');
  const asked = preHash === undefined ? bound : preHash;
  if (asked === undefined) return { prefix: concat([0, bytes.length], bytes) };
  const hash = findPreHash(asked);
  if (bound && hash.name !== bound) invalid(`the key is bound to the pre-hash ${bound}`);
  return { prefix: concat([1, bytes.length], bytes, HASH_OID, [hash.number]), preHash: hash };
}

/** RFC 9909 pairs each set with one pre-hash, in an algorithm of its own. */
export function boundPreHash(set: string): string {
  const isSmallest = set.includes('128');
  if (set.includes('sha2')) return isSmallest ? 'sha256' : 'sha512';
  return isSmallest ? 'shake128' : 'shake256';
}

/** The scheme code is laid out in native/core/schemes/slh_dsa/parameters.h. */
export const family: Family = (name) => {
  const [, set, hash, bits, speed] = /^(?:hash-)?(slh-dsa-(sha2|shake)-(128|192|256)([sf]))/.exec(name) ?? [];
  if (!set) return undefined;
  const bound = name === set ? undefined : boundPreHash(set);
  if (bound && name !== `hash-${set}-with-${bound}`) return undefined;
  return {
    name,
    family: 'slh-dsa',
    code: schemeCode(hash === 'sha2' ? 11 : 12, Number(bits) / 8, speed === 'f' ? 1 : 0),
    module: `slh-dsa-${hash}`,
    frame: (options) => frame(options, bound),
  };
};
