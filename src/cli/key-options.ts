// The flags that every command with a private key shares.
import type { Command } from 'commander';
import { isTokenUri, type KeyOptions } from '../entries/node.js';
import { notice } from './output.js';
import { oldPassphrase, tokenPin } from './passphrase.js';
import { withProgress } from './progress.js';

export interface KeyFlags {
  readonly key?: string;
  readonly passphraseFile?: string;
  readonly store?: string | undefined;
}

export function addPassphraseFlag(command: Command): Command {
  return command.option(
    '--passphrase-file <file>',
    "read the passphrase, or a token's PIN, from a file's first line; or set LEAFSIGN_PASSPHRASE or LEAFSIGN_PIN",
  );
}

export { addStoreFlag } from './store-flag.js';

/** Runs `work` with the library's options for these flags, showing progress under `label`. */
export async function withKeyOptions<Result>(
  flags: KeyFlags,
  label: string,
  work: (options: KeyOptions) => Promise<Result>,
): Promise<Result> {
  let isUsed = flags.passphraseFile === undefined;
  const passphrase = (): Promise<string> => {
    isUsed = true;
    return (isTokenUri(flags.key) ? tokenPin : oldPassphrase)(flags.passphraseFile);
  };
  const result = await withProgress(label, (onProgress) =>
    work({ onProgress, passphrase, store: flags.store, onNotice: ({ message }) => notice(message) }),
  );
  if (!isUsed)
    notice(
      `${isTokenUri(flags.key) ? 'no PIN was wanted from it' : 'the key has no passphrase'}, so --passphrase-file was not used`,
    );
  return result;
}
