import { toBigEndian } from '../base/bytes.js';
import { LeafsignError } from '../base/errors.js';

export interface Segment {
  readonly address: number;
  readonly data: Uint8Array;
}

/** What an Intel HEX or S-record file means, apart from how it is written. */
export interface AddressMap {
  /** In ascending order, with a gap between any two. */
  readonly segments: readonly Segment[];
  /** 0 if the file gives none. */
  readonly startAddress: number;
}

/** What a signature says of the firmware itself. */
export interface FirmwareDigest {
  readonly reading: 'bytes' | 'address-map';
  readonly size: number;
  /** In hexadecimal. A signature has one of the two. */
  readonly sha256?: string;
  readonly sha512?: string;
}

export function formatAddress(address: number): string {
  return `0x${address.toString(16).padStart(8, '0')}`;
}

export function refuseLine(line: number, reason: string): never {
  throw new LeafsignError('MALFORMED_FIRMWARE', `line ${line}: ${reason}`);
}

export function refuseSize(limit: string): never {
  throw new LeafsignError('TOO_LARGE', `the file is past the limit of ${limit} for HEX and S-records`);
}

/** What is hashed: the start address, then each segment's address, length and data. Numbers take four bytes. */
export function* hashedPieces({ segments, startAddress }: AddressMap): Iterable<Uint8Array> {
  yield toBigEndian(startAddress, 4);
  for (const { address, data } of segments)
    yield* [toBigEndian(address, 4), toBigEndian(data.length, 4), data];
}

export const sizeOf = ({ segments }: AddressMap): number =>
  segments.reduce((sum, { data }) => sum + data.length, 0);
