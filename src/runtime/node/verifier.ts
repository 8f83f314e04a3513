import { createHash } from 'node:crypto';
import { concat } from '../../base/bytes.js';
import { readCArray } from '../../base/c-array.js';
import { findScheme } from '../../schemes/catalogue.js';
import { KEY_FACTS } from '../../schemes/families.js';
import { framingOf, type MessageOptions, type Scheme } from '../../schemes/scheme.js';
import type { Runtime } from '../runtime.js';
import { findAddon } from './addon.js';

/** The slowest message hash on accelerated kernels takes about a millisecond for this much. */
export const INLINE_MESSAGE_BYTES = 256 * 1024;

/** The bytes that the core signs. */
export function frameMessage(scheme: Scheme, message: Uint8Array, options: MessageOptions): Uint8Array {
  const framing = framingOf(scheme, options);
  if (!framing) return message;
  const { prefix, preHash } = framing;
  if (!preHash) return concat(prefix, message);
  return concat(prefix, createHash(preHash.name, { outputLength: preHash.bytes }).update(message).digest());
}

/** Verifies on the addon, or in WebAssembly where there is none. */
export const nativeVerifier: Runtime = {
  findScheme,
  keyFacts: KEY_FACTS,
  hasEveryScheme: true,
  readCArray,

  check({ code }, publicKey, message, signature) {
    const isShort = message.length <= INLINE_MESSAGE_BYTES;
    return findAddon()?.[isShort ? 'verify' : 'verifyOffThread'](code, publicKey, message, signature);
  },

  async begin(scheme, publicKey, signature) {
    const addon = findAddon();
    if (!addon)
      return (await import('../wasm/every-scheme.js')).everyScheme.begin(scheme, publicKey, signature);
    return new addon.Verification(scheme.code, publicKey, signature);
  },

  async beginPreHash({ name, bytes }) {
    const hash = createHash(name, { outputLength: bytes });
    return { update: (piece) => void hash.update(piece), finish: () => hash.digest() };
  },
};
