// The one reader of public keys. A keyring is any number of them, with rotations and revocations.

import { asText, unarmour } from '../base/armour.js';
import { concat, isBytes, requireBytes, startsWith, utf8 } from '../base/bytes.js';
import { invalid, refuseKey, refuseLarger } from '../base/errors.js';
import type { Runtime } from '../runtime/runtime.js';
import {
  checkedKey,
  fromBlock,
  fromDer,
  fromUnarmoured,
  type GivenKey,
  type KeyReading,
} from './forms/foreign-key.js';
import {
  decodeRevocation,
  decodeRotation,
  REVOCATION_LABEL,
  type Revocation,
  ROTATION_LABEL,
  type Rotation,
} from './keyring-blocks.js';
import { decodePublicKey, PUBLIC_KEY_LABEL, type PublicKey } from './public-key.js';

export const MAX_KEYRING_BYTES = 1 << 24;
/** How a private key file starts. */
export const KEY_FILE_MAGIC = [0x89, 0x4c, 0x53, 0x4b]; // \x89LSK

/** What `readPublicKey` gives; or what `generateKey` gives, or a signer. */
export type KeyObject =
  | { readonly scheme: string; readonly bytes: Uint8Array; readonly id?: string }
  | { readonly scheme: string; readonly publicKey: Uint8Array; readonly keyId?: string };

/** The content of a keyring, or one public key in any form. */
export type KeySource = string | Uint8Array | KeyObject;
export type Trust = KeySource | readonly KeySource[];

export interface Keyring {
  /** Those that are trusted directly. */
  readonly keys: GivenKey[];
  readonly rotations: Rotation[];
  readonly revocations: Revocation[];
}

/** A copy of a key source, which its owner can no longer change. */
type Held = Uint8Array | (Omit<PublicKey, 'id'> & { readonly id: string | undefined });

function hold(source: KeySource): Held {
  if (typeof source === 'string' || isBytes(source) || source instanceof ArrayBuffer) {
    const file = typeof source === 'string' ? source : requireBytes(source, 'the key');
    refuseLarger('the public key or keyring', file.length, MAX_KEYRING_BYTES);
    return typeof file === 'string' ? utf8(file) : concat(file);
  }
  const { scheme, publicKey, keyId, bytes = publicKey, id = keyId } = Object(source);
  if (typeof scheme !== 'string' || !isBytes(bytes))
    invalid('a public key must be the text or the bytes of its file, or what readPublicKey gives');
  return { scheme, bytes: concat(bytes), id };
}

async function readInto(
  keyring: Keyring,
  runtime: Runtime,
  file: Held,
  reading: KeyReading,
): Promise<unknown> {
  if (!isBytes(file)) {
    const key = await checkedKey(runtime, file.scheme, file.bytes);
    return keyring.keys.push(
      (file.id ?? key.id) === key.id ? key : refuseKey('the key does not match its own id'),
    );
  }
  if (startsWith(file, KEY_FILE_MAGIC)) {
    file.fill(0);
    invalid('this is a private key; its .pub file is needed');
  }
  const binary = await fromDer(runtime, file, reading);
  if (binary) return keyring.keys.push(binary);
  // Bare bytes could look like the remains of a block by chance.
  const isArmoured = /BEGIN|END|LEAFSIGN/.test(asText(file).replace(/[^A-Z]/g, '')) || file.length > 512;
  const blocks = isArmoured ? unarmour(file, 'MALFORMED_KEY', 'the public key or keyring') : [];
  if (!blocks.length) return keyring.keys.push(await fromUnarmoured(runtime, file, reading));
  if (blocks.length > 1 && blocks.some(({ label }) => label === 'CERTIFICATE'))
    refuseKey(
      `a certificate must stand alone, since no chain is checked, but there are ${blocks.length} blocks`,
    );
  for (const block of blocks) {
    if (block.label === PUBLIC_KEY_LABEL) keyring.keys.push(decodePublicKey(block.bytes));
    else if (block.label === ROTATION_LABEL) keyring.rotations.push(decodeRotation(block.bytes));
    else if (block.label === REVOCATION_LABEL) keyring.revocations.push(decodeRevocation(block.bytes));
    else keyring.keys.push(await fromBlock(runtime, block, reading));
  }
  return undefined;
}

/** Reads keys and keyrings as one, as they are when it is called. Anything damaged or unknown is an error. */
export async function readKeyring(
  runtime: Runtime,
  trust: Trust,
  reading: KeyReading = {},
): Promise<Keyring> {
  const keyring: Keyring = { keys: [], rotations: [], revocations: [] };
  for (const file of [trust].flat().map(hold)) await readInto(keyring, runtime, file, reading);
  return keyring;
}

/** Every key that a keyring names, whether it trusts it or not. */
export function keysNamedIn({ keys, rotations }: Keyring): GivenKey[] {
  return [...keys, ...rotations.map(({ successor }) => successor)];
}
