import type { KeyContents } from '../key-file.js';
import type { HeldRange } from '../ranges.js';

/** A key's state while nobody else can change it. */
export interface Transaction extends KeyContents {
  /** What this machine knows of the key, and what the store's other ranges have spent. */
  readonly record: readonly HeldRange[];
  /**
   * Stores the key durably, and records it with any range that was split off it. If this throws, the
   * new state may or may not be stored, so nothing that it paid for may be released.
   */
  commit(contents: KeyContents, ...splitOff: HeldRange[]): Promise<void>;
}

/** Where the changing state of a key lives. */
export interface KeyStore {
  readonly holder: 'file' | 'database';
  /** Names the stored key in messages, and holds no credentials. */
  readonly name: string;
  /** Waits its turn, runs `work`, and wipes the state that it lent. A database commits only once. */
  transact<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}
