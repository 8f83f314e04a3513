import { type ErrorCode, LeafsignError } from '../../base/errors.js';
import { EXHAUSTED } from '../../runtime/status.js';
import { NO_KEY, NOT_ACTIVE, PAUSED, refusal } from './results.js';
import type { BoardKey, BoardStatus } from './status.js';
import { hasHostTree } from './tree/tree.js';

const UNUSABLE_MEMORY: Partial<Record<BoardStatus['condition'], readonly [ErrorCode, string]>> = {
  damaged: ['DEVICE_NO_KEY', 'the board has no key: its memory is damaged'],
  newer: ['NEWER_FORMAT', "the board's memory was written by later firmware; install that again"],
  foreign: ['DEVICE_NO_KEY', "the board's key needs another firmware image; install that again"],
};

/** Why the board will not sign once its present work is done, if there is a reason. */
export function signingRefusal({ condition, key }: BoardStatus): LeafsignError | undefined {
  const unusable = UNUSABLE_MEMORY[condition];
  if (unusable) return new LeafsignError(...unusable);
  if (key?.objection) return key.objection;
  if (condition === 'paused') return refusal(PAUSED);
  if (condition === 'staged') return refusal(NOT_ACTIVE);
  if (!key) return condition === 'generating' ? undefined : refusal(NO_KEY);
  return key.nextIndex >= key.endIndex ? refusal(EXHAUSTED) : undefined;
}

export function usableKey(status: BoardStatus): BoardKey {
  const reason = signingRefusal(status);
  if (reason || !status.key) throw reason ?? refusal(NO_KEY);
  return status.key;
}

/** The board's key, even if it cannot sign, provided that the host keeps its tree. */
export function keyWithTree(status: BoardStatus): BoardKey {
  const key = status.key ?? usableKey(status);
  if (hasHostTree(key.scheme)) return key;
  throw new LeafsignError(
    'DEVICE_UNSUPPORTED',
    `only an LMS key has a tree on the host, and the board's is ${key.scheme}`,
  );
}

/** Whether a new key would erase something, and so needs the user's confirmation. */
export function holdsKey({ condition }: BoardStatus): boolean {
  return condition !== 'blank' && condition !== 'damaged';
}
