import { createCipheriv, createDecipheriv, createHmac, randomBytes, scrypt } from 'node:crypto';
import { invalid, LeafsignError } from '../../base/errors.js';

/** A function is asked only if the key needs a passphrase. */
export type Passphrase = string | Uint8Array | (() => string | Uint8Array | Promise<string | Uint8Array>);

/** scrypt with r = 8 (RFC 7914). */
export interface Kdf {
  readonly logN: number;
  readonly p: number;
  readonly salt: string;
}

const NONCE_BYTES = 12;
const TAG_BYTES = 16;
export const MAX_LOG_N = 20;
export const MAX_P = 16;

/** Gives the settings for a new passphrase, 64 MiB twice, and the key that seals under them. */
export async function newSealing(passphrase: Passphrase): Promise<{ kdf: Kdf; sealingKey: Buffer }> {
  const given = typeof passphrase === 'function' ? await passphrase() : passphrase;
  if (typeof given === 'string' && /\ufffd|\p{Surrogate}/u.test(given))
    invalid(
      'the passphrase has characters that were lost in decoding, so others would match it; give its bytes',
    );
  const kdf = { logN: 16, p: 2, salt: randomBytes(16).toString('hex') };
  return { kdf, sealingKey: await deriveKey(given, kdf) };
}

export async function deriveKey(passphrase: Passphrase, { logN, p, salt }: Kdf): Promise<Buffer> {
  const given = typeof passphrase === 'function' ? await passphrase() : passphrase;
  if (!given?.length) throw new LeafsignError('PASSPHRASE_REQUIRED', 'the passphrase is empty');
  // Keyboards differ in how they compose the same accented letter.
  const bytes = typeof given === 'string' ? Buffer.from(given.normalize('NFC')) : Buffer.from(given);
  return new Promise<Buffer>((resolve, reject) => {
    const cost = { N: 2 ** logN, r: 8, p, maxmem: 2 ** (MAX_LOG_N + 11) };
    scrypt(bytes, Buffer.from(salt, 'hex'), 32, cost, (error, key) => (error ? reject(error) : resolve(key)));
  }).finally(() => bytes.fill(0));
}

/** An independent key for one purpose. */
export function subkey(secret: Uint8Array, purpose: string): Buffer {
  return createHmac('sha256', secret).update(`leafsign ${purpose}`).digest();
}

/** AES-256-GCM: nonce, ciphertext, tag. */
export function seal(key: Uint8Array, associated: Uint8Array, secret: Uint8Array): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(associated);
  return Buffer.concat([nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()]);
}

/** Gives undefined unless the key is right and nothing has changed. */
export function unseal(key: Uint8Array, associated: Uint8Array, sealed: Uint8Array): Buffer | undefined {
  if (sealed.length < NONCE_BYTES + TAG_BYTES) return undefined;
  const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(0, NONCE_BYTES));
  decipher.setAAD(associated).setAuthTag(sealed.subarray(-TAG_BYTES));
  const secret = decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
  try {
    decipher.final();
    return secret;
  } catch {
    secret.fill(0);
    return undefined;
  }
}
