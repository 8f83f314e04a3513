import { parse } from 'node:path';
import { Option } from 'commander';
import type { KeySource } from '../../entries/node.js';
import {
  isKeyFile,
  isTokenUri,
  MAX_KEY_BYTES,
  PUBLIC_KEY_FORMATS,
  type PublicKeyFormat,
  publicKeyOfKeyFile,
  readPublicKey,
  toBareLms,
  writePublicKey,
} from '../../entries/node.js';
import { inspect } from '../../entries/shared/node-verify.js';
import { type Define, examples, onRun } from '../command.js';
import { naming, readInput } from '../io.js';
import { addPassphraseFlag, type KeyFlags } from '../key-options.js';
import { notice, type Report } from '../output.js';
import { invalid } from '../refuse.js';
import { readFromToken } from '../token.js';
import { writeOutput } from '../write.js';

interface Flags extends KeyFlags {
  readonly format: PublicKeyFormat | 'wolfboot';
  readonly bare?: boolean;
  readonly out?: string;
  readonly scheme?: string;
  readonly keyId?: string;
  readonly name?: string;
  readonly json?: boolean;
}

async function sourceIn(file: string): Promise<KeySource> {
  const bytes = await readInput(file, MAX_KEY_BYTES);
  if (!isKeyFile(bytes)) return bytes;
  try {
    return await naming(file, () => publicKeyOfKeyFile(bytes));
  } finally {
    bytes.fill(0);
  }
}

async function contentOf(
  key: KeySource,
  scheme: string,
  { format, bare }: Flags,
  name: string,
): Promise<Uint8Array> {
  if (format === 'wolfboot') return Buffer.from((await import('../formats/wolfboot.js')).configOf(scheme));
  const content = await writePublicKey(key, format, name);
  return bare ? toBareLms(scheme, content) : content;
}

async function convert(
  given: string,
  flags: Flags,
): Promise<{ content: Uint8Array; keyId?: string; scheme: string }> {
  // A URI may hold a PIN, so it names nothing.
  const file = isTokenUri(given) ? 'token' : given;
  const { scheme, keyId, name = parse(file).name } = flags;
  const source = isTokenUri(given) ? await readFromToken(given, flags) : await sourceIn(file);
  return naming(file, async () => {
    const found = source instanceof Uint8Array ? await inspect(source, { scheme }) : undefined;
    // The SPKI of an HSS key has no id until its lower levels are named, but the formats without one need none.
    if (found?.type === 'public-key' && !found.keyId && !keyId)
      return { content: await contentOf(source, found.scheme, flags, name), scheme: found.scheme };
    const key = await readPublicKey(source, { scheme, keyId, onWarning: notice });
    return { content: await contentOf(key, key.scheme, flags, name), keyId: key.id, scheme: key.scheme };
  });
}

async function pubkey(file: string, flags: Flags): Promise<Report> {
  const { format, out = '-', json } = flags;
  if (flags.bare && format !== 'raw') invalid('--bare is for --format raw');
  if (flags.name !== undefined && format !== 'c') notice('--name has an effect only with --format c');
  if (flags.passphraseFile !== undefined && !isTokenUri(file))
    notice('--passphrase-file has an effect only with a token');
  const { content, ...key } = await convert(file, flags);
  const isBinary = format === 'raw' || format === 'der';
  const facts = { ...key, format };
  if (out === '-' && json) {
    const value = isBinary
      ? { base64: Buffer.from(content).toString('base64') }
      : { text: Buffer.from(content).toString() };
    return { json: { ...facts, ...value }, lines: [] };
  }
  if (out === '-' && isBinary && process.stdout.isTTY)
    invalid(`the ${format} format is binary; give --out, or redirect it`);
  return {
    stdout: await writeOutput(out, { inputs: [file], isPublicKey: true }, async () => content),
    json: { ...facts, out },
    lines: out === '-' ? [] : [`Wrote the key ${key.keyId ?? key.scheme} to ${out}`],
  };
}

export const define: Define = (program) => {
  const command = program
    .command('pubkey <file>')
    .description("convert a public key; also reads a certificate's, a key file's or a pkcs11: URI's")
    .addOption(
      new Option('--format <format>', 'pem and der are SPKI; wolfboot is its build settings')
        .choices([...PUBLIC_KEY_FORMATS, 'wolfboot'])
        .default('leafsign'),
    )
    .option('--bare', 'with raw: LMS without the four bytes that HSS puts first')
    .option('--out <file>', 'standard output unless given')
    .option('--scheme <scheme>', 'for bare key bytes, or an HSS key of several levels')
    .option('--key-id <id>', 'which key, of a keyring that trusts several')
    .option('--name <name>', "for the identifiers of a C array; the file's name unless given");
  examples(command, 'pubkey release.pub --format pem', 'pubkey rom.pub --format raw --bare --out rom.raw');
  onRun(addPassphraseFlag(command), pubkey);
};
