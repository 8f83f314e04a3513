// The calls, other than `openSigner`, that take a pkcs11: URI in place of a key file.
import { takeOptions } from '../base/arguments.js';
import { invalid } from '../base/errors.js';
import type { PublicKey } from '../trust/public-key.js';
import * as file from './key-file/generate.js';
import { KEY_OPTIONS, type KeyOptions } from './key-file/open-key.js';
import { keyStatus as fileStatus, type KeyStatus } from './key-file/status.js';
import { findKeyPair, findPublicKey } from './pkcs11/find-key.js';
import { generateOnToken } from './pkcs11/generate.js';
import { Session } from './pkcs11/session.js';
import { statusOf } from './pkcs11/status.js';
import { isTokenUri, parseTokenUri } from './pkcs11/uri.js';

export interface GenerateKeyOptions extends file.GenerateKeyOptions {
  /** For a key on a token. It is LABEL.pub unless given. */
  readonly publicKeyPath?: string | undefined;
}

/** Writes NAME.key (mode 0600) and NAME.pub, or makes a key on a token. It never overwrites. */
export function generateKey(name: string, options?: GenerateKeyOptions): Promise<file.GeneratedKey>;
export async function generateKey(
  name: string,
  given?: GenerateKeyOptions,
  ...stray: unknown[]
): Promise<file.GeneratedKey> {
  const known = { ...KEY_OPTIONS, scheme: true, traversal: true, publicKeyPath: true } as const;
  const { publicKeyPath, ...options } = takeOptions('generateKey', given, known, stray);
  if (isTokenUri(name)) return generateOnToken(name, options, publicKeyPath);
  if (publicKeyPath !== undefined)
    invalid("only a key on a token takes a path for its public key; a key file's is NAME.pub");
  return file.generateKey(name, options);
}

/** Reads where a key stands, and changes nothing. A key file needs no passphrase, but a token needs its PIN. */
export function keyStatus(key: string | Uint8Array, options?: KeyOptions): Promise<KeyStatus>;
export async function keyStatus(
  key: string | Uint8Array,
  given?: KeyOptions,
  ...stray: unknown[]
): Promise<KeyStatus> {
  const options = takeOptions('keyStatus', given, KEY_OPTIONS, stray);
  if (!isTokenUri(key)) return fileStatus(key, options);
  return Session.use(parseTokenUri(key as string), options, async (session) =>
    statusOf(session, await findKeyPair(session)),
  );
}

/** Gives a token's public key, for `writePublicKey` or as `trust`. Most need no PIN. */
export function publicKeyOnToken(uri: string, options?: KeyOptions): Promise<PublicKey>;
export async function publicKeyOnToken(
  uri: string,
  given?: KeyOptions,
  ...stray: unknown[]
): Promise<PublicKey> {
  const options = takeOptions('publicKeyOnToken', given, KEY_OPTIONS, stray);
  return Session.use(parseTokenUri(String(uri)), options, findPublicKey);
}
