import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concat } from '../../src/base/bytes.js';
import { crc32, encodeFrame, FrameParser } from '../../src/holders/board/frames.js';
import { flipBit, hex, text } from '../support/bytes.js';

const byte = fc.oneof(fc.nat(255), fc.constantFrom(0xc0, 0xdb, 0xdc, 0xdd));
const bytes = fc.array(byte, { maxLength: 100, size: 'max' }).map((values) => Uint8Array.from(values));
const frame = fc
  .tuple(byte, byte, byte, bytes)
  .map(([version, type, sequence, payload]) => ({ version, type, sequence, payload }));
const parse = (stream) => new FrameParser().push(stream);

test("the CRC is zlib's", () => {
  expect(hex(crc32(text('1234'), text('56789')))).toBe('cbf43926');
  fc.assert(
    fc.property(bytes, (data) => hex(crc32(data)) === hex(gzipSync(data).subarray(-8, -4).reverse())),
  );
});

test('a frame has the documented bytes', () => {
  const encoded = encodeFrame({ version: 1, type: 0x10, sequence: 0xc0, payload: Uint8Array.of(0xdb, 7) });
  expect(hex(encoded)).toBe('c00110dbdcdbdd07c65c9605c0');
});

test('frames survive any noise between them and any splitting or joining', () => {
  const property = fc.property(fc.array(fc.tuple(bytes, frame)), fc.array(fc.nat(300)), (parts, cuts) => {
    let stream = concat(...parts.flatMap(([noise, sent]) => [noise, encodeFrame(sent)]));
    const parser = new FrameParser();
    const found = [];
    for (const cut of [...cuts, stream.length]) {
      found.push(...parser.push(stream.subarray(0, cut)));
      stream = stream.subarray(cut);
    }
    expect(found).toEqual(parts.map(([, sent]) => sent));
  });
  fc.assert(property, { numRuns: 100 });
});

test('a frame with a flipped bit, or cut short, is dropped and costs no other', () => {
  const property = fc.property(frame, frame, fc.nat(), (first, second, position) => {
    const encoded = encodeFrame(first);
    const flipped = flipBit(encoded, position % (8 * encoded.length));
    const cut = encoded.subarray(0, position % (encoded.length - 1));
    for (const spoiled of [flipped, cut])
      expect(parse(concat(spoiled, encodeFrame(second)))).toEqual([second]);
  });
  fc.assert(property, { numRuns: 300, seed: 1 });
});

test('the payload limit is exact', () => {
  const sized = (length) => ({
    version: 1,
    type: 0x80,
    sequence: 1,
    payload: new Uint8Array(length).fill(0xc0),
  });
  const stream = concat(...[9217, 9216, 100_000, 0].map((length) => encodeFrame(sized(length))));
  expect(parse(stream).map(({ payload }) => payload.length)).toEqual([9216, 0]);
});
