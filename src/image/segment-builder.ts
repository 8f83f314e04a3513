import { LeafsignError } from '../base/errors.js';
import { formatAddress, refuseLine, refuseSize, type Segment } from './address-map.js';

const MAX_RECORDS = 1 << 22;
const MAX_SEGMENTS = 1 << 20;
/** Each byte takes two digits of a file of at most 256 MiB. */
const MAX_DATA_BYTES = 1 << 27;
const MAX_RUN_BYTES = 0xffff;
/** Large steps leave little garbage, and pages that are never written take no memory. */
const GROWTH = 8;
/** Sorting takes this many passes, and a spare buffer of one such share of the image. */
const SORTING_PASSES = 8;

/**
 * Gathers data records in any order, in one buffer. Memory follows the data, never the addresses.
 * Records of one length, on consecutive lines and at consecutive addresses, are noted as one run.
 */
export class SegmentBuilder {
  #data: Uint8Array;
  #view: DataView;
  #size = 0;
  #records = 0;
  /** Three numbers a run: its address, its first line, and its bytes * 256 + the bytes of each record. */
  #runs = new Uint32Array(3 * 128);
  #runsEnd = 0;
  #nextAddress = 0;
  #nextLine = 0;
  #isAscending = true;

  constructor(private readonly signedSize?: number) {
    this.#data = new Uint8Array(Math.min(signedSize ?? 4096, MAX_DATA_BYTES));
    this.#view = new DataView(this.#data.buffer);
  }

  add(address: number, record: DataView, from: number, length: number, line: number): void {
    if (!length) return;
    if (++this.#records > MAX_RECORDS) refuseSize(`${MAX_RECORDS} records`);
    const at = this.#size;
    if (at + length > this.#data.length) this.#growData(line);
    const view = this.#view;
    let i = 0;
    for (; i < length - 3; i += 4) view.setInt32(at + i, record.getInt32(from + i, true), true);
    for (; i < length; i++) view.setUint8(at + i, record.getUint8(from + i));
    this.#size = at + length;

    const last = this.#runsEnd - 1;
    const lengths = line === this.#nextLine ? (this.#runs[last] as number) : 0;
    const continues = address === this.#nextAddress && (lengths & 255) === length;
    if (continues && (lengths >> 8) + length <= MAX_RUN_BYTES) this.#runs[last] = lengths + (length << 8);
    else this.#startRun(address, length, line);
    this.#nextAddress = address + length;
    this.#nextLine = line + 1;
  }

  finish(): Segment[] {
    const count = this.#runsEnd / 3;
    const firsts = new Uint32Array(count);
    const lasts = new Uint32Array(count);
    for (let run = 0; run < count; run++) {
      firsts[run] = this.#addressOf(run);
      lasts[run] = this.#addressOf(run) + this.#lengthOf(run) - 1;
    }
    firsts.sort();
    lasts.sort();
    const segments: Segment[] = [];
    let [address, at] = [firsts[0] as number, 0];
    // Runs that do not overlap end in the order in which they start.
    for (let i = 0; i < count; i++) {
      const end = (lasts[i] as number) + 1;
      const next = firsts[i + 1] ?? Infinity;
      if (next < end) this.#refuseOverlap(next);
      if (next === end) continue;
      const data = this.#data.subarray(at, at + end - address);
      if (segments.push({ address, data }) > MAX_SEGMENTS) refuseSize(`${MAX_SEGMENTS} segments`);
      at += data.length;
      address = next;
    }
    if (this.#isAscending) return segments;
    const places = firsts;
    for (let run = 0; run < count; run++) places[run] = placeOf(segments, this.#addressOf(run));
    this.#sortData(places);
    return segments;
  }

  #addressOf(run: number): number {
    return this.#runs[3 * run] as number;
  }

  #lengthOf(run: number): number {
    return (this.#runs[3 * run + 2] as number) >> 8;
  }

  #growData(line: number): void {
    if (this.signedSize !== undefined) {
      throw new LeafsignError(
        'FIRMWARE_CHANGED',
        `the firmware has changed: line ${line}: it holds more than the ${this.signedSize} bytes that were signed`,
      );
    }
    const larger = new Uint8Array(GROWTH * this.#data.length);
    larger.set(this.#data);
    this.#data = larger;
    this.#view = new DataView(larger.buffer);
  }

  #startRun(address: number, length: number, line: number): void {
    if (address < this.#nextAddress) this.#isAscending = false;
    if (this.#runsEnd === this.#runs.length) {
      const larger = new Uint32Array(GROWTH * this.#runsEnd);
      larger.set(this.#runs);
      this.#runs = larger;
    }
    this.#runs[this.#runsEnd++] = address;
    this.#runs[this.#runsEnd++] = line;
    this.#runs[this.#runsEnd++] = (length << 8) | length;
  }

  #refuseOverlap(address: number): never {
    const lines: number[] = [];
    for (let run = 0; lines.length < 2; run++) {
      const offset = address - this.#addressOf(run);
      if (offset < 0 || offset >= this.#lengthOf(run)) continue;
      const recordLength = (this.#runs[3 * run + 2] as number) & 255;
      lines.push((this.#runs[3 * run + 1] as number) + Math.floor(offset / recordLength));
    }
    refuseLine(lines[1] as number, `the record overlaps line ${lines[0]} at ${formatAddress(address)}`);
  }

  /** Each pass lifts out the runs that belong next, closes up the others behind them, and puts them back. */
  #sortData(places: Uint32Array): void {
    const data = this.#data;
    const share = Math.ceil(this.#size / SORTING_PASSES);
    const spare = new Uint8Array(share + MAX_RUN_BYTES);
    for (let sorted = 0; sorted < this.#size; ) {
      let [from, to] = [this.#size, this.#size];
      for (let run = places.length; run--; ) {
        const place = (places[run] as number) - sorted;
        if (place < 0) continue;
        const length = this.#lengthOf(run);
        from -= length;
        if (place < share) {
          for (let i = 0; i < length; i++) spare[place + i] = data[from + i] as number;
        } else {
          to -= length;
          data.copyWithin(to, from, from + length);
        }
      }
      data.set(spare.subarray(0, to - sorted), sorted);
      sorted = to;
    }
  }
}

/** Where an address lies in the buffer that the segments share. */
function placeOf(segments: readonly Segment[], address: number): number {
  let low = 0;
  for (let high = segments.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if ((segments[middle] as Segment).address > address) high = middle;
    else low = middle;
  }
  const segment = segments[low] as Segment;
  return segment.data.byteOffset + address - segment.address;
}
