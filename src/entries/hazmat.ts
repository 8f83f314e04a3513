export {
  createSigner,
  type MemorySigner,
  type MemorySignOptions,
  restoreSigner,
  type SavedKey,
} from '../holders/memory/memory-signer.js';
export type { CoreKeyOptions, Progress, SignOptions, WorkOptions } from '../runtime/node/core-key.js';
export type { Traversal } from '../schemes/profile.js';
export { detectForgery, type KeyOwner, type Provenance, type SignedMessage } from '../signing/forgery.js';
export * from './shared/errors.js';
