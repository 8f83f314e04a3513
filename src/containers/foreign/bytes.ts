// What other projects' containers share in reading their input.

import { concat, startsWith } from '../../base/bytes.js';
import { invalid, LeafsignError, refuseLarger } from '../../base/errors.js';
import type { Source } from '../../base/source.js';
import { EMPTY_FIRMWARE } from '../../image/check-firmware.js';
import { RecordDetector } from '../../image/record-detector.js';
import { beginHash } from '../../runtime/hashing.js';
import { LAST_SECOND } from '../../trust/statement.js';

/** A bootloader's image is held in memory. */
export const MAX_BOOT_IMAGE_BYTES = 1 << 30;

/** Gives a copy. Bytes have been copied by the time it returns. */
export async function gather(source: Source, subject: string, limit: number): Promise<Uint8Array> {
  refuseLarger(subject, source.size ?? 0, limit);
  const pieces: Uint8Array[] = [];
  let size = 0;
  await source.each((piece) => {
    size += piece.length;
    refuseLarger(subject, size, limit);
    pieces.push(new Uint8Array(piece));
  });
  if (pieces.length === 1) return pieces[0] as Uint8Array;
  const whole = new Uint8Array(size);
  for (let at = size, piece = pieces.pop(); piece; piece = pieces.pop()) {
    at -= piece.length;
    whole.set(piece, at);
  }
  return whole;
}

/** Reads what goes behind a bootloader's header, and refuses what could never boot from there. */
export async function gatherPayload(
  source: Source,
  loader: { readonly name: string; readonly magic: readonly number[] },
  asItIs: boolean | undefined,
): Promise<Uint8Array> {
  // The rest of the limit is for the header and the signature, so that whatever is signed can be verified.
  const payload = await gather(source, 'the firmware', MAX_BOOT_IMAGE_BYTES - (1 << 17));
  const refuse = (reason: string): never => {
    const way = '--bytes (in the library, bytes: true) signs the file exactly as it is';
    throw new LeafsignError('MALFORMED_FIRMWARE', `${reason}; ${way}`);
  };
  if (!payload.length) throw new LeafsignError('MALFORMED_FIRMWARE', EMPTY_FIRMWARE);
  if (asItIs) return payload;
  if (startsWith(payload, loader.magic)) refuse(`the firmware has ${loader.name}'s header already`);
  if (new RecordDetector().update(payload))
    refuse(
      `the firmware looks like Intel HEX or S-records, and ${loader.name} runs a binary, such as \`objcopy -O binary\` writes`,
    );
  return payload;
}

export function sha256Of(...parts: readonly Uint8Array[]): Uint8Array {
  const hasher = beginHash();
  for (const part of parts) hasher.update(part);
  return concat(hasher.finish());
}

export function toLittleEndian(value: number, length: number): Uint8Array {
  return new Uint8Array(length).map((_, i) => Math.floor(value / 256 ** i) % 256);
}

export function fromLittleEndian(bytes: Uint8Array): number {
  return bytes.reduceRight((sum, byte) => 256 * sum + byte, 0);
}

/** Both bootloaders write a field as a tag, a length and a value. */
export function field(tag: number, value: Uint8Array): Uint8Array {
  return concat(toLittleEndian(tag, 2), toLittleEndian(value.length, 2), value);
}

export const tagText = (tag: number): string => `0x${tag.toString(16).padStart(2, '0')}`;

export function requireWithin(name: string, value: unknown, least: number, most: number): number {
  if (Number.isInteger(value) && (value as number) >= least && (value as number) <= most)
    return value as number;
  invalid(`${name} must be a whole number from ${least} to ${most}`);
}

export function secondsOf(time: Date): number {
  const seconds = time instanceof Date ? Math.floor(time.getTime() / 1000) : Number.NaN;
  return seconds >= 0 && seconds <= LAST_SECOND ? seconds : invalid('time must be a Date from 1970 to 9999');
}

export function refuseChanged(): never {
  throw new LeafsignError('FIRMWARE_CHANGED', 'the firmware has changed: it is not the one that was signed');
}
