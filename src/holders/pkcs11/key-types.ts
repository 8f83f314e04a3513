// How PKCS #11 3.2 names the schemes that it has: SLH-DSA, HSS, XMSS and XMSS^MT.
import { LeafsignError } from '../../base/errors.js';
import { HSS_OID, HASHES as LMS_HASHES, levelOf, keyFacts as lmsFacts } from '../../schemes/lms/keys.js';
import type { Scheme } from '../../schemes/scheme.js';
import { XMSS_OIDS, keyFacts as xmssFacts } from '../../schemes/xmss/keys.js';
import { type Attribute, CKA, packUlongs } from './cryptoki.js';

/** Reads an attribute that holds one CK_ULONG or several. */
type Numbers = (type: number) => number[];

export interface KeyType {
  readonly names: RegExp;
  /** Its CKK number, and the CKM numbers of its mechanisms. */
  readonly number: number;
  readonly generate: number;
  readonly sign: number;
  /** What the templates of a new pair say of the scheme. */
  parameters(scheme: Scheme): { public: Attribute[]; private: Attribute[] };
  /** Undefined if these do not tell. `ofPrivate` gives nothing before a login. */
  schemeOf(publicKey: Uint8Array, ofPublic: Numbers, ofPrivate: Numbers): string | undefined;
}

/** In the order of their CKP numbers, from 1. */
const SLH_DSA_SETS = ['128s', '128f', '192s', '192f', '256s', '256f'].flatMap((size) =>
  ['sha2', 'shake'].map((hash) => `slh-dsa-${hash}-${size}`),
);

/** The mechanisms CKM_HASH_SLH_DSA_SHA224 and on, which hash on the token. */
export const PRE_HASH_MECHANISMS: ReadonlyMap<string, number> = new Map(
  'sha224 sha256 sha384 sha512 sha3-224 sha3-256 sha3-384 sha3-512 shake128 shake256'
    .split(' ')
    .map((name, i) => [name, 0x36 + i]),
);

const parameterSet = (value: number): ReturnType<KeyType['parameters']> => ({
  public: [{ type: CKA.PARAMETER_SET, value }],
  private: [],
});

const slhDsa: KeyType = {
  names: /^slh-dsa-/,
  number: 0x4b,
  generate: 0x2d,
  sign: 0x2e,
  parameters: ({ name }) => parameterSet(SLH_DSA_SETS.indexOf(name) + 1),
  schemeOf: (_, ofPublic) => SLH_DSA_SETS[(ofPublic(CKA.PARAMETER_SET)[0] ?? 0) - 1],
};

export const HSS: KeyType = {
  names: /^(lms|hss)-/,
  number: 0x46,
  generate: 0x4032,
  sign: 0x4033,

  parameters({ name }) {
    const hash = LMS_HASHES.findIndex((candidate) => name.includes(candidate));
    const levels = [...name.matchAll(/-h(\d+)-w(\d)/g)];
    return {
      public: [],
      private: [
        { type: CKA.HSS_LEVELS, value: levels.length },
        { type: CKA.HSS_LMS_TYPES, value: packUlongs(levels.map(([, h]) => 4 + 5 * hash + Number(h) / 5)) },
        {
          type: CKA.HSS_LMOTS_TYPES,
          value: packUlongs(levels.map(([, , w]) => 1 + 4 * hash + Math.log2(Number(w)))),
        },
        { type: CKA.COPYABLE, value: false },
      ],
    };
  },

  // The public key names only its top level, and the private object names them all.
  schemeOf(publicKey, _, ofPrivate) {
    const top = lmsFacts.identify?.(HSS_OID, publicKey);
    if (!top?.isPartlyNamed) return top?.scheme;
    const [trees, oneTimes] = [ofPrivate(CKA.HSS_LMS_TYPES), ofPrivate(CKA.HSS_LMOTS_TYPES)];
    const levels = trees.map((tree, i) => levelOf(tree, oneTimes[i] ?? 0));
    const [front, ...shapes] = top.scheme.split(/(?=-h\d)/);
    if (levels.length !== shapes.length || levels.some((level) => `hss-${level?.hash}` !== front))
      return undefined;
    return front + levels.map((level) => level?.shape).join('');
  },
};

const xmss = (kind: keyof typeof XMSS_OIDS, offset: number): KeyType => ({
  names: new RegExp(`^${kind}-sha`),
  number: 0x47 + offset,
  generate: 0x4034 + offset,
  sign: 0x4036 + offset,
  // The last field of the scheme code is the set's number in the IANA registry.
  parameters: ({ code }) => parameterSet(code[2] as number),
  schemeOf: (publicKey) => xmssFacts.identify?.(XMSS_OIDS[kind][0], publicKey)?.scheme,
});

export const KEY_TYPES: readonly KeyType[] = [slhDsa, HSS, xmss('xmss', 0), xmss('xmssmt', 1)];

export function keyTypeOf({ name }: Scheme): KeyType {
  const type = KEY_TYPES.find(({ names }) => names.test(name));
  if (type) return type;
  throw new LeafsignError(
    'TOKEN_UNSUPPORTED',
    `PKCS#11 has no ${name}; a token can hold slh-dsa, lms, hss, xmss and xmssmt keys`,
  );
}
