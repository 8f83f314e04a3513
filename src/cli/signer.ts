// Whatever takes --key takes --port.

import { type Command, Option } from 'commander';
import { openSigner } from '../entries/node.js';
import type { Signer } from '../entries/signing.js';
import { addPassphraseFlag, addStoreFlag, type KeyFlags, withKeyOptions } from './key-options.js';
import { keySource, wipeKeySources } from './key-source.js';
import { invalid } from './refuse.js';

export interface SignerFlags extends KeyFlags {
  readonly key?: string;
  readonly port?: string;
}

export function addSignerFlags(command: Command, whose = 'the private key'): Command {
  command
    .option('--key <key>', `${whose}: a file, - for standard input, env:VARIABLE in base64, or a pkcs11: URI`)
    .addOption(
      new Option('--port <port>', "a board's serial port, in place of --key").conflicts([
        'key',
        'passphraseFile',
      ]),
    );
  return addStoreFlag(addPassphraseFlag(command)).hook('preAction', () => {
    if (command.opts().port !== undefined && command.getOptionValueSource('store') === 'cli')
      invalid('a board keeps its own state, so --store cannot go with --port');
  });
}

export async function withSigner<Result>(
  flags: SignerFlags,
  work: (signer: Signer) => Promise<Result>,
): Promise<Result> {
  const { key, port } = flags;
  if (port !== undefined) return (await import('./board.js')).withBoardSigner(port, work);
  if (key === undefined) invalid('give --key or --port');
  return withKeyOptions(flags, 'Signing', async (options) => {
    const signer = await openSigner(await keySource(key), options).finally(wipeKeySources);
    return work(signer).finally(() => signer.close());
  });
}
