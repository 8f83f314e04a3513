// What the commands do differently for a key on a PKCS#11 token.
import {
  type GeneratedKey,
  generateKey,
  type PublicKey,
  publicKeyOnToken,
  type Traversal,
} from '../entries/node.js';
import { type KeyFlags, withKeyOptions } from './key-options.js';
import { invalid } from './refuse.js';

interface NewKeyFlags extends KeyFlags {
  readonly scheme: string;
  readonly out?: string;
  readonly traversal?: Traversal;
  readonly threads?: number;
  readonly askPassphrase?: boolean;
}

export function keygenOnToken(uri: string, flags: NewKeyFlags): Promise<GeneratedKey> {
  const { scheme, traversal, threads, out: publicKeyPath } = flags;
  if (flags.askPassphrase) invalid("a key on a token has the token's PIN, and no passphrase of its own");
  return withKeyOptions({ ...flags, key: uri }, 'Making the key', (options) =>
    generateKey(uri, { ...options, scheme, traversal, threads, publicKeyPath }),
  );
}

export function readFromToken(uri: string, flags: KeyFlags): Promise<PublicKey> {
  return withKeyOptions({ ...flags, key: uri }, 'Reading the key', (options) =>
    publicKeyOnToken(uri, options),
  );
}
