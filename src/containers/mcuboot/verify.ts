import { type OptionNames, takeOptions } from '../../base/arguments.js';
import { equal } from '../../base/bytes.js';
import { LeafsignError } from '../../base/errors.js';
import { type Input, Source } from '../../base/source.js';
import type { Runtime } from '../../runtime/runtime.js';
import {
  gather,
  MAX_BOOT_IMAGE_BYTES,
  refuseChanged,
  requireWithin,
  sha256Of,
  tagText,
} from '../foreign/bytes.js';
import { FOREIGN_OPTIONS, type ForeignInput, signerCheck, type VerifiedSigner } from '../foreign/signer.js';
import { type McubootFacts, parseMcuboot, signatureTlvOf } from './image.js';

export interface VerifyMcubootInput extends ForeignInput {
  /** The signed image, header and all. */
  readonly image: Input;
  /** The size that the header must have. */
  readonly headerSize?: number | undefined;
  /** The type that the signature's field must have. The default is 0x26. */
  readonly signatureTlv?: number | undefined;
}

export interface VerifiedMcuboot extends McubootFacts, VerifiedSigner {
  /** The very bytes that were hashed, without the header and the fields. */
  readonly firmware: Uint8Array;
}

/** Checks an image, and throws a LeafsignError unless it is good. */
export type VerifyMcuboot = (input: VerifyMcubootInput) => Promise<VerifiedMcuboot>;

const OPTIONS: OptionNames<VerifyMcubootInput> = {
  ...FOREIGN_OPTIONS,
  image: true,
  headerSize: true,
  signatureTlv: true,
};

export function verifyMcubootOn(
  runtime: Runtime,
  given: VerifyMcubootInput,
  stray?: unknown[],
): Promise<VerifiedMcuboot> {
  const source = new Source(given?.image, 'image');
  return source.during(async () => {
    const input = takeOptions('verifyMcuboot', given, OPTIONS, stray);
    const tag = signatureTlvOf(input.signatureTlv);
    const { headerSize } = input;
    if (headerSize !== undefined) requireWithin('the header size', headerSize, 1, 0xffff);
    const { find } = signerCheck(runtime, input);
    const file = await gather(source, 'the image', MAX_BOOT_IMAGE_BYTES);
    const { facts, signed, hashed, firmware } = parseMcuboot(file);
    if (facts.signatureTlv !== tag) {
      throw new LeafsignError(
        'MALFORMED_SIGNATURE',
        `the image has its signature in the TLV ${tagText(facts.signatureTlv)}, not ${tagText(tag)}; --signature-tlv (in the library, signatureTlv) sets the number`,
      );
    }
    // The version and the counter are signed only by way of the digest.
    if (!equal(sha256Of(hashed), signed.statement)) refuseChanged();
    const release = input.release === `${facts.release}+0` ? input.release : facts.release;
    const whenUnknown = `the image names the key with the SHA-256 ${facts.keyHash}, which is not trusted`;
    const [signer] = await find([signed], { release, counter: facts.counter }, whenUnknown);
    if (facts.headerSize !== (headerSize ?? facts.headerSize))
      throw new LeafsignError(
        'FIRMWARE_UNSAFE',
        `the image has a header of ${facts.headerSize} bytes, but ${headerSize} is required`,
      );
    return { ...facts, ...signer, firmware };
  });
}
