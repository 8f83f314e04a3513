import { type Command, Option } from 'commander';
import { describeScheme, isTokenUri, keyStatus } from '../entries/node.js';
import { keySource } from './key-source.js';

/** Gives the scheme of the key that a command is about. */
type SchemeOf = (command: Command) => string | Promise<string>;

const schemeOfKeyFile: SchemeOf = async (command) =>
  (await keyStatus(await keySource(command.opts().key ?? command.args[0]))).scheme;

async function isStateless(command: Command, schemeOf: SchemeOf): Promise<boolean> {
  try {
    return describeScheme(await schemeOf(command)).kind === 'stateless';
  } catch {
    // It is no key file, so the command itself says what is wrong, unless it is a classical key or on a token.
    return true;
  }
}

/** LEAFSIGN_STORE is only a default, so it does not apply to a key that has no state, or is on a token. */
export function addStoreFlag(command: Command, schemeOf = schemeOfKeyFile): Command {
  return command
    .addOption(new Option('--store <url>', "keep the key's state in PostgreSQL").env('LEAFSIGN_STORE'))
    .hook('preAction', async () => {
      if (command.getOptionValueSource('store') !== 'env') return;
      if (isTokenUri(command.opts().key ?? command.args[0]) || (await isStateless(command, schemeOf)))
        command.setOptionValue('store', undefined);
    });
}
