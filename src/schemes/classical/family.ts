// Ed25519 and ECDSA P-256, for the classical half of a hybrid signature.
import { concat } from '../../base/bytes.js';
import { LeafsignError, refuseKey } from '../../base/errors.js';
import { type Family, schemeCode } from '../scheme.js';

const SETS = {
  ed25519: { suite: 13, keyBytes: 32, algorithm: { name: 'Ed25519' } },
  'ecdsa-p256': {
    suite: 14,
    keyBytes: 65,
    algorithm: { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' },
  },
};
const SCALAR_BYTES = 32;

/** OpenSSL and cloud services give ECDSA's r and s as a SEQUENCE of two INTEGERs (RFC 3279, 2.2.3). */
function fromDer(der: Uint8Array): Uint8Array {
  const [tag, length, , rBytes = 0] = der;
  if (der.length === 2 * SCALAR_BYTES || tag !== 0x30 || length !== der.length - 2) return der;
  const padded = (integer: Uint8Array): Uint8Array =>
    concat(new Uint8Array(SCALAR_BYTES), integer).subarray(-SCALAR_BYTES);
  return concat(padded(der.subarray(4, 4 + rBytes)), padded(der.subarray(6 + rBytes)));
}

export const family: Family = (name) => {
  if (!Object.hasOwn(SETS, name)) return undefined;
  const { suite, keyBytes, algorithm } = SETS[name as keyof typeof SETS];
  const refuse = (error?: Error): never => {
    if (error && error.name !== 'DataError')
      throw new LeafsignError('UNKNOWN_SCHEME', `${name} needs WebCrypto, which does not have it here`, {
        cause: error,
      });
    refuseKey(
      `this is not a public key of ${name}, which has ${keyBytes} bytes${suite === 14 ? ', uncompressed' : ''}`,
    );
  };
  return {
    ...{ name, family: 'classical', code: schemeCode(suite), module: '', isClassical: true },
    normalise: (key, signature) => [key, suite === 14 ? fromDer(signature) : signature],
    async checkClassical(publicKey, message, signature) {
      if (publicKey.length !== keyBytes) refuse();
      const importing = async () =>
        crypto.subtle.importKey('raw', concat(publicKey), algorithm, false, ['verify']);
      const [signed, signing] = [concat(message), concat(signature)];
      const key = await importing().catch(refuse);
      return crypto.subtle.verify(algorithm, key, signing, signed);
    },
  };
};
