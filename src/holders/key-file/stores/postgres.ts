// A row holds a key in the key file's own format, sealed under a secret that only the file has.
import { LeafsignError } from '../../../base/errors.js';
import type { KeyContents, KeyFile } from '../key-file.js';
import { encodeKey } from '../key-format.js';
import { type LockedRecord, withRecord } from '../record.js';
import { subkey } from '../sealing.js';
import type { Database, Session } from './database.js';
import type { KeyStore, Transaction } from './store.js';
import { findRow, insertRow, notInDatabase, updateRow } from './table.js';

function withRowKey<Result>(file: KeyFile, use: (key: Buffer) => Result): Result {
  const key = subkey(file.localSecret, 'database row');
  try {
    return use(key);
  } finally {
    key.fill(0);
  }
}

function sealRow(file: KeyFile, { header, state }: KeyContents): Buffer {
  return withRowKey(file, (key) =>
    encodeKey({ ...header, kdf: undefined, movedTo: undefined }, [state], key),
  );
}

/** `beforeCommit` runs once the database has accepted the row, and before anyone can sign with it. */
export function addKey(
  database: Database,
  file: KeyFile,
  contents: KeyContents,
  beforeCommit?: () => Promise<void>,
): Promise<void> {
  return database.transaction(async (session) => {
    await insertRow(database, session, contents.header, sealRow(file, contents));
    await beforeCommit?.();
    await session.commit();
  });
}

export function postgresStore(database: Database, file: KeyFile): KeyStore {
  async function transact<Result>(
    record: LockedRecord,
    session: Session,
    work: (transaction: Transaction) => Promise<Result>,
  ): Promise<Result> {
    const row = await findRow(database, session, file.header, 'FOR UPDATE');
    if (!row) throw notInDatabase(file.name, database);
    const state = withRowKey(file, row.open);
    if (!state)
      throw new LeafsignError(
        'KEY_DAMAGED',
        `the row in ${database.name} was changed, or is not for ${file.name}`,
      );
    try {
      return await work({
        header: row.header,
        state,
        record: [...record.ranges, ...row.others],
        // The record lets a machine that lives on notice a database restored from a backup.
        commit: (contents, ...splitOff) =>
          record.note([{ ...contents.header, holder: 'database' }, ...splitOff], async () => {
            await updateRow(database, session, contents.header, sealRow(file, contents));
            await session.commit();
          }),
      });
    } finally {
      state.fill(0);
    }
  }

  return {
    holder: 'database',
    name: `the key in ${database.name}`,
    // The row's lock excludes other machines, and the record's excludes other databases with this row.
    // The record's is always taken first.
    transact: (work) =>
      withRecord(
        file.header.publicKey.id,
        (record) => database.transaction((session) => transact(record, session, work)),
        database.patience,
      ),
    close: () => database.close(),
  };
}
