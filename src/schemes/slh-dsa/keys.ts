import type { KeyFacts } from '../key-facts.js';
import { boundPreHash } from './family.js';

/** In the order of their OIDs. */
export const SETS: readonly string[] = /* @__PURE__ */ ['sha2', 'shake'].flatMap((hash) =>
  ['128s', '128f', '192s', '192f', '256s', '256f'].map((size) => `slh-dsa-${hash}-${size}`),
);

const setOf = (name: string): string => name.replace(/^hash-|-with-.*/g, '');
const namesOf = (set: string): string[] => [set, `hash-${set}-with-${boundPreHash(set)}`];

/** RFC 9909 numbers the pure algorithms from 20, and those with a pre-hash from 35. */
export function slhDsaOid(name: string): string {
  return `2.16.840.1.101.3.4.3.${(name === setOf(name) ? 20 : 35) + SETS.indexOf(setOf(name))}`;
}

export const keyFacts: KeyFacts = {
  names: /slh-dsa-/,

  identify(oid) {
    const scheme = SETS.flatMap(namesOf).find((name) => slhDsaOid(name) === oid);
    return scheme ? { scheme } : undefined;
  },

  aliases: (name) => namesOf(setOf(name)),
};
