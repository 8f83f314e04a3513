import { isBytes } from '../base/bytes.js';
import { readIfPresent } from '../disk/files.js';
import { nativeVerifier } from '../runtime/node/verifier.js';
import { detectForgery, type Provenance, type SignedMessage } from '../signing/forgery.js';
import type { KeyHolder } from '../signing/holder.js';
import { Signer, type Witness } from '../signing/signer.js';
import { openKeyFile } from './key-file/holder.js';
import { GIVEN_KEY, keyContentOf } from './key-file/key-file.js';
import { isKeyFile, MAX_KEY_BYTES } from './key-file/key-format.js';
import { KEY_OPTIONS, type KeyOptions, withKeyArguments } from './key-file/open-key.js';
import type { KeyStatus } from './key-file/status.js';
import { openPem } from './pem.js';
import { openToken } from './pkcs11/holder.js';
import { isTokenUri } from './pkcs11/uri.js';

/** A holder that `openSigner` opens. */
export interface OpenedHolder extends KeyHolder {
  status(): Promise<KeyStatus>;
  /** For a stateful key whose state is kept by others. */
  readonly witness?: Witness | undefined;
  /** For a signature that is only compared and then wiped, which a few-time key need not count. */
  signUncounted?(message: Uint8Array): Promise<Uint8Array>;
}

/** Any number of signers, in any processes, may share one key. */
export class OpenedSigner extends Signer {
  readonly #holder: OpenedHolder;

  /** @internal Use `openSigner`. */
  constructor(holder: OpenedHolder) {
    super(holder, nativeVerifier, holder.witness);
    this.#holder = holder;
  }

  /** For PRUNE-HORST: whether a raw signature that verifies was really made by this key. */
  detectForgery(input: SignedMessage): Promise<Provenance>;
  detectForgery(input: SignedMessage, ...stray: unknown[]): Promise<Provenance> {
    const holder = this.#holder;
    const sign = (message: Uint8Array) => holder.signUncounted?.(message) ?? holder.sign(message, {});
    return this.track(() =>
      detectForgery({ scheme: this.scheme, publicKey: this.publicKey, sign }, input, ...(stray as [])),
    );
  }

  status(): Promise<KeyStatus> {
    return this.#holder.status();
  }
}

/** A copy, which the caller wipes. Undefined for a file that cannot be read, which the key file's holder reports. */
function contentOf(source: string | Uint8Array): Uint8Array | undefined {
  try {
    return isBytes(source) ? keyContentOf(source) : readIfPresent(source, MAX_KEY_BYTES)?.bytes;
  } catch {
    return undefined;
  }
}

async function openHolder(source: string | Uint8Array, options: KeyOptions): Promise<OpenedHolder> {
  if (isTokenUri(source)) return openToken(source as string, options);
  const content = contentOf(source);
  const place = isBytes(source) ? (content as Uint8Array) : source;
  try {
    if (!content || isKeyFile(content)) return await openKeyFile(place, options);
    return (
      (await openPem(content, isBytes(source) ? GIVEN_KEY : source, options)) ??
      (await openKeyFile(place, options))
    );
  } finally {
    content?.fill(0);
  }
}

/** Opens a key file or a classical key in PEM, by its path or its bytes; or a key on a token, by its `pkcs11:` URI. */
export function openSigner(key: string | Uint8Array, options?: KeyOptions): Promise<OpenedSigner>;
export function openSigner(
  key: string | Uint8Array,
  given?: KeyOptions,
  ...stray: unknown[]
): Promise<OpenedSigner> {
  return withKeyArguments(
    'openSigner',
    given,
    KEY_OPTIONS,
    stray,
    async (options) => new OpenedSigner(await openHolder(key, options)),
  );
}
