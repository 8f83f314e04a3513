// The witness's files, laid out in docs/token.md. Each covers a few neighbouring indices, so the cost
// of a signature does not grow with the number before it.
import { createHash } from 'node:crypto';
import { basename, dirname } from 'node:path';
import { concat, equal, startsWith } from '../base/bytes.js';
import { asLeafsignError, LeafsignError } from '../base/errors.js';
import { type Owner, readIfPresent, replaceDurably } from '../disk/files.js';

const MAGIC = [0x89, 0x4c, 0x53, 0x57]; // \x89LSW
const VERSION = 1;
const CHECKSUM_BYTES = 32;
const MAX_PAGE_BYTES = 1 << 20;

/** An entry is a digest of a one-time key's place in its tree, and then one of what it signed. */
export const PLACE_BYTES = 8;
export const ENTRY_BYTES = 24;

/** `depth` is 0 for the top tree. */
export const pageName = (depth: number, index: bigint): string => `${depth}-${(index >> 8n).toString(16)}`;

/** It covers the names too, so that a page in the wrong place is damaged. */
function checksumOf(path: string, content: Uint8Array): Uint8Array {
  const name = `${basename(dirname(path))}/${basename(path)}\0`;
  return createHash('sha256').update(name).update(content).digest();
}

/** Empty if there is no such page. A damaged one is an error, never empty. */
export function readPage(path: string): Uint8Array[] {
  const file = readIfPresent(path, MAX_PAGE_BYTES)?.bytes;
  if (!file) return [];
  const version = startsWith(file, MAGIC) ? (file[MAGIC.length] ?? 0) : 0;
  if (version > VERSION) {
    throw new LeafsignError(
      'NEWER_FORMAT',
      `${path} has format version ${version}, and this leafsign reads up to ${VERSION}; upgrade leafsign`,
    );
  }
  const content = file.subarray(0, -CHECKSUM_BYTES);
  if (version !== VERSION || !equal(file.subarray(-CHECKSUM_BYTES), checksumOf(path, content))) {
    throw new LeafsignError(
      'KEY_DAMAGED',
      `this machine's record ${path} is damaged, so the signature was withheld; check what was published with \`leafsign audit\`, and then delete that file`,
    );
  }
  const entries = content.subarray(MAGIC.length + 1);
  return Array.from({ length: entries.length / ENTRY_BYTES }, (_, i) =>
    entries.subarray(i * ENTRY_BYTES, (i + 1) * ENTRY_BYTES),
  );
}

/** The caller holds the key's lock. */
export async function writePage(path: string, entries: readonly Uint8Array[], owner?: Owner): Promise<void> {
  const content = concat(MAGIC, [VERSION], ...entries);
  await replaceDurably(path, concat(content, checksumOf(path, content)), owner).catch((error) => {
    throw asLeafsignError(error, 'STATE_NOT_STORED', `cannot update this machine's record ${path}`);
  });
}
