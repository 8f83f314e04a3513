import { type KeyFacts, upTo } from '../key-facts.js';

export const keyFacts: KeyFacts = {
  names: /^mss-/,
  // K only shapes the signer's traversal.
  aliases: (name) => upTo(21).map((k) => name.replace(/\d+$/, String(k))),
  indexBytes: (name) => (name.includes('mmo') ? 2 : 4),
};
