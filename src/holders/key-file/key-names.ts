// The names beside a key file that leafsign replaces or deletes, and that no key may therefore have.
import { existsSync, lstatSync } from 'node:fs';
import { asLeafsignError, invalid, LeafsignError } from '../../base/errors.js';
import { readIfPresent, refuseExisting } from '../../disk/files.js';
import { decodeKey, type KeyHeader, MAX_KEY_BYTES } from './key-format.js';

/** Refuses a name at which a new key would be lost, or could not sign. */
export function requireNewKeyName(path: string): void {
  const stem = path.replace(/\.(tmp|lock|cache)$/i, '');
  if (stem !== path && (/\.key$/i.test(stem) || existsSync(stem)))
    invalid(`${path} is the name of a working file of ${stem}, and would be overwritten; choose another`);
  refuseExisting(path);
  try {
    lstatSync(`${path}.lock`, { throwIfNoEntry: false });
  } catch (error) {
    throw asLeafsignError(error, 'IO_ERROR', `cannot create ${path}, with its lock beside it`);
  }
}

function headerAt(path: string): KeyHeader | undefined {
  let bytes: Buffer | undefined;
  try {
    bytes = readIfPresent(path, MAX_KEY_BYTES)?.bytes;
    return bytes && decodeKey(bytes, path).header;
  } catch {
    return undefined;
  } finally {
    bytes?.fill(0);
  }
}

/** Someone may have put a key at the name of a working file. Only a leftover of `own` may be lost. */
export function refuseOtherKeyAt(path: string, own: KeyHeader): void {
  const found = headerAt(path);
  if (found && (found.publicKey.id !== own.publicKey.id || found.start !== own.start)) {
    throw new LeafsignError(
      'STATE_NOT_STORED',
      `${path} holds another key or range, and leafsign needs that name for a working file; rename it`,
    );
  }
}
