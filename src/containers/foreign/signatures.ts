import type { SignedStatement } from '../../trust/signature-file.js';
import type { ForeignContainer } from '../identify.js';
import { parseMcuboot } from '../mcuboot/image.js';
import { parseWolfBoot } from '../wolfboot/image.js';
import type { ForeignSignature } from './signer.js';

export interface FoundSignature extends SignedStatement {
  /** Only a container's signature has this. */
  readonly fits?: ForeignSignature['fits'];
  /** It came along with the file's own signature, as a certificate in CMS does, and may well be another key's. */
  readonly isIncidental?: true;
}

/** Every raw signature in a container, with the bytes that it is on. The content need not be there. */
export async function signaturesInContainer(
  container: ForeignContainer,
  file: Uint8Array,
): Promise<readonly FoundSignature[]> {
  if (container === 'wolfboot') return [parseWolfBoot(file).signed];
  if (container === 'mcuboot') return [parseMcuboot(file).signed];
  if (container === 'x509') {
    const { readX509 } = await import('../x509/read.js');
    return readX509(file, 'MALFORMED_SIGNATURE', 'the certificate').map(({ signed }) => signed);
  }
  const { signers, certificates } = (await import('../cms/read.js')).parseCms(file);
  return [...signers, ...certificates.map(({ signed }) => ({ ...signed, isIncidental: true as const }))];
}
