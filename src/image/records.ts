// What each record means: Intel's Hexadecimal Object File Format (revision A), and Motorola's S-records.
import { type AddressMap, refuseLine } from './address-map.js';
import { SegmentBuilder } from './segment-builder.js';

/** The kind of a record that starts with a colon. An S-record's kind is its digit. */
export const INTEL = -1;

const DISPUTED = 'and readers disagree on where its data goes';
/** The data bytes of Intel's record types 1 to 5. */
const INTEL_LENGTHS = [0, 2, 4, 2, 4];
/** The address bytes of S0 to S9. */
const S_ADDRESS_BYTES = [2, 2, 3, 4, 0, 2, 3, 4, 3, 2];

export class RecordInterpreter {
  /** The record to take, from its length to its checksum. */
  readonly bytes = new Uint8Array(260);
  readonly view = new DataView(this.bytes.buffer);
  hasEnded = false;
  /** The first reason why a common programmer would take the file for another image. */
  hazard: string | undefined;
  readonly #segments: SegmentBuilder;
  #line = 0;
  #isIntel: boolean | undefined;
  #startAddress: number | undefined;
  #dataRecords = 0;
  #endsWithCount = false;
  // Some readers add the segment base to the linear base, and others take the latest alone.
  #segmentBase = 0;
  #linearBase = 0;
  #isBaseSegmented = false;
  /** srec_cat wraps records after any segment record, even one that only gives the start address. */
  #isLatestSegmented = false;

  constructor(signedSize?: number) {
    this.#segments = new SegmentBuilder(signedSize);
  }

  /** Takes `length` of `bytes`, which add up to `sum`. */
  take(kind: number, length: number, sum: number, line: number): void {
    const isIntel = kind === INTEL;
    this.#line = line;
    this.#isIntel ??= isIntel;
    if (isIntel !== this.#isIntel) this.#fail('Intel HEX and S-records are mixed');
    if (length !== (this.bytes[0] as number) + (isIntel ? 5 : 1))
      this.#fail('the record is not as long as it says');
    if ((sum & 255) !== (isIntel ? 0 : 255)) this.#fail('the checksum is wrong');
    if (!isIntel) this.#takeMotorola(kind, length);
    else if (this.bytes[3]) this.#takeIntelControl(length - 5);
    else this.#takeIntelData(length - 5);
  }

  isEnd(kind: number, length: number): boolean {
    return kind === INTEL ? length === 5 && this.bytes[3] === 1 : kind >= 7;
  }

  finish(): AddressMap & { hazard?: string } {
    this.#line ||= 1;
    // Without a start address, srec_cat ends on the count, which shows as well that nothing is missing.
    if (!this.hasEnded && !this.#endsWithCount)
      this.#fail('no end record follows, so the file may be cut short');
    const segments = this.#segments.finish();
    if (!segments.length) this.#fail('the file ends without any data');
    return { segments, startAddress: this.#startAddress ?? 0, ...(this.hazard && { hazard: this.hazard }) };
  }

  #fail(reason: string): never {
    refuseLine(this.#line, reason);
  }

  #number(from: number, length: number): number {
    return this.view.getUint32(from) >>> (32 - 8 * length);
  }

  #place(address: number, from: number, length: number): void {
    if (address + length > 2 ** 32) this.#fail(`the record wraps at 4 GiB, ${DISPUTED}`);
    this.#dataRecords++;
    this.#segments.add(address, this.view, from, length, this.#line);
  }

  #takeIntelData(length: number): void {
    const offset = ((this.bytes[1] as number) << 8) | (this.bytes[2] as number);
    if (this.#isBaseSegmented ? this.#linearBase : this.#segmentBase)
      this.#fail(`the record has a segment base and a linear base both in force, ${DISPUTED}`);
    if (offset + length > 0x10000) {
      if (this.#isBaseSegmented) this.#fail(`the record wraps at 64 KiB under a segment base, ${DISPUTED}`);
      if (this.#isLatestSegmented)
        this.hazard ??= `line ${this.#line} crosses 64 KiB after a segment start address, so srec_cat would wrap it`;
    }
    this.#place(this.#segmentBase + this.#linearBase + offset, 4, length);
  }

  #takeIntelControl(length: number): void {
    const type = this.bytes[3] as number;
    if (type > 5) this.#fail(`the record has the unknown type ${type}`);
    // A few readers take an end record's address for the start address.
    if (this.#number(1, 2) || length !== INTEL_LENGTHS[type - 1])
      this.#fail(`a record of type ${type} must have address 0000 and ${INTEL_LENGTHS[type - 1]} data bytes`);
    const value = this.#number(4, length);
    this.#isLatestSegmented = type < 4;
    if (length === 2) this.#isBaseSegmented = type === 2;
    if (type === 1) this.hasEnded = true;
    else if (type === 2) this.#segmentBase = value * 16;
    else if (type === 4) this.#linearBase = value * 0x10000;
    else if (this.#startAddress !== undefined) this.#fail('the file has a second start address');
    else this.#startAddress = type === 3 ? (value >>> 16) * 16 + (value & 0xffff) : value;
  }

  #takeMotorola(type: number, recordLength: number): void {
    const addressBytes = S_ADDRESS_BYTES[type] || this.#fail(`the record has the unknown type S${type}`);
    const length = recordLength - addressBytes - 2;
    if (length < 0) this.#fail('the record is too short for its address');
    const address = this.#number(1, addressBytes);
    this.#endsWithCount = type === 5 || type === 6;
    if (type === 0) {
      if (this.#dataRecords) this.#fail('a header record follows data');
    } else if (type <= 3) {
      this.#place(address, 1 + addressBytes, length);
    } else if (length) {
      this.#fail(`an S${type} record cannot hold data`);
    } else if (this.#endsWithCount) {
      if (address !== this.#dataRecords)
        this.#fail(`the count says ${address} data records, but there are ${this.#dataRecords}`);
    } else {
      this.#startAddress = address;
      this.hasEnded = true;
    }
  }
}
