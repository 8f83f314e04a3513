import { expect } from 'vitest';
import { createSigner } from '../../src/entries/hazmat.js';
import { signerFrom } from '../../src/entries/signing.js';
import { RecordFileReader } from '../../src/image/record-file.js';
import { describe, findScheme } from '../../src/schemes/catalogue.js';
import { formatRevocation } from '../../src/trust/keyring-blocks.js';
import { formatPublicKey, publicKeyFrom } from '../../src/trust/public-key.js';
import { hex, seeded } from '../support/bytes.js';

/** A key in memory, with what its owner can publish. */
export async function owner(label, scheme = 'mss-mjh256-h8-w2-k2') {
  const raw = await createSigner(scheme, seeded(label, describe(findScheme(scheme)).seedBytes), {
    threads: 1,
  });
  const key = publicKeyFrom(raw.scheme, raw.publicKey);
  const signer = await signerFrom(raw);
  return {
    raw,
    signer,
    key,
    id: key.id,
    pub: formatPublicKey(key),
    sign: (firmware, options?) => signer.signFirmware(firmware, { onWarning() {}, ...options }),
    rotateTo: (next) => signer.signRotation(next.key),
    revocation: (fromIndex = 0) => formatRevocation(key.id, fromIndex),
  };
}

export async function refuses(promise, code, message = /./) {
  await expect(promise).rejects.toMatchObject({
    name: 'LeafsignError',
    code,
    message: expect.stringMatching(message),
  });
}

const sum = (bytes) => bytes.reduce((total, byte) => total + byte, 0);

export function intel(type, offset, data = []) {
  const bytes = [data.length, offset >> 8, offset & 255, type, ...data];
  return `:${hex([...bytes, -sum(bytes) & 255]).toUpperCase()}`;
}

export function motorola(type, address, data = []) {
  const field = Buffer.alloc([2, 2, 3, 4, 2, 2, 3, 4, 3, 2][type]);
  field.writeUIntBE(address, 0, field.length);
  const bytes = [field.length + data.length + 1, ...field, ...data];
  return `S${type}${hex([...bytes, ~sum(bytes) & 255]).toUpperCase()}`;
}

export const END = intel(1, 0);
export const file = (...lines) => Buffer.from(`${lines.flat().join('\n')}\n`);

export function readRecords(bytes, { pieceSize = bytes.length, size = undefined } = {}) {
  const reader = new RecordFileReader({ size });
  for (let at = 0; at < bytes.length; at += pieceSize) reader.update(bytes.subarray(at, at + pieceSize));
  return reader.finish();
}

/** Streams bytes through one buffer, which it spoils after each piece. */
export async function* throughOneBuffer(bytes, size) {
  const buffer = Buffer.alloc(size);
  for (let at = 0; at < bytes.length; at += size) {
    const piece = bytes.subarray(at, at + size);
    buffer.set(piece);
    yield buffer.subarray(0, piece.length);
    buffer.fill(0x55);
  }
}

export const binaryOf = (armoured) => Buffer.from(/-----\n([^-]+)-----END/.exec(armoured)[1], 'base64');
export const utf16 = (string) => Buffer.from(`\ufeff${string}`, 'utf16le');
