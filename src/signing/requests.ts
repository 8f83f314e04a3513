// Signing in three steps, which may be on different machines: prepare, approve or sign elsewhere, attach.

import { refuseStray, takeOptions } from '../base/arguments.js';
import { fromBareText } from '../base/armour.js';
import { concat, equal, requireBytes, utf8 } from '../base/bytes.js';
import { invalid, LeafsignError } from '../base/errors.js';
import { describeRequest, type Request, readRequest } from '../containers/request.js';
import type { Signable } from '../containers/signable.js';
import { kindOf, signaturesOf } from '../containers/signatures.js';
import type { Runtime } from '../runtime/runtime.js';
import type { KeySource } from '../trust/keyring.js';
import { readOneKey } from '../trust/one-key.js';
import type { PublicKey } from '../trust/public-key.js';
import { type KeyHolder, SIGNING_OPTIONS, type SigningOptions } from './holder.js';
import type { Signer } from './signer.js';

/** Gives exactly the bytes that the key must sign. It needs only the public key. */
export type Prepare = (content: Signable<unknown>, key: KeySource) => Promise<Uint8Array>;

export async function prepareOn(
  runtime: Runtime,
  content: Signable<unknown>,
  key: KeySource,
  stray: unknown[],
): Promise<Uint8Array> {
  refuseStray('prepare', stray);
  if (typeof content?.draft !== 'function')
    invalid('prepare takes what a container gives, such as firmwareRelease(firmware)');
  return (await content.draft(await readOneKey(runtime, key))).message;
}

function requireKey({ keyId, fits }: Request, key: PublicKey): void {
  if (keyId !== undefined && keyId !== key.id)
    invalid(`the request is for the key ${keyId}, and this is ${key.id}`);
  if (fits?.(key) === false) invalid(`the request was prepared for another key than ${key.id}`);
}

export interface ApproveOptions extends SigningOptions {
  /** Is shown the request before anything is signed, and gives true to go on. */
  readonly confirm?: ((request: Request) => boolean | Promise<boolean>) | undefined;
}

/** Gives the finished file if the request is enough to make it, and otherwise the raw signature, for `attach`. */
export function approve(
  signer: Signer,
  request: Uint8Array,
  options?: ApproveOptions,
): Promise<string | Uint8Array>;
export async function approve(
  signer: Signer,
  request: Uint8Array,
  given?: ApproveOptions,
  ...stray: unknown[]
): Promise<string | Uint8Array> {
  const { confirm, ...options } = takeOptions('approve', given, { ...SIGNING_OPTIONS, confirm: true }, stray);
  const message = concat(requireBytes(request, 'the request'));
  const draft = async (key: PublicKey) => {
    const shown = await describeRequest(message);
    requireKey(shown, key);
    if (confirm && (await confirm(shown)) !== true)
      throw new LeafsignError('CANCELLED', 'the request was not approved');
    return { message, pack: shown.pack ?? ((signature: Uint8Array) => signature) };
  };
  return signer.signAs({ draft }, options);
}

export interface AttachInput<Packed> {
  readonly request: Uint8Array;
  /** A raw signature, as it is or in hexadecimal or base64. */
  readonly signature: string | Uint8Array;
  readonly key: KeySource;
  /** What was given to `prepare`, made again with the same time, where the request is not enough to pack. */
  readonly content?: Signable<Packed> | undefined;
}

/** Verifies a signature that was made elsewhere, and packs it. */
export type Attach = <Packed = string | Uint8Array>(input: AttachInput<Packed>) => Promise<Packed>;

/** What `approve` wrote will do as well. */
function rawIn(file: string | Uint8Array): Uint8Array {
  const bytes = typeof file === 'string' ? utf8(file) : concat(requireBytes(file, 'signature'));
  return kindOf(bytes) ? signaturesOf(bytes)[0].signature : (fromBareText(bytes) ?? bytes);
}

/** The signature passes through a signer, so it meets every check that a holder's would. */
export async function attachOn<Packed>(
  runtime: Runtime,
  signerFrom: (holder: KeyHolder) => Promise<Signer>,
  given: AttachInput<Packed>,
  stray: unknown[],
): Promise<Packed> {
  const input = takeOptions(
    'attach',
    given,
    { request: true, signature: true, key: true, content: true },
    stray,
  );
  const [message, raw] = [concat(requireBytes(input.request, 'the request')), rawIn(input.signature)];
  const { scheme, bytes: publicKey, id } = await readOneKey(runtime, input.key);
  const shown = await readRequest(message);
  if (shown) requireKey(shown, { scheme, bytes: publicKey, id });
  const draft = async (key: PublicKey) => {
    const again = await input.content?.draft(key);
    if (again && !equal(again.message, message))
      invalid('these files and options do not give the request; use those that it was prepared from');
    const pack = again?.pack ?? (shown?.pack as ((signature: Uint8Array) => Packed) | undefined);
    return {
      message,
      pack:
        pack ??
        invalid(
          'this request is not enough to pack; also give the files and options that it was prepared from',
        ),
    };
  };
  const signer = await signerFrom({ scheme, publicKey, sign: () => raw });
  return signer.signAs({ draft }).catch((error: LeafsignError) => {
    if (error.code !== 'SELF_CHECK_FAILED') throw error;
    const hint = scheme.includes('slh-dsa') ? '; it must be pure SLH-DSA, with an empty context' : '';
    throw new LeafsignError(
      'BAD_SIGNATURE',
      `this is not a signature on the request by the key ${id}${hint}`,
    );
  });
}
