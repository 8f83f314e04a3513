// SLH-DSA private keys as PKCS#8 (RFC 9909). No stateful key is exported: a copy would reuse its indices.
import { armour, unarmour } from '../../base/armour.js';
import { equal, requireBytes, utf8 } from '../../base/bytes.js';
import { invalid, refuseKey, refuseLarger } from '../../base/errors.js';
import { describe, findScheme } from '../../schemes/catalogue.js';
import { keyFacts as slhDsa } from '../../schemes/slh-dsa/keys.js';
import { oidOf } from '../../trust/forms/convert.js';
import { createSigner } from '../memory/memory-signer.js';
import { createKey, type GeneratedKey } from './generate.js';
import { KeyFile, readKeyHeader } from './key-file.js';
import { KEY_OPTIONS, type KeyOptions, withKeyArguments } from './open-key.js';
import type { Passphrase } from './sealing.js';

export const MAX_PRIVATE_KEY_BYTES = 1 << 20;

export interface ImportKeyOptions extends Omit<KeyOptions, 'store'> {
  /** Opens an encrypted PKCS#8 file. `passphrase` protects the new key file. */
  readonly pkcs8Passphrase?: Passphrase | undefined;
}

export interface ExportKeyOptions extends Pick<KeyOptions, 'passphrase'> {
  /** Encrypts the result. `passphrase` opens the key file. */
  readonly pkcs8Passphrase?: Passphrase | undefined;
  /** The default is PEM. */
  readonly format?: 'pem' | 'der' | undefined;
}

/** Runs `work` on the passphrase as it is now, since the caller may wipe its bytes at once. */
function withCopy<Result>(
  passphrase: Passphrase | undefined,
  work: (copy: Passphrase | undefined) => Promise<Result>,
): Promise<Result> {
  if (!(passphrase instanceof Uint8Array)) return work(passphrase);
  const copy = new Uint8Array(passphrase);
  return work(copy).finally(() => copy.fill(0));
}

/** Gives a copy, which the caller wipes. */
function derOf(file: string | Uint8Array): Uint8Array {
  const input = typeof file === 'string' ? file : requireBytes(file, 'the private key');
  refuseLarger('the private key', input.length, MAX_PRIVATE_KEY_BYTES);
  // Decoding DER as text would leave the secret in a string, which cannot be wiped.
  if (typeof input !== 'string' && input[0] === 0x30) return new Uint8Array(input);
  const blocks = unarmour(input, 'MALFORMED_KEY', 'the private key');
  const [block, ...others] = blocks.filter(({ label }) => label.endsWith('PRIVATE KEY'));
  return block && !others.length
    ? block.bytes
    : refuseKey('this is not one PKCS#8 private key, in PEM or DER');
}

/** Writes NAME.key and NAME.pub from a PKCS#8 file, and never overwrites either. */
export function importKey(
  name: string,
  file: string | Uint8Array,
  options?: ImportKeyOptions,
): Promise<GeneratedKey>;
export function importKey(
  name: string,
  file: string | Uint8Array,
  given?: ImportKeyOptions & KeyOptions,
  ...stray: unknown[]
): Promise<GeneratedKey> {
  const known = { ...KEY_OPTIONS, pkcs8Passphrase: true } as const;
  return withKeyArguments('importKey', given, known, stray, ({ pkcs8Passphrase, ...options }) =>
    withCopy(pkcs8Passphrase, async (copy) => importDer(name, derOf(file), copy, options)),
  );
}

async function importDer(
  name: string,
  der: Uint8Array,
  pkcs8Passphrase: Passphrase | undefined,
  options: KeyOptions,
): Promise<GeneratedKey> {
  const { oid, key } = await import('./pkcs8.js')
    .then(({ decodePkcs8 }) => decodePkcs8(der, pkcs8Passphrase))
    .finally(() => der.fill(0));
  try {
    const scheme =
      slhDsa.identify?.(oid, key)?.scheme ??
      refuseKey(`only SLH-DSA keys can be imported, and this key's algorithm is ${oid}`);
    // The key is SK.seed, SK.prf, PK.seed and PK.root. The first three are our seed, and the last two are public.
    const { seedBytes, publicKeyBytes } = describe(findScheme(scheme));
    if (key.length !== 2 * publicKeyBytes)
      refuseKey(`a private key of ${scheme} has ${2 * publicKeyBytes} bytes, not ${key.length}`);
    const seed = key.subarray(0, seedBytes);
    const trial = await createSigner(scheme, seed);
    await trial.close();
    if (!equal(trial.publicKey, key.subarray(publicKeyBytes)))
      refuseKey('the private key is damaged: its seeds do not give its public key');
    return await createKey(name, { ...options, scheme }, () => seed);
  } finally {
    key.fill(0);
  }
}

/** Gives the key in a key file as PKCS#8. */
export function exportKey(path: string, options?: ExportKeyOptions): Promise<Uint8Array>;
export function exportKey(path: string, given?: ExportKeyOptions, ...stray: unknown[]): Promise<Uint8Array> {
  const known = { passphrase: true, pkcs8Passphrase: true, format: true } as const;
  return withKeyArguments('exportKey', given, known, stray, (options) =>
    withCopy(options.pkcs8Passphrase, (pkcs8Passphrase) => exportWith(path, { ...options, pkcs8Passphrase })),
  );
}

async function exportWith(path: string, options: ExportKeyOptions): Promise<Uint8Array> {
  const { passphrase, pkcs8Passphrase, format = 'pem' } = options;
  if (format !== 'pem' && format !== 'der') invalid("format must be 'pem' or 'der'");
  const { scheme } = readKeyHeader(path).publicKey;
  const oid = slhDsa.names.test(scheme) && oidOf(scheme);
  if (!oid)
    invalid(
      `only SLH-DSA keys can be exported, and ${path} is ${scheme}; \`leafsign split\` moves part of a stateful key safely`,
    );
  const file = await KeyFile.open(path, passphrase);
  try {
    const { encodePkcs8, encryptPkcs8 } = await import('./pkcs8.js');
    // The state is a version byte and then the key of FIPS 205.
    const { state } = file.read();
    const plain = encodePkcs8({ oid, key: state.subarray(1) });
    state.fill(0);
    const isPlain = pkcs8Passphrase === undefined;
    const der = isPlain ? plain : await encryptPkcs8(plain, pkcs8Passphrase).finally(() => plain.fill(0));
    if (format === 'der') return der;
    const pem = utf8(armour(isPlain ? 'PRIVATE KEY' : 'ENCRYPTED PRIVATE KEY', der));
    der.fill(0);
    return pem;
  } finally {
    file.close();
  }
}
