// What a key says of a release. The layouts are in docs/formats.md.
import { requireCounter } from '../../base/arguments.js';
import { concat, fromHex, toBigEndian, toHex, utf8 } from '../../base/bytes.js';
import { invalid, LeafsignError } from '../../base/errors.js';
import { Reader } from '../../base/reader.js';
import type { FirmwareDigest } from '../../image/address-map.js';
import { decodeHeading, encodeHeading, type Heading } from '../../trust/statement.js';

export const READINGS = ['bytes', 'address-map'] as const;
/** Version 2's fields, by tag from 1. */
const FIELDS = ['reading', 'size', 'sha256', 'sha512', 'counter', 'board', 'release', 'role'] as const;
/** The lengths of those before the names. */
const LENGTHS = [1, 8, 32, 64, 8];

type Field = (typeof FIELDS)[number];
/** A manifest's statement is about its list of files, as bytes. */
export type Subject = 'release' | 'manifest';

export interface ReleaseFacts {
  /** The hardware that the image is for. */
  readonly board?: string | undefined;
  /** What the file is to that hardware, such as `app` or `filesystem`. */
  readonly role?: string | undefined;
  /** The release's name, such as a version. */
  readonly release?: string | undefined;
  /** A rollback counter, which verifiers compare with their minimum. */
  readonly counter?: number | undefined;
}

export interface ReleaseOptions extends ReleaseFacts {
  /** The default is now. */
  readonly time?: Date | undefined;
}

export interface ReleaseStatement extends Heading, FirmwareDigest, ReleaseFacts {}

function encodeField(name: Field, value: unknown): Uint8Array {
  if (name === 'reading') return Uint8Array.of(READINGS.indexOf(value as 'bytes'));
  if (name === 'size' || name === 'counter') return toBigEndian(value as number, 8);
  if (name === 'sha256' || name === 'sha512') return fromHex(value as string);
  if (typeof value !== 'string' || /\p{Surrogate}/u.test(value)) invalid(`${name} must be text`);
  const bytes = utf8(value);
  if (bytes.length < 1 || bytes.length > 255)
    invalid(`${name} must have from 1 to 255 bytes, not ${bytes.length}`);
  return bytes;
}

/** Version 1 whenever it can say everything, since verifiers in devices are never upgraded. */
export function encodeRelease(
  keyId: string,
  firmware: FirmwareDigest,
  options: ReleaseOptions,
  type: Subject = 'release',
): Uint8Array {
  requireCounter('counter', options.counter);
  const facts: Partial<Record<Field, unknown>> = { ...options, ...firmware };
  const fields = FIELDS.map((name) =>
    facts[name] === undefined ? undefined : encodeField(name, facts[name]),
  );
  const [reading = [], size = [], sha256, , counter, board = [], release = [], role] = fields;
  if (sha256 && !role && type === 'release') {
    const heading = encodeHeading(type, keyId, options.time);
    return concat(
      heading,
      reading,
      size,
      sha256,
      [counter ? 1 : 0],
      counter ?? new Uint8Array(8),
      [board.length],
      board,
      [release.length],
      release,
    );
  }
  const tagged = fields.flatMap((value, i) => (value ? [[i + 1], toBigEndian(value.length, 2), value] : []));
  return concat(encodeHeading(type, keyId, options.time, 2), ...tagged);
}

function decodeField(reader: Reader, name: Field, length: number): string | number {
  if (name === 'reading')
    return READINGS[reader.number(length)] ?? reader.fail('it reads the firmware in an unknown way');
  if (name === 'size' || name === 'counter') return reader.number(length);
  return name.startsWith('sha') ? toHex(reader.bytes(length)) : reader.text(length);
}

/** Nothing in the result is trustworthy until its signature has verified. */
export function decodeRelease(bytes: Uint8Array, type: Subject = 'release'): ReleaseStatement {
  const reader = new Reader(bytes, 'MALFORMED_SIGNATURE', "the signature's statement");
  const [heading, version] = decodeHeading(reader, type, 'MALFORMED_SIGNATURE', 2);
  const facts: Partial<Record<Field, string | number>> = {};
  const read = (name: Field, length: number): void => {
    if (length) facts[name] = decodeField(reader, name, length);
  };
  if (version === 1) {
    read('reading', 1);
    read('size', 8);
    read('sha256', 32);
    const hasCounter = reader.number(1);
    if (hasCounter === 1) read('counter', 8);
    else if (hasCounter || reader.number(8)) reader.fail('its counter is inconsistent');
    read('board', reader.number(1));
    read('release', reader.number(1));
  }
  for (let last = 0; version === 2 && reader.left; ) {
    const [tag, length] = [reader.number(1), reader.number(2)];
    if (tag > FIELDS.length)
      throw new LeafsignError(
        'MALFORMED_SIGNATURE',
        `the signature has the field ${tag}, which this leafsign does not know; upgrade leafsign`,
      );
    if (tag <= last || !length || length > 255 || length !== (LENGTHS[tag - 1] ?? length))
      reader.fail('a field is out of place');
    read(FIELDS[tag - 1] as Field, length);
    last = tag;
  }
  reader.end();
  if (!facts.reading || facts.size === undefined || !facts.sha256 === !facts.sha512)
    reader.fail('it lacks a field');
  return { ...heading, ...facts } as ReleaseStatement;
}
