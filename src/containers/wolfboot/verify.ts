import { type OptionNames, takeOptions } from '../../base/arguments.js';
import { equal } from '../../base/bytes.js';
import { LeafsignError } from '../../base/errors.js';
import { type Input, Source } from '../../base/source.js';
import type { Runtime } from '../../runtime/runtime.js';
import { gather, MAX_BOOT_IMAGE_BYTES, refuseChanged, requireWithin, sha256Of } from '../foreign/bytes.js';
import { FOREIGN_OPTIONS, type ForeignInput, signerCheck, type VerifiedSigner } from '../foreign/signer.js';
import { APPLICATION, parseWolfBoot, type WolfBootFacts } from './image.js';
import { MAX_HEADER_BYTES, usualHeaderBytes, wolfBootSettings } from './settings.js';

export interface VerifyWolfBootInput extends ForeignInput {
  /** The signed image, header and all. */
  readonly image: Input;
  /** The bootloader's IMAGE_HEADER_SIZE, which no signature covers. */
  readonly headerSize?: number | undefined;
}

export interface VerifiedWolfBoot extends WolfBootFacts, VerifiedSigner {
  /** The very bytes that were hashed, without the header. */
  readonly firmware: Uint8Array;
}

/** Checks an image, and throws a LeafsignError unless it is good. */
export type VerifyWolfBoot = (input: VerifyWolfBootInput) => Promise<VerifiedWolfBoot>;

const OPTIONS: OptionNames<VerifyWolfBootInput> = { ...FOREIGN_OPTIONS, image: true, headerSize: true };

export function verifyWolfBootOn(
  runtime: Runtime,
  given: VerifyWolfBootInput,
  stray?: unknown[],
): Promise<VerifiedWolfBoot> {
  const source = new Source(given?.image, 'image');
  return source.during(async () => {
    const input = takeOptions('verifyWolfBoot', given, OPTIONS, stray);
    const { headerSize } = input;
    if (headerSize !== undefined) requireWithin('the header size', headerSize, 1, MAX_HEADER_BYTES);
    const { find, warn } = signerCheck(runtime, input);
    const { facts, signed, hashed } = parseWolfBoot(await gather(source, 'the image', MAX_BOOT_IMAGE_BYTES));
    // The counter is signed only by way of the digest.
    if (!equal(sha256Of(...hashed), signed.statement)) refuseChanged();
    const whenUnknown = `the image names the key with the SHA-256 ${facts.keyHash}, which is not trusted`;
    const [signer] = await find([signed], { counter: facts.counter }, whenUnknown);
    if (signed.signature.length !== wolfBootSettings(signer.scheme).IMAGE_SIGNATURE_SIZE)
      throw new LeafsignError(
        'MALFORMED_SIGNATURE',
        'the signature is bare LMS, which wolfBoot does not read',
      );
    const header = `the image has a header of ${facts.headerSize} bytes`;
    if (facts.headerSize !== (headerSize ?? facts.headerSize))
      throw new LeafsignError('FIRMWARE_UNSAFE', `${header}, but ${headerSize} is required`);
    if (!headerSize && facts.headerSize !== usualHeaderBytes(signed.signature.length))
      warn(`${header}, a size that is not signed; --header-size (in the library, headerSize) checks it`);
    if (facts.partition !== APPLICATION)
      warn(`the image is for partition ${facts.partition}, not the application`);
    if (facts.isDelta) warn('the image is a patch to another version');
    return { ...facts, ...signer, firmware: hashed[1] };
  });
}
