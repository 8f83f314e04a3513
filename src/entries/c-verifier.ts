// An entry of its own, since it holds the source of the C core.
import { nativeVerifier } from '../runtime/node/verifier.js';
import { type GenerateCVerifier, generateCVerifierOn } from '../trust/c-verifier/generate.js';

export {
  C_FEATURES,
  type CFeature,
  type CVerifier,
  type CVerifierOptions,
  type GenerateCVerifier,
} from '../trust/c-verifier/generate.js';
export type { KeyReading } from '../trust/forms/foreign-key.js';
export type { KeyObject, KeySource, Trust } from '../trust/keyring.js';
export * from './shared/errors.js';

export const generateCVerifier: GenerateCVerifier = (trust, options, ...stray) =>
  generateCVerifierOn(nativeVerifier, trust, options, stray);
