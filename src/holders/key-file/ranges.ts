// Who may use which indices of a key: the rules that the per-machine record enforces.
import { LeafsignError } from '../../base/errors.js';

/**
 * Indices `start` to `next - 1` are spent, and `next` to `end - 1` are not. A split takes from the
 * top, so `start` never changes and names the range.
 */
export interface IndexRange {
  readonly start: bigint;
  readonly next: bigint;
  readonly end: bigint;
}

export const HOLDERS = ['file', 'database', 'board'] as const;
export type Holder = (typeof HOLDERS)[number];

/** A range as this machine last saw it. Indices in no range were given away. */
export interface HeldRange extends IndexRange {
  readonly holder: Holder;
}

export const max = (...values: bigint[]): bigint => values.reduce((a, b) => (a > b ? a : b));
export const min = (...values: bigint[]): bigint => values.reduce((a, b) => (a < b ? a : b));

export function remainingIn({ next, end }: IndexRange): bigint {
  return max(end - next, 0n);
}

export function rangeToJson({ start, next, end }: IndexRange): Record<keyof IndexRange, string> {
  return { start: String(start), next: String(next), end: String(end) };
}

/** Throws unless the fields are what `rangeToJson` writes. */
export function parseRange(fields: Record<string, unknown>): IndexRange {
  const [start, next, end] = [fields.start, fields.next, fields.end].map((field) => {
    if (typeof field !== 'string' || !/^\d{1,70}$/.test(field))
      throw new RangeError('an index is not a number');
    return BigInt(field);
  }) as [bigint, bigint, bigint];
  if (next < start || end < start) throw new RangeError('a range is out of order');
  return { start, next, end };
}

/** Records a range. What is known to be spent or given away stays so. */
export function withRange(ranges: readonly HeldRange[], seen: HeldRange): HeldRange[] {
  const known = ranges.find(({ start }) => start === seen.start) ?? seen;
  const others = ranges
    .filter(({ start }) => start !== seen.start)
    // A range that reaches over this one was split on another machine. A board's start shows no split.
    .map((other) =>
      other.start < seen.start && seen.holder !== 'board'
        ? { ...other, end: min(other.end, max(seen.start, other.next)) }
        : other,
    );
  const merged = {
    start: seen.start,
    next: max(seen.next, known.next),
    end: min(seen.end, known.end),
    holder: seen.holder,
  };
  return [...others, merged].sort((a, b) => (a.start < b.start ? -1 : 1));
}

export function retired(name: string, holder: Holder): LeafsignError {
  const advice = { board: 'sign with --port', database: 'sign with --store', file: 'sign with that file' }[
    holder
  ];
  return new LeafsignError(
    'KEY_RETIRED',
    `${name} may not sign: its indices were moved to a ${holder}; ${advice}`,
  );
}

/**
 * A board does not know where its range starts, so the record may have only the index at which it
 * was first seen. A copy that reaches into it may be the very file that the board was loaded from.
 */
function refuseBoardsSource(ranges: readonly HeldRange[], copy: HeldRange, name: string): void {
  const end = min(copy.end, ranges.find(({ start }) => start === copy.start)?.end ?? copy.end);
  const reaches = (board: HeldRange): boolean =>
    copy.start < board.end && (end > board.start || end >= board.end);
  if (copy.holder !== 'board' && ranges.some((other) => other.holder === 'board' && reaches(other)))
    throw retired(name, 'board');
}

/** The part of a copy's range that the record leaves to it. */
export function ownedPart(ranges: readonly HeldRange[], copy: HeldRange, name: string): IndexRange {
  refuseBoardsSource(ranges, copy, name);
  let { next, end } = copy;
  for (const other of ranges) {
    if (other.start > copy.start) {
      end = min(end, other.start);
    } else if (other.start === copy.start || max(other.end, other.next) > copy.start) {
      // Indices move from a file to a database or a board, and never back.
      const hasMovedOn = other.holder !== 'file' && other.holder !== copy.holder;
      if (hasMovedOn && (other.start === copy.start || other.holder === 'board'))
        throw retired(name, other.holder);
      next = max(next, other.next);
      if (other.start === copy.start) end = min(end, other.end);
    }
  }
  return { start: copy.start, next, end };
}

/** Refuses a copy that the record contradicts, or a key file that the record has never seen. */
export function requireCurrent(ranges: readonly HeldRange[], copy: HeldRange, name: string): void {
  const owned = ownedPart(ranges, copy, name);
  if (owned.next > copy.next || owned.end < copy.end) {
    const finding =
      owned.next > copy.next
        ? `it would sign with index ${copy.next}, but the key was seen to reach ${owned.next}`
        : `it claims indices up to ${copy.end - 1n}, but those from ${owned.end} on were given away`;
    const remedy =
      copy.holder === 'board'
        ? 'Its memory was restored or copied; replace its key'
        : owned.next > owned.end
          ? 'It is a restored or copied key, and none of its indices is left to it'
          : `It is a restored or copied key. Use the newest copy, or move this one forward with \`leafsign adopt --next-index ${owned.next}\` (higher if another machine has signed with it, and with --end-index if one has split it)`;
    throw new LeafsignError(
      'KEY_ROLLED_BACK',
      `${name} is behind this machine's record${copy.holder === 'database' ? " or the key's other rows" : ''}: ${finding}. ${remedy}`,
    );
  }
  if (copy.holder === 'file' && !ranges.some(({ start }) => start === copy.start)) {
    throw new LeafsignError(
      'KEY_NOT_ADOPTED',
      `${name} is a stateful key that this machine has never seen, so another copy may have used its next index (${copy.next}). ` +
        'A key kept in a CI secret is unsafe for that reason: every job starts from the same index, and a one-time key used twice lets anyone forge. ' +
        'In CI, use a stateless scheme such as slh-dsa-sha2-128s, or keep the state in PostgreSQL with --store. ' +
        'If the key has moved here for good, run `leafsign adopt --next-index N` on it, with N past every index that any copy has used',
    );
  }
}
