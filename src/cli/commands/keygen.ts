import { Option } from 'commander';
import type { Traversal } from '../../entries/node.js';
import {
  DEFAULT_SCHEME,
  describeScheme,
  type GeneratedKey,
  generateKey,
  isTokenUri,
} from '../../entries/node.js';
import { type Define, examples, onRun, wholeNumber } from '../command.js';
import { addPassphraseFlag, type KeyFlags, withKeyOptions } from '../key-options.js';
import { fields, type Report } from '../output.js';
import { newPassphrase } from '../passphrase.js';
import { noteResearchScheme } from '../research.js';
import { addStoreFlag } from '../store-flag.js';
import { keygenOnToken } from '../token.js';

interface Flags extends KeyFlags {
  readonly scheme: string;
  readonly out?: string;
  readonly traversal?: Traversal;
  readonly threads?: number;
  readonly askPassphrase?: boolean;
}

async function keygenInFile(name: string, flags: Flags): Promise<GeneratedKey> {
  const { scheme, traversal, threads, out: publicKeyPath } = flags;
  const passphrase = await newPassphrase(flags.passphraseFile, flags.askPassphrase === true);
  return withKeyOptions({ store: flags.store }, 'Making the key', (options) =>
    generateKey(name, { ...options, scheme, traversal, threads, passphrase, publicKeyPath }),
  );
}

async function keygen(name: string, flags: Flags): Promise<Report> {
  const { kind, capacity } = describeScheme(flags.scheme);
  noteResearchScheme(flags.scheme);
  const { publicKey: _, ...key } = await (isTokenUri(name) ? keygenOnToken : keygenInFile)(name, flags);
  const changes = kind !== 'stateless' && flags.store === undefined && !isTokenUri(name);
  return {
    json: { ...key, kind, capacity },
    lines: [
      ...fields([
        ['Private key', key.keyPath],
        ['Public key', key.publicKeyPath],
        ['Key id', key.keyId],
        ['Scheme', key.scheme],
        ['Signatures', capacity],
      ]),
      ...(changes
        ? [`${key.keyPath} changes with every signature: never copy it. See \`leafsign backup\`.`]
        : []),
    ],
  };
}

export const define: Define = (program) => {
  const command = program
    .command('keygen <name>')
    .description('make NAME.key and NAME.pub, or a key on the token of a pkcs11: URI; never overwrites')
    .option('--out <file>', 'for a token, where the public key goes; LABEL.pub unless given')
    .option('--scheme <scheme>', 'see `leafsign schemes`', DEFAULT_SCHEME)
    .addOption(
      new Option('--traversal <kind>', 'for MSS; balanced unless given').choices(['balanced', 'plain']),
    )
    .option('--threads <n>', 'every core unless given', wholeNumber('--threads'))
    .option('--ask-passphrase', 'protect the key with a passphrase typed at a prompt');
  examples(command, 'keygen release', 'keygen boot --scheme lms-sha256-n32-h10-w4 --ask-passphrase');
  onRun(
    addStoreFlag(addPassphraseFlag(command), () => command.opts().scheme),
    keygen,
  );
};
