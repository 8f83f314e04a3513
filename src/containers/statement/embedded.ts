// An update: a binary signature, followed by its image.
import { takeOptions } from '../../base/arguments.js';
import { concat, join } from '../../base/bytes.js';
import { LeafsignError, refuseLarger } from '../../base/errors.js';
import { Source } from '../../base/source.js';
import type { Firmware } from '../../image/firmware.js';
import type { Runtime } from '../../runtime/runtime.js';
import {
  HEADER_BYTES,
  MAX_SIGNATURE_FILE_BYTES,
  readSignatures,
  type Signatures,
  signatureLength,
} from '../../trust/signature-file.js';
import {
  type Requirements,
  requirementNames,
  StatementCheck,
  type VerifiedRelease,
} from './verify-firmware.js';

export interface VerifyEmbeddedInput extends Requirements {
  readonly update: Firmware;
}

/** With `extract`, the result's `image` is the update without its signature. */
export type VerifyEmbedded = (input: VerifyEmbeddedInput) => Promise<VerifiedRelease>;

function lengthIn(front: Uint8Array): number {
  const length = signatureLength(front);
  if (!length)
    throw new LeafsignError('MALFORMED_SIGNATURE', 'the file does not start with an embedded signature');
  refuseLarger('the embedded signature', length, MAX_SIGNATURE_FILE_BYTES, 'MALFORMED_SIGNATURE');
  return length;
}

/** `front` is at least the signature. */
export function splitUpdate(front: Uint8Array): [Signatures, rest: Uint8Array] {
  const length = lengthIn(front);
  return [readSignatures(front.subarray(0, length)), front.subarray(length)];
}

async function splitStream(
  pieces: AsyncGenerator<Uint8Array>,
): Promise<[Signatures, AsyncIterable<Uint8Array>]> {
  const parts: Uint8Array[] = [];
  for (let [size, wanted] = [0, HEADER_BYTES]; size < wanted; ) {
    const { value, done } = await pieces.next();
    if (done) break;
    parts.push(concat(value));
    size += value.length;
    if (wanted === HEADER_BYTES && size >= wanted) wanted = lengthIn(join(parts));
  }
  const [signatures, start] = splitUpdate(join(parts));
  async function* image(): AsyncIterable<Uint8Array> {
    yield start;
    yield* pieces;
  }
  return [signatures, image()];
}

export function verifyEmbeddedOn(
  runtime: Runtime,
  given: VerifyEmbeddedInput,
  stray?: unknown[],
): Promise<VerifiedRelease> {
  const source = new Source(given?.update, 'update');
  return source.during(async () => {
    const check = new StatementCheck(
      runtime,
      takeOptions('verifyEmbedded', given, { ...requirementNames(), update: true }, stray),
    );
    const pieces = source.pieces();
    try {
      const [signatures, image] = source.bytes ? splitUpdate(source.bytes) : await splitStream(pieces);
      return await check.release(signatures, new Source(image, 'update'));
    } finally {
      await pieces.return(undefined);
    }
  }, given?.signal);
}
