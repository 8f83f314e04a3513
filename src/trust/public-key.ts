import { armour } from '../base/armour.js';
import { concat, equal, toBigEndian, toHex, utf8 } from '../base/bytes.js';
import { Reader } from '../base/reader.js';
import { sha256 } from '../runtime/hashing.js';

export const PUBLIC_KEY_LABEL = 'LEAFSIGN PUBLIC KEY';
export const KEY_ID_BYTES = 16;
const MAGIC = [0x89, 0x4c, 0x53, 0x50]; // \x89LSP
const VERSION = 1;

export interface PublicKey {
  /** The scheme's canonical name. */
  readonly scheme: string;
  /** The bytes that the paper or standard defines. */
  readonly bytes: Uint8Array;
  /** In hexadecimal. */
  readonly id: string;
}

function keyId(scheme: string, bytes: Uint8Array): Uint8Array {
  return sha256(concat(utf8(`leafsign key id\0${scheme}\0`), bytes)).subarray(0, KEY_ID_BYTES);
}

export function publicKeyFrom(scheme: string, bytes: Uint8Array): PublicKey {
  return { scheme, bytes, id: toHex(keyId(scheme, bytes)) };
}

/** The binary form. The key id at its end doubles as a checksum. */
export function encodePublicKey({ scheme, bytes }: PublicKey): Uint8Array {
  const name = utf8(scheme);
  return concat(
    MAGIC,
    [VERSION, name.length],
    name,
    toBigEndian(bytes.length, 2),
    bytes,
    keyId(scheme, bytes),
  );
}

export function decodePublicKey(encoded: Uint8Array): PublicKey {
  const reader = new Reader(encoded, 'MALFORMED_KEY', 'the public key');
  reader.magic(MAGIC);
  reader.version(VERSION);
  const scheme = reader.text();
  const bytes = reader.bytes(reader.number(2));
  const id = reader.bytes(KEY_ID_BYTES);
  reader.end();
  if (!equal(id, keyId(scheme, bytes))) reader.fail('it does not match its own key id');
  return { scheme, bytes, id: toHex(id) };
}

/** The text of a `.pub` file. Its first line is a comment, which readers ignore. */
export function formatPublicKey(key: PublicKey): string {
  return `leafsign public key ${key.id} ${key.scheme}\n${armour(PUBLIC_KEY_LABEL, encodePublicKey(key))}`;
}
