// The per-machine record of each stateful key's ranges. It is kept apart from the key, so that
// restoring or copying a key file does not take it along.
import { join } from 'node:path';
import { asLeafsignError, LeafsignError } from '../../base/errors.js';
import { readIfPresent, replaceDurably } from '../../disk/files.js';
import { withLock } from '../../disk/lock.js';
import { makeRoomFor, stateDirectory } from '../../disk/state-directory.js';
import type { Patience } from '../../disk/waiting.js';
import { type HeldRange, HOLDERS, parseRange, rangeToJson, withRange } from './ranges.js';
import { nodeSha256 } from './sha256.js';

const VERSION = 1;
const MAX_RECORD_BYTES = 16 << 20;

function checksumOf(keyId: string, ranges: unknown): string {
  return Buffer.from(nodeSha256(Buffer.from(JSON.stringify([keyId, ranges])))).toString('hex');
}

function recordPath(keyId: string): string {
  return join(stateDirectory(), `${keyId}.json`);
}

/** Empty for a key that this machine has never seen. A damaged record is an error, never empty. */
export function readRecord(keyId: string, path = recordPath(keyId)): HeldRange[] {
  const file = readIfPresent(path, MAX_RECORD_BYTES);
  if (!file) return [];
  try {
    const { version, ranges, checksum } = JSON.parse(file.bytes.toString());
    if (version > VERSION) {
      throw new LeafsignError(
        'NEWER_FORMAT',
        `${path} has format version ${version}, and this leafsign reads up to ${VERSION}; upgrade leafsign`,
      );
    }
    if (version !== VERSION || checksum !== checksumOf(keyId, ranges))
      throw new Error('its checksum does not match');
    return ranges.map((range: HeldRange & Record<string, unknown>) => {
      if (!HOLDERS.includes(range.holder)) throw new Error('a range has an unknown holder');
      return { ...parseRange(range), holder: range.holder };
    });
  } catch (error) {
    throw asLeafsignError(
      error,
      'KEY_DAMAGED',
      `this machine's record ${path} is damaged; delete it, and then adopt the newest copy of the key`,
    );
  }
}

function recordText(keyId: string, held: readonly HeldRange[]): string {
  const ranges = held.map((range) => ({ ...rangeToJson(range), holder: range.holder }));
  return `${JSON.stringify({ version: VERSION, ranges, checksum: checksumOf(keyId, ranges) }, null, 2)}\n`;
}

export interface LockedRecord {
  readonly ranges: readonly HeldRange[];
  /**
   * Merges these in, durably. `storeKey` runs when the new record is written but not yet in place.
   * So a record that cannot be written costs no index, and a crash leaves the key ahead of its
   * record, which needs no repair.
   */
  note(seen: readonly HeldRange[], storeKey?: () => Promise<void>): Promise<void>;
}

/** Runs `work` under this machine's lock on a key id, which every copy of the key shares. */
export async function withRecord<Result>(
  keyId: string,
  work: (record: LockedRecord) => Promise<Result>,
  patience: Patience = {},
): Promise<Result> {
  const path = recordPath(keyId);
  const owner = await makeRoomFor(path);
  const locked = async (): Promise<Result> => {
    const record = {
      ranges: readRecord(keyId, path),
      async note(seen: readonly HeldRange[], storeKey?: () => Promise<void>): Promise<void> {
        const ranges = seen.reduce(withRange, record.ranges);
        await replaceDurably(path, recordText(keyId, ranges), owner, storeKey).catch((error) => {
          throw asLeafsignError(error, 'STATE_NOT_STORED', `cannot update this machine's record ${path}`);
        });
        record.ranges = ranges;
      },
    };
    return work(record);
  };
  return withLock(path.replace(/json$/, 'lock'), locked, { ...patience, owner });
}
