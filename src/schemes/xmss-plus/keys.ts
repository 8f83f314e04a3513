import { type KeyFacts, upTo } from '../key-facts.js';

export const keyFacts: KeyFacts = {
  names: /^xmss-(plus|aes)-/,

  // Each level's K only shapes the signer's traversal. An upper level like the lower one is left unsaid.
  aliases(name) {
    const [, front, lowerW, upperW = lowerW] = /^(.*?)(-w\d+)-k\d+(-w\d+)?/.exec(name) as RegExpExecArray;
    return upTo(21).flatMap((k) => [
      `${front}${lowerW}-k${k}`,
      ...upTo(13).map((upperK) => `${front}${lowerW}-k${k}${upperW}-k${upperK}`),
    ]);
  },

  indexBytes: () => 4,
};
