// What every signed statement starts with.
import { concat, equal, fromHex, startsWith, toBigEndian, toHex } from '../base/bytes.js';
import { type ErrorCode, invalid, LeafsignError } from '../base/errors.js';
import type { Reader } from '../base/reader.js';
import { KEY_ID_BYTES } from './public-key.js';

/** Every statement starts with this, and no raw signature may be made on a message that does. */
const MAGIC = [0x89, 0x4c, 0x45, 0x41, 0x46, 0x53, 0x49, 0x47]; // \x89LEAFSIG
const TYPES = { release: 1, rotation: 2, revocation: 3, manifest: 4 } as const;
/** The magic, the type and the version come before the key id and the time, and the content after them. */
const [SIGNER_AT, CONTENT_AT] = [10, 34];
export const LAST_SECOND = 253402300799; // of the year 9999

export interface Heading {
  readonly keyId: string;
  /** By the clock of whoever made the statement. No check depends on it. */
  readonly time: Date;
}

export type StatementType = keyof typeof TYPES;

/** Undefined if the bytes are no statement. */
export function typeOf(bytes: Uint8Array): StatementType | undefined {
  return (Object.keys(TYPES) as StatementType[]).find((type) => startsWith(bytes, [...MAGIC, TYPES[type]]));
}

/** Whether two statements differ only in who signed them, and when. */
export function saySame(a: Uint8Array, b: Uint8Array): boolean {
  return startsWith(a, b.subarray(0, SIGNER_AT)) && equal(a.subarray(CONTENT_AT), b.subarray(CONTENT_AT));
}

export function refuseReservedMessage(message: Uint8Array): void {
  if (startsWith(message, MAGIC)) {
    throw new LeafsignError(
      'RESERVED_MESSAGE',
      'the message starts like a leafsign statement, so a raw signature on it could pass for a release',
    );
  }
}

/** The fields that every statement starts with. */
export function encodeHeading(
  type: StatementType,
  keyId: string,
  time = new Date(),
  version = 1,
): Uint8Array {
  const seconds = time instanceof Date ? Math.floor(time.getTime() / 1000) : Number.NaN;
  if (!(seconds >= 0 && seconds <= LAST_SECOND)) invalid('time must be a Date from 1970 to 9999');
  return concat(MAGIC, [TYPES[type], version], fromHex(keyId), toBigEndian(seconds, 8));
}

export function decodeHeading(
  reader: Reader,
  type: StatementType,
  newerCode?: ErrorCode,
  newest = 1,
): [Heading, version: number] {
  reader.magic(MAGIC);
  if (reader.number(1) !== TYPES[type]) reader.fail(`it is not about a ${type}`);
  const version = reader.version(newest, newerCode);
  const keyId = toHex(reader.bytes(KEY_ID_BYTES));
  const seconds = reader.number(8);
  if (seconds > LAST_SECOND) reader.fail('its time is out of range');
  return [{ keyId, time: new Date(seconds * 1000) }, version];
}
