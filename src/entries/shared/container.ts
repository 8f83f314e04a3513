// What the entry of each of other projects' containers exports beside its own calls.

export type { Input } from '../../base/source.js';
export type { ForeignInput, VerifiedSigner } from '../../containers/foreign/signer.js';
export type { Draft, Signable } from '../../containers/signable.js';
export type { KeyReading } from '../../trust/forms/foreign-key.js';
export type { KeyObject, KeySource, Trust } from '../../trust/keyring.js';
export type { Policy } from '../../trust/policy.js';
export type { PublicKey } from '../../trust/public-key.js';
export type { SignersInput } from '../../trust/signers.js';
export type { TrustInput } from '../../trust/trust.js';
export * from './errors.js';
