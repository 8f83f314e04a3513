import { fromBigEndian } from '../../base/bytes.js';
import { refuseKey } from '../../base/errors.js';
import type { KeyFacts } from '../key-facts.js';
import { HASHES, SHAPES } from './family.js';

/** RFC 9802's, and then its drafts', which Botan 2 and older releases of Bouncy Castle write. */
export const XMSS_OIDS = {
  xmss: ['1.3.6.1.5.5.7.6.34', '0.4.0.127.0.15.1.1.13.0'],
  xmssmt: ['1.3.6.1.5.5.7.6.35', '0.4.0.127.0.15.1.1.14.0'],
} satisfies Record<string, [string, string]>;

export const keyFacts: KeyFacts = {
  names: /^xmss(mt)?-sha/,

  identify(oid, key) {
    const kind = (['xmss', 'xmssmt'] as const).find((name) => XMSS_OIDS[name].includes(oid));
    if (!kind) return undefined;
    const shapes = SHAPES[kind];
    const row = Number(fromBigEndian(key.subarray(0, 4))) - 1;
    const hash =
      HASHES[Math.floor(row / shapes.length)] ?? refuseKey(`the key has the unknown ${kind} type ${row + 1}`);
    return { scheme: `${kind}-${hash.replace('-', `-${shapes[row % shapes.length]}-`)}` };
  },
};
