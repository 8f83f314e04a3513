// Trust and policy for other projects' containers, none of which names a key by our id.
import { invalid, LeafsignError } from '../../base/errors.js';
import type { Runtime } from '../../runtime/runtime.js';
import { type Claims, POLICY_OPTIONS, type Policy, policyCheck } from '../../trust/policy.js';
import type { PublicKey } from '../../trust/public-key.js';
import type { SignedStatement } from '../../trust/signature-file.js';
import { type SignersInput, thresholdOf } from '../../trust/signers.js';
import { isSignedBy, readTrust, TRUST_OPTIONS } from '../../trust/trust.js';

export interface ForeignInput extends SignersInput, Policy {}

export const FOREIGN_OPTIONS = { ...TRUST_OPTIONS, ...POLICY_OPTIONS, threshold: true } as const;

/** A signature in a container, with the bytes that it is on. */
export interface ForeignSignature extends SignedStatement {
  /** Where a file has several signatures: they count together only if this is the same. */
  readonly contentId?: string;
  /** Whether the container's fields allow this key to be the signer. They never choose its scheme. */
  fits(key: PublicKey): boolean;
  /** Whether the container says that this key signed. It only chooses between two refusals. */
  names(key: PublicKey): boolean;
}

export interface VerifiedSigner {
  readonly keyId: string;
  readonly scheme: string;
  /** The ids of the keys whose rotations led to the signer, from the one that is trusted directly. */
  readonly rotatedFrom: readonly string[];
  /** What was accepted but deserves a look, a sentence each. */
  readonly warnings: readonly string[];
}

export interface SignerCheck {
  warn(message: string): void;
  /** Gives the first signature that a trusted key made, once its claims have met the policy. */
  find<Signature extends ForeignSignature>(
    signatures: readonly Signature[],
    claims: Claims,
    whenUnknown: string,
  ): Promise<[VerifiedSigner, Signature]>;
}

/** Reads the keys and the policy at once. */
export function signerCheck(runtime: Runtime, input: ForeignInput): SignerCheck {
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  const threshold = thresholdOf(input);
  const enforce = policyCheck(input);
  const trustFor = readTrust(runtime, input, warn);
  return {
    warn,
    async find(signatures, claims, whenUnknown) {
      const trust = await trustFor(signatures.map(({ signature }) => signature)).catch((error) => {
        // Trust says this when the signature has other levels than each of its HSS keys.
        throw error.code === 'MALFORMED_SIGNATURE' ? new LeafsignError('UNKNOWN_KEY', whenUnknown) : error;
      });
      const good: [PublicKey, (typeof signatures)[number]][] = [];
      let revoked: unknown;
      let damaged: LeafsignError | undefined;
      for (const signed of signatures) {
        for (const key of trust.all().filter(signed.fits)) {
          if (!(await isSignedBy(runtime, key, signed))) {
            if (signed.names(key)) damaged ??= refusalOf(key);
            continue;
          }
          try {
            trust.refuseRevoked(trust.find(key.id), signed.signature);
            good.push([key, signed]);
          } catch (error) {
            revoked ??= error;
          }
        }
      }
      if (!good[0]) throw revoked ?? damaged ?? new LeafsignError('UNKNOWN_KEY', whenUnknown);
      const [key, signed] = good[0];
      const agreeing = good.filter(([, other]) => other.contentId === signed.contentId);
      const { size } = new Set(agreeing.map(([each]) => trust.lineageOf(each)));
      if (size < threshold)
        throw new LeafsignError(
          'TOO_FEW_SIGNERS',
          `${threshold} different trusted keys must sign, and ${size} did`,
        );
      const rotatedFrom = trust.ancestors(key).map(({ id }) => id);
      const { scheme = key.scheme } = input;
      if (!rotatedFrom.length && runtime.findScheme(scheme).name !== key.scheme)
        invalid(`the key's scheme is ${key.scheme}, not ${scheme}`);
      enforce(claims);
      return [{ keyId: key.id, scheme: key.scheme, rotatedFrom, warnings }, signed];
    },
  };
}

function refusalOf({ id }: PublicKey): LeafsignError {
  return new LeafsignError('BAD_SIGNATURE', `the signature is damaged, or was not made by the key ${id}`);
}
