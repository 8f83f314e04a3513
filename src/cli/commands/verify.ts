import { Option } from 'commander';
import { type Policy, type TrustInput, verifyMessage } from '../../entries/node.js';
import { another, type Define, examples, onRun, wholeNumber } from '../command.js';
import type { VerifyFlags } from '../formats/format.js';
import { addFormatFlags, formatFor } from '../formats/index.js';
import { readSignature, refuseSharedStdin, streamInput } from '../io.js';
import { addMessageFlags, type MessageFlags, messageOptions } from '../message-flags.js';
import { fields, notice, type Report } from '../output.js';
import { withKeyFiles } from '../public-input.js';
import { invalid } from '../refuse.js';

interface Flags extends Policy, MessageFlags, VerifyFlags {
  readonly pub: readonly string[];
  readonly rotations?: readonly string[];
  readonly scheme?: string;
  readonly threshold?: number;
}

async function verifyRaw(file: string, flags: Flags, keys: TrustInput): Promise<Report> {
  if (file === '-' && flags.sig === undefined) invalid('give --sig when the file is standard input');
  const signature = await readSignature(flags.sig ?? `${file}.sig`);
  const { keyId, scheme, warnings } = await verifyMessage({
    ...keys,
    ...messageOptions(flags),
    signature,
    message: streamInput(file),
  });
  for (const warning of warnings) notice(warning);
  return {
    json: { file, raw: true, keyId, scheme },
    lines: [
      `Good raw signature on ${file}`,
      ...fields([
        ['Key id', keyId],
        ['Scheme', scheme],
      ]),
    ],
  };
}

async function verify(
  files: string[],
  { board, role, release, minCounter, threshold, ...flags }: Flags,
): Promise<Report> {
  const { pub, rotations = [], scheme } = flags;
  const format = await formatFor(flags, files);
  const keyFiles = [...pub, ...rotations];
  messageOptions(flags);
  refuseSharedStdin(...files, flags.sig, flags.manifest, ...keyFiles);
  return withKeyFiles(keyFiles, scheme, (contents) => {
    const keys = { scheme, trust: contents.slice(0, pub.length), rotations: contents.slice(pub.length) };
    if (flags.raw) return verifyRaw(files[0] as string, flags, keys);
    const policy = { board, role, release, minCounter, threshold };
    return format.verify(
      files,
      flags,
      { ...keys, ...policy, extract: flags.extract !== undefined },
      keyFiles,
    );
  });
}

export const define: Define = (program) => {
  const command = program
    .command('verify [file...]')
    .description('check that firmware is signed, and safe to flash')
    .requiredOption('--pub <file>', 'a trusted public key or keyring; may be repeated', another)
    .option(
      '--rotations <file>',
      'a keyring whose rotations and revocations count, but not its keys',
      another,
    )
    .option('--sig <file>', 'the signature; FILE.sig unless given')
    .option('--embedded', 'the file is an update: its signature, then its image')
    .option('--manifest <file>', 'check every file that this lists, or just those named')
    .option('--board <name>', 'require the release to be for this hardware')
    .option('--role <name>', 'require the release to have this role')
    .option('--release <name>', 'require the release to have this name or version')
    .option('--min-counter <n>', 'require a rollback counter of at least this', wholeNumber('--min-counter'))
    .option(
      '--threshold <n>',
      'require this many different trusted keys to have signed',
      wholeNumber('--threshold'),
    )
    .option(
      '--extract <file>',
      'write what was verified; segments as Intel HEX unless it ends in .srec or .bin',
    )
    .addOption(
      new Option('--raw', "check the scheme's own signature on the file's bytes").conflicts([
        ...[
          'board',
          'role',
          'release',
          'minCounter',
          'threshold',
          'extract',
          'embedded',
          'manifest',
          'format',
        ],
      ]),
    )
    .option('--scheme <scheme>', 'the scheme of a key that does not name it, such as bare bytes');
  examples(
    command,
    'verify app.bin --pub release.pub --board mega --min-counter 7',
    'verify --manifest release.manifest --pub release.pub',
  );
  onRun(addMessageFlags(addFormatFlags(command)), verify);
};
