// A raw signature under a keyring, in place of one bare key.
import { type OptionNames, takeOptions } from '../base/arguments.js';
import { asText, describeMistake, fromBareText } from '../base/armour.js';
import { concat, requireBytes, utf8 } from '../base/bytes.js';
import { LeafsignError } from '../base/errors.js';
import { type Input, Source } from '../base/source.js';
import type { Runtime } from '../runtime/runtime.js';
import { beginVerifying } from '../runtime/verify.js';
import type { MessageOptions } from '../schemes/scheme.js';
import { isBareSignature, SIGNATURE_LABEL } from './signature-file.js';
import { readTrust, TRUST_OPTIONS, type TrustInput } from './trust.js';

export interface VerifyMessageInput extends TrustInput, MessageOptions {
  readonly message: Input;
  /** A raw signature, as it is or in hexadecimal or base64. */
  readonly signature: string | Uint8Array;
}

export interface VerifiedMessage {
  readonly keyId: string;
  readonly scheme: string;
  readonly warnings: readonly string[];
}

export type VerifyMessage = (input: VerifyMessageInput) => Promise<VerifiedMessage>;

function refuse(signature: Uint8Array): never {
  const isRelease = isBareSignature(signature) || asText(signature).includes(SIGNATURE_LABEL);
  const mistake = describeMistake(signature);
  const reason = mistake
    ? `this is no signature: ${mistake}`
    : 'no trusted key made this signature on this message';
  throw new LeafsignError(
    'BAD_SIGNATURE',
    isRelease ? 'this is a release signature; verify it without --raw' : reason,
  );
}

/** A raw signature names no key, so the message streams past each one that could have made it. */
export function verifyMessageOn(
  runtime: Runtime,
  given: VerifyMessageInput,
  stray?: unknown[],
): Promise<VerifiedMessage> {
  const source = new Source(given?.message, 'message');
  return source.during(async () => {
    const known: OptionNames<VerifyMessageInput> = {
      ...TRUST_OPTIONS,
      message: true,
      signature: true,
      context: true,
      preHash: true,
    };
    const input = takeOptions('verifyMessage', given, known, stray);
    const file =
      typeof input.signature === 'string'
        ? utf8(input.signature)
        : requireBytes(input.signature, 'signature');
    const signature = fromBareText(file) ?? concat(file);
    const { preHash, context: asked } = input;
    const context = asked instanceof Uint8Array ? concat(asked) : asked;
    const warnings: string[] = [];
    source.hold();
    const trust = await readTrust(runtime, input, (message) => warnings.push(message))([signature]);

    const wanted = input.scheme && runtime.findScheme(input.scheme).name;
    const named = trust
      .all()
      .filter(({ scheme }) => scheme === (wanted ?? scheme) && !runtime.findScheme(scheme).isClassical);
    // Under a context or a pre-hash, only keys that have those can be the signer.
    const framing = named.filter(({ scheme }) => runtime.findScheme(scheme).frame);
    const keys = (context?.length || preHash) && framing.length ? framing : named;
    const checks = await Promise.all(
      keys.map(({ scheme, bytes }) =>
        beginVerifying(runtime, { scheme, publicKey: bytes, signature, context, preHash }),
      ),
    );
    await source.each((piece) => {
      for (const check of checks) check.update(piece);
    });
    const key = keys.find((_, i) => checks[i]?.finish()) ?? refuse(signature);
    trust.refuseRevoked(key, signature);
    return { keyId: key.id, scheme: key.scheme, warnings };
  });
}
