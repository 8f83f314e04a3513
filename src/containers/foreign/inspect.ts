// What other projects' containers claim. The ASN.1 packages are loaded only for a file that needs them.
import { requireBytes } from '../../base/bytes.js';
import { LeafsignError } from '../../base/errors.js';
import type { CmsFacts } from '../cms/read.js';
import { containerOf } from '../identify.js';
import { type McubootFacts, parseMcuboot } from '../mcuboot/image.js';
import { parseWolfBoot, type WolfBootFacts } from '../wolfboot/image.js';
import type { X509Facts } from '../x509/facts.js';

export type InspectedContainer = { readonly verified: false } & (
  | ({ readonly type: 'wolfboot'; readonly signatureBytes: number } & WolfBootFacts)
  | ({ readonly type: 'mcuboot'; readonly signatureBytes: number } & McubootFacts)
  | ({ readonly type: 'cms' } & CmsFacts)
  | ({ readonly type: 'certificate-request' } & X509Facts)
);

/** Gives undefined unless the file is one certificate or request. Reading it as a key says what is wrong. */
export async function x509FactsOf(file: string | Uint8Array): Promise<X509Facts | undefined> {
  if (containerOf(file) !== 'x509') return undefined;
  const { readX509 } = await import('../x509/read.js');
  try {
    const [{ facts }, ...others] = readX509(file, 'MALFORMED_KEY', 'the certificate');
    return others.length ? undefined : facts;
  } catch (error) {
    if (error instanceof LeafsignError) return undefined;
    throw error;
  }
}

/** A certificate is left to the reader of public keys. */
export async function inspectContainer(file: string | Uint8Array): Promise<InspectedContainer | undefined> {
  const type = containerOf(file);
  if (type === 'cms') {
    const { cmsFacts, parseCms } = await import('../cms/read.js');
    return { type, verified: false, ...cmsFacts(parseCms(file)) };
  }
  if (type === 'wolfboot') {
    const { facts, signed } = parseWolfBoot(requireBytes(file, 'file'));
    return { type, verified: false, ...facts, signatureBytes: signed.signature.length };
  }
  if (type === 'mcuboot') {
    const { facts, signed } = parseMcuboot(requireBytes(file, 'file'));
    return { type, verified: false, ...facts, signatureBytes: signed.signature.length };
  }
  const facts = await x509FactsOf(file);
  return facts?.kind === 'request' ? { type: 'certificate-request', verified: false, ...facts } : undefined;
}
