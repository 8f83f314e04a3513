import { refuseStray, takeOptions } from '../base/arguments.js';
import { concat, isBytes, requireBytes } from '../base/bytes.js';
import { ASYNC_DISPOSE } from '../base/dispose.js';
import { asLeafsignError, invalid, LeafsignError } from '../base/errors.js';
import { takeTurns } from '../base/turns.js';
import { type Signable, signable } from '../containers/signable.js';
import {
  FIRMWARE_OPTIONS,
  type FirmwareOptions,
  type PackedRelease,
  releaseOf,
} from '../containers/statement/release.js';
import type { Firmware } from '../image/firmware.js';
import type { Runtime } from '../runtime/runtime.js';
import { verifyOn } from '../runtime/verify.js';
import { framingOf } from '../schemes/scheme.js';
import type { KeySource } from '../trust/keyring.js';
import { encodeRotation, formatRotation } from '../trust/keyring-blocks.js';
import { readOneKey } from '../trust/one-key.js';
import { type PublicKey, publicKeyFrom } from '../trust/public-key.js';
import { identityOf } from '../trust/revoked.js';
import { refuseReservedMessage, typeOf } from '../trust/statement.js';
import {
  KEY_SIGN_OPTIONS,
  type KeyHolder,
  type KeySignOptions,
  SIGNING_OPTIONS,
  type SigningOptions,
} from './holder.js';

export interface SignFirmwareOptions extends FirmwareOptions, SigningOptions {}

/** Sees each signature that has verified, and throws if it must be withheld. */
export type Witness = (signature: Uint8Array) => Promise<void>;

/** A call whose arguments have been taken, and which waits for its signer. */
export type Call<Result> = (signer: Signer) => Promise<Result>;

export function firmwareCall(
  firmware: Firmware,
  given: SignFirmwareOptions | undefined,
  stray: unknown[],
): Call<string | Uint8Array> {
  let options: SignFirmwareOptions = {};
  const release = releaseOf(firmware, () => {
    options = takeOptions('signFirmware', given, { ...FIRMWARE_OPTIONS, ...SIGNING_OPTIONS }, stray);
    return options;
  });
  return (signer) =>
    signer.signAs(release, { deterministic: options.deterministic, allowOverLimit: options.allowOverLimit });
}

export function rawCall(
  message: Uint8Array,
  given: KeySignOptions | undefined,
  stray: unknown[],
): Call<Uint8Array> {
  const { context, preHash, ...options } = takeOptions('sign', given, KEY_SIGN_OPTIONS, stray);
  const copy = concat(requireBytes(message, 'message'));
  refuseReservedMessage(copy);
  const draft = {
    message: copy,
    context: isBytes(context) ? concat(context) : context,
    preHash,
    pack: (raw: Uint8Array) => raw,
  };
  return (signer) => signer.signAs({ draft: async () => draft }, options);
}

/** Signs with any key holder. No signature leaves it unverified, since a faulty one can give a one-time key away. */
export class Signer {
  readonly scheme: string;
  readonly keyId: string;
  /** The raw public key. */
  readonly publicKey: Uint8Array;
  readonly #key: PublicKey;
  readonly #holder: KeyHolder;
  readonly #runtime: Runtime;
  readonly #witness: Witness | undefined;
  readonly #calls = new Set<Promise<unknown>>();
  readonly #inTurn = takeTurns();
  #closing: Promise<void> | undefined;

  /** @internal Use `signerFrom` or `openSigner`. */
  constructor(holder: KeyHolder, runtime: Runtime, witness?: Witness) {
    const key = publicKeyFrom(holder.scheme, concat(holder.publicKey));
    [this.#holder, this.#runtime, this.#key, this.#witness] = [holder, runtime, key, witness];
    [this.scheme, this.keyId, this.publicKey] = [key.scheme, key.id, concat(key.bytes)];
  }

  /** Gives the text of a `.sig` file; or bytes, with `binary` or `embed`. */
  signFirmware<const Options extends SignFirmwareOptions = object>(
    firmware: Firmware,
    options?: Options,
  ): Promise<PackedRelease<Options>>;
  signFirmware(
    firmware: Firmware,
    options?: SignFirmwareOptions,
    ...stray: unknown[]
  ): Promise<string | Uint8Array> {
    return firmwareCall(firmware, options, stray)(this);
  }

  /** Gives a raw signature: exactly the bytes that the paper or standard defines. */
  sign(message: Uint8Array, options?: KeySignOptions): Promise<Uint8Array>;
  async sign(message: Uint8Array, options?: KeySignOptions, ...stray: unknown[]): Promise<Uint8Array> {
    return rawCall(message, options, stray)(this);
  }

  /** Signs in any container. */
  signAs<Packed>(content: Signable<Packed>, options?: SigningOptions): Promise<Packed>;
  signAs<Packed>(content: Signable<Packed>, options?: SigningOptions, ...stray: unknown[]): Promise<Packed> {
    return this.track(async () => {
      const signing = takeOptions('signAs', options, SIGNING_OPTIONS, stray);
      if (typeof content?.draft !== 'function') invalid('signAs takes what a container gives');
      const { message, context, preHash, pack } = await content.draft(this.#key);
      return pack(await this.#signChecked(message, { ...signing, context, preHash }));
    });
  }

  /** Gives a keyring's text in which this key names its successor. `rotateKey` checks it against a keyring first. */
  signRotation(successor: KeySource): Promise<string>;
  async signRotation(successor: KeySource, ...stray: unknown[]): Promise<string> {
    refuseStray('signRotation', stray);
    return this.signAs(
      signable(
        () => readOneKey(this.#runtime, successor),
        (to, key) => {
          if (identityOf(to) === identityOf(key)) invalid('a key cannot be its own successor');
          if (
            this.#runtime.findScheme(key.scheme).isClassical &&
            !this.#runtime.findScheme(to.scheme).isClassical
          )
            invalid('a classical key cannot vouch for a hash-based one; trust the new key directly');
          const statement = encodeRotation(key.id, to);
          return { message: statement, pack: (signature) => formatRotation({ statement, signature }) };
        },
      ),
    );
  }

  /** Undefined for a stateless key, or where the holder cannot tell. */
  async nextIndex(): Promise<bigint | undefined> {
    return this.#holder.nextIndex?.();
  }

  /** Finishes the calls already made, and then lets go of the key. */
  close(): Promise<void> {
    this.#closing ??= Promise.allSettled(this.#calls).then(() => this.#holder.close?.());
    return this.#closing;
  }

  /** Closes it at the end of an `await using` block. */
  [ASYNC_DISPOSE](): Promise<void> {
    return this.close();
  }

  protected async track<Result>(call: () => Promise<Result>): Promise<Result> {
    if (this.#closing) throw new LeafsignError('CLOSED', 'the signer is closed');
    const result = call();
    this.#calls.add(result);
    return result.finally(() => this.#calls.delete(result));
  }

  #refuseUnhonoured(options: KeySignOptions): void {
    framingOf(this.#runtime.findScheme(this.scheme), options);
    const asked = {
      context: options.context?.length,
      preHash: options.preHash,
      deterministic: options.deterministic,
    };
    for (const name of ['context', 'preHash', 'deterministic'] as const) {
      if (asked[name] && !this.#holder.honours?.includes(name))
        invalid(`the holder of this key cannot obey ${name}`);
    }
  }

  async #signChecked(message: Uint8Array, options: KeySignOptions): Promise<Uint8Array> {
    this.#refuseUnhonoured(options);
    if (this.#runtime.findScheme(this.scheme).isClassical && !typeOf(message))
      invalid(`a key of ${this.scheme} signs only releases, beside a hash-based key`);
    const { scheme, bytes: publicKey } = this.#key;
    const stated = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    let signature: Uint8Array;
    try {
      const given = await this.#holder.sign(concat(message), stated);
      signature = concat(requireBytes(given, "what the holder's sign gives"));
    } catch (error) {
      throw asLeafsignError(error, 'SIGNER_FAILED', `the holder of the key ${this.keyId} did not sign`);
    }
    const { context, preHash } = options;
    const { normalise, checkClassical } = this.#runtime.findScheme(scheme);
    signature = normalise?.(publicKey, signature)[1] ?? signature;
    const check = (): Promise<boolean> =>
      checkClassical?.(publicKey, message, signature) ??
      verifyOn(this.#runtime, { scheme, publicKey, message, signature, context, preHash });
    if (await this.#inTurn(check)) {
      if (this.#witness) await this.#inTurn(() => this.#witness?.(signature));
      return signature;
    }
    throw new LeafsignError(
      'SELF_CHECK_FAILED',
      `a signature by the key ${this.keyId} did not verify, and was withheld; its holder or this machine is faulty, or the public key is another's`,
    );
  }
}

/** Checks a holder's key, and wraps it. */
export async function signerOn(
  runtime: Runtime,
  holder: KeyHolder,
  stray: unknown[] = [],
  witnessFor?: (key: PublicKey) => Promise<Witness | undefined>,
): Promise<Signer> {
  refuseStray('signerFrom', stray);
  const { scheme, publicKey, honours, sign, nextIndex, close } = Object(holder) as KeyHolder;
  if (typeof sign !== 'function')
    invalid('a key holder has a publicKey, its scheme, and a function named sign');
  // A service gives its key as SPKI as often as bare.
  const key = await readOneKey(runtime, publicKey, { scheme });
  const bound = {
    sign: sign.bind(holder),
    ...(nextIndex && { nextIndex: nextIndex.bind(holder) }),
    ...(close && { close: close.bind(holder) }),
  };
  return new Signer(
    { ...bound, scheme: key.scheme, publicKey: key.bytes, honours: honours && [...honours] },
    runtime,
    await witnessFor?.(key),
  );
}
