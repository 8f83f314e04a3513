export { asLeafsignError } from '../base/errors.js';
export { looksSecret } from '../base/secrets.js';
export { whenFree } from '../disk/windows.js';
export { boardTrees } from '../holders/board/tree/directory.js';
export type { TreeStore } from '../holders/board/tree/store.js';
export {
  type GenerateKeyOptions,
  generateKey,
  keyStatus,
  publicKeyOnToken,
} from '../holders/file-or-token.js';
export { type AdoptOptions, adoptKey } from '../holders/key-file/adopt.js';
export { checkBoard, type KeyForBoard, moveKeyToBoard, type Upload } from '../holders/key-file/board.js';
export {
  DEFAULT_SCHEME,
  type GeneratedKey,
  type GenerateKeyOptions as GenerateKeyFileOptions,
} from '../holders/key-file/generate.js';
export { isKeyFile, MAX_KEY_BYTES, publicKeyOfKeyFile } from '../holders/key-file/key-format.js';
export type { KeyOptions, Notice } from '../holders/key-file/open-key.js';
export { changePassphrase, type PassphraseOptions } from '../holders/key-file/passphrase.js';
export {
  type ExportKeyOptions,
  exportKey,
  type ImportKeyOptions,
  importKey,
  MAX_PRIVATE_KEY_BYTES,
} from '../holders/key-file/private-forms.js';
export type { Passphrase } from '../holders/key-file/sealing.js';
export { type SplitOptions, splitKey } from '../holders/key-file/split.js';
export type { KeyStatus } from '../holders/key-file/status.js';
export { type OpenedSigner as Signer, openSigner } from '../holders/open.js';
export { isTokenUri } from '../holders/pkcs11/uri.js';
export { type RotateKeyOptions, rotateKey } from '../holders/rotate.js';
export { type Backend, backend } from '../runtime/node/addon.js';
export type { Progress, WorkOptions } from '../runtime/node/core-key.js';
export { type Audit, auditSignatures, type Owner as AuditOwner, type Reuse } from '../signing/audit.js';
export type { Provenance, SignedMessage } from '../signing/forgery.js';
export type { KeyHolder, KeySignOptions } from '../signing/holder.js';
export {
  type KeyringChange,
  type Revoked,
  type RevokeKeyOptions,
  revokeKey,
} from '../signing/keyring-file.js';
export type { Signer as BaseSigner } from '../signing/signer.js';
export { PUBLIC_KEY_FORMATS, type PublicKeyFormat, type WritePublicKey } from '../trust/forms/convert.js';
export * from './shared/containers.js';
export * from './shared/every-scheme.js';
export * from './shared/node-signing.js';
export * from './shared/node-verify.js';
export * from './shared/verifying.js';
