import { type OptionNames, takeOptions } from '../../base/arguments.js';
import { concat, join } from '../../base/bytes.js';
import { invalid, refuseLarger } from '../../base/errors.js';
import { Source } from '../../base/source.js';
import { MAX_EXTRACT_BYTES } from '../../image/check-firmware.js';
import { digestFirmware, type Firmware, type ReadingOptions } from '../../image/firmware.js';
import { encodeSignatures, formatSignatures, readSignatures } from '../../trust/signature-file.js';
import { type Signable, signable } from '../signable.js';
import { draftStatement, STATEMENT_OPTIONS, type StatementOptions, settledOptions } from './cosigning.js';
import { decodeRelease } from './release-statement.js';

export interface FirmwareOptions extends StatementOptions, ReadingOptions {
  /** A signature on this very release, which the result includes. What it says need not be repeated. */
  readonly add?: string | Uint8Array | undefined;
  /** Gives the signature as bytes, without its armour. */
  readonly binary?: boolean | undefined;
  /** Gives the binary signature followed by the image: an update that a bootloader can check as it stands. */
  readonly embed?: boolean | undefined;
}

export type PackedRelease<Options> = Options extends { binary: true } | { embed: true }
  ? Uint8Array
  : Options extends { binary: boolean } | { embed: boolean }
    ? Options extends { binary?: false; embed?: false }
      ? string
      : string | Uint8Array
    : string;

export const FIRMWARE_OPTIONS: OptionNames<FirmwareOptions> = {
  ...STATEMENT_OPTIONS,
  ...{ bytes: true, onWarning: true, add: true, binary: true, embed: true },
};

/** What is embedded must be what was hashed, so it is read just once. */
async function gather(source: Source): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  refuseLarger('an image to embed', source.size ?? 0, MAX_EXTRACT_BYTES);
  if (source.bytes) return concat(source.bytes);
  await source.each((piece) => {
    size += piece.length;
    refuseLarger('an image to embed', size, MAX_EXTRACT_BYTES);
    pieces.push(concat(piece));
  });
  return join(pieces);
}

/** `takeThem` gives the options, once the firmware's stream is in safe hands. */
export function releaseOf(
  firmware: Firmware,
  takeThem: () => FirmwareOptions,
): Signable<string | Uint8Array> {
  const source = new Source(firmware, 'firmware');
  const read = async () => {
    const given = takeThem();
    const earlier = given.add === undefined ? undefined : readSignatures(given.add);
    const signed = earlier && decodeRelease(earlier[0].statement);
    const options = settledOptions(given, signed);
    const reading = { ...given, digest: options.digest, bytes: given.bytes ?? signed?.reading === 'bytes' };
    const image = given.embed ? await gather(source) : undefined;
    const found = await digestFirmware(image ? new Source(image, 'firmware') : source, reading);
    if (image && found.reading !== 'bytes')
      invalid(
        'a bootloader takes an embedded image as bytes, and this is text records; convert it to .bin, or give --bytes',
      );
    return { earlier, options, found, image, isBinary: given.binary };
  };
  return signable(
    () => source.during(read),
    ({ earlier, options, found, image, isBinary }, key) => {
      const { message, sign } = draftStatement(key, found, options, 'release', earlier);
      const pack = (signature: Uint8Array): string | Uint8Array => {
        const all = sign(signature);
        return image || isBinary ? concat(encodeSignatures(all), image ?? []) : formatSignatures(all);
      };
      return { message, pack };
    },
  );
}

/** A release of one file, for `prepare` or `signAs`. */
export function firmwareRelease<const Options extends FirmwareOptions = object>(
  firmware: Firmware,
  options?: Options,
): Signable<PackedRelease<Options>>;
export function firmwareRelease(
  firmware: Firmware,
  options?: FirmwareOptions,
  ...stray: unknown[]
): Signable<string | Uint8Array> {
  return releaseOf(firmware, () => takeOptions('firmwareRelease', options, FIRMWARE_OPTIONS, stray));
}
