import { statSync } from 'node:fs';
import { LeafsignError } from '../../../base/errors.js';
import { withLock } from '../../../disk/lock.js';
import type { Patience } from '../../../disk/waiting.js';
import type { KeyFile } from '../key-file.js';
import { type LockedRecord, withRecord } from '../record.js';
import type { KeyStore, Transaction } from './store.js';

export function fileStore(file: KeyFile, patience: Patience): KeyStore {
  async function transact<Result>(
    record: LockedRecord,
    work: (transaction: Transaction) => Promise<Result>,
  ): Promise<Result> {
    const { header, state, stats } = file.read();
    try {
      if (stats && stats.nlink > 1) {
        throw new LeafsignError(
          'KEY_HARD_LINKED',
          `${file.name} has ${stats.nlink} hard links, and the others would keep its old state; remove them`,
        );
      }
      return await work({
        header,
        state,
        record: record.ranges,
        commit: (contents, ...splitOff) =>
          record.note([{ ...contents.header, holder: contents.header.movedTo ?? 'file' }, ...splitOff], () =>
            file.replace(contents, stats),
          ),
      });
    } finally {
      state.fill(0);
    }
  }

  return {
    holder: 'file',
    name: file.name,
    // One lock excludes other copies on this machine, the other excludes other users of this file.
    transact: (work) =>
      withRecord(
        file.header.publicKey.id,
        (record) =>
          withLock(`${file.path}.lock`, () => transact(record, work), {
            ...patience,
            owner: statSync(file.path, { throwIfNoEntry: false }),
          }),
        patience,
      ),
    close: async () => {},
  };
}
