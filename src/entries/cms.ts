import { type CmsSignature, cmsSignatureOn } from '../containers/cms/sign.js';
import { type VerifyCms, verifyCmsOn } from '../containers/cms/verify.js';
import { everyScheme } from '../runtime/wasm/every-scheme.js';

export { type CmsFacts, type CmsSignerFacts, MAX_CMS_BYTES } from '../containers/cms/read.js';
export type { CmsOptions, CmsSignature } from '../containers/cms/sign.js';
export type { VerifiedCms, VerifyCms, VerifyCmsInput } from '../containers/cms/verify.js';
export type { X509Facts } from '../containers/x509/facts.js';
export * from './shared/container.js';

export const cmsSignature: CmsSignature = (content, options, ...stray) =>
  cmsSignatureOn(everyScheme, content, options, stray);
export const verifyCms: VerifyCms = (input, ...stray) => verifyCmsOn(everyScheme, input, stray);
