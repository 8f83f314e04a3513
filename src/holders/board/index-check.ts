import { asLeafsignError, type LeafsignError } from '../../base/errors.js';
import type { BoardKey } from './status.js';

/**
 * The host's memory of how far each board has got. It throws KEY_ROLLED_BACK if the key was seen
 * beyond `nextIndex`, and otherwise notes that index durably. With `hasJustSigned`, having seen
 * `nextIndex` itself is a rollback too: a clone of the board got there first. The parts of a split key share an id,
 * and differ in `endIndex`. In Node, `checkBoard` from leafsign/node is one.
 */
export type IndexCheck = (
  keyId: string,
  nextIndex: bigint,
  endIndex: bigint,
  hasJustSigned?: boolean,
) => void | Promise<void>;

/** Gives the record's reason to refuse the key at this index, if it has one. */
export async function objection(
  check: IndexCheck | undefined,
  { id, endIndex }: BoardKey,
  nextIndex: bigint,
  hasJustSigned = false,
): Promise<LeafsignError | undefined> {
  try {
    await check?.(id, nextIndex, endIndex, ...(hasJustSigned ? [true] : []));
    return undefined;
  } catch (error) {
    return asLeafsignError(error, 'STATE_NOT_STORED', "cannot keep the record of the board's index");
  }
}
