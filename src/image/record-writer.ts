import { toBigEndian } from '../base/bytes.js';
import type { AddressMap } from './address-map.js';

const RECORD_BYTES = 16;
const PIECE_BYTES = 1 << 16;
/** More than the three records that can follow once a piece is nearly full. */
const SLACK_BYTES = 256;
const DIGITS = '0123456789ABCDEF';
const LINE_FEED = 10;
const NO_DATA: Uint8Array = new Uint8Array();

/** Writes lines into a piece. `total` is what a record's bytes and checksum must add up to. */
class PieceWriter {
  readonly #piece = new Uint8Array(PIECE_BYTES + SLACK_BYTES);
  #length = 0;
  #sum = 0;

  constructor(private readonly total: number) {}

  get isFull(): boolean {
    return this.#length >= PIECE_BYTES;
  }

  begin(mark: string): this {
    for (let i = 0; i < mark.length; i++) this.#piece[this.#length++] = mark.charCodeAt(i);
    this.#sum = 0;
    return this;
  }

  number(value: number, bytes: number): this {
    for (let i = bytes; i--; ) this.#byte((value >>> (8 * i)) & 255);
    return this;
  }

  end(data = NO_DATA, from = 0, to = data.length): void {
    for (let at = from; at < to; at++) this.#byte(data[at] as number);
    this.#byte((this.total - this.#sum) & 255);
    this.#piece[this.#length++] = LINE_FEED;
  }

  take(): Uint8Array {
    const piece = this.#piece.slice(0, this.#length);
    this.#length = 0;
    return piece;
  }

  #byte(value: number): void {
    this.#piece[this.#length++] = DIGITS.charCodeAt(value >> 4);
    this.#piece[this.#length++] = DIGITS.charCodeAt(value & 15);
    this.#sum += value;
  }
}

/** Records stay aligned, so none crosses 64 KiB. `begin` writes what comes before a record's data. */
function* dataPieces(
  { segments }: AddressMap,
  writer: PieceWriter,
  begin: (address: number, length: number) => void,
): Iterable<Uint8Array> {
  for (const { address, data } of segments) {
    for (let at = 0; at < data.length; ) {
      if (writer.isFull) yield writer.take();
      const length = Math.min(RECORD_BYTES - ((address + at) % RECORD_BYTES), data.length - at);
      begin(address + at, length);
      writer.end(data, at, at + length);
      at += length;
    }
  }
}

/** Intel HEX in fresh pieces of about 64 KiB. */
export function* intelHexPieces(map: AddressMap): Iterable<Uint8Array> {
  const writer = new PieceWriter(0);
  const begin = (type: number, offset: number, length: number): PieceWriter =>
    writer.begin(':').number(length, 1).number(offset, 2).number(type, 1);
  let base = 0;
  yield* dataPieces(map, writer, (address, length) => {
    if (address >>> 16 !== base) begin(4, 0, 2).end(toBigEndian(address >>> 16, 2));
    base = address >>> 16;
    begin(0, address & 0xffff, length);
  });
  if (map.startAddress) begin(5, 0, 4).end(toBigEndian(map.startAddress, 4));
  begin(1, 0, 0).end();
  yield writer.take();
}

/** S-records in fresh pieces of about 64 KiB, with the shortest addresses that reach everything. */
export function* sRecordPieces(map: AddressMap): Iterable<Uint8Array> {
  const last = map.segments.at(-1);
  const highest = Math.max(map.startAddress, last ? last.address + last.data.length - 1 : 0);
  const width = highest < 2 ** 16 ? 2 : highest < 2 ** 24 ? 3 : 4;
  const writer = new PieceWriter(255);
  const begin = (mark: string, address: number, addressBytes: number, length: number): PieceWriter =>
    writer
      .begin(mark)
      .number(addressBytes + length + 1, 1)
      .number(address, addressBytes);
  const dataMark = `S${width - 1}`;
  begin('S0', 0, 2, 0).end();
  yield* dataPieces(map, writer, (address, length) => begin(dataMark, address, width, length));
  begin(`S${11 - width}`, map.startAddress, width, 0).end();
  yield writer.take();
}

const textOf = (pieces: Iterable<Uint8Array>): string =>
  Array.from(pieces, (piece) => new TextDecoder().decode(piece)).join('');

export function formatIntelHex(map: AddressMap): string {
  return textOf(intelHexPieces(map));
}

export function formatSRecords(map: AddressMap): string {
  return textOf(sRecordPieces(map));
}
