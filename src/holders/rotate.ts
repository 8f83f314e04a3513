import { type OptionNames, takeOptions } from '../base/arguments.js';
import { nativeVerifier } from '../runtime/node/verifier.js';
import { addRotation, type KeyringChange } from '../signing/keyring-file.js';
import type { Signer } from '../signing/signer.js';
import type { KeySource } from '../trust/keyring.js';
import { readOneKey } from '../trust/one-key.js';
import { KEY_OPTIONS, type KeyOptions } from './key-file/open-key.js';
import { openSigner } from './open.js';

export interface RotateKeyOptions extends KeyOptions {
  readonly to: KeySource;
  /** The keyring's path. */
  readonly keyring: string;
}

/** Has a key sign its successor. A signer stays open. */
export function rotateKey(
  key: string | Uint8Array | Signer,
  options: RotateKeyOptions,
): Promise<KeyringChange>;
export async function rotateKey(
  key: string | Uint8Array | Signer,
  given: RotateKeyOptions,
  ...stray: unknown[]
): Promise<KeyringChange> {
  const isOpen = typeof (key as Signer)?.signRotation === 'function';
  const known = { to: true, keyring: true, ...(!isOpen && KEY_OPTIONS) } as OptionNames<RotateKeyOptions>;
  const { to, keyring, ...keyOptions } = takeOptions('rotateKey', given, known, stray);
  const opening = isOpen ? undefined : openSigner(key as string | Uint8Array, keyOptions);
  try {
    const [successor, signer] = await Promise.all([
      readOneKey(nativeVerifier, to),
      opening ?? (key as Signer),
    ]);
    return await addRotation(signer, successor, keyring);
  } finally {
    await opening?.then(
      (signer) => signer.close(),
      () => {},
    );
  }
}
