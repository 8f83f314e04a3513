import { type OptionNames, takeOptions } from '../../base/arguments.js';
import { LeafsignError } from '../../base/errors.js';
import type { Runtime } from '../../runtime/runtime.js';
import { FOREIGN_OPTIONS, type ForeignInput, signerCheck, type VerifiedSigner } from '../foreign/signer.js';
import type { X509Facts } from './facts.js';
import { readX509 } from './read.js';

export interface VerifyCertificateInput extends ForeignInput {
  /** One certificate or request, in PEM or DER. */
  readonly certificate: string | Uint8Array;
}

/** `keyId` and `scheme` are those of the key that signed. */
export interface VerifiedCertificate extends X509Facts, VerifiedSigner {}

/** Checks that a trusted key signed a certificate or a request. It checks no chain, and dates only warn. */
export type VerifyCertificate = (input: VerifyCertificateInput) => Promise<VerifiedCertificate>;

const OPTIONS: OptionNames<VerifyCertificateInput> = { ...FOREIGN_OPTIONS, certificate: true };

export async function verifyCertificateOn(
  runtime: Runtime,
  given: VerifyCertificateInput,
  stray?: unknown[],
): Promise<VerifiedCertificate> {
  const input = takeOptions('verifyCertificate', given, OPTIONS, stray);
  const { find, warn } = signerCheck(runtime, input);
  const [{ facts, signed }, ...others] = readX509(
    input.certificate,
    'MALFORMED_SIGNATURE',
    'the certificate',
  );
  if (others.length)
    throw new LeafsignError(
      'MALFORMED_SIGNATURE',
      'the file holds several certificates; verify one at a time',
    );
  const whenUnknown = `no trusted key signed this ${facts.kind}, or it has changed; no chain is followed`;
  const [signer] = await find([signed], {}, whenUnknown);
  const now = new Date();
  if ((facts.notAfter ?? now) < now) warn("by this machine's clock the certificate has expired");
  if ((facts.notBefore ?? now) > now) warn("by this machine's clock the certificate is not valid yet");
  return { ...facts, ...signer };
}
