// Which trusted keys have signed, and whether they are enough.
import { requireCounter } from '../base/arguments.js';
import { toHex } from '../base/bytes.js';
import { invalid, LeafsignError } from '../base/errors.js';
import type { Runtime } from '../runtime/runtime.js';
import { indexOf } from './revoked.js';
import type { Signatures, SignedStatement } from './signature-file.js';
import { isSignedBy, readTrust, type TrustInput } from './trust.js';

export interface SignersInput extends TrustInput {
  /** How many different trusted keys must have signed. The default is 1. */
  readonly threshold?: number | undefined;
}

export interface VerifiedSigner {
  readonly keyId: string;
  readonly scheme: string;
  /** The index that signed, for a forward-secure scheme: what a revocation from an index goes by. */
  readonly index?: number;
  /** The ids of the keys whose rotations led to this one, from the one that is trusted directly. */
  readonly rotatedFrom: readonly string[];
}

/** The fields beside `signers` are those of the first hash-based one. */
export interface Signers extends VerifiedSigner {
  /** Each key that counted. */
  readonly signers: readonly VerifiedSigner[];
}

/** The key that a statement claims to be by. */
export const signerOf = ({ statement }: SignedStatement): string => toHex(statement.subarray(10, 26));

export function thresholdOf({ threshold = 1 }: SignersInput): number {
  requireCounter('threshold', threshold);
  return threshold || invalid('threshold must be at least 1');
}

/** Reads the keys at once, and gives the check, which also gives the statement of the first hash-based signer. */
export function signersCheck(
  runtime: Runtime,
  input: SignersInput,
  warn: (message: string) => void,
): (signatures: Signatures) => Promise<[Signers, SignedStatement]> {
  const [threshold, wanted] = [thresholdOf(input), input.scheme];
  const trustFor = readTrust(runtime, input, warn);
  return async (signatures) => {
    const trust = await trustFor(signatures.map(({ signature }) => signature));
    const counted = new Map<string, VerifiedSigner>();
    let first: [VerifiedSigner, SignedStatement] | undefined;
    let passedOver: LeafsignError | undefined;
    for (const signed of signatures) {
      try {
        const key = trust.find(signerOf(signed));
        if (!(await isSignedBy(runtime, key, signed)))
          throw new LeafsignError(
            'BAD_SIGNATURE',
            `the signature is damaged, or was not made by the key ${key.id}`,
          );
        trust.refuseRevoked(key, signed.signature);
        const index = indexOf(runtime, key, signed.signature);
        const rotatedFrom = trust.ancestors(key).map(({ id }) => id);
        const signer = {
          keyId: key.id,
          scheme: key.scheme,
          ...(index !== undefined && { index }),
          rotatedFrom,
        };
        if (!counted.has(trust.lineageOf(key))) counted.set(trust.lineageOf(key), signer);
        if (!runtime.findScheme(key.scheme).isClassical) first ??= [signer, signed];
      } catch (error) {
        if (!/^(UNKNOWN_|KEY_REVOKED)/.test((error as LeafsignError).code)) throw error;
        if (!passedOver || passedOver.code === 'UNKNOWN_KEY') passedOver = error as LeafsignError;
      }
    }
    if (!counted.size) throw passedOver;
    if (!first || counted.size < threshold) {
      const lack = first
        ? `${threshold} different trusted keys must sign, and ${counted.size} did`
        : 'a classical signature never suffices alone';
      throw new LeafsignError('TOO_FEW_SIGNERS', passedOver ? `${lack}; ${passedOver.message}` : lack);
    }
    const [signer, signed] = first;
    if (
      wanted &&
      signatures.length === 1 &&
      !signer.rotatedFrom.length &&
      runtime.findScheme(wanted).name !== signer.scheme
    )
      invalid(`the key's scheme is ${signer.scheme}, not ${wanted}`);
    return [{ ...signer, signers: [...counted.values()] }, signed];
  };
}
