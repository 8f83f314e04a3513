// Reading and writing one public key.
import { refuseStray, takeOptions } from '../../base/arguments.js';
import { armour } from '../../base/armour.js';
import { concat, utf8 } from '../../base/bytes.js';
import { invalid } from '../../base/errors.js';
import type { Runtime } from '../../runtime/runtime.js';
import { findScheme, profileOf } from '../../schemes/catalogue.js';
import type { KeySource } from '../keyring.js';
import { type ReadPublicKeyOptions, readOneKey, readOnlyKey, requireWholeName } from '../one-key.js';
import { formatPublicKey, type PublicKey } from '../public-key.js';
import { formatCArray } from './c-array.js';

export const PUBLIC_KEY_FORMATS = ['leafsign', 'raw', 'pem', 'der', 'c'] as const;
export type PublicKeyFormat = (typeof PUBLIC_KEY_FORMATS)[number];

/** Reads one key in any form. From a keyring it gives the one key that the keyring trusts, or refuses. */
export type ReadPublicKey = (file: KeySource, options?: ReadPublicKeyOptions) => Promise<PublicKey>;

export async function readPublicKeyOn(
  runtime: Runtime,
  file: KeySource,
  given?: ReadPublicKeyOptions,
  stray?: unknown[],
): Promise<PublicKey> {
  const known = { scheme: true, signature: true, keyId: true, onWarning: true } as const;
  return readOneKey(runtime, file, takeOptions('readPublicKey', given, known, stray));
}

export function oidOf(name: string): string | undefined {
  const scheme = findScheme(name);
  return profileOf(scheme).oid?.(scheme);
}

/** `name` becomes the identifiers of a C array. An HSS key's SPKI converts to `raw`, `pem` or `der` as it is. */
export type WritePublicKey = (key: KeySource, format: PublicKeyFormat, name?: string) => Promise<Uint8Array>;

export async function writePublicKeyOn(
  runtime: Runtime,
  source: KeySource,
  format: PublicKeyFormat,
  name = 'leafsign',
  stray: unknown[] = [],
): Promise<Uint8Array> {
  refuseStray('writePublicKey', stray);
  if (!PUBLIC_KEY_FORMATS.includes(format))
    invalid(`the format must be one of ${PUBLIC_KEY_FORMATS.join(', ')}`);
  if (typeof name !== 'string') invalid('the name must be text');
  const key = await readOnlyKey(runtime, source, {});
  if (format === 'raw') return key.bytes;
  if (format === 'leafsign') return utf8(formatPublicKey(requireWholeName(key)));
  if (format === 'c') return utf8(formatCArray(requireWholeName(key), name));
  const der = await spkiOf(key);
  return format === 'der' ? der : utf8(armour('PUBLIC KEY', der));
}

async function spkiOf({ scheme: name, bytes }: PublicKey): Promise<Uint8Array> {
  const scheme = findScheme(name);
  const prefix = profileOf(scheme).spkiPrefix?.(scheme);
  if (prefix) return concat(prefix, bytes);
  const oid = oidOf(name) ?? invalid(`no standard gives ${name} an SPKI; use the format leafsign, raw or c`);
  return (await import('./der.js')).encodeSpki({ oid, key: bytes });
}
