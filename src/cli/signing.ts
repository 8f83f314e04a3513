// What `sign`, `approve` and `attach` do once they know their output.

import { createHash } from 'node:crypto';
import type { Command } from 'commander';
import { describeScheme, type PublicKey } from '../entries/node.js';
import type { SigningOptions } from '../entries/signing.js';
import type { ContentFlags, Format, Job } from './formats/format.js';
import { notice, type Report } from './output.js';
import { invalid } from './refuse.js';
import { type Content, writeOutput } from './write.js';

export function addSigningFlags(command: Command): Command {
  return command
    .option('--deterministic', 'leave out the fresh randomness of a scheme that hedges')
    .option('--allow-over-limit', 'let a few-time key sign past its limit');
}

export const signingOptions = ({ deterministic, allowOverLimit }: SigningOptions): SigningOptions => ({
  deterministic,
  allowOverLimit,
});

export function outputOf(
  format: Format,
  file: string,
  flags: ContentFlags & { readonly out?: string },
): string {
  return flags.out ?? format.defaultOut?.(file, flags) ?? invalid('give --out, for the signed image');
}

export interface Output extends Omit<Job, 'content'> {
  readonly out: string;
  readonly isCertificate?: boolean;
  readonly flags?: ContentFlags;
}

/** `sign` runs only once the output is known to be writable, with room for it. */
export function writeSigned(
  { keyId, scheme }: { readonly keyId: string; readonly scheme: string },
  { out, inputs = [], room = 0, finish, flags, isCertificate = false }: Output,
  sign: () => Promise<Content>,
): Promise<Content | undefined> {
  const { signatureBytes, family } = describeScheme(scheme);
  if (family === 'classical' && !flags?.add)
    notice(`a key of ${scheme} never suffices alone; a hash-based key must sign too, with --add`);
  const rules = {
    inputs: inputs.filter((input) => input !== flags?.manifest),
    isCertificate,
    room: room + 2 * signatureBytes + 1024,
    ...(!flags?.add && { keyId }),
  };
  return writeOutput(out, rules, async () => {
    const packed = await sign();
    return finish ? finish(packed) : packed;
  });
}

export async function writeRequest(
  request: Uint8Array,
  key: PublicKey,
  out: string,
  inputs: readonly (string | undefined)[],
): Promise<Report> {
  if (out === '-' && process.stdout.isTTY) invalid('a request is binary; give --out a file, or redirect it');
  const sha256 = createHash('sha256').update(request).digest('hex');
  return {
    stdout: await writeOutput(out, { inputs }, async () => request),
    json: { request: out, size: request.length, sha256, keyId: key.id, scheme: key.scheme },
    lines: [
      `Wrote the ${request.length} bytes that the key ${key.id} must sign: ${out}`,
      `Their SHA-256, which \`approve\` shows too: ${sha256}`,
    ],
  };
}
