import type { KeyFacts } from '../key-facts.js';

/** RFC 8410 and RFC 5480. A key on another curve is then refused, as it is no point of P-256. */
const OIDS: Record<string, string> = { '1.3.101.112': 'ed25519', '1.2.840.10045.2.1': 'ecdsa-p256' };

export const keyFacts: KeyFacts = {
  names: /^(ed25519|ecdsa-p256)$/,
  identify: (oid) => (OIDS[oid] ? { scheme: OIDS[oid] } : undefined),
};
