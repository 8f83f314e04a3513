import { certificateOn, type MakeCertificate } from '../containers/x509/sign.js';
import { type VerifyCertificate, verifyCertificateOn } from '../containers/x509/verify.js';
import { everyScheme } from '../runtime/wasm/every-scheme.js';

export type { X509Facts } from '../containers/x509/facts.js';
export { MAX_CERTIFICATE_FILE_BYTES } from '../containers/x509/read.js';
export {
  type CertificateOptions,
  certificateRequest,
  type MakeCertificate,
  type RequestOptions,
} from '../containers/x509/sign.js';
export type {
  VerifiedCertificate,
  VerifyCertificate,
  VerifyCertificateInput,
} from '../containers/x509/verify.js';
export * from './shared/container.js';

/** A certificate, which `signAs` packs into PEM. */
export const certificate: MakeCertificate = (options, ...stray) => certificateOn(everyScheme, options, stray);
export const verifyCertificate: VerifyCertificate = (input, ...stray) =>
  verifyCertificateOn(everyScheme, input, stray);
