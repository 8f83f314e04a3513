// Reads firmware as a verifier does: what was signed says how, and its content and name have no say.
import { LeafsignError, refuseLarger } from '../base/errors.js';
import type { Source } from '../base/source.js';
import { type AddressMap, type FirmwareDigest, refuseSize, sizeOf } from './address-map.js';
import { beginDigests, type Digests, digestMap, digestWhole, type Hashing, webDigestFor } from './digest.js';
import { MAX_RECORD_FILE_BYTES, RecordFileReader } from './record-file.js';

export const MAX_EXTRACT_BYTES = 1 << 30;

export interface CheckOptions {
  /**
   * The caller will flash the result's `image` or `segments`, not the file. That also accepts a HEX or
   * S-record file that some programmer would misread.
   */
  readonly extract?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Called as the firmware is read. `fraction` is there if the size of the file is known. */
  readonly onProgress?: ((progress: ReadProgress) => void) | undefined;
}

export interface ReadProgress {
  readonly bytesRead: number;
  readonly fraction?: number;
}

export const CHECK_OPTIONS = { extract: true, signal: true, onProgress: true } as const;

/** `segments` and `startAddress` are there for an address map. */
export interface CheckedFirmware extends Partial<AddressMap>, Digests {
  /** With `extract`, for firmware that was signed as bytes: the very bytes that were hashed. */
  readonly image?: Uint8Array;
}

export const EMPTY_FIRMWARE = 'the firmware is empty; was its stream read already, or did the build fail?';

/** A file that is too large is refused from its size, where that is known. */
export function recordReaderFor(source: Source, signed?: { size: number }): RecordFileReader {
  if ((source.size ?? 0) > MAX_RECORD_FILE_BYTES) refuseSize(`${MAX_RECORD_FILE_BYTES} bytes`);
  return new RecordFileReader(signed);
}

function refuseChanged(reason: string): never {
  throw new LeafsignError('FIRMWARE_CHANGED', `the firmware has changed: ${reason}`);
}

function refuseUnreadable(error: LeafsignError): never {
  if (error.code !== 'MALFORMED_FIRMWARE') throw error;
  refuseChanged(`it was signed as Intel HEX or S-records, but ${error.message}`);
}

/** Gives the check, to be run once `signed` is known to be genuine. A stream is not touched before then. */
export function firmwareCheck(
  hashing: Hashing,
  source: Source,
  signed: FirmwareDigest,
  { extract, onProgress }: CheckOptions,
  warn: (message: string) => void,
): () => Promise<CheckedFirmware> {
  const digest = signed.sha512 ? 'sha512' : 'sha256';
  const isBytes = signed.reading === 'bytes';
  const total = isBytes ? signed.size : source.size;
  let bytesRead = 0;
  const count = ({ length }: Uint8Array): void => {
    bytesRead += length;
    onProgress?.(total ? { bytesRead, fraction: bytesRead / total } : { bytesRead });
  };
  const requireSize = (size: number): unknown =>
    size === signed.size || refuseChanged(`it holds ${size} bytes, but ${signed.size} were signed`);
  const requireDigest = (found: Digests): Digests =>
    found[digest] === signed[digest] ? found : refuseChanged('it is not the one that was signed');

  // Hashing the caller's bytes now is quicker than keeping a copy of them.
  const early =
    isBytes && !extract && source.bytes?.length === signed.size && digestWhole(digest, source.bytes);
  if (!early) source.hold();

  async function checkBytes(): Promise<CheckedFirmware> {
    if (!signed.size) warn(EMPTY_FIRMWARE);
    if (early) {
      count(source.bytes as Uint8Array);
      return requireDigest(await early);
    }
    requireSize(source.size ?? signed.size);
    if (extract) refuseLarger('the image to extract', signed.size, MAX_EXTRACT_BYTES);
    const whole = !onProgress && webDigestFor(digest, signed.size) && (await source.readBlob());
    if (whole)
      return {
        ...requireDigest((await digestWhole(digest, whole, !extract)) as Digests),
        ...(extract && { image: whole }),
      };
    const image = extract ? new Uint8Array(signed.size) : undefined;
    const hasher = await beginDigests(hashing, digest, signed.size);
    await source.each((piece) => {
      const end = bytesRead + piece.length;
      if (end > signed.size) refuseChanged(`it is longer than the ${signed.size} bytes that were signed`);
      image?.set(piece, bytesRead);
      hasher.update(image?.subarray(bytesRead, end) ?? piece);
      count(piece);
    });
    requireSize(bytesRead);
    return { ...requireDigest(await hasher.finish()), ...(image && { image }) };
  }

  async function checkRecords(): Promise<CheckedFirmware> {
    const reader = recordReaderFor(source, signed);
    await source.each((piece) => {
      reader.update(piece);
      count(piece);
    });
    const { hazard, ...map } = reader.finish();
    requireSize(sizeOf(map));
    const digests = requireDigest(await digestMap(hashing, digest, map));
    if (hazard && !extract) {
      throw new LeafsignError(
        'FIRMWARE_UNSAFE',
        `the file is not safe to flash as it stands: ${hazard}. Take the clean image with --extract (in the library, extract: true)`,
      );
    }
    if (hazard) warn(`${hazard}; flash what was extracted, not the file`);
    return { ...map, ...digests };
  }

  return isBytes ? checkBytes : () => checkRecords().catch(refuseUnreadable);
}
