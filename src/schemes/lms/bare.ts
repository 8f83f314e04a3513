import { concat, requireBytes } from '../../base/bytes.js';
import { invalid } from '../../base/errors.js';
import { describe, findScheme } from '../catalogue.js';

const PREFIX_BYTES = 4;

/**
 * Gives a raw public key or signature as RFC 8554, 5.3 and 5.4 have it, without the word that HSS puts
 * first. Try it on the public key before signing: it refuses every scheme but LMS of one level.
 */
export function toBareLms(scheme: string, keyOrSignature: Uint8Array): Uint8Array {
  const found = findScheme(scheme);
  if (!found.name.startsWith('lms-'))
    invalid(`only LMS with one level has a bare form, and this key is ${found.name}`);
  const { publicKeyBytes, signatureBytes } = describe(found);
  const bytes = requireBytes(keyOrSignature, 'the key or signature');
  const sizes = [publicKeyBytes, signatureBytes];
  if (sizes.includes(bytes.length)) return concat(bytes.subarray(PREFIX_BYTES));
  if (sizes.includes(bytes.length + PREFIX_BYTES)) return concat(bytes);
  invalid(`these ${bytes.length} bytes are neither a public key nor a signature of ${found.name}`);
}
