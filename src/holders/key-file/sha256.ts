import { createHash } from 'node:crypto';

/** For what may be secret, which must never pass through WebAssembly's memory. */
export const nodeSha256 = (bytes: Uint8Array): Buffer => createHash('sha256').update(bytes).digest();
